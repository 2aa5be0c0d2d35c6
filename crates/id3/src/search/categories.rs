//! The best split of a category column. A missing value counts as one more category.

use table::CategoryId;

use super::Weight;
use super::candidate::{Candidate, Test};
use super::impurity::real;
use super::rules::{NodeRules, knob};
use super::sweep::{Sides, Sweep};

/// With more than two classes no one order is sure to hold the best grouping; the orders of this
/// many of the heaviest classes are tried.
const MAX_ORDERS: usize = 8;

/// The class weights of each category at a node.
#[derive(Default)]
pub(super) struct CategoryWeights {
    classes: usize,
    /// In ascending order.
    codes: Vec<CategoryId>,
    weights: Vec<Weight>,
    sizes: Vec<Weight>,
    room: Vec<Sides>,
}

impl CategoryWeights {
    pub(super) fn reset(&mut self, classes: usize) {
        self.classes = classes;
        self.codes.clear();
        self.weights.clear();
    }

    /// The class weights of a code, which must be no less than any earlier one.
    #[inline]
    pub(super) fn entry(&mut self, code: CategoryId) -> &mut [Weight] {
        if self.codes.last() != Some(&code) {
            self.codes.push(code);
            self.weights.extend(std::iter::repeat_n(0, self.classes));
        }
        let start = self.weights.len() - self.classes;
        &mut self.weights[start..]
    }

    fn each(&self) -> impl Iterator<Item = &[Weight]> {
        self.weights.chunks_exact(self.classes)
    }

    /// The column's best split, if it has one that costs no more than `ceiling`.
    pub(super) fn candidate(
        &mut self,
        node: &NodeRules,
        feature: usize,
        ceiling: f64,
    ) -> Option<Candidate> {
        if self.codes.len() < 2 {
            return None;
        }
        self.sizes.clear();
        self.sizes
            .extend(self.weights.chunks_exact(self.classes).map(|w| w.iter().sum::<Weight>()));
        if node.groups_categories() {
            return self.two_groups(node, feature);
        }
        let cost = self.each().map(|classes| node.impurity.cost_of(classes.iter().copied())).sum();
        let test = || Test::EachOf(self.codes.clone());
        (cost <= ceiling && node.allows_many(&self.sizes))
            .then(|| node.candidate(feature, cost, 0.0, &self.sizes, test()))
    }

    /// Lines the categories up by their share of a class and cuts the line in two. For two classes
    /// this finds the best of all groupings.
    fn two_groups(&mut self, node: &NodeRules, feature: usize) -> Option<Candidate> {
        let count = self.codes.len();
        let totals = &node.totals.weights;
        let mut leading: Vec<usize> = (0..self.classes).collect();
        leading.sort_by_key(|&class| std::cmp::Reverse(totals[class]));
        leading.truncate(if self.classes == 2 || count == 2 { 1 } else { MAX_ORDERS });
        let mut best: Option<(f64, Candidate)> = None;
        let mut order: Vec<usize> = (0..count).collect();
        let mut room = std::mem::take(&mut self.room);
        let mut sweep_along = |order: &[usize], longest: usize| {
            let mut sweep = Sweep::new(node.impurity, totals, |_| 0, &mut room);
            let mut least = best.as_ref().map_or(f64::INFINITY, |best| best.0);
            let mut found = None;
            for (length, &category) in (1..=longest).zip(order) {
                let classes = &self.weights[category * self.classes..][..self.classes];
                classes.iter().enumerate().for_each(|(class, &weight)| sweep.shift(class, weight));
                let bits = node.grouping_bits(count, length);
                let charged = sweep.cost() + node.charge(bits);
                if charged < least - node.tolerance && node.allows(sweep.weights()) {
                    (least, found) = (charged, Some((length, sweep.cost(), bits, sweep.weights())));
                }
            }
            if let Some((length, cost, bits, weights)) = found {
                let mut sides: Vec<_> = self.codes.iter().map(|&code| (code, false)).collect();
                order[..length].iter().for_each(|&category| sides[category].1 = true);
                let test = Test::TwoGroups(sides);
                best = Some((least, node.candidate(feature, cost, bits, &weights, test)));
            }
        };
        if knob("SINGLES", 1.0) > 0.0 && count > 2 {
            (0..count).for_each(|category| sweep_along(&[category], 1));
        }
        for class in leading {
            let prior = knob("CATPRIOR", 0.0) / node.training.unit;
            let base = real(totals[class]) / real(node.weight);
            let share = |category: usize| {
                (real(self.weights[category * self.classes + class]) + prior * base)
                    / (real(self.sizes[category]) + prior)
            };
            order.sort_unstable_by(|&a, &b| share(a).total_cmp(&share(b)).then(a.cmp(&b)));
            sweep_along(&order, count - 1);
        }
        self.room = room;
        best.map(|best| best.1)
    }
}
