//! Known values, numeric corners, and merged moments against a single pass.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stats_core::Variance::{Population, Sample};
use stats_core::{Moments, MomentsParts, QuantileMethod, Sorted, from_order_key, order_key};

fn is_close(found: f64, expected: f64, scale: f64) -> bool {
    (found - expected).abs() <= 1e-11 * scale.abs()
}

#[test]
fn undefined_statistics_are_none() {
    assert_eq!(stats_core::mean(&[f64::NAN]), None);
    assert_eq!(stats_core::variance(&[7.0], Sample), None);
    assert_eq!(stats_core::variance(&[7.0], Population), Some(0.0));
    assert_eq!(stats_core::median(&[]), None);
    assert_eq!(stats_core::mode(&[4.0, 1.0, 3.0]), None);
    assert_eq!(stats_core::quantile(&[1.0], 1.5, QuantileMethod::Linear), None);
}

#[test]
fn the_mode_is_the_least_of_the_commonest_and_zeros_are_one_value() {
    assert_eq!(stats_core::mode(&[3.0, 1.0, 3.0, 1.0, f64::NAN, f64::NAN, f64::NAN]), Some(1.0));
    assert_eq!(stats_core::mode(&[-0.0, 5.0, 0.0]), Some(0.0));
}

#[test]
fn quantiles_follow_their_named_methods() {
    use QuantileMethod::*;
    let sorted = Sorted::new(&[40.0, 10.0, 20.0, 80.0, 160.0]);
    let found =
        [Linear, Lower, Higher, Midpoint, InvertedCdf].map(|how| sorted.quantile(0.3125, how));
    assert_eq!(found, [25.0, 20.0, 40.0, 30.0, 20.0].map(Some));
    assert_eq!(sorted.quantile(0.0, InvertedCdf), Some(10.0));
    assert_eq!(stats_core::median(&[1.5e308, 1.7e308]), Some(1.6e308));
    assert_eq!(stats_core::quantile(&[-1e308, 1e308], 0.5, Linear), Some(0.0));
}

#[test]
fn a_large_offset_costs_no_digits() {
    let values: Vec<f64> = (0..3000).map(|step| 1e15 + f64::from(step % 3)).collect();
    assert_eq!(stats_core::mean(&values), Some(1e15 + 1.0));
    assert_eq!(stats_core::variance(&values, Population), Some(2.0 / 3.0));
    assert_eq!(stats_core::variance(&[0.1; 1001], Sample), Some(0.0));
}

#[test]
fn any_unit_gives_the_same_spread() {
    for unit in [1e-300, 1e-170, 1.0, 1e170, 5e307] {
        let values = [unit, 2.0 * unit, 3.0 * unit];
        let merged = Moments::of(&values[..1]).merge(&Moments::of(&values[1..]));
        for moments in [Moments::of(&values), merged] {
            assert!(is_close(moments.mean().unwrap(), 2.0 * unit, unit), "{unit}");
            assert!(is_close(moments.standard_deviation(Sample).unwrap(), unit, unit), "{unit}");
        }
    }
}

#[test]
fn impossible_moments_are_refused() {
    let good = Moments::of(&[1.0, 2.0]).parts();
    assert!(Moments::from_parts(good).is_some());
    let negative = MomentsParts { squares: -1.0, ..good };
    let weightless = MomentsParts { weight: 0.0, ..good };
    for bad in [negative, weightless, MomentsParts { exponent: i32::MIN, ..good }] {
        assert_eq!(Moments::from_parts(bad), None);
    }
}

fn cells() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(prop_oneof![8 => -1e3..1e3, 1 => Just(f64::NAN), 1 => Just(5.0)], 0..60)
}

fn assert_same(found: &Moments, expected: &Moments) {
    let (found, expected) = (found.parts(), expected.parts());
    assert_eq!(found.weight, expected.weight);
    assert!(is_close(found.mean, expected.mean, 1e3), "{found:?} {expected:?}");
    assert!(is_close(found.squares, expected.squares, 1e7), "{found:?} {expected:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn merged_parts_equal_one_naive_pass(parts in prop::collection::vec(cells(), 0..6)) {
        let all: Vec<f64> = parts.concat().into_iter().filter(|x| !x.is_nan()).collect();
        let weight = all.len() as f64;
        let mean = all.iter().sum::<f64>() / weight.max(1.0);
        let squares = all.iter().map(|x| (x - mean).powi(2)).sum();
        let naive = Moments::from_parts(MomentsParts { weight, mean, squares, exponent: 0 }).unwrap();
        let merged = parts.iter().fold(Moments::default(), |sum, part| sum.merge(&Moments::of(part)));
        assert_same(&merged, &naive);
        assert_same(&Moments::of(&parts.concat()), &naive);
    }

    #[test]
    fn whole_weights_equal_repeats(values in cells()) {
        let weights: Vec<f64> = (0..values.len()).map(|index| (index % 4) as f64).collect();
        let repeats = values.iter().zip(&weights).flat_map(|(&x, &n)| vec![x; n as usize]);
        assert_same(&Moments::of_weighted(&values, &weights), &Moments::of(&Vec::from_iter(repeats)));
    }

    #[test]
    fn a_value_can_be_taken_out_again(values in cells(), extra in -1e3..1e3) {
        let with = Moments::of(&values).merge(&Moments::of(&[extra]));
        assert_same(&with.without(extra, 1.0), &Moments::of(&values));
    }

    #[test]
    fn counting_on_a_grid_equals_sorting(
        steps in prop::collection::vec(-300..300, 7..50),
        decimals in 0..4,
        stray in prop_oneof![Just(f64::NAN), Just(-0.0), Just(1e9), -3.0..3.0],
    ) {
        let on_grid = steps.iter().cycle().map(|&step| f64::from(step) / 10f64.powi(decimals));
        let mut values: Vec<f64> = on_grid.take(5000).collect();
        values[4321] = stray;
        prop_assert_eq!(Sorted::new(&values), Sorted::weighted(&values, &[1.0; 5000]));
    }

    #[test]
    fn quantiles_of_tied_values_equal_those_by_position(values in cells(), share in 0.0..=1.0) {
        let mut present: Vec<f64> = values.iter().copied().filter(|x| !x.is_nan()).collect();
        present.sort_by(f64::total_cmp);
        let position = share * (present.len() as f64 - 1.0);
        let at = |position: f64| present.get(position as usize).copied();
        prop_assert_eq!(stats_core::quantile(&values, share, QuantileMethod::Lower), at(position));
        prop_assert_eq!(stats_core::quantile(&values, share, QuantileMethod::Higher), at(position.ceil()));
    }

    #[test]
    fn keys_sort_as_their_values(a: f64, b: f64) {
        prop_assert_eq!(Some(order_key(a).cmp(&order_key(b))), a.partial_cmp(&b));
        prop_assert_eq!(from_order_key(order_key(a)), a);
    }
}
