//! Cutting a grown tree back to the splits that earn their place.
//!
//! A split stays if it saves enough errors, or if it clearly separates risk. Counts here are in
//! rows of evidence, which differ from weights only where the average weight is under one.

use crate::{Node, NodeId};

/// The normal quantile of 75%: a leaf is judged by the upper quartile of its error rate.
const CAUTION: f64 = 0.6745;
/// Luck saves more errors the noisier the labels, and, like any count's spread, with the square
/// root of the rows. This is how many a split must save beyond one, on a thousand rows of noise.
const LUCK: f64 = 3.0;
const HANDFUL: f64 = 100.0;
/// Bits that a split must gain, beyond those that name its column and its leaf's probabilities.
const RISK_MARGIN_BITS: f64 = 8.0;
/// The shrinkage of a tree that does no better than one leaf.
const FULL_SHRINKAGE: f64 = 3.65;

/// Judges nodes as leaves.
pub(crate) struct Judge {
    /// The weight that counts as one row.
    row: f64,
    /// What an error on each class costs; at most one, so that no row counts for more than itself.
    stakes: Vec<f64>,
}

impl Judge {
    pub(crate) fn new(row: f64, class_factors: &[f64]) -> Self {
        let greatest = class_factors.iter().copied().fold(0.0, f64::max);
        Self { row, stakes: class_factors.iter().map(|factor| factor / greatest).collect() }
    }

    /// The rows at stake in a leaf, and those of them that it gets wrong.
    fn rows_and_errors(&self, node: &Node) -> (f64, f64) {
        let stakes =
            node.counts().iter().map(|&(class, n)| n * self.stakes[class as usize] / self.row);
        let (rows, right) = stakes.fold((0.0, 0.0), |(sum, most), n| (sum + n, n.max(most)));
        (rows, rows - right)
    }

    pub(crate) fn errors(&self, node: &Node) -> f64 {
        self.rows_and_errors(node).1
    }

    /// The errors to expect on new rows: Wilson's upper bound, with a continuity correction.
    pub(crate) fn expected_errors(&self, node: &Node) -> f64 {
        let (rows, errors) = self.rows_and_errors(node);
        let (errors, z2) = ((errors + 0.5).min(rows), CAUTION * CAUTION);
        let spread = (z2 / 4.0 + errors * (1.0 - errors / rows)).sqrt();
        rows * (errors + z2 / 2.0 + CAUTION * spread) / (rows + z2)
    }

    /// The bits needed to spell out a leaf's labels.
    pub(crate) fn bits(&self, node: &Node) -> f64 {
        let weight = node.weight();
        node.counts().iter().map(|&(_, n)| n / self.row * (weight / n).log2()).sum()
    }
}

/// Prunes a tree grown on this many columns, and gives the shrinkage that suits it.
pub(crate) fn prune(nodes: &mut [Node], judge: &Judge, columns: usize) -> f64 {
    let expected_errors: Vec<f64> = nodes.iter().map(|node| judge.expected_errors(node)).collect();
    let (errors, leaves) =
        errors_and_leaves(nodes, judge, &worthwhile(nodes, |id| expected_errors[id], |_| 0.0));
    let rows = nodes[0].weight() / judge.row;
    // Each leaf may have hidden an error by fitting it. A handful of rows cannot show that, and
    // are taken at their word.
    let hidden_errors = leaves * rows / (rows + HANDFUL);
    // From 0 to 1, where the tree does no better than one leaf.
    let noise = ((errors + hidden_errors) / judge.errors(&nodes[0]).max(1.0)).min(1.0);
    let price = noise * (1.0 + LUCK * noise * (rows / 1000.0).sqrt());
    let saves_errors = worthwhile(nodes, |id| expected_errors[id], |_| price);
    let price_in_bits = |node: &Node| {
        let probabilities = (node.counts().len() - 1) as f64;
        RISK_MARGIN_BITS
            + (columns as f64).log2()
            + probabilities * (node.weight() / judge.row).log2() / 2.0
    };
    let separates_risk = worthwhile(nodes, |id| judge.bits(&nodes[id]), price_in_bits);
    for (id, node) in nodes.iter_mut().enumerate() {
        if !saves_errors[id] && !separates_risk[id] {
            node.make_leaf();
        }
    }
    FULL_SHRINKAGE * noise.sqrt() * judge.row.powf(crate::shrinkage::POWER)
}

/// For each node, whether its split belongs to the cheapest pruning of its subtree.
fn worthwhile(
    nodes: &[Node],
    leaf_cost: impl Fn(NodeId) -> f64,
    price: impl Fn(&Node) -> f64,
) -> Vec<bool> {
    let mut costs: Vec<f64> = (0..nodes.len()).map(leaf_cost).collect();
    let mut keep = vec![false; nodes.len()];
    for (id, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.split.is_some()) {
        let when_split = costs[node.children()].iter().sum::<f64>() + price(node);
        keep[id] = when_split < costs[id];
        costs[id] = costs[id].min(when_split);
    }
    keep
}

/// The training errors and the leaves of the tree with only the `kept` splits.
fn errors_and_leaves(nodes: &[Node], judge: &Judge, kept: &[bool]) -> (f64, f64) {
    let (mut pending, mut errors, mut leaves) = (vec![0], 0.0, 0.0);
    while let Some(id) = pending.pop() {
        if kept[id] {
            pending.extend(nodes[id].children());
        } else {
            (errors, leaves) = (errors + judge.errors(&nodes[id]), leaves + 1.0);
        }
    }
    (errors, leaves)
}
