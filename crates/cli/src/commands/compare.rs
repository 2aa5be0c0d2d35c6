use anyhow::Result;
use pipeline::Job;
use report::{json, text};

use crate::console::Console;
use crate::flags::{Folding, Learning, Printing, TrainingData};

/// Cross-validate every algorithm, and the majority class as a baseline, on the same folds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bayleaf compare loans.csv --target outcome")]
pub(super) struct Args {
    #[command(flatten)]
    folding: Folding,
    #[command(flatten)]
    learning: Learning,
    #[command(flatten)]
    data: TrainingData,
}

impl Args {
    pub(super) fn run(self, printing: &Printing) -> Result<()> {
        let (input, options) = self.data.resolve();
        let contest = self.learning.contest(&self.folding);
        let (found, target) =
            Job::new(&input, &options).heard_by(&Console::new(false)).compare(&contest)?;
        printing.print(
            || json::comparison(&found, &target),
            |style| text::comparison(&found, &target, style),
        )
    }
}
