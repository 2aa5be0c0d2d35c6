//! From the histograms of number columns to their exact best cuts. A bin is open if it may hold
//! the best cut, and only the rows of open bins are sorted.

use foldhash::HashSet;
use stats_core::order_key;
use table::parallel;

use super::Weight;
use super::bins::Edges;
use super::candidate::{BestCut, Candidate, Neighbour};
use super::narrow::Prospects;
use super::ordering::ascending;
use super::rules::{MOST_CHARGED_CUTS, NodeRules};
use super::sweep::Sweep;

/// A number column at one node.
pub(super) struct NumberColumn<'a> {
    pub(super) feature: usize,
    pub(super) edges: &'a Edges,
    pub(super) values: &'a [f64],
    /// Each class's weight in every bin, with missing values last.
    pub(super) classes: Vec<&'a [Weight]>,
}

/// A row in an open bin.
#[derive(Clone, Copy)]
struct Suspect {
    key: u64,
    row: u32,
    class: u32,
}

/// The columns' candidates, given the `least` cost of any other column's.
pub(super) fn best_cuts(
    node: &NodeRules,
    by_class: &[Vec<u32>],
    columns: Vec<NumberColumn>,
    least: f64,
) -> Vec<Candidate> {
    let slots = columns.len() * 256 * by_class.len();
    let prospects = parallel::map(&columns, slots, |column| {
        Prospects::new(node, &column.classes, |bin| column.is_single(bin))
    });
    let best_edge = prospects.iter().map(|column| column.best_edge).fold(f64::INFINITY, f64::min);
    let sure_gain =
        node.cost - best_edge - node.cut_charge(|| MOST_CHARGED_CUTS) - 4.0 * node.tolerance;
    let least = least.min(best_edge);
    let cells = columns.len() * by_class.iter().map(Vec::len).sum::<usize>();
    let found = parallel::map(columns.iter().zip(prospects), cells / 16, |(column, prospects)| {
        let mut best = BestCut::new(node, f64::MAX, || column.count_cuts(by_class));
        best.expect(if node.tree.ranks_columns { prospects.best_edge } else { least });
        best.expect_gain(sure_gain);
        let is_open = |&bin: &usize| prospects.floors[bin] <= best.ceiling() + node.tolerance;
        let open: Vec<usize> = (0..column.missing_bin()).filter(is_open).collect();
        let missing: Vec<Weight> =
            column.classes.iter().map(|class| class[column.missing_bin()]).collect();
        if !open.is_empty() {
            let suspects = column.suspects(node, by_class, &open);
            for &branch in BestCut::missing_branches(missing.iter().any(|&weight| weight > 0)) {
                column.sweep(node, &open, &suspects, branch, &mut best);
            }
        }
        best.finish(column.feature, &missing)
    });
    found.into_iter().flatten().collect()
}

impl NumberColumn<'_> {
    fn missing_bin(&self) -> usize {
        self.classes[0].len() - 1
    }

    fn is_single(&self, bin: usize) -> bool {
        self.edges.is_single[bin]
    }

    /// The number of cuts, counted no further than the rules care.
    fn count_cuts(&self, by_class: &[Vec<u32>]) -> usize {
        let enough = MOST_CHARGED_CUTS + 1;
        let is_filled = |&bin: &usize| self.classes.iter().any(|class| class[bin] > 0);
        let filled = || (0..self.missing_bin()).filter(is_filled).take(enough);
        if filled().count() == enough || filled().all(|bin| self.is_single(bin)) {
            return filled().count().saturating_sub(1);
        }
        let mut distinct = HashSet::default();
        let values = by_class.iter().flatten().map(|&row| self.values[row as usize]);
        let is_new = |value: &f64| !value.is_nan() && distinct.insert(order_key(*value));
        values.filter(is_new).take(enough).count() - 1
    }

    /// The rows of the open bins in order of value, but for bins that hold a single value.
    fn suspects(&self, node: &NodeRules, by_class: &[Vec<u32>], open: &[usize]) -> Vec<Suspect> {
        let mut is_wanted = [false; 256];
        open.iter().for_each(|&bin| is_wanted[bin] = !self.is_single(bin));
        if !is_wanted.contains(&true) {
            return Vec::new();
        }
        let mut found: Vec<(u32, u32)> = Vec::new();
        let cells = node.training.bins().column(self.feature);
        let mut hits = [0; 256];
        for (rows, class) in by_class.iter().zip(0..) {
            for rows in rows.chunks(hits.len()) {
                let mut count = 0;
                for &row in rows {
                    hits[count % hits.len()] = row;
                    count += usize::from(is_wanted[usize::from(cells[row as usize])]);
                }
                found.extend(hits[..count].iter().map(|&row| (row, class)));
            }
        }
        let keys = node.training.keys(self.feature, found.iter().map(|&(row, _)| row));
        let suspect = |at: u32| {
            let (row, class) = found[at as usize];
            Suspect { key: keys[at as usize], row, class }
        };
        ascending(&keys).into_iter().map(suspect).collect()
    }

    /// Offers every cut within and between open bins. An edge of a closed bin cannot be the best.
    fn sweep(
        &self,
        node: &NodeRules,
        open: &[usize],
        mut suspects: &[Suspect],
        missing: Option<u32>,
        best: &mut BestCut,
    ) {
        let start =
            |class: &&[Weight]| if missing == Some(0) { class[self.missing_bin()] } else { 0 };
        let mut left: Vec<Weight> = self.classes.iter().map(start).collect();
        let (mut room, mut previous, mut next_bin) = (Vec::new(), None, 0);
        for &bin in open {
            for (sum, class) in left.iter_mut().zip(&self.classes) {
                let skipped: Weight = class[next_bin..bin].iter().sum();
                *sum += skipped;
                previous = previous.filter(|_| skipped == 0);
            }
            let mut sweep =
                Sweep::new(node.impurity, &node.totals.weights, |class| left[class], &mut room);
            let mut arrive = |sweep: &Sweep, key: u64| {
                if let Some(low) = previous.replace(key)
                    && (sweep.cost() <= best.ceiling()) & (low != key)
                {
                    best.offer(
                        sweep.cost(),
                        sweep.weights(),
                        [low, key].map(Neighbour::Key),
                        missing,
                    );
                }
            };
            let top = order_key(self.edges.span(bin)[1]);
            if self.is_single(bin) {
                arrive(&sweep, top);
            }
            while let Some(suspect) = suspects.first().filter(|suspect| suspect.key <= top) {
                arrive(&sweep, suspect.key);
                sweep.shift(suspect.class as usize, node.training.weight(suspect.row));
                suspects = &suspects[1..];
            }
            left.iter_mut().zip(&self.classes).for_each(|(sum, class)| *sum += class[bin]);
            next_bin = bin + 1;
        }
    }
}
