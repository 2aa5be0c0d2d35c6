//! A number column in ascending order, with or without weights.

use std::ops::Range;

use stats_core::{QuantileMethod, Sorted, order_key, quantile};

pub(super) struct Ranked {
    sorted: Sorted,
    /// The weight of each sorted value, unless all count once.
    weights: Option<Vec<f64>>,
}

impl Ranked {
    pub(super) fn new(values: &[f64], weights: Option<&[f64]>) -> Self {
        let in_order = |weights: &[f64]| {
            let mut pairs: Vec<_> = values.iter().zip(weights).filter(|p| !p.0.is_nan()).collect();
            pairs.sort_by_key(|pair| order_key(*pair.0));
            pairs.into_iter().map(|pair| *pair.1).collect()
        };
        Self { sorted: Sorted::new(values), weights: weights.map(in_order) }
    }

    pub(super) fn values(&self) -> &[f64] {
        self.sorted.values()
    }

    /// The total weight of the values at these positions.
    #[inline]
    pub(super) fn weight(&self, positions: Range<usize>) -> f64 {
        match &self.weights {
            None => positions.len() as f64,
            Some(weights) => weights[positions].iter().fold(0.0, |sum, weight| sum + weight),
        }
    }

    /// Each distinct value with its weight, least value first.
    pub(super) fn runs(&self) -> impl Iterator<Item = (f64, f64)> {
        let mut end = 0;
        self.sorted.runs().map(move |(value, count)| {
            end += count;
            (value, self.weight(end - count..end))
        })
    }

    /// Whole weights count as repeated rows. With others there are no rows to interpolate
    /// between, so the quantile is the least value with that share of the weight at or below it.
    pub(super) fn quantile(&self, share: f64, method: QuantileMethod) -> Option<f64> {
        let Some(weights) = &self.weights else { return self.sorted.quantile(share, method) };
        let reaching = |weight: f64| {
            let mut sum = 0.0;
            let is_reached = |(_, own): &(&f64, &f64)| {
                sum += **own;
                sum >= weight
            };
            self.values().iter().zip(weights).find(is_reached).map(|pair| *pair.0)
        };
        let total = self.weight(0..weights.len());
        if weights.iter().any(|weight| weight.fract() != 0.0) {
            return reaching(share * total);
        }
        let row = share * (total - 1.0) + 1.0;
        quantile(&[reaching(row.floor())?, reaching(row.ceil())?], row.fract(), method)
    }
}
