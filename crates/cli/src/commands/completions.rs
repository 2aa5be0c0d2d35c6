use std::path::PathBuf;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::output::Destination;

/// Print a shell's completion script, or write the man pages
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bayleaf completions bash > ~/.local/share/bash-completion/completions/bayleaf"
)]
pub(super) struct Args {
    /// The shell
    #[arg(required_unless_present = "man")]
    shell: Option<Shell>,
    /// Write a man page for each command into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "shell")]
    man: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        if let Some(folder) = self.man {
            std::fs::create_dir_all(&folder)?;
            return Ok(clap_mangen::generate_to(Cli::command(), folder)?);
        }
        // The generator panics on a write error, so it writes to memory.
        let mut script = Vec::new();
        if let Some(shell) = self.shell {
            clap_complete::generate(shell, &mut Cli::command(), "bayleaf", &mut script);
        }
        Destination::new(None, &[])?.write(&script)
    }
}
