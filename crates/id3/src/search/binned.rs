//! A large node: a histogram rules out nearly every cut, and only the rows of the rest are sorted.

use foldhash::{HashMap, HashSet};
use stats_core::order_key;
use table::{BoundColumn, MISSING, parallel};

use super::bins::{Binning, Edges};
use super::candidate::{BestCut, Candidate, Neighbour};
use super::categories::CategoryWeights;
use super::histogram::{Histogram, blocks};
use super::narrow::Prospects;
use super::rules::{MOST_CHARGED_CUTS, NodeRules};
use super::sweep::Sweep;
use super::{Branch, ClassTotals, Rows, Training, Weight};
use crate::Split;

#[derive(Clone)]
pub(crate) struct BinnedRows {
    /// The rows of each of the node's classes, in ascending order.
    by_class: Vec<Vec<u32>>,
    histogram: Option<Histogram>,
}

/// A row in a bin that may hold the best cut.
#[derive(Clone, Copy)]
struct Suspect {
    key: u64,
    row: u32,
    class: u32,
}

/// A number column with its bins that may hold the best cut.
struct Shortlist<'a> {
    feature: usize,
    edges: &'a Edges,
    values: &'a [f64],
    classes: Vec<&'a [Weight]>,
    is_open: [bool; 256],
    /// No dearer cut is of interest.
    ceiling: f64,
}

impl BinnedRows {
    pub(super) fn all(training: &Training) -> (ClassTotals, Self) {
        let mut by_class = vec![Vec::new(); training.data.schema().classes().len()];
        for (&class, row) in training.data.labels().iter().zip(0..) {
            by_class[class as usize].push(row);
        }
        let weights = by_class.iter().map(|rows| training.weight_of(rows)).collect();
        let totals = ClassTotals { classes: (0..by_class.len() as u32).collect(), weights };
        (totals, Self { by_class, histogram: None })
    }

    pub(super) fn len(&self) -> usize {
        self.by_class.iter().map(Vec::len).sum()
    }

    pub(super) fn by_class(&self) -> &[Vec<u32>] {
        &self.by_class
    }

    pub(super) fn forget_histogram(&mut self) {
        self.histogram = None;
    }

    pub(super) fn candidates(&mut self, node: &NodeRules) -> Vec<Candidate> {
        let training = node.training;
        let histogram =
            self.histogram.take().unwrap_or_else(|| Histogram::count(training, &self.by_class));
        let (mut candidates, mut numbers) = (Vec::new(), Vec::new());
        let mut weights = CategoryWeights::default();
        for (feature, column) in training.bins().columns.iter().enumerate() {
            let classes = histogram.column(training, feature);
            weights.reset(classes.len());
            match (column, &training.columns[feature]) {
                (Binning::Numbers(edges), BoundColumn::Numbers(values)) => {
                    let (is_open, ceiling) = ([false; 256], f64::INFINITY);
                    numbers.push(Shortlist { feature, edges, values, classes, is_open, ceiling });
                }
                (Binning::Unbinned, BoundColumn::Categories { codes, .. }) => {
                    self.weigh_unbinned(training, codes, &mut weights);
                }
                _ => weigh_bins(&classes, &mut weights),
            }
            candidates.extend(weights.candidate(node, feature, f64::INFINITY));
        }
        let least = candidates.iter().map(|found| found.cost).fold(f64::INFINITY, f64::min);
        open_bins(node, &mut numbers, least);
        let suspects = self.suspects(training, &numbers);
        let cells = suspects.iter().map(Vec::len).sum::<usize>() * 4;
        let cuts = parallel::map(numbers.iter().zip(suspects), cells, |(column, suspects)| {
            column.best_cut(node, suspects, || self.count_cuts(column))
        });
        candidates.extend(cuts.into_iter().flatten());
        candidates.sort_by_key(|candidate| candidate.feature);
        self.histogram = Some(histogram);
        candidates
    }

    fn weigh_unbinned(&self, training: &Training, codes: &[u32], weights: &mut CategoryWeights) {
        let mut cells: HashMap<(u32, usize), Weight> = HashMap::default();
        for (class, rows) in blocks(&self.by_class) {
            for &row in rows {
                *cells.entry((codes[row as usize], class)).or_default() += training.weight(row);
            }
        }
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        for ((code, class), weight) in cells {
            weights.entry(code)[class] = weight;
        }
    }

    /// For each column, the rows in its open bins, but for bins that hold a single value.
    fn suspects(&self, training: &Training, columns: &[Shortlist]) -> Vec<Vec<Suspect>> {
        let bins = training.bins();
        let mut wanted = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            let flags: [bool; 256] =
                std::array::from_fn(|bin| column.is_open[bin] && !column.is_single(bin));
            if flags.contains(&true) {
                wanted.push((index, column.feature, flags));
            }
        }
        let parts = parallel::map(
            blocks(&self.by_class),
            self.len() * wanted.len() / 2,
            |(class, rows)| {
                let mut found = Vec::new();
                let mut hits = [0; 1024];
                for rows in rows.chunks(hits.len()) {
                    for (index, feature, flags) in &wanted {
                        let mut count = 0;
                        for &row in rows {
                            hits[count % hits.len()] = row;
                            count += usize::from(flags[bins.cell(row, *feature)]);
                        }
                        let values = columns[*index].values;
                        let suspect = |&row| Suspect {
                            key: order_key(values[row as usize]),
                            row,
                            class: class as u32,
                        };
                        found.extend(hits[..count].iter().map(|row| (*index, suspect(row))));
                    }
                }
                found
            },
        );
        let mut suspects = vec![Vec::new(); columns.len()];
        parts.into_iter().flatten().for_each(|(index, suspect)| suspects[index].push(suspect));
        suspects
    }

    /// The number of cuts in a column, counted no further than the rules care.
    fn count_cuts(&self, column: &Shortlist) -> usize {
        let enough = MOST_CHARGED_CUTS + 1;
        let filled = || (0..column.missing_bin()).filter(|&bin| !column.is_empty(bin));
        if filled().count() >= enough || filled().all(|bin| column.is_single(bin)) {
            return filled().count() - 1;
        }
        let mut distinct = HashSet::default();
        let values = self.by_class.iter().flatten().map(|&row| column.values[row as usize]);
        for value in values.filter(|value| !value.is_nan()) {
            if distinct.insert(order_key(value)) && distinct.len() == enough {
                break;
            }
        }
        distinct.len() - 1
    }

    pub(super) fn divide(
        mut self,
        node: &NodeRules,
        split: &Split,
        may_split: impl Fn(&ClassTotals) -> bool,
    ) -> Vec<Branch> {
        let training = node.training;
        let mut children = self.children(node, split);
        // The largest child's histogram is what the others leave of this one.
        let largest = (0..children.len()).max_by_key(|&child| children[child].1.len()).unwrap_or(0);
        let (totals, rows) = &children[largest];
        let stays_binned =
            !training.is_better_sorted(rows.len(), totals.classes.len(), node.room.levels - 1);
        let is_worth_it = may_split(totals) && stays_binned && children.len() == 2;
        if let Some(mut histogram) = self.histogram.take().filter(|_| is_worth_it) {
            let (totals, rows) = &mut children[1 - largest];
            let part = rows.histogram.insert(Histogram::count(training, &rows.by_class));
            histogram.subtract(&node.totals.classes, part, &totals.classes);
            let (totals, rows) = &mut children[largest];
            histogram.retain(&node.totals.classes, &totals.classes);
            rows.histogram = Some(histogram);
        }
        let branch = |(totals, rows)| {
            let rows = may_split(&totals).then_some(Rows::Binned(rows));
            (totals, rows)
        };
        children.into_iter().map(branch).collect()
    }

    fn children(&self, node: &NodeRules, split: &Split) -> Vec<(ClassTotals, Self)> {
        let (training, feature) = (node.training, split.feature());
        let bins = training.bins();
        // Most bins go wholly one way; only the rest need their rows' values.
        let mut routes = [None; 256];
        for (bin, route) in
            routes.iter_mut().enumerate().take(bins.columns[feature].missing_bin() + 1)
        {
            let ends =
                bins.columns[feature].span(bin).map(|span| span.map(|end| split.branch(end)));
            *route = ends.filter(|[low, high]| low == high).and_then(|[low, _]| low);
        }
        let branch = |row: u32| {
            let by_value = || split.branch(training.columns[feature].value(row as usize));
            routes[bins.cell(row, feature)].or_else(by_value).unwrap_or(0)
        };
        let parts = parallel::map(blocks(&self.by_class), self.len() / 2, |(class, rows)| {
            (class, deal(rows, split.branches(), branch))
        });
        let empty = (ClassTotals::default(), Self { by_class: Vec::new(), histogram: None });
        let mut children = vec![empty; split.branches()];
        for (class, lists) in parts {
            for ((totals, child), rows) in
                children.iter_mut().zip(lists).filter(|pair| !pair.1.is_empty())
            {
                let slot = totals.add(node.totals.classes[class], training.weight_of(&rows));
                match child.by_class.get_mut(slot) {
                    Some(earlier) => earlier.extend(rows),
                    None => child.by_class.push(rows),
                }
            }
        }
        children
    }
}

/// Deals rows, in order, into one list for each branch.
fn deal(rows: &[u32], branches: usize, branch: impl Fn(u32) -> usize) -> Vec<Vec<u32>> {
    if branches > 2 {
        let mut lists = vec![Vec::new(); branches];
        rows.iter().for_each(|&row| lists[branch(row)].push(row));
        return lists;
    }
    // Writing each row to both lists and advancing only one leaves nothing to mispredict.
    let (mut left, mut right) = (vec![0; rows.len()], vec![0; rows.len()]);
    let mut on_right = 0;
    for (seen, &row) in rows.iter().enumerate() {
        (left[seen - on_right], right[on_right]) = (row, row);
        on_right += branch(row);
    }
    left.truncate(rows.len() - on_right);
    right.truncate(on_right);
    left.shrink_to_fit();
    right.shrink_to_fit();
    vec![left, right]
}

fn weigh_bins(classes: &[&[Weight]], weights: &mut CategoryWeights) {
    let missing_bin = classes[0].len() - 1;
    for bin in (0..=missing_bin).filter(|&bin| classes.iter().any(|class| class[bin] > 0)) {
        let entry = weights.entry(if bin == missing_bin { MISSING } else { bin as u32 });
        entry.iter_mut().zip(classes).for_each(|(weight, class)| *weight = class[bin]);
    }
}

/// Opens the bins that could match the best split known: `least`, or the best edge of a bin.
fn open_bins(node: &NodeRules, columns: &mut [Shortlist], least: f64) {
    let cells = columns.len() * 256 * node.totals.classes.len();
    let prospects = parallel::map(&*columns, cells, |column| {
        Prospects::new(node, &column.classes, |bin| column.is_single(bin))
    });
    let least = prospects.iter().map(|column| column.best_edge).fold(least, f64::min);
    for (column, prospects) in columns.iter_mut().zip(prospects) {
        let known = if node.tree.ranks_columns { prospects.best_edge } else { least };
        column.ceiling = (known + 4.0 * node.tolerance).min(f64::MAX);
        for (is_open, floor) in column.is_open.iter_mut().zip(prospects.floors) {
            *is_open = floor <= column.ceiling;
        }
    }
}

impl Shortlist<'_> {
    fn missing_bin(&self) -> usize {
        self.classes[0].len() - 1
    }

    fn is_single(&self, bin: usize) -> bool {
        let [least, greatest] = self.edges.span(bin);
        least == greatest
    }

    fn is_empty(&self, bin: usize) -> bool {
        self.classes.iter().all(|class| class[bin] == 0)
    }

    fn best_cut(
        &self,
        node: &NodeRules,
        mut suspects: Vec<Suspect>,
        cuts: impl FnOnce() -> usize,
    ) -> Option<Candidate> {
        suspects.sort_unstable_by_key(|suspect| suspect.key);
        let missing: Vec<Weight> =
            self.classes.iter().map(|class| class[self.missing_bin()]).collect();
        let mut best = BestCut::new(node, self.ceiling);
        if self.is_open.contains(&true) {
            for &branch in BestCut::missing_branches(missing.iter().any(|&weight| weight > 0)) {
                self.sweep(node, &suspects, branch, &mut best);
            }
        }
        best.finish(self.feature, &missing, cuts)
    }

    /// Offers every cut within and between open bins. An edge of a closed bin cannot be the best.
    fn sweep(
        &self,
        node: &NodeRules,
        mut suspects: &[Suspect],
        missing: Option<u32>,
        best: &mut BestCut,
    ) {
        let start =
            |class: &&[Weight]| if missing == Some(0) { class[self.missing_bin()] } else { 0 };
        let mut left: Vec<Weight> = self.classes.iter().map(start).collect();
        let mut room = Vec::new();
        let mut previous = None;
        for bin in (0..self.missing_bin()).filter(|&bin| !self.is_empty(bin)) {
            if self.is_open[bin] {
                let mut sweep =
                    Sweep::new(node.impurity, &node.totals.weights, |class| left[class], &mut room);
                let mut arrive = |sweep: &Sweep, key: u64| {
                    if let Some(low) = previous.replace(key).filter(|&low| low != key) {
                        best.offer(sweep, [low, key].map(Neighbour::Key), missing);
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
            } else {
                previous = None;
            }
            left.iter_mut().zip(&self.classes).for_each(|(sum, class)| *sum += class[bin]);
        }
    }
}
