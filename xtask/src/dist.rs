//! The archive for people who have no Rust toolchain.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "bayleaf.bash"),
    ("zsh", "_bayleaf"),
    ("fish", "bayleaf.fish"),
    ("powershell", "bayleaf.ps1"),
];

/// Builds the archive and gives its path.
pub(crate) fn pack(shell: &Shell) -> Result<PathBuf> {
    let binary = tools::release_binary(shell)?;
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    let name = format!("bayleaf-{}-{host}", env!("CARGO_PKG_VERSION"));
    let dist = tools::target_folder(shell).join("dist");
    let folder = dist.join(&name);
    shell.remove_path(&folder)?;
    shell.copy_file(&binary, shell.create_dir(&folder)?)?;
    cmd!(shell, "cp -R README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs examples {folder}")
        .run()?;
    cmd!(shell, "{binary} man {folder}/man").run()?;
    for (kind, file) in COMPLETIONS {
        let script = cmd!(shell, "{binary} completions {kind}").read()?;
        shell.write_file(folder.join("completions").join(file), script + "\n")?;
    }
    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(shell, "tar -czf {archive} -C {dist} {name}").run()?;
    Ok(archive)
}
