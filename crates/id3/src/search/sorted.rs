//! A small node: every column is kept in order, and a split divides each order among the children.

use stats_core::order_key;
use table::{BoundColumn, ClassId, MISSING, parallel};

use super::candidate::{BestCut, Candidate, Neighbour};
use super::categories::CategoryWeights;
use super::rules::NodeRules;
use super::sweep::{Sides, Sweep};
use super::{Branch, ClassTotals, Rows, Training, Weight};
use crate::Split;

/// Positions and ranks are 16 bits wide, and the last rank means missing.
pub(super) const MAX_SORTED_ROWS: usize = u16::MAX as usize;
const MISSING_RANK: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Row {
    /// Its position in the table.
    index: u32,
    /// Its class, as this node numbers them.
    class: u32,
    weight: Weight,
}

/// One cell's place in its column's order.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The position among the node's rows.
    row: u16,
    /// Equal for equal values, and greater for greater ones.
    rank: u16,
}

#[derive(Clone)]
pub(crate) struct SortedRows {
    /// In ascending order of class.
    rows: Vec<Row>,
    /// One column's entries after another's.
    entries: Vec<Entry>,
}

impl SortedRows {
    pub(super) fn new(training: &Training, by_class: &[Vec<u32>]) -> Self {
        let mut rows = Vec::with_capacity(by_class.iter().map(Vec::len).sum());
        for (indices, class) in by_class.iter().zip(0..) {
            rows.extend(indices.iter().map(|&index| Row {
                index,
                class,
                weight: training.weight(index),
            }));
        }
        let mut entries = vec![Entry::default(); rows.len() * training.columns.len()];
        let cells = entries.len();
        let columns = training.columns.iter().zip(entries.chunks_exact_mut(rows.len()));
        parallel::map(columns, cells, |(column, entries)| sort_column(column, &rows, entries));
        Self { rows, entries }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    fn columns(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunks_exact(self.rows.len())
    }

    pub(super) fn candidates(&self, node: &NodeRules) -> Vec<Candidate> {
        let mut scratch = Scratch::default();
        let (mut candidates, mut ceiling) = (Vec::new(), f64::INFINITY);
        for (feature, entries) in self.columns().enumerate() {
            if entries[0].rank == entries[entries.len() - 1].rank || ceiling < -node.tolerance / 2.0
            {
                continue;
            }
            let found = match &node.training.columns[feature] {
                BoundColumn::Categories { codes, .. } => {
                    self.weigh_categories(entries, codes, node, &mut scratch.categories);
                    scratch.categories.candidate(node, feature, ceiling)
                }
                _ => {
                    self.best_cut(entries, feature, BestCut::new(node, ceiling), node, &mut scratch)
                }
            };
            if let Some(candidate) = found {
                ceiling = node.ceiling(ceiling, &candidate);
                candidates.push(candidate);
            }
        }
        candidates
    }

    pub(super) fn by_class(&self) -> Vec<Vec<u32>> {
        let classes = self.rows.chunk_by(|a, b| a.class == b.class);
        classes.map(|rows| rows.iter().map(|row| row.index).collect()).collect()
    }

    fn weigh_categories(
        &self,
        entries: &[Entry],
        codes: &[u32],
        node: &NodeRules,
        weights: &mut CategoryWeights,
    ) {
        weights.reset(node.totals.classes.len());
        for run in entries.chunk_by(|a, b| a.rank == b.rank) {
            let classes = weights.entry(codes[self.row(run[0]).index as usize]);
            for row in run.iter().map(|&entry| self.row(entry)) {
                classes[row.class as usize] += row.weight;
            }
        }
    }

    fn best_cut(
        &self,
        entries: &[Entry],
        feature: usize,
        mut best: BestCut,
        node: &NodeRules,
        Scratch { missing, room, .. }: &mut Scratch,
    ) -> Option<Candidate> {
        let gaps = entries.iter().rev().take_while(|entry| entry.rank == MISSING_RANK).count();
        let (present, absent) = entries.split_at(entries.len() - gaps);
        missing.clear();
        missing.resize(if gaps > 0 { node.totals.classes.len() } else { 0 }, 0);
        for row in absent.iter().map(|&entry| self.row(entry)) {
            missing[row.class as usize] += row.weight;
        }
        for &branch in BestCut::missing_branches(gaps > 0) {
            let left = |class: usize| if branch == Some(0) { missing[class] } else { 0 };
            let mut sweep = Sweep::new(node.impurity, &node.totals.weights, left, room);
            for pair in present.windows(2) {
                let row = self.row(pair[0]);
                sweep.shift(row.class as usize, row.weight);
                if (sweep.cost() <= best.ceiling()) & (pair[0].rank != pair[1].rank) {
                    let gap = [pair[0], pair[1]].map(|entry| Neighbour::Ranked {
                        rank: entry.rank,
                        row: self.row(entry).index,
                    });
                    best.offer(&sweep, gap, branch);
                }
            }
        }
        let cuts = || present.windows(2).filter(|pair| pair[0].rank != pair[1].rank).count();
        best.finish(feature, missing, cuts)
    }

    #[inline(always)]
    fn row(&self, entry: Entry) -> Row {
        self.rows[usize::from(entry.row)]
    }

    pub(super) fn divide(
        &self,
        node: &NodeRules,
        split: &Split,
        may_split: impl Fn(&ClassTotals) -> bool,
    ) -> Vec<Branch> {
        let column = &node.training.columns[split.feature()];
        let branch = |row: &Row| split.branch(column.value(row.index as usize)).unwrap_or(0) as u16;
        let mut places: Vec<Place> =
            self.rows.iter().map(|row| Place { branch: branch(row), row: 0 }).collect();
        let mut children = vec![(ClassTotals::default(), Vec::new()); split.branches()];
        for (row, place) in self.rows.iter().zip(&mut places) {
            let (totals, rows) = &mut children[usize::from(place.branch)];
            let class: ClassId = node.totals.classes[row.class as usize];
            place.row = rows.len() as u16;
            rows.push(Row { class: totals.add(class, row.weight) as u32, ..*row });
        }
        let width = node.training.columns.len();
        let room = |(totals, rows): &(ClassTotals, Vec<Row>)| {
            Vec::with_capacity(if may_split(totals) { rows.len() * width } else { 0 })
        };
        let mut lists: Vec<Vec<Entry>> = children.iter().map(room).collect();
        if lists.iter().any(|list| list.capacity() > 0) {
            self.deal_entries(&places, &mut lists);
        }
        let branch = |((totals, rows), entries): (_, Vec<Entry>)| {
            (totals, (!entries.is_empty()).then_some(Rows::Sorted(Self { rows, entries })))
        };
        children.into_iter().zip(lists).map(branch).collect()
    }

    /// Deals the entries, in order, to those of the branches' lists that have room.
    fn deal_entries(&self, places: &[Place], lists: &mut [Vec<Entry>]) {
        let moved = |entry: &Entry| {
            let Place { branch, row } = places[usize::from(entry.row)];
            (usize::from(branch), Entry { row, rank: entry.rank })
        };
        if lists.len() > 2 {
            for (branch, entry) in self.entries.iter().map(moved) {
                if lists[branch].capacity() > 0 {
                    lists[branch].push(entry);
                }
            }
            return;
        }
        // Writing every entry and advancing only past those that belong leaves nothing to mispredict.
        for (own, list) in lists.iter_mut().enumerate().filter(|(_, list)| list.capacity() > 0) {
            list.resize(list.capacity(), Entry::default());
            let mut next = 0;
            for (branch, entry) in self.entries.iter().map(moved) {
                let Some(slot) = list.get_mut(next) else { break };
                *slot = entry;
                next += usize::from(branch == own);
            }
            list.truncate(next);
        }
    }
}

/// Where a row goes when its node is divided.
#[derive(Clone, Copy)]
struct Place {
    branch: u16,
    row: u16,
}

#[derive(Default)]
struct Scratch {
    missing: Vec<Weight>,
    room: Vec<Sides>,
    categories: CategoryWeights,
}

fn sort_column(column: &BoundColumn, rows: &[Row], entries: &mut [Entry]) {
    let indices = rows.iter().map(|row| row.index as usize);
    let keys: Vec<u64> = match column {
        BoundColumn::Numbers(values) => {
            let key = |value: f64| if value.is_nan() { u64::MAX } else { order_key(value) };
            indices.map(|index| key(values[index])).collect()
        }
        BoundColumn::Categories { codes, .. } => {
            let key = |code| if code == MISSING { u64::MAX } else { u64::from(code) << 16 };
            indices.map(|index| key(codes[index])).collect()
        }
        BoundColumn::Unused => unreachable!("training binds every column"),
    };
    // Plain integers sort fastest, so a row's position takes the place of its key's last bits,
    // and the few keys that differ only there are put right afterwards.
    let mut order: Vec<u64> =
        keys.iter().zip(0..).map(|(key, row)| key >> 16 << 16 | row).collect();
    order.sort_unstable();
    let key = |packed: &u64| keys[usize::from(*packed as u16)];
    for run in order.chunk_by_mut(|a, b| a >> 16 == b >> 16).filter(|run| run.len() > 1) {
        run.sort_unstable_by_key(key);
    }
    let (mut rank, mut previous) = (0, key(&order[0]));
    for (entry, packed) in entries.iter_mut().zip(&order) {
        rank += u16::from(key(packed) != previous);
        previous = key(packed);
        *entry = Entry {
            row: *packed as u16,
            rank: if previous == u64::MAX { MISSING_RANK } else { rank },
        };
    }
}
