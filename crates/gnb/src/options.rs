//! What to fit.

use stats_core::Variance;
use table::ClassWeights;

/// The settings of a Bayes model. The default is the plain textbook formula.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The divisor of each class's variance.
    pub variance: Variance,
    /// Factors on the priors.
    pub class_weights: ClassWeights,
    /// Whether to fit a temperature on held-out rows. It changes no predicted class.
    pub calibrate: bool,
}

impl Options {
    /// Uses this divisor for variances.
    #[must_use]
    pub fn variance(self, variance: Variance) -> Self {
        Self { variance, ..self }
    }

    /// Shifts decisions toward some classes.
    #[must_use]
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }

    /// Softens or sharpens the probabilities to match how often the model is right.
    #[must_use]
    pub fn calibrate(self, calibrate: bool) -> Self {
        Self { calibrate, ..self }
    }

    /// The name of the first setting that differs.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let settings = [
            ("variance", self.variance == other.variance),
            ("class-weight", self.class_weights == other.class_weights),
            ("calibrate", self.calibrate == other.calibrate),
        ];
        settings.into_iter().find(|(_, same)| !same).map(|(name, _)| name)
    }
}
