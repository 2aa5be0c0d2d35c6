//! Checking a small node's splits against the rows around it.
//!
//! At a node with few rows, many splits look equally good, and most of them by luck. A split that
//! also tells the same classes apart among an ancestor's rows is the likelier to be real.

use std::sync::OnceLock;

use stats_core::{entropy, gini, order_key};
use table::{ClassId, Value};

use super::impurity::real;
use super::ordering::{MISSING_KEY, ascending, category_key};
use super::rules::NodeRules;
use super::{Candidate, Training, Weight};
use crate::Split;

/// The backdrop of a node is its highest ancestor with no more rows than this.
const MAX_ROWS: f64 = 1024.0;
/// The backdrop counts for this many rows beside the node's own.
const BORROWED_ROWS: f64 = 20.0;
/// A candidate with less than this share of the best gain is past saving.
const LEAST_SHARE_OF_BEST: f64 = 0.2;

/// One class's cells in one column, in order, each with the weight of all before it.
type Cumulative = Vec<(u64, Weight)>;

/// The rows of an ancestor.
pub(super) struct Backdrop {
    classes: Vec<ClassId>,
    by_class: Vec<Vec<u32>>,
    /// For each column, once a split of it is checked: each class's cells.
    columns: Vec<OnceLock<Vec<Cumulative>>>,
}

impl Backdrop {
    /// Whether a node should be the backdrop of those below it.
    pub(super) fn suits(node: &NodeRules) -> bool {
        node.tree.is_pruned() && node.training.in_rows(node.weight) <= MAX_ROWS
    }

    pub(super) fn new(node: &NodeRules, by_class: Vec<Vec<u32>>) -> Self {
        let columns = vec![OnceLock::new(); node.training.columns.len()];
        Self { classes: node.totals.classes.clone(), by_class, columns }
    }

    /// Sets each candidate's merit to its gain once every class's division between the branches
    /// is shrunk toward that class's division in the backdrop.
    pub(super) fn revise(
        &self,
        node: &NodeRules,
        by_class: &[Vec<u32>],
        candidates: &mut Vec<Candidate>,
    ) {
        let training = node.training;
        let best = candidates.iter().map(|candidate| candidate.gain).fold(0.0, f64::max);
        candidates.retain(|candidate| candidate.gain >= LEAST_SHARE_OF_BEST * best);
        let trust = BORROWED_ROWS / (BORROWED_ROWS + training.in_rows(node.weight));
        let measure = if node.impurity.is_gini() { gini } else { entropy };
        let mut sides = [vec![0.0; by_class.len()], vec![0.0; by_class.len()]];
        for candidate in candidates {
            let (split, column) = (candidate.split(node), &training.columns[candidate.feature]);
            for (class, rows) in by_class.iter().enumerate() {
                let goes_left = |row: u32| split.branch(column.value(row as usize)) == Some(0);
                let own: Weight = rows
                    .iter()
                    .map(|&row| training.weight(row) * Weight::from(goes_left(row)))
                    .sum();
                let total = real(node.totals.weights[class]);
                let [left, right] =
                    self.branches(training, &split, node.totals.classes[class]).map(real);
                sides[0][class] = (1.0 - trust) * real(own) + trust * total * left / (left + right);
                sides[1][class] = (total - sides[0][class]).max(0.0);
            }
            let cost: f64 = sides.iter().map(|side| side.iter().sum::<f64>() * measure(side)).sum();
            candidate.merit = node.cost - cost - candidate.charge;
        }
    }

    /// The weight of a class's rows that a two-way split sends down each branch.
    fn branches(&self, training: &Training, split: &Split, class: ClassId) -> [Weight; 2] {
        let sort = || {
            self.by_class.iter().map(|rows| cumulative(training, split.feature(), rows)).collect()
        };
        let slot = self.classes.partition_point(|&own| own < class);
        let cells = &self.columns[split.feature()].get_or_init(sort)[slot];
        let below = |key: u64| cells[cells.partition_point(|cell| cell.0 < key)].1;
        let (present, all) = (below(MISSING_KEY), cells[cells.len() - 1].1);
        let mut branches = [present, 0];
        match split {
            Split::Threshold { threshold, .. } => {
                let left = below(order_key(*threshold) + 1);
                branches = [left, present - left];
            }
            Split::IsMissing { .. } => {}
            Split::Categories { groups, .. } => {
                branches = [0; 2];
                for &(code, branch) in groups.routes() {
                    branches[branch as usize] +=
                        below(category_key(code + 1)) - below(category_key(code));
                }
            }
        }
        if let Some(branch) = split.branch(Value::Missing) {
            branches[branch] += all - present;
        }
        branches
    }
}

/// Missing cells come last, and a closing entry holds the total.
fn cumulative(training: &Training, feature: usize, rows: &[u32]) -> Cumulative {
    let keys = training.keys(feature, rows.iter().copied());
    let (mut cells, mut before) = (Vec::with_capacity(rows.len() + 1), 0);
    for at in ascending(&keys) {
        cells.push((keys[at as usize], before));
        before += training.weight(rows[at as usize]);
    }
    cells.push((MISSING_KEY, before));
    cells
}
