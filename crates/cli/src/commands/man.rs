use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::Cli;

/// Write a man page for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bayleaf man ~/.local/share/man/man1")]
pub(super) struct Args {
    /// Where to write them
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder))
            .with_context(|| format!("cannot write to {}", self.folder.display()))
    }
}
