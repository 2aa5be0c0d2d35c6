//! Counting values that lie on a decimal grid, as prices, counts and most measurements do.
//! One pass and a counter for each step of the grid then take the place of a sort.

use multiversion::multiversion;

/// Fewer values sort quickly enough.
const MIN_VALUES: usize = 4096;
const MAX_DECIMALS: i32 = 9;
const BLOCK: usize = 512;

/// Each distinct value in ascending order with its count, if all lie on a grid that has no more
/// steps than there are values.
pub(crate) fn count(values: &[f64]) -> Option<(Vec<f64>, Vec<f64>)> {
    if !(MIN_VALUES..u32::MAX as usize).contains(&values.len()) {
        return None;
    }
    let sample: Vec<f64> =
        values.iter().copied().step_by(values.len() / BLOCK).filter(|x| !x.is_nan()).collect();
    let fits = |scale: &f64| sample.iter().all(|x| (x * scale).round_ties_even() / scale == *x);
    let scale = (0..=MAX_DECIMALS).map(|decimals| 10f64.powi(decimals)).find(fits)?;
    // The grid is centred on the sample's range. Pages of it that no value reaches cost nothing.
    let (low, high) =
        (sample.iter().copied().reduce(f64::min)?, sample.iter().copied().reduce(f64::max)?);
    let steps = values
        .len()
        .min(((high - low) * scale * 16.0).min(f64::from(u32::MAX)) as usize + MIN_VALUES);
    let origin = (low.midpoint(high) * scale - steps as f64 / 2.0).round_ties_even();
    if origin.abs() > 1e15 {
        return None;
    }
    // The last counter is that of missing values.
    let mut counters = vec![0u32; steps + 1];
    let mut places = [0; BLOCK];
    for block in values.chunks(BLOCK) {
        if !find_places(block, scale, origin, steps as f64, &mut places) {
            return None;
        }
        places[..block.len()].iter().for_each(|&place| counters[place as usize] += 1);
    }
    let held = counters[..steps].iter().enumerate().filter(|(_, count)| **count > 0);
    Some(held.map(|(step, &count)| ((origin + step as f64) / scale, f64::from(count))).unzip())
}

/// False if a value is off the grid or past its ends.
#[multiversion(targets = "simd")]
fn find_places(values: &[f64], scale: f64, origin: f64, steps: f64, places: &mut [u32]) -> bool {
    /// Added to a small whole number, this leaves it in the last bits of the sum.
    const SHIFTER: f64 = (1u64 << 52) as f64;
    let mut all_fit = true;
    for (place, &value) in places.iter_mut().zip(values) {
        let whole = (value * scale).round_ties_even();
        let step = whole - origin;
        all_fit &= value.is_nan() | ((whole / scale == value) & (step >= 0.0) & (step < steps));
        *place = (if value.is_nan() { steps } else { step } + SHIFTER).to_bits() as u32;
    }
    all_fit
}
