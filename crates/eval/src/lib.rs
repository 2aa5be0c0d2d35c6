//! Classification metrics that stream, and cross-validation of any [`table::Classifier`].
//!
//! ```
//! use eval::{Evaluator, Majority};
//! use table::{Classifier, Dataset};
//!
//! let data = Dataset::new(&[[1.0], [2.0], [3.0], [4.0]], &["no", "no", "no", "yes"])?;
//! let answers = Majority::fit(&data).classify(data.features(), true)?;
//!
//! let mut evaluator = Evaluator::new(data.schema().classes());
//! evaluator.add(&answers, data.target(), None)?;
//! let evaluation = evaluator.finish()?;
//! assert_eq!((evaluation.accuracy(), evaluation.balanced_accuracy()), (0.75, 0.5));
//! # Ok::<(), eval::Error>(())
//! ```

mod compare;
mod evaluation;
mod evaluator;
mod majority;
mod roc;

pub use compare::{Comparison, Contestant, Standing, cross_validate};
pub use evaluation::{CalibrationBin, ClassMetrics, Evaluation};
pub use evaluator::Evaluator;
pub use majority::Majority;
pub use roc::Roc;

/// Why rows could not be evaluated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Table(#[from] table::Error),
    #[error("there is no row with a label to evaluate on")]
    NoRows,
    #[error("over {0} different labels are unknown to the model; is this the right target column?")]
    TooManyLabels(usize),
}
