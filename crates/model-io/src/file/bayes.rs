//! A Bayes model, as raw counts and moments.

use gnb::{Counts, Model, ModelParts, Options, Tally};
use serde::{Deserialize, Serialize};
use stats_core::{Moments, MomentsParts};
use table::Schema;

use super::schema::ClassWeightsFile;
use super::{is_default, mirror_enum};
use crate::Invalid;

mirror_enum!(Variance, gnb::Variance, Sample, Population);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BayesFile {
    variance: Variance,
    class_weights: ClassWeightsFile,
    /// Present only where the model was calibrated.
    temperature: Option<f64>,
    class_counts: Vec<f64>,
    columns: Vec<TallyFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TallyFile {
    Moments(Vec<MomentsFile>),
    Counts(Vec<Vec<f64>>),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MomentsFile {
    weight: f64,
    mean: f64,
    squares: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    exponent: i32,
}

impl BayesFile {
    pub(super) fn new(ModelParts { counts, options, temperature }: &ModelParts) -> Self {
        let moments_file = |moments: &Moments| {
            let MomentsParts { weight, mean, squares, exponent } = moments.parts();
            MomentsFile { weight, mean, squares, exponent }
        };
        let tally_file = |tally: &Tally| match tally {
            Tally::Numbers(classes) => {
                TallyFile::Moments(classes.iter().map(moments_file).collect())
            }
            Tally::Categories(cells) => {
                TallyFile::Counts(cells.chunks(counts.classes.len()).map(Vec::from).collect())
            }
        };
        Self {
            variance: options.variance.into(),
            class_weights: (&options.class_weights).into(),
            temperature: options.calibrate.then_some(*temperature),
            class_counts: counts.classes.clone(),
            columns: counts.tallies.iter().map(tally_file).collect(),
        }
    }

    pub(super) fn into_model(self, schema: Schema) -> Result<Model, Invalid> {
        let classes = self.class_counts;
        let tallies = self.columns.into_iter().map(|column| column.into_tally(classes.len()));
        let counts = Counts { schema, tallies: tallies.collect::<Result<_, _>>()?, classes };
        let options = Options::default()
            .variance(self.variance.into())
            .class_weights(self.class_weights.into())
            .calibrate(self.temperature.is_some());
        let temperature = self.temperature.unwrap_or(1.0);
        Model::from_parts(ModelParts { counts, options, temperature }).map_err(Invalid::damaged)
    }
}

impl TallyFile {
    fn into_tally(self, classes: usize) -> Result<Tally, Invalid> {
        let restore = |MomentsFile { weight, mean, squares, exponent }| {
            Moments::from_parts(MomentsParts { weight, mean, squares, exponent }).ok_or_else(|| {
                Invalid::damaged("a weight or a variance is negative or out of range")
            })
        };
        match self {
            Self::Moments(moments) => {
                moments.into_iter().map(restore).collect::<Result<_, _>>().map(Tally::Numbers)
            }
            Self::Counts(values) if values.iter().all(|counts| counts.len() == classes) => {
                Ok(Tally::Categories(values.concat()))
            }
            Self::Counts(_) => Err(Invalid::damaged("a category lacks one count for each class")),
        }
    }
}
