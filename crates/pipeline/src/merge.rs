//! Joining Bayes models that were trained on parts of a table.

use std::path::PathBuf;

use model_io::Model;

use crate::Error;

/// The model of all the rows behind these model files.
pub fn merge(paths: &[PathBuf]) -> Result<gnb::Model, Error> {
    let load = |path: &PathBuf| match Model::load(path)? {
        Model::Bayes(part) => Ok(part),
        Model::Tree(_) => Err(Error::MergesTree(path.clone())),
    };
    let (first, rest) = paths.split_first().ok_or(Error::NothingToMerge)?;
    rest.iter().try_fold(load(first)?, |whole, path| {
        whole.merge(&load(path)?).map_err(|cause| Error::Merge { path: path.clone(), cause })
    })
}
