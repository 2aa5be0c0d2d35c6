//! Decision trees.

mod error;
mod options;
mod predict;
mod split;
mod tree;
mod validate;

pub use error::Error;
pub use options::{Algorithm, Criterion, Options};
pub use predict::{Path, Step};
pub use split::{Groups, Split};
pub use table::{
    ClassWeights, Classifier, Column, Dataset, IntoTable, Predictions, RowMajor, Table,
};
pub use tree::{Node, NodeId, Outcome, Tree, TreeParts};
