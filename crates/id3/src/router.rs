//! Sending a block of rows down a tree together, one level at a time.
//!
//! One row's steps each wait for the last, and each is a coin toss to the processor. Steps of
//! different rows overlap, and a comparison added to an index has no branch to mispredict.

use std::ops::Range;

use table::BoundColumn;

use crate::{Node, Split};

/// A node in sixteen bytes.
#[derive(Clone, Copy, Debug)]
struct Hop {
    threshold: f64,
    /// Past every column, unless the split is a threshold.
    feature: u32,
    /// Zero for a leaf.
    first_child: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Router(Vec<Hop>);

impl Router {
    pub(crate) fn new(nodes: &[Node]) -> Self {
        let hop = |node: &Node| {
            let (feature, threshold) = match node.split {
                Some(Split::Threshold { feature, threshold, .. }) => (feature as u32, threshold),
                _ => (u32::MAX, 0.0),
            };
            Hop { threshold, feature, first_child: node.first_child as u32 }
        };
        Self(nodes.iter().map(hop).collect())
    }

    /// The node at which each of these rows ends.
    pub(crate) fn ends(
        &self,
        nodes: &[Node],
        columns: &[BoundColumn],
        rows: Range<usize>,
    ) -> Vec<u32> {
        let numbers = columns.iter().map(|column| match column {
            BoundColumn::Numbers(values) => &values[rows.clone()],
            _ => &[],
        });
        let numbers: Vec<&[f64]> = numbers.collect();
        let mut ends = vec![0; rows.len()];
        let mut moving: Vec<u32> =
            (0..rows.len() as u32).filter(|_| self.0[0].first_child != 0).collect();
        while !moving.is_empty() {
            let mut kept = 0;
            for turn in 0..moving.len() {
                let row = moving[turn] as usize;
                let hop = self.0[ends[row] as usize];
                let branch = match numbers.get(hop.feature as usize).map(|values| values[row]) {
                    Some(value) if !value.is_nan() => Some(usize::from(value > hop.threshold)),
                    _ => branch_by_split(&nodes[ends[row] as usize], columns, rows.start + row),
                };
                let Some(branch) = branch else { continue };
                ends[row] = hop.first_child + branch as u32;
                moving[kept] = row as u32;
                kept += usize::from(self.0[ends[row] as usize].first_child != 0);
            }
            moving.truncate(kept);
        }
        ends
    }
}

#[inline(never)]
fn branch_by_split(node: &Node, columns: &[BoundColumn], row: usize) -> Option<usize> {
    node.split.as_ref().and_then(|split| split.branch(columns[split.feature()].value(row)))
}
