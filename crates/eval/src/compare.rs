//! Cross-validation of several learners on the same folds.

use std::sync::atomic::{AtomicUsize, Ordering};

use stats_core::{Variance, mean, standard_deviation};
use table::{Classifier, Dataset, Folds, Predictions, Progress, parallel};

use crate::{Error, Evaluation, Evaluator};

/// A model trained on one fold's training rows.
pub struct Contestant {
    /// What the comparison calls it.
    pub name: String,
    /// The model.
    pub model: Box<dyn Classifier>,
    /// Its number of leaves, if it is a tree.
    pub leaves: Option<usize>,
}

/// How one learner did over all the folds.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    /// The learner's name.
    pub name: String,
    /// The metrics of all held-out rows together.
    pub evaluation: Evaluation,
    /// The standard deviation of the folds' accuracies.
    pub accuracy_sd: f64,
    /// The mean number of leaves, for a tree.
    pub leaves: Option<f64>,
}

/// The result of a cross-validation.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The number of folds.
    pub folds: usize,
    /// One entry for each contestant, in their order.
    pub standings: Vec<Standing>,
}

/// One contestant's answers for one fold.
struct Attempt {
    name: String,
    answers: Predictions,
    leaves: Option<usize>,
}

/// Trains on each fold in parallel and scores the held-out rows.
///
/// `fit` sees only a fold's training rows, and returns the same contestants every time.
pub fn cross_validate<E: From<Error> + Send>(
    folds: &Folds,
    fit: impl Fn(&Dataset) -> Result<Vec<Contestant>, E> + Send + Sync,
    progress: Progress,
) -> Result<Comparison, E> {
    let done = AtomicUsize::new(0);
    let run_fold = |fold| -> Result<_, E> {
        let (training, held) = folds.split(fold).map_err(Error::from)?;
        let attempt = |Contestant { name, model, leaves }| {
            Ok(Attempt { name, answers: model.classify(held.features(), true)?, leaves })
        };
        let attempts: Result<Vec<_>, Error> = fit(&training)?.into_iter().map(attempt).collect();
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / folds.count() as f64);
        Ok((attempts?, held))
    };
    let results = parallel::map(0..folds.count(), usize::MAX, run_fold);
    let results: Vec<_> = results.into_iter().collect::<Result<_, E>>()?;
    let classes = folds.data().schema().classes();
    let standings = parallel::map(0..results[0].0.len(), usize::MAX, |contestant| {
        let attempts = results.iter().map(|(attempts, held)| (&attempts[contestant], held));
        standing(classes, attempts)
    });
    let standings = standings.into_iter().collect::<Result<_, _>>()?;
    Ok(Comparison { folds: folds.count(), standings })
}

fn standing<'a>(
    classes: &[String],
    folds: impl Iterator<Item = (&'a Attempt, &'a Dataset)>,
) -> Result<Standing, Error> {
    let mut pooled = Evaluator::new(classes);
    let (mut name, mut accuracies, mut leaves) = ("", Vec::new(), Vec::new());
    for (attempt, held) in folds {
        pooled.add(&attempt.answers, held.target(), held.weights())?;
        let is_right = |&row: &usize| held.target().get(row) == Some(attempt.answers.label(row));
        let right: f64 = (0..held.rows()).filter(is_right).map(|row| held.weight(row)).sum();
        accuracies.push(right / held.class_totals().iter().sum::<f64>());
        leaves.extend(attempt.leaves.map(|count| count as f64));
        name = &attempt.name;
    }
    Ok(Standing {
        name: name.to_owned(),
        evaluation: pooled.finish()?,
        accuracy_sd: standard_deviation(&accuracies, Variance::Sample).unwrap_or(0.0),
        leaves: mean(&leaves),
    })
}
