//! Why a row got its class.

use table::{BoundColumn, ClassId, IntoTable, Value, likeliest};

use crate::{Error, Model};

/// What one column says for the prediction and against the runner-up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// The column's position among the schema's features.
    pub feature: usize,
    /// The row's value in it.
    pub value: Value,
    /// The natural log of the likelihood ratio. Zero for a missing or unseen value.
    pub log_ratio: f64,
}

/// A row's class, weighed against the next likeliest. Every ratio allows for the temperature.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The likeliest class.
    pub prediction: ClassId,
    /// The next likeliest, unless there is only one class.
    pub runner_up: Option<ClassId>,
    /// The natural log of the ratio of their priors.
    pub prior_log_ratio: f64,
    /// Each column in use, strongest evidence either way first.
    pub evidence: Vec<Evidence>,
}

impl Explanation {
    /// The natural log of how many times likelier the prediction is: the sum of all the parts.
    pub fn log_ratio(&self) -> f64 {
        self.evidence.iter().fold(self.prior_log_ratio, |sum, column| sum + column.log_ratio)
    }
}

impl Model {
    /// Each row's class, with the evidence of every column.
    pub fn explain(&self, rows: impl IntoTable) -> Result<Vec<Explanation>, Error> {
        let table = rows.into_table()?;
        let columns = self.schema().bind(&table, &self.used_features)?;
        Ok((0..table.rows()).map(|row| self.explain_row(&columns, row)).collect())
    }

    fn explain_row(&self, columns: &[BoundColumn], row: usize) -> Explanation {
        let mut scores = self.scores(columns, row..row + 1);
        let best = likeliest(&scores) as usize;
        scores[best] = f64::NEG_INFINITY;
        let second = likeliest(&scores) as usize;
        let weigh = |&feature: &usize| {
            let value = columns[feature].value(row);
            let term =
                |class| self.likelihoods()[feature].log_likelihood(value, class).unwrap_or(0.0);
            Evidence { feature, value, log_ratio: (term(best) - term(second)) / self.temperature() }
        };
        let mut evidence: Vec<Evidence> = self.used_features.iter().map(weigh).collect();
        evidence.sort_by(|a, b| b.log_ratio.abs().total_cmp(&a.log_ratio.abs()));
        let priors = self.log_priors();
        Explanation {
            prediction: best as ClassId,
            runner_up: (second != best).then_some(second as ClassId),
            prior_log_ratio: (priors[best] - priors[second]) / self.temperature(),
            evidence,
        }
    }
}
