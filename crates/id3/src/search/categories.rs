//! The best split of a category column. A missing value counts as one more category.

use table::CategoryId;

use super::Weight;
use super::candidate::{Candidate, Test};
use super::impurity::real;
use super::rules::NodeRules;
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
        if node.tree.is_pruned() {
            return self.two_groups(node, feature);
        }
        let cost = self.each().map(|classes| node.impurity.cost_of(classes.iter().copied())).sum();
        let test = || Test::EachOf(self.codes.clone());
        (cost <= ceiling && node.allows_many(&self.sizes))
            .then(|| node.candidate(feature, cost, 0.0, &self.sizes, test()))
    }

    /// Lines the categories up by their share of a class and cuts the line in two, charging for
    /// the number of groups of that size. For two classes, the best grouping lies on this line.
    fn two_groups(&mut self, node: &NodeRules, feature: usize) -> Option<Candidate> {
        let (count, totals) = (self.codes.len(), &node.totals.weights);
        let weights = |category: usize| &self.weights[category * self.classes..][..self.classes];
        let mut leading: Vec<usize> = (0..self.classes).collect();
        leading.sort_by_key(|&class| std::cmp::Reverse(totals[class]));
        leading.truncate(if self.classes == 2 || count == 2 { 1 } else { MAX_ORDERS });
        let charges: Vec<f64> = grouping_bits(count).map(|bits| node.bits(bits)).collect();
        let (mut best, mut least) = (None, f64::INFINITY);
        for class in leading {
            let share =
                |category: usize| real(weights(category)[class]) / real(self.sizes[category]);
            let mut order: Vec<_> =
                (0..count).map(|category| (share(category).to_bits(), category)).collect();
            order.sort_unstable();
            let mut sweep = Sweep::new(node.impurity, totals, |_| 0, &mut self.room);
            let mut found = None;
            for (last, (&(_, category), charge)) in order.iter().zip(&charges).enumerate() {
                weights(category)
                    .iter()
                    .enumerate()
                    .filter(|(_, n)| **n > 0)
                    .for_each(|(class, &n)| sweep.shift(class, n));
                if sweep.cost() + charge < least - node.tolerance && node.allows(sweep.weights()) {
                    (least, found) =
                        (sweep.cost() + charge, Some((last, sweep.cost(), sweep.weights())));
                }
            }
            best = found.map(|found| (found, order)).or(best);
        }
        let ((last, cost, branches), order) = best?;
        let mut sides: Vec<_> = self.codes.iter().map(|&code| (code, false)).collect();
        order[..=last].iter().for_each(|&(_, category)| sides[category].1 = true);
        Some(node.candidate(feature, cost, charges[last], &branches, Test::TwoGroups(sides)))
    }
}

/// The bits that name a group of 1, 2... `count - 1` categories: its size, and then its members.
/// That is never less than is gained by grouping categories that have one row each.
/// Two categories leave no choice.
fn grouping_bits(count: usize) -> impl Iterator<Item = f64> {
    let size_bits = ((count / 2) as f64).log2();
    (1..count).scan(size_bits, move |bits, size| {
        *bits += ((count + 1 - size) as f64 / size as f64).log2();
        Some(if count == 2 { 0.0 } else { *bits })
    })
}
