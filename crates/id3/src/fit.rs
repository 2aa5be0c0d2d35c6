//! From labelled rows to a tree.

use table::{Dataset, IntoTable, Progress, Target};

use crate::search::{Rows, Rules, Training};
use crate::{Algorithm, Error, Options, Tree, TreeParts, grow, prune};

impl Options {
    /// Learns to predict `target`: the name of a column, or one label for each row.
    pub fn fit(&self, data: impl IntoTable, target: impl Into<Target>) -> Result<Tree, Error> {
        self.fit_dataset(&Dataset::new(data, target)?, &|_| ())
    }

    /// Learns from labelled rows, which may have weights, and reports its progress.
    pub fn fit_dataset(&self, data: &Dataset, progress: Progress) -> Result<Tree, Error> {
        self.check()?;
        self.fit_training(&Training::new(data)?, progress)
    }

    pub(crate) fn fit_training(
        &self,
        training: &Training,
        progress: Progress,
    ) -> Result<Tree, Error> {
        let data = training.data;
        let (totals, rows) = Rows::all(training);
        let rules = Rules::new(training, self, totals.weight());
        let mut nodes = grow::grow(&rules, totals, rows, progress);
        let mut shrinkage = 0.0;
        if self.algorithm == Algorithm::Pruned {
            prune::prune(&mut nodes);
            shrinkage = 2.0;
        }
        let nodes = prune::in_level_order(nodes);
        Tree::from_parts(TreeParts {
            schema: data.schema().clone(),
            options: self.clone(),
            shrinkage,
            nodes,
        })
    }
}

/// Each feature's information gain in bits: that of its best split at the root of a textbook tree.
pub fn information_gains(data: &Dataset) -> Result<Vec<f64>, Error> {
    let (training, options) = (Training::new(data)?, Options::textbook());
    let (totals, mut rows) = Rows::all(&training);
    let mut rules = Rules::new(&training, &options, totals.weight());
    rules.ranks_columns = true;
    let root = rules.at(&totals, 1, usize::MAX);
    let mut gains = vec![0.0; training.columns.len()];
    for candidate in rows.candidates(&root) {
        gains[candidate.feature] = root.gain(&candidate).max(0.0);
    }
    Ok(gains)
}
