//! Impurity of class counts. Counts may be fractional weights.

/// The Shannon entropy of a distribution given by its counts, in bits. Zero for no counts.
pub fn entropy(counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    let shares = counts.iter().map(|count| count / total).filter(|&share| share > 0.0);
    shares.fold(0.0, |bits, share| bits - share * share.log2())
}

/// The chance that two draws from the distribution differ. Zero for no counts.
pub fn gini(counts: &[f64]) -> f64 {
    let total: f64 = counts.iter().sum();
    let shares = counts.iter().map(|count| count / total).filter(|&share| share > 0.0);
    shares.fold(0.0, |chance, share| chance + share * (1.0 - share))
}

/// The entropy, in bits, that a split removes. Each branch lists its count of every class.
pub fn information_gain(branches: &[impl AsRef<[f64]>]) -> f64 {
    let mut parent: Vec<f64> = Vec::new();
    for branch in branches.iter().map(AsRef::as_ref) {
        parent.resize(parent.len().max(branch.len()), 0.0);
        parent.iter_mut().zip(branch).for_each(|(sum, count)| *sum += count);
    }
    let total: f64 = parent.iter().sum();
    if total == 0.0 {
        return 0.0;
    }
    let left_over = |branch: &[f64]| branch.iter().sum::<f64>() / total * entropy(branch);
    let remainder: f64 = branches.iter().map(|branch| left_over(branch.as_ref())).sum();
    // Rounding can take a true zero just below it.
    (entropy(&parent) - remainder).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_entropies() {
        assert_eq!(entropy(&[4.0, 4.0, 0.0]), 1.0);
        assert_eq!(entropy(&[0.5; 8]), 3.0);
        assert_eq!(entropy(&[7.0]).to_bits(), 0.0f64.to_bits());
        assert_eq!(entropy(&[]), 0.0);
        assert!((entropy(&[2.0, 3.0]) - 0.970_950_594_454_668_6).abs() < 1e-15);
    }

    #[test]
    fn known_gini() {
        assert_eq!(gini(&[1.0, 3.0]), 0.375);
        assert_eq!(gini(&[0.0, 0.0]), 0.0);
    }

    #[test]
    fn known_gains() {
        let gain = information_gain(&[[2.0, 1.0], [0.0, 2.0]]);
        assert!((gain - 0.419_973_094_021_974_9).abs() < 1e-15);
        assert_eq!(information_gain(&[[1.0, 1.0], [3.0, 3.0]]), 0.0);
        assert_eq!(information_gain(&[[0.0, 0.0]]), 0.0);
    }
}
