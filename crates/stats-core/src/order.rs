//! Statistics that depend on order: median, quantiles and mode.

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

/// Values in ascending order, for several order statistics at the price of one sort.
#[derive(Clone, Debug)]
pub struct Sorted(Vec<f64>);

impl Sorted {
    /// Sorts a copy of the values that are not missing.
    pub fn new(values: &[f64]) -> Self {
        let mut keys = Vec::with_capacity(values.len());
        keys.extend(values.iter().filter(|value| !value.is_nan()).map(|&value| order_key(value)));
        keys.sort_unstable();
        Self(keys.into_iter().map(from_order_key).collect())
    }

    /// The values, least first.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// Each distinct value with its count, least value first.
    pub fn runs(&self) -> impl Iterator<Item = (f64, usize)> {
        self.0.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()))
    }

    /// The middle value, or the mean of the middle two.
    pub fn median(&self) -> Option<f64> {
        self.quantile(0.5, QuantileMethod::Midpoint)
    }

    /// The smallest of the most frequent values; `None` where no value repeats.
    pub fn mode(&self) -> Option<f64> {
        let keep_commoner = |best: (Option<f64>, usize), (value, count)| {
            if count > best.1 { (Some(value), count) } else { best }
        };
        self.runs().fold((None, 1), keep_commoner).0
    }

    /// The quantile at `share`; `None` for no values or a share outside 0 to 1.
    pub fn quantile(&self, share: f64, method: QuantileMethod) -> Option<f64> {
        if self.0.is_empty() || !(0.0..=1.0).contains(&share) {
            return None;
        }
        let count = self.0.len() as f64;
        let position = share * (count - 1.0);
        let (low, high) = (self.0[position as usize], self.0[position.ceil() as usize]);
        Some(match method {
            QuantileMethod::Lower => low,
            QuantileMethod::Higher => high,
            QuantileMethod::Midpoint => low.midpoint(high),
            QuantileMethod::Linear => interpolate(low, high, position.fract()),
            QuantileMethod::InvertedCdf => self.0[((share * count).ceil() as usize).max(1) - 1],
        })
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
