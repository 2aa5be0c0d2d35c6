use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::output::Destination;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  bayleaf completions fish > ~/.config/fish/completions/bayleaf.fish"
)]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        // The generator panics on a write error, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bayleaf", &mut script);
        Destination::STDOUT.write(&script)
    }
}
