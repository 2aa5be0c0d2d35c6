//! Tries the report and the pictures in the programs that will show them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::tools;

const PACKAGES: [&str; 2] = ["playwright-core@1", "mermaid@11"];
const SCRIPTS: [&str; 3] = ["harness.mjs", "report.test.mjs", "pictures.test.mjs"];
const BROWSERS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The command to test [default: a fresh release build]
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub(crate) fn run(shell: &Shell, args: &Args) -> Result<()> {
    let chromium = on_path(&BROWSERS, "Chromium (on Debian: apt-get install chromium)")?;
    on_path(&["dot"], "Graphviz (on Debian: apt-get install graphviz)")?;
    on_path(&["npm"], "Node.js 20 or later, with npm")?;
    let binary = match &args.binary {
        Some(path) => {
            path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?
        }
        None => tools::release_binary(shell)?,
    };
    let examples = shell.current_dir().join("examples");
    // Node looks for packages beside a script, so the scripts go where the packages are.
    let folder = shell.create_dir(tools::target_folder(shell).join("browser"))?;
    for script in SCRIPTS {
        shell.copy_file(format!("xtask/src/browser/{script}"), &folder)?;
    }
    let _inside = shell.push_dir(&folder);
    cmd!(shell, "npm install --prefix . --no-audit --no-fund --loglevel error {PACKAGES...}")
        .run()?;
    let tests = &SCRIPTS[1..];
    let node = cmd!(shell, "node --test --test-reporter spec {tests...}");
    Ok(node.envs([("BAYLEAF", binary), ("CHROMIUM", chromium), ("EXAMPLES", examples)]).run()?)
}

/// The first of these programs that is on `PATH`.
fn on_path(names: &[&str], needed: &str) -> Result<PathBuf> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.with_context(|| format!("this task needs {needed}, and {} is not on PATH", names[0]))
}
