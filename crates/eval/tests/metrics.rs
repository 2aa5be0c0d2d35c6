//! The metrics against values from scikit-learn 1.9.1, and labels that the model never saw.

use eval::{Evaluation, Evaluator};
use table::{Categories, Field, Kind, Predictions, Schema, likeliest};

const ROWS: usize = 60;

fn evaluate(labels: impl Fn(usize) -> &'static str, weights: Option<&[f64]>) -> Evaluation {
    let shares = |row: usize| {
        let boost = |class| 3 * usize::from(truth(row) == class && !row.is_multiple_of(4));
        let scores = [0, 1, 2].map(|class| (1 + (row * 7 + class * 3) % 5 + boost(class)) as f64);
        scores.map(|score| score / scores.iter().sum::<f64>())
    };
    let classes = Kind::Category(["a", "b", "c"].map(String::from).into());
    let schema = Schema::new(Vec::new(), Field::new("y", classes)).unwrap();
    let ids = (0..ROWS).map(|row| likeliest(&shares(row))).collect();
    let answers = Predictions::new(&schema, ids, Some((0..ROWS).flat_map(shares).collect()));
    let mut evaluator = Evaluator::new(schema.classes());
    evaluator
        .add(&answers, &Categories::from_cells((0..ROWS).map(labels).map(Some)), weights)
        .unwrap();
    evaluator.finish().unwrap()
}

fn truth(row: usize) -> usize {
    (row * row + row / 7) % 3
}

/// Accuracy, balanced accuracy, kappa, log loss, one-vs-rest ROC AUC; then class b's precision,
/// recall, F1 and support.
fn assert_scores(found: &Evaluation, overall: [f64; 5], of_b: [f64; 4]) {
    let (accuracy, balanced) = (Some(found.accuracy()), Some(found.balanced_accuracy()));
    let b = found.class_metrics(1);
    let scores = [accuracy, balanced, found.kappa(), found.log_loss, found.roc_auc()];
    let scores = scores.into_iter().chain([b.precision, b.recall, b.f1, Some(b.support)]);
    for (score, expected) in scores.zip(overall.into_iter().chain(of_b)) {
        assert!((score.unwrap() - expected).abs() < 1e-12, "{score:?} is not {expected}");
    }
}

#[test]
fn metrics_equal_scikit_learns() {
    let found = evaluate(|row| ["a", "b", "c"][truth(row)], None);
    assert_eq!(found.confusion, [[15.0, 4.0, 3.0], [1.0, 15.0, 2.0], [4.0, 2.0, 14.0]]);
    let overall = [
        0.7333333333333333,
        0.7383838383838383,
        0.6003330557868443,
        0.8964392007234478,
        0.7737236082630821,
    ];
    assert_scores(
        &found,
        overall,
        [0.7142857142857143, 0.8333333333333334, 0.7692307692307693, 18.0],
    );
}

#[test]
fn weighted_metrics_equal_scikit_learns() {
    let weights: Vec<f64> = (0..ROWS).map(|row| 0.5 + (row % 4) as f64).collect();
    let found = evaluate(|row| ["a", "b", "c"][truth(row)], Some(&weights));
    let overall =
        [0.9, 0.9014762516046213, 0.8499765588373184, 0.7496812295519998, 0.8754713998255905];
    assert_scores(
        &found,
        overall,
        [0.9240506329113924, 0.9605263157894737, 0.9419354838709677, 38.0],
    );
}

#[test]
fn a_label_that_the_model_never_saw_counts_as_wrong() {
    let found = evaluate(|row| ["a", "b", "ab"][truth(row)], None);
    assert_eq!(found.classes, ["a", "ab", "b", "c"]);
    assert_eq!(found.unseen_labels, ["ab"]);
    assert_eq!(found.confusion[1], [4.0, 0.0, 2.0, 14.0]);
    assert_eq!((found.rows(), found.accuracy()), (60.0, 0.5));
}
