//! A model of either family.

use std::io::{Read, Write};
use std::path::Path;

use table::{Classifier, IntoTable, Predictions, Schema, Table};

use crate::file::ModelFile;
use crate::{Error, Format, Invalid, OutputFile, pickle, text};

/// A trained model of either family.
#[derive(Clone, Debug, PartialEq)]
pub enum Model {
    /// A decision tree.
    Tree(id3::Tree),
    /// A naive Bayes model.
    Bayes(gnb::Model),
}

impl From<id3::Tree> for Model {
    fn from(tree: id3::Tree) -> Self {
        Self::Tree(tree)
    }
}

impl From<gnb::Model> for Model {
    fn from(model: gnb::Model) -> Self {
        Self::Bayes(model)
    }
}

impl Model {
    /// Reads a model file or a pickled tree, whatever the file is called.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        /// Enough to turn away a huge data file given by mistake without reading it all.
        const OPENING: u64 = 1 << 16;
        let path = path.as_ref();
        let unreadable = |cause| Error::Read { path: path.into(), cause };
        let invalid = |cause| Error::Invalid { path: path.into(), cause };
        let mut file = std::fs::File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        (&mut file).take(OPENING).read_to_end(&mut bytes).map_err(unreadable)?;
        if !(pickle::may_open(&bytes) || text::may_open(&bytes)) {
            return Err(invalid(Invalid::NotAModel));
        }
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        Self::from_bytes(&bytes).map_err(invalid)
    }

    /// Reads JSON, RON or a pickled tree.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Invalid> {
        if pickle::is_pickle(bytes) {
            return pickle::import(bytes).map(Self::Tree).map_err(Invalid::Pickle);
        }
        text::parse(bytes)?.into_model()
    }

    /// Writes the model, as RON if the name ends in `.ron` and otherwise as JSON. A failure leaves
    /// any old file whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let write = || {
            let mut file = OutputFile::create(path)?;
            file.write_all(self.to_text(Format::of(path)).as_bytes())?;
            file.commit()
        };
        write().map_err(|cause| Error::Write { path: path.into(), cause })
    }

    /// The text of the model's file.
    pub fn to_text(&self, format: Format) -> String {
        text::print(&ModelFile::new(self), format)
    }

    /// `tree`, `id3` or `gnb`.
    pub fn algorithm(&self) -> &'static str {
        match self {
            Self::Tree(tree) if tree.options().algorithm == id3::Algorithm::Pruned => "tree",
            Self::Tree(_) => "id3",
            Self::Bayes(_) => "gnb",
        }
    }

    /// The columns and classes.
    pub fn schema(&self) -> &Schema {
        self.classifier().schema()
    }

    /// False only for an imported tree, which has no counts.
    pub fn has_probabilities(&self) -> bool {
        !matches!(self, Self::Tree(tree) if !tree.has_counts())
    }

    /// Each row's class. Columns are matched by name.
    pub fn predict(&self, rows: impl IntoTable) -> Result<Predictions, table::Error> {
        self.classify(&rows.into_table()?, false)
    }

    /// Each row's class and probabilities.
    pub fn predict_proba(&self, rows: impl IntoTable) -> Result<Predictions, table::Error> {
        self.classify(&rows.into_table()?, true)
    }

    fn classifier(&self) -> &dyn Classifier {
        match self {
            Self::Tree(tree) => tree,
            Self::Bayes(model) => model,
        }
    }
}

impl Classifier for Model {
    fn schema(&self) -> &Schema {
        self.schema()
    }

    fn used_features(&self) -> &[usize] {
        self.classifier().used_features()
    }

    fn classify(
        &self,
        table: &Table,
        with_probabilities: bool,
    ) -> Result<Predictions, table::Error> {
        self.classifier().classify(table, with_probabilities)
    }
}
