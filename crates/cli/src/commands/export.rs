use std::path::PathBuf;

use anyhow::Result;
use model_io::Model;

use crate::output::Destination;

/// Turn a model into code, a query or a picture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bayleaf export model.json --to nested")]
pub(super) struct Args {
    /// A saved model
    model: PathBuf,
    /// What to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Nested,
    Python,
    Javascript,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let destination = Destination::new(self.output.as_deref(), &[&self.model])?;
        let format = match self.to {
            Format::Nested => export::Format::Nested,
            Format::Python => export::Format::Python,
            Format::Javascript => export::Format::JavaScript,
        };
        destination.write(&format.export(&Model::load(&self.model)?)?)
    }
}
