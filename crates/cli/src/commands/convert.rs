use std::path::PathBuf;

use anyhow::Result;
use model_io::Model;

use crate::output::{Content, Destination};

/// Turn a model file from JSON into RON or back, or import a tree pickled by Python
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bayleaf convert model.json -o model.ron")]
pub(super) struct Args {
    /// A saved model, or a pickle of nested dictionaries
    model: PathBuf,
    /// The new file: RON if the name ends in .ron, and otherwise JSON
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        Destination::new(Some(&self.output), Content::MODEL, &[&self.model])?
            .save(&Model::load(&self.model)?)
    }
}
