//! What a branch or a rule asks of one column.

use crate::{CategoryId, Value};

/// The values, other than a missing one, that meet a condition.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueSet {
    /// None.
    Empty,
    /// Numbers or dates with `above < value <= up_to`. With neither bound, all of them.
    Range {
        /// The exclusive lower bound.
        above: Option<f64>,
        /// The inclusive upper bound.
        up_to: Option<f64>,
    },
    /// These categories, in ascending order; at least one.
    OneOf(Vec<CategoryId>),
}

/// A test of one column. An unseen category meets no condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The column's position among the schema's features.
    pub feature: usize,
    /// The values that pass.
    pub values: ValueSet,
    /// Whether a missing value passes too.
    pub or_missing: bool,
}

impl Condition {
    /// Whether a cell meets the condition.
    pub fn holds(&self, value: Value) -> bool {
        match (&self.values, value) {
            (_, Value::Missing) => self.or_missing,
            (ValueSet::Range { above, up_to }, Value::Number(x)) => {
                above.is_none_or(|bound| x > bound) && up_to.is_none_or(|bound| x <= bound)
            }
            (ValueSet::OneOf(group), Value::Category(code)) => group.binary_search(&code).is_ok(),
            _ => false,
        }
    }

    /// The one condition that holds where both do. Both must test the same column.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        debug_assert_eq!(self.feature, other.feature);
        let values = match (&self.values, &other.values) {
            (&ValueSet::Range { above: a, up_to: b }, &ValueSet::Range { above: c, up_to: d }) => {
                let above = a.into_iter().chain(c).reduce(f64::max);
                let up_to = b.into_iter().chain(d).reduce(f64::min);
                let is_empty = above.zip(up_to).is_some_and(|(low, high)| low >= high);
                if is_empty { ValueSet::Empty } else { ValueSet::Range { above, up_to } }
            }
            (ValueSet::OneOf(a), ValueSet::OneOf(b)) => {
                ValueSet::one_of(a.iter().copied().filter(|x| b.binary_search(x).is_ok()).collect())
            }
            _ => ValueSet::Empty,
        };
        Self { feature: self.feature, values, or_missing: self.or_missing && other.or_missing }
    }
}

impl ValueSet {
    /// The set of these categories, which must be in ascending order.
    pub fn one_of(categories: Vec<CategoryId>) -> Self {
        if categories.is_empty() { Self::Empty } else { Self::OneOf(categories) }
    }
}
