//! What a model remembers of the table that it learnt from.

use std::sync::Arc;

use crate::Error;
use crate::table::distinct_names;

/// The type of a column.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Numbers.
    Number,
    /// Whole milliseconds since 1970-01-01 00:00 UTC.
    Date,
    /// Text, with its distinct values sorted by code point.
    Category(Arc<[String]>),
}

impl Kind {
    /// `number`, `date` or `category`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Date => "date",
            Self::Category(_) => "category",
        }
    }
}

/// The mark before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// The order of day and month in a date that does not start with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/12/2024`
    DayFirst,
    /// `12/31/2024`
    MonthFirst,
}

/// How a file spelled a column, kept for later cells that could be read in two ways.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notation {
    /// The decimal mark, if anything settled it.
    pub decimal_mark: Option<DecimalMark>,
    /// The order of day and month, if anything settled it.
    pub date_order: Option<DateOrder>,
    /// The words for a missing value, if the usual ones were replaced.
    pub missing: Option<Vec<String>>,
}

/// A column without its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The column's name.
    pub name: String,
    /// Its type.
    pub kind: Kind,
    /// How it was spelled.
    pub notation: Notation,
}

impl Field {
    /// A field with no remembered spelling.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, notation: Notation::default() }
    }

    /// The values of a category field; none for other kinds.
    pub fn categories(&self) -> &[String] {
        match &self.kind {
            Kind::Category(values) => values,
            _ => &[],
        }
    }
}

/// The columns that a model was trained on, and the one that it predicts.
#[derive(Clone, Debug, PartialEq)]
pub struct Schema {
    features: Vec<Field>,
    target: Field,
}

impl Schema {
    /// Checks that names are distinct, category values are sorted, and the target has classes.
    pub fn new(features: Vec<Field>, target: Field) -> Result<Self, Error> {
        let fields = || features.iter().chain([&target]);
        distinct_names(fields().map(|field| field.name.as_str()))?;
        if let Some(field) = fields().find(|field| !field.categories().is_sorted_by(|a, b| a < b)) {
            return Err(Error::UnsortedValues(field.name.clone()));
        }
        match &target.kind {
            Kind::Category(classes) if classes.is_empty() => Err(Error::NoRows),
            Kind::Category(_) => Ok(Self { features, target }),
            other => Err(Error::WrongKind {
                found: other.name(),
                name: target.name,
                expected: "category",
            }),
        }
    }

    /// The columns trained on, in the table's order.
    pub fn features(&self) -> &[Field] {
        &self.features
    }

    /// The column of labels.
    pub fn target(&self) -> &Field {
        &self.target
    }

    /// The class labels, sorted by code point. There is at least one.
    pub fn classes(&self) -> &[String] {
        self.target.categories()
    }
}
