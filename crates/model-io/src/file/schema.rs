//! The columns and classes, as both families store them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use table::{ClassWeights, Field, Kind, Notation, Schema};

use super::mirror_enum;
use crate::Invalid;

mirror_enum!(DecimalMark, table::DecimalMark, Point, Comma);
mirror_enum!(DateOrder, table::DateOrder, DayFirst, MonthFirst);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SchemaFile {
    target: FieldFile,
    features: Vec<FieldFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FieldFile {
    name: String,
    kind: KindFile,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decimal_mark: Option<DecimalMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date_order: Option<DateOrder>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missing: Option<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindFile {
    Number,
    Date,
    Category(Vec<String>),
}

impl SchemaFile {
    pub(super) fn new(schema: &Schema) -> Self {
        let features = schema.features().iter().map(FieldFile::new).collect();
        Self { target: FieldFile::new(schema.target()), features }
    }

    pub(super) fn into_schema(self) -> Result<Schema, Invalid> {
        let features = self.features.into_iter().map(FieldFile::into_field).collect();
        Schema::new(features, self.target.into_field()).map_err(Invalid::damaged)
    }
}

impl FieldFile {
    fn new(field: &Field) -> Self {
        Self {
            name: field.name.clone(),
            kind: match &field.kind {
                Kind::Number => KindFile::Number,
                Kind::Date => KindFile::Date,
                Kind::Category(values) => KindFile::Category(values.to_vec()),
            },
            decimal_mark: field.notation.decimal_mark.map(Into::into),
            date_order: field.notation.date_order.map(Into::into),
            missing: field.notation.missing.clone(),
        }
    }

    fn into_field(self) -> Field {
        Field {
            name: self.name,
            kind: match self.kind {
                KindFile::Number => Kind::Number,
                KindFile::Date => Kind::Date,
                KindFile::Category(values) => Kind::Category(values.into()),
            },
            notation: Notation {
                decimal_mark: self.decimal_mark.map(Into::into),
                date_order: self.date_order.map(Into::into),
                missing: self.missing,
            },
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ClassWeightsFile {
    Equal,
    Balanced,
    Named(BTreeMap<String, f64>),
}

impl From<&ClassWeights> for ClassWeightsFile {
    fn from(weights: &ClassWeights) -> Self {
        match weights {
            ClassWeights::Equal => Self::Equal,
            ClassWeights::Balanced => Self::Balanced,
            ClassWeights::Named(factors) => Self::Named(factors.clone()),
        }
    }
}

impl From<ClassWeightsFile> for ClassWeights {
    fn from(weights: ClassWeightsFile) -> Self {
        match weights {
            ClassWeightsFile::Equal => Self::Equal,
            ClassWeightsFile::Balanced => Self::Balanced,
            ClassWeightsFile::Named(factors) => Self::Named(factors),
        }
    }
}
