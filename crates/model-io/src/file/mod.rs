//! The structs of the model file. They mirror the models' own types on purpose: a change inside
//! an algorithm must not change the format.

mod bayes;
mod schema;
mod tree;

use serde::{Deserialize, Serialize};

use self::bayes::BayesFile;
use self::schema::SchemaFile;
use self::tree::TreeFile;
use crate::{Invalid, Model};

const FORMAT: &str = "bayleaf";
const VERSION: u64 = 1;

/// Declares a fieldless enum of the file, with its conversions to and from a model's own enum.
macro_rules! mirror_enum {
    ($file:ident, $own:path, $($variant:ident),+) => {
        #[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum $file { $($variant),+ }

        impl From<$own> for $file {
            fn from(own: $own) -> Self {
                match own { $(<$own>::$variant => Self::$variant),+ }
            }
        }

        impl From<$file> for $own {
            fn from(file: $file) -> Self {
                match file { $($file::$variant => Self::$variant),+ }
            }
        }
    };
}
use mirror_enum;

/// The fields that every version has.
#[derive(Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u64,
}

impl Header {
    pub(crate) fn check(&self) -> Result<(), Invalid> {
        match (self.format.as_str(), self.version) {
            (FORMAT, 1..=VERSION) => Ok(()),
            (FORMAT, found @ 1..) => Err(Invalid::Newer { found, newest: VERSION }),
            _ => Err(Invalid::NotAModel),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelFile {
    format: String,
    version: u64,
    schema: SchemaFile,
    model: Family,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Family {
    Tree(TreeFile),
    Bayes(BayesFile),
}

impl ModelFile {
    pub(crate) fn new(model: &Model) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            schema: SchemaFile::new(model.schema()),
            model: match model {
                Model::Tree(tree) => Family::Tree(TreeFile::new(tree.parts())),
                Model::Bayes(bayes) => Family::Bayes(BayesFile::new(bayes.parts())),
            },
        }
    }

    pub(crate) fn into_model(self) -> Result<Model, Invalid> {
        Header { format: self.format, version: self.version }.check()?;
        let schema = self.schema.into_schema()?;
        match self.model {
            Family::Tree(tree) => tree.into_tree(schema).map(Model::Tree),
            Family::Bayes(bayes) => bayes.into_model(schema).map(Model::Bayes),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
