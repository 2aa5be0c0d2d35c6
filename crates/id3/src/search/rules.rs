//! Which splits are allowed, what they are charged, and which candidate wins.

use super::candidate::{Candidate, Test};
use super::impurity::{Impurity, real};
use super::{ClassTotals, Training, Weight};
use crate::{Algorithm, Criterion, Options};

/// Gains closer than this, in bits for each row, differ only by rounding.
const TOLERANCE: f64 = 1e-12;

/// A gain of this many bits over a whole node, after its charge, is not luck.
pub(super) const CLEAR_BITS: f64 = 20.0;

/// Close cuts give nearly the same split, so a column is charged for no more than this many.
pub(super) const MOST_CHARGED_CUTS: usize = 32;

/// Past this many rows, a node's best gain must reach two bits for each doubling. Otherwise luck
/// would go on peeling a few rows at a time off a large node of noise, at a pass over it for each.
const LARGE_NODE_ROWS: f64 = 256.0;

/// A pruned tree's branch needs this share of an even class's rows, within these bounds.
const LEAST_BRANCH_SHARE: f64 = 0.1;
const LEAST_BRANCH_ROWS: (f64, f64) = (1.0, 10.0);

/// The rules of a whole tree.
pub(crate) struct Rules<'a> {
    pub(crate) training: &'a Training<'a>,
    pub(crate) options: &'a Options,
    impurity: Impurity,
    /// Whether every column's best split is wanted, and not only the best of them all.
    pub(crate) ranks_columns: bool,
}

/// How much may still grow below a node.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// The most splits on any path.
    pub(crate) levels: usize,
    pub(crate) leaves: usize,
}

impl Room {
    /// The room of each child of a split.
    pub(crate) fn below(self, branches: usize) -> Self {
        Self { levels: self.levels - 1, leaves: self.leaves - (branches - 1) }
    }
}

impl<'a> Rules<'a> {
    pub(crate) fn new(training: &'a Training<'a>, options: &'a Options) -> Self {
        let impurity = Impurity::new(options.criterion == Criterion::Gini, training.total);
        let ranks_columns =
            options.algorithm == Algorithm::Pruned || options.criterion == Criterion::GainRatio;
        Self { training, options, impurity, ranks_columns }
    }

    pub(crate) fn is_pruned(&self) -> bool {
        self.options.algorithm == Algorithm::Pruned
    }

    /// The room of the root.
    pub(crate) fn room(&self) -> Room {
        let (levels, leaves) = (self.options.max_depth, self.options.max_leaves);
        Room { levels: levels.unwrap_or(usize::MAX), leaves: leaves.unwrap_or(usize::MAX) }
    }

    /// The least weight of a branch at a node of this weight.
    fn least_branch(&self, weight: Weight) -> Weight {
        let training = self.training;
        let units = match self.options.min_leaf {
            Some(least) => least / training.unit,
            None if self.is_pruned() => {
                let even_class =
                    training.in_rows(weight) / training.data.schema().classes().len() as f64;
                let (fewest, most) = LEAST_BRANCH_ROWS;
                // The hair of slack lets one row count as one when weights are rounded to units.
                (LEAST_BRANCH_SHARE * even_class).clamp(fewest, most)
                    * training.units_per_row
                    * (1.0 - 1e-6)
            }
            None => return 1,
        };
        (units.ceil() as Weight).max(1)
    }

    /// False where a node is sure to be a leaf.
    pub(crate) fn may_split(&self, totals: &ClassTotals, room: Room) -> bool {
        let weight = totals.weight();
        room.levels > 0
            && room.leaves > 1
            && totals.classes.len() > 1
            && weight / 2 >= self.least_branch(weight)
    }

    /// The rules at one node.
    pub(crate) fn at(&'a self, totals: &'a ClassTotals, room: Room) -> NodeRules<'a> {
        let weight = totals.weight();
        NodeRules {
            tree: self,
            training: self.training,
            impurity: &self.impurity,
            totals,
            weight,
            cost: self.impurity.cost_of(totals.weights.iter().copied()),
            tolerance: TOLERANCE * real(weight),
            least_branch: self.least_branch(weight),
            room,
            wants_only_gains: self.is_pruned(),
        }
    }
}

/// The rules at one node.
#[derive(Clone, Copy)]
pub(crate) struct NodeRules<'a> {
    pub(super) tree: &'a Rules<'a>,
    pub(super) training: &'a Training<'a>,
    pub(super) impurity: &'a Impurity,
    pub(super) totals: &'a ClassTotals,
    pub(super) weight: Weight,
    pub(super) cost: f64,
    /// Costs closer than this are equal.
    pub(super) tolerance: f64,
    pub(super) least_branch: Weight,
    pub(super) room: Room,
    /// Whether a column that cannot pay its charge may go without a candidate.
    pub(super) wants_only_gains: bool,
}

impl NodeRules<'_> {
    #[inline(always)]
    pub(super) fn allows(&self, sides: [Weight; 2]) -> bool {
        sides[0].min(sides[1]) >= self.least_branch
    }

    pub(super) fn allows_many(&self, branches: &[Weight]) -> bool {
        branches.len() <= self.room.leaves && branches.iter().all(|&size| size >= self.least_branch)
    }

    /// The charge for choosing one of a column's cuts. The textbook makes none.
    pub(super) fn cut_charge(&self, cuts: impl FnOnce() -> usize) -> f64 {
        if self.tree.is_pruned() {
            self.bits((cuts().clamp(1, MOST_CHARGED_CUTS) as f64).log2())
        } else {
            0.0
        }
    }

    /// Bits, in the units of cost.
    pub(super) fn bits(&self, bits: f64) -> f64 {
        // Near an even node, a split's Gini gain is ln 2 times its gain in bits.
        let scale = if self.impurity.is_gini() { std::f64::consts::LN_2 } else { 1.0 };
        bits * scale * self.training.units_per_row
    }

    pub(super) fn candidate(
        &self,
        feature: usize,
        cost: f64,
        charge: f64,
        branches: &[Weight],
        test: Test,
    ) -> Candidate {
        let gain = self.cost - cost - charge;
        let size_cost = self.impurity.cost_of(branches.iter().copied());
        Candidate { feature, cost, charge, gain, merit: gain, size_cost, test }
    }

    /// The cost that a later column must not exceed to be of interest, given those so far.
    pub(super) fn ceiling(&self, ceiling: f64, latest: &Candidate) -> f64 {
        if self.tree.ranks_columns { ceiling } else { ceiling.min(latest.cost - self.tolerance) }
    }

    /// The gain that a column needs to be in the running, once another is known to gain `best`.
    /// Beside a very clear split, only clear ones are, which spares refining columns of noise.
    pub(super) fn least_contender(&self, best: f64) -> f64 {
        let clear = self.bits(CLEAR_BITS);
        let by_ratio = self.tree.options.criterion == Criterion::GainRatio;
        if by_ratio && best >= 2.0 * clear { clear } else { 0.0 }
    }

    /// Drops the candidates that may not win, whatever their merit.
    pub(super) fn shortlist(&self, candidates: &mut Vec<Candidate>) {
        if self.tree.is_pruned() {
            candidates.retain(|candidate| candidate.gain > self.tolerance);
            let doublings = (self.training.in_rows(self.weight) / LARGE_NODE_ROWS).log2();
            if candidates.iter().all(|candidate| candidate.gain < self.bits(2.0 * doublings)) {
                candidates.clear();
            }
        }
        if self.tree.options.criterion == Criterion::GainRatio {
            // A ratio flatters a split that cuts off a few rows, so its gain must be respectable.
            let mut least = candidates.iter().map(|candidate| candidate.gain).sum::<f64>()
                / candidates.len() as f64;
            if self.tree.is_pruned() {
                let best = candidates.iter().map(|candidate| candidate.gain).fold(0.0, f64::max);
                least = least.min(self.bits(CLEAR_BITS)).max(self.least_contender(best));
            }
            candidates.retain(|candidate| candidate.gain >= least - self.tolerance);
        }
    }

    /// The candidate of greatest merit, or ratio of merit. Ties go to the earlier column.
    pub(super) fn winner<'c>(&self, candidates: &'c [Candidate]) -> Option<&'c Candidate> {
        let divisor = |candidate: &Candidate| match self.tree.options.criterion {
            Criterion::GainRatio => candidate.size_cost.max(self.tolerance),
            _ => 1.0,
        };
        candidates.iter().reduce(|best, next| {
            let to_beat = best.merit / divisor(best) * divisor(next) + self.tolerance;
            if next.merit > to_beat { next } else { best }
        })
    }
}
