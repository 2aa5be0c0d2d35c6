//! How much each column says about the class.

use stats_core::{entropy, information_gain};

use crate::predict::softmax;
use crate::{Likelihood, Model, Normal, Tally};

impl Model {
    /// Each feature's share of the information that the columns, each taken alone, give about the
    /// class. All zero if they give none.
    pub fn importances(&self) -> Vec<f64> {
        let counts = &self.parts().counts;
        let information = |(tally, likelihood): (&Tally, &Likelihood)| match (tally, likelihood) {
            (Tally::Numbers(moments), Likelihood::Normal(densities)) => {
                let weights: Vec<f64> = moments.iter().map(|class| class.weight()).collect();
                weights.iter().sum::<f64>() * mutual_information(densities, &weights)
            }
            (Tally::Categories(cells), _) => {
                let values: Vec<&[f64]> = cells.chunks(counts.classes.len()).collect();
                cells.iter().sum::<f64>() * information_gain(&values)
            }
            _ => 0.0,
        };
        let bits: Vec<f64> =
            counts.tallies.iter().zip(self.likelihoods()).map(information).collect();
        let total = bits.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        bits.iter().map(|bits| bits / total).collect()
    }
}

/// The bits that a value drawn from the classes' densities gives about its class, on average.
fn mutual_information(densities: &[Normal], weights: &[f64]) -> f64 {
    let log_weights: Vec<f64> = weights.iter().map(|weight| weight.ln()).collect();
    let mut posterior = vec![0.0; densities.len()];
    let (mut left_over, mut mass) = (0.0, 0.0);
    for (source, weight) in densities.iter().zip(weights) {
        // The trapezium rule, in steps of half a standard deviation out to four.
        for distance in (-8..=8).map(|step| f64::from(step) / 2.0) {
            let x = source.mean + distance * source.sd;
            for ((score, density), prior) in posterior.iter_mut().zip(densities).zip(&log_weights) {
                *score = prior + density.log_density(x);
            }
            softmax(&mut posterior, 1.0);
            let share = weight * (-0.5 * distance * distance).exp();
            left_over += share * entropy(&posterior);
            mass += share;
        }
    }
    (entropy(weights) - left_over / mass).max(0.0)
}
