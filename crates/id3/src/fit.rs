//! From labelled rows to a tree.

use table::{Dataset, IntoTable, Progress, Target};

use crate::order::in_level_order;
use crate::prune::{Judge, prune};
use crate::search::{Rows, Rules, Training};
use crate::{Algorithm, Criterion, Error, Node, Options, Tree, TreeParts, budget, grow};

/// Under a limit on leaves, the errors that one bit of uncertainty is worth.
const ERRORS_PER_BIT: f64 = 0.25;

/// A limit on depth up to this one is tight.
const SHALLOW_DEPTH: usize = 6;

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
        let schema = training.data.schema().clone();
        let totals =
            (self.class_weights != Default::default()).then(|| training.data.class_totals());
        let factors = self.class_weights.factors(schema.classes(), &totals.unwrap_or_default())?;
        let judge = Judge::new(training.units_per_row * training.unit, &factors);
        let grow_with = |criterion| {
            let options = self.clone().criterion(criterion);
            let mut nodes = grow::grow(&Rules::new(training, &options), progress);
            let is_pruned = self.algorithm == Algorithm::Pruned;
            let shrinkage =
                if is_pruned { prune(&mut nodes, &judge, training.columns.len()) } else { 0.0 };
            (in_level_order(nodes), shrinkage)
        };
        let (mut nodes, mut shrinkage) = grow_with(self.criterion);
        let is_shallow = self.max_depth.is_some_and(|depth| depth <= SHALLOW_DEPTH);
        let leaves = self.max_leaves.unwrap_or(usize::MAX);
        if is_shallow || nodes.iter().filter(|node| node.split.is_none()).count() >= leaves {
            let leaf_cost = |node: &Node| self.leaf_cost(&judge, node);
            let mut least = budget::fit_within(&mut nodes, leaves, leaf_cost);
            // Gain ratio spends splits on small, pure groups, which a tight limit cannot afford.
            if self.algorithm == Algorithm::Pruned && self.criterion == Criterion::GainRatio {
                for (mut rival, its_shrinkage) in [Criterion::Gain, Criterion::Gini].map(grow_with)
                {
                    let cost = budget::fit_within(&mut rival, leaves, leaf_cost);
                    if cost < least {
                        (least, nodes, shrinkage) = (cost, rival, its_shrinkage);
                    }
                }
            }
            nodes = in_level_order(nodes);
        }
        Tree::from_parts(TreeParts { schema, options: self.clone(), shrinkage, nodes })
    }

    fn leaf_cost(&self, judge: &Judge, node: &Node) -> f64 {
        let errors = match self.algorithm {
            Algorithm::Textbook => judge.errors(node),
            Algorithm::Pruned => judge.expected_errors(node),
        };
        errors + ERRORS_PER_BIT * judge.bits(node)
    }
}

impl Tree {
    /// The best of this tree's prunings that has at most this many leaves. It is much quicker
    /// than training again with [`Options::max_leaves`], which searches more widely.
    pub fn cut_to(&self, leaves: usize) -> Result<Self, Error> {
        let mut parts = self.parts().clone();
        parts.options = parts.options.max_leaves(leaves);
        parts.options.check()?;
        if !self.has_counts() {
            return Err(table::Error::NoProbabilities.into());
        }
        let judge = Judge::new(1.0, self.class_factors());
        budget::fit_within(&mut parts.nodes, leaves, |node| self.options().leaf_cost(&judge, node));
        Self::from_parts(TreeParts { nodes: in_level_order(parts.nodes), ..parts })
    }
}

/// Each feature's information gain in bits: that of its best split at the root of a textbook tree.
pub fn information_gains(data: &Dataset) -> Result<Vec<f64>, Error> {
    let (training, options) = (Training::new(data)?, Options::textbook().max_depth(1));
    let (totals, mut rows) = Rows::all(&training);
    let mut rules = Rules::new(&training, &options);
    rules.ranks_columns = true;
    let mut gains = vec![0.0; training.columns.len()];
    for candidate in rows.candidates(&rules.at(&totals, rules.room())) {
        gains[candidate.feature] = candidate.gain.max(0.0) / totals.weight() as f64;
    }
    Ok(gains)
}
