use std::path::PathBuf;

use anyhow::Result;
use model_io::Model;
use pipeline::Job;
use report::Explainer;

use crate::console::Console;
use crate::flags::{NewRows, Printing};

/// Say why each row got its class
///
/// For a tree, the tests on the row's path. For Bayes, each column's evidence for the prediction
/// and against the runner-up, which adds up to how many times likelier the prediction is.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bayleaf explain people.json --row height=6 --row weight=130 --row foot=8"
)]
pub(super) struct Args {
    /// A saved model
    model: PathBuf,
    #[command(flatten)]
    rows: NewRows,
}

impl Args {
    pub(super) fn run(self, printing: &Printing) -> Result<()> {
        let model = Model::load(&self.model)?;
        let (input, options) = self.rows.resolve();
        let mut explainer = if printing.json {
            Explainer::json(&model)
        } else {
            Explainer::text(&model, &printing.style())
        };
        let mut out = crate::output::styled_stdout();
        Job::new(&input, &options)
            .heard_by(&Console::new(true))
            .for_each_batch(&model, |rows| anyhow::Ok(explainer.write(rows, &mut out)?))?;
        Ok(explainer.finish(&mut out)?)
    }
}
