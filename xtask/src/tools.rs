//! The programs that tasks run.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

/// The Python of the workspace's ignored virtual environment, with these packages installed.
pub(crate) fn python(shell: &Shell, packages: &[&str]) -> Result<PathBuf> {
    let python = shell.current_dir().join(".venv/bin/python");
    if !python.exists() {
        cmd!(shell, "python3 -m venv .venv").run()?;
    }
    cmd!(shell, "{python} -m pip install --quiet {packages...}").run()?;
    Ok(python)
}

/// Cargo's build folder, which also holds the tasks' scratch files.
pub(crate) fn target_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var("CARGO_TARGET_DIR").unwrap_or_else(|_| "target".into()))
}

/// Builds the command as `cargo install` would, and gives its path.
pub(crate) fn release_binary(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --quiet --release --locked --package bayleaf").run()?;
    let name = format!("bayleaf{}", std::env::consts::EXE_SUFFIX);
    Ok(target_folder(shell).join("release").join(name))
}
