//! Statistics that depend on order: median, quantiles and mode.

use crate::grid;

/// How a quantile that falls between two values is found. The names are NumPy's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum QuantileMethod {
    /// Interpolates at position p(n - 1): the default of R (type 7), NumPy and spreadsheets.
    #[default]
    Linear,
    /// The value at or below that position.
    Lower,
    /// The value at or above that position.
    Higher,
    /// The mean of `Lower` and `Higher`.
    Midpoint,
    /// The least value with a share p of all values at or below it (R's type 1).
    InvertedCdf,
}

/// An integer that sorts as `value` does. Both zeros get the same key.
#[inline]
pub fn order_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ (((bits as i64) >> 63) as u64 | 1 << 63)
}

/// The value that has this [`order_key`].
#[inline]
pub fn from_order_key(key: u64) -> f64 {
    f64::from_bits(key ^ (((!key as i64) >> 63) as u64 | 1 << 63))
}

/// The distinct values in ascending order with their counts: several order statistics for the
/// price of one sort.
#[derive(Clone, Debug, PartialEq)]
pub struct Sorted {
    values: Vec<f64>,
    counts: Vec<f64>,
    total: f64,
}

impl Sorted {
    /// Counts the values that are not missing.
    pub fn new(values: &[f64]) -> Self {
        Self::from_runs(grid::count(values).unwrap_or_else(|| {
            let mut keys = Vec::with_capacity(values.len());
            keys.extend(values.iter().filter(|x| !x.is_nan()).map(|&x| order_key(x)));
            keys.sort_unstable();
            let runs = keys.chunk_by(|a, b| a == b);
            runs.map(|run| (from_order_key(run[0]), run.len() as f64)).unzip()
        }))
    }

    /// Counts each value as often as its weight says.
    pub fn weighted(values: &[f64], weights: &[f64]) -> Self {
        let pairs = values.iter().zip(weights).filter(|(x, weight)| !x.is_nan() && **weight > 0.0);
        let mut pairs: Vec<(u64, f64)> =
            pairs.map(|(&x, &weight)| (order_key(x), weight)).collect();
        pairs.sort_by_key(|pair| pair.0);
        let total = |run: &[(u64, f64)]| run.iter().map(|pair| pair.1).sum::<f64>();
        let runs = pairs.chunk_by(|a, b| a.0 == b.0);
        Self::from_runs(runs.map(|run| (from_order_key(run[0].0), total(run))).unzip())
    }

    fn from_runs((values, counts): (Vec<f64>, Vec<f64>)) -> Self {
        Self { total: counts.iter().fold(0.0, |sum, count| sum + count), values, counts }
    }

    /// The distinct values, least first.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The number of values, or their total weight.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Each distinct value with its count, least value first.
    pub fn runs(&self) -> impl Iterator<Item = (f64, f64)> {
        self.values.iter().copied().zip(self.counts.iter().copied())
    }

    /// The middle value, or the mean of the middle two.
    pub fn median(&self) -> Option<f64> {
        self.quantile(0.5, QuantileMethod::Midpoint)
    }

    /// The smallest of the most frequent values; `None` where no value repeats.
    pub fn mode(&self) -> Option<f64> {
        let keep_commoner = |best: (Option<f64>, f64), (value, count)| {
            if count > best.1 { (Some(value), count) } else { best }
        };
        self.runs().fold((None, 1.0), keep_commoner).0
    }

    /// The quantile at `share`; `None` for no values or a share outside 0 to 1.
    ///
    /// Fractional counts leave no rows to interpolate between, so with them every method is
    /// [`InvertedCdf`](QuantileMethod::InvertedCdf).
    pub fn quantile(&self, share: f64, method: QuantileMethod) -> Option<f64> {
        if !(0.0..=1.0).contains(&share) {
            return None;
        }
        let is_whole = |&count: &f64| count == count as i64 as f64;
        if method == QuantileMethod::InvertedCdf || !self.counts.iter().all(is_whole) {
            return self.reaching(share * self.total).map(|(index, _)| self.values[index]);
        }
        let position = share * (self.total - 1.0);
        let (index, reached) = self.reaching(position.floor() + 1.0)?;
        let low = self.values[index];
        let high = self.values.get(index + 1).copied().filter(|_| position + 1.0 > reached);
        let high = high.unwrap_or(low);
        Some(match method {
            QuantileMethod::Higher => high,
            QuantileMethod::Midpoint => low.midpoint(high),
            QuantileMethod::Linear => interpolate(low, high, position.fract()),
            _ => low,
        })
    }

    /// The first value with this count at or below it, and the count that it has.
    fn reaching(&self, count: f64) -> Option<(usize, f64)> {
        let running = self.counts.iter().scan(0.0, |sum, own| {
            *sum += own;
            Some(*sum)
        });
        running.enumerate().find(|&(_, sum)| sum >= count)
    }
}

fn interpolate(low: f64, high: f64, fraction: f64) -> f64 {
    let gap = high - low;
    if gap.is_finite() { low + gap * fraction } else { low * (1.0 - fraction) + high * fraction }
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> Option<f64> {
    Sorted::new(values).median()
}

/// The smallest of the most frequent values; `None` where no value repeats.
pub fn mode(values: &[f64]) -> Option<f64> {
    Sorted::new(values).mode()
}

/// The quantile at `share`; `None` for no values or a share outside 0 to 1.
pub fn quantile(values: &[f64], share: f64, method: QuantileMethod) -> Option<f64> {
    Sorted::new(values).quantile(share, method)
}
