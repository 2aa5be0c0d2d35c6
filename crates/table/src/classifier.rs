//! What every trained model can do.

use std::sync::Arc;

use crate::{ClassId, Error, Kind, MISSING, Schema, Table};

/// Hears how much of a long job is done, from 0 to 1. Any thread may call it.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// A trained model.
pub trait Classifier: Send + Sync {
    /// The columns and classes that it was trained on.
    fn schema(&self) -> &Schema;

    /// The features that can change a prediction, in ascending order. A table needs only these.
    fn used_features(&self) -> &[usize];

    /// Each row's class, and on request its probabilities. Columns are matched by name.
    fn classify(&self, table: &Table, with_probabilities: bool) -> Result<Predictions, Error>;
}

/// The position of the greatest score. A tie goes to the first.
#[inline]
pub fn likeliest(scores: &[f64]) -> ClassId {
    (1..scores.len()).fold(0, |best, next| if scores[next] > scores[best] { next } else { best })
        as ClassId
}

/// A model's answers, one for each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    classes: Arc<[String]>,
    ids: Vec<ClassId>,
    probabilities: Option<Vec<f64>>,
}

impl Predictions {
    /// Takes each row's class, or [`MISSING`] for no answer, and its probabilities row after row.
    ///
    /// # Panics
    /// If there is not one probability for each row and class.
    pub fn new(schema: &Schema, ids: Vec<ClassId>, probabilities: Option<Vec<f64>>) -> Self {
        let Kind::Category(classes) = schema.target().kind.clone() else {
            unreachable!("a schema's target is a category")
        };
        assert!(probabilities.as_ref().is_none_or(|all| all.len() == ids.len() * classes.len()));
        Self { classes, ids, probabilities }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ids.len()
    }

    /// The model's classes, in the order of [`probabilities`](Self::probabilities).
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// A row's class. Only an imported tree, which has no counts, can leave a row without one.
    #[inline]
    pub fn class(&self, row: usize) -> Option<ClassId> {
        Some(self.ids[row]).filter(|&class| class != MISSING)
    }

    /// A row's label; empty where it has no [`class`](Self::class).
    #[inline]
    pub fn label(&self, row: usize) -> &str {
        self.classes.get(self.ids[row] as usize).map_or("", String::as_str)
    }

    /// Every row's label.
    pub fn labels(&self) -> Vec<&str> {
        (0..self.rows()).map(|row| self.label(row)).collect()
    }

    /// A row's probability of each class, if probabilities were asked for.
    #[inline]
    pub fn probabilities(&self, row: usize) -> Option<&[f64]> {
        let width = self.classes.len();
        self.probabilities.as_ref().map(|all| &all[row * width..][..width])
    }
}
