//! Which splits are allowed, and which candidate wins.

use super::candidate::{Candidate, Test};
use super::impurity::{Impurity, real};
use super::{ClassTotals, Training, Weight};
use crate::{Algorithm, Criterion, Options};

/// Gains closer than this, in bits for each row, differ only by rounding.
const TOLERANCE: f64 = 1e-12;

#[doc(hidden)]
pub(crate) fn knob(name: &'static str, default: f64) -> f64 {
    static ALL: std::sync::LazyLock<foldhash::HashMap<String, f64>> =
        std::sync::LazyLock::new(|| {
            std::env::vars()
                .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
                .collect()
        });
    if ALL.is_empty() { default } else { ALL.get(name).copied().unwrap_or(default) }
}

/// The rules of a whole tree.
pub(crate) struct Rules<'a> {
    pub(crate) training: &'a Training<'a>,
    pub(crate) options: &'a Options,
    impurity: Impurity,
    /// Whether every column's best split is wanted, and not only the best of them all.
    pub(crate) ranks_columns: bool,
}

impl<'a> Rules<'a> {
    pub(crate) fn new(training: &'a Training<'a>, options: &'a Options, total: Weight) -> Self {
        let impurity = Impurity::new(options.criterion == Criterion::Gini, total);
        let ranks_columns =
            options.algorithm == Algorithm::Pruned || options.criterion == Criterion::GainRatio;
        Self { training, options, impurity, ranks_columns }
    }

    /// The least weight of a branch at a node with these totals.
    fn least_branch(&self, totals: &ClassTotals) -> Weight {
        let unit = self.training.unit;
        let rows = match (self.options.min_leaf, self.options.algorithm) {
            (None, Algorithm::Textbook) => 0.0,
            (Some(rows), _) => rows,
            (None, Algorithm::Pruned) => {
                let k = if knob("LOCALK", 0.0) > 0.0 {
                    totals.classes.len()
                } else {
                    self.training.data.schema().classes().len()
                };
                (knob("MINF", 0.1) * real(totals.weight()) * unit / k as f64)
                    .clamp(knob("MIN", 2.0), knob("MINMAX", 25.0))
            }
        };
        ((rows / unit).ceil() as Weight).max(1)
    }

    /// False where a node is sure to be a leaf.
    pub(crate) fn may_split(&self, totals: &ClassTotals) -> bool {
        totals.classes.len() > 1 && totals.weight() / 2 >= self.least_branch(totals)
    }

    /// The rules at one node, which may have `levels` of splits and `leaves` below it.
    pub(crate) fn at(
        &'a self,
        totals: &'a ClassTotals,
        levels: usize,
        leaves: usize,
    ) -> NodeRules<'a> {
        let weight = totals.weight();
        NodeRules {
            training: self.training,
            options: self.options,
            impurity: &self.impurity,
            ranks_columns: self.ranks_columns,
            totals,
            weight,
            cost: self.impurity.cost_of(totals.weights.iter().copied()),
            tolerance: TOLERANCE * real(weight),
            least_branch: self.least_branch(totals),
            levels,
            leaves,
        }
    }
}

/// The rules at one node.
pub(crate) struct NodeRules<'a> {
    pub(super) training: &'a Training<'a>,
    options: &'a Options,
    pub(super) impurity: &'a Impurity,
    pub(super) ranks_columns: bool,
    pub(super) totals: &'a ClassTotals,
    pub(super) weight: Weight,
    cost: f64,
    /// Costs closer than this are equal.
    pub(super) tolerance: f64,
    pub(super) least_branch: Weight,
    pub(super) levels: usize,
    leaves: usize,
}

impl NodeRules<'_> {
    #[inline(always)]
    pub(super) fn allows(&self, sides: [Weight; 2]) -> bool {
        sides[0].min(sides[1]) >= self.least_branch
    }

    pub(super) fn allows_many(&self, branches: &[Weight]) -> bool {
        branches.len() <= self.leaves && branches.iter().all(|&size| size >= self.least_branch)
    }

    pub(super) fn groups_categories(&self) -> bool {
        self.options.algorithm == Algorithm::Pruned
    }

    /// The bits that name one of a column's cuts. The textbook charges none.
    pub(super) fn cut_bits(&self, cuts: impl FnOnce() -> usize) -> f64 {
        match self.options.algorithm {
            Algorithm::Textbook => 0.0,
            Algorithm::Pruned => {
                knob("CUTB", 1.0) * (cuts().min(knob("CUTCAP", 1e9) as usize) as f64).log2()
            }
        }
    }

    /// The bits that name a group of `size` among `categories`.
    pub(super) fn grouping_bits(&self, categories: usize, size: usize) -> f64 {
        let small = size.min(categories - size);
        let plain = (categories - 2) as f64;
        knob("CATB", 1.0)
            * match knob("CATMODE", 0.0) as u32 {
                0 => plain,
                1 => {
                    if small == 1 {
                        plain.min((categories as f64).log2())
                    } else {
                        plain
                    }
                }
                _ => {
                    if categories == 2 {
                        0.0
                    } else {
                        (0..small)
                            .map(|i| ((categories - i) as f64 / (i + 1) as f64).log2())
                            .sum::<f64>()
                    }
                }
            }
    }

    /// Bits, in the units of cost.
    pub(super) fn charge(&self, bits: f64) -> f64 {
        // Near an even node, a split's Gini gain is ln 2 times its gain in bits.
        let scale = if self.impurity.is_gini() { std::f64::consts::LN_2 } else { 1.0 };
        bits * scale / self.training.unit
    }

    pub(super) fn candidate(
        &self,
        feature: usize,
        cost: f64,
        choice_bits: f64,
        branches: &[Weight],
        test: Test,
    ) -> Candidate {
        let size_cost = self.impurity.cost_of(branches.iter().copied());
        Candidate { feature, cost, choice_bits, size_cost, test }
    }

    /// The cost that a later column must not exceed to be of interest, given those so far.
    pub(super) fn ceiling(&self, ceiling: f64, latest: &Candidate) -> f64 {
        if self.ranks_columns { ceiling } else { ceiling.min(latest.cost - self.tolerance) }
    }

    /// A candidate's gain for each unit of weight, less its charge.
    pub(crate) fn gain(&self, candidate: &Candidate) -> f64 {
        (self.cost - candidate.cost - self.charge(candidate.choice_bits)) / real(self.weight)
    }

    /// The position of the winning candidate. Ties go to the earlier column.
    pub(crate) fn choose(&self, candidates: &[Candidate]) -> Option<usize> {
        let is_worthwhile = |candidate: &&Candidate| {
            self.options.algorithm == Algorithm::Textbook || self.gain(candidate) > TOLERANCE
        };
        let by_ratio = self.options.criterion == Criterion::GainRatio;
        let gains = candidates.iter().filter(is_worthwhile).map(|candidate| self.gain(candidate));
        let (count, sum) = gains.fold((0.0, 0.0), |(count, sum), gain| (count + 1.0, sum + gain));
        let least_gain = if by_ratio { sum / count - TOLERANCE } else { f64::NEG_INFINITY };
        let mut best: Option<(usize, f64)> = None;
        for (index, candidate) in candidates.iter().enumerate() {
            let gain = self.gain(candidate);
            let divisor = if by_ratio {
                (candidate.size_cost / real(self.weight) + knob("SIADD", 0.0))
                    .powf(knob("POW", 1.0))
            } else {
                1.0
            };
            let wins = best.is_none_or(|(_, score)| gain > score * divisor + TOLERANCE);
            if wins && gain >= least_gain && is_worthwhile(&candidate) {
                best = Some((index, gain.max(0.0) / divisor.max(f64::MIN_POSITIVE)));
            }
        }
        best.map(|(index, _)| index)
    }
}
