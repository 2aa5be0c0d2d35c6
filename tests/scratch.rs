//! A scratch folder that holds the example tables, and runs the command there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.copy_in("examples");
        scratch
    }

    /// Copies a folder of the workspace, under its last name.
    pub(crate) fn copy_in(&self, folder: &str) {
        let source = workspace().join(folder);
        self.ok(&format!("cp -R '{}' .", source.display()));
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A shell command line that finds the `bayleaf` under test.
    pub(crate) fn shell(&self, line: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_bayleaf")).parent().unwrap().display();
        let mut command = Command::new("sh");
        command
            .args(["-c", line])
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .env("COLUMNS", "80");
        command.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        command
    }

    /// The exit code, standard output and standard error.
    pub(crate) fn run(&self, line: &str) -> (Option<i32>, String, String) {
        let output = self.shell(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code(), text(output.stdout), text(output.stderr))
    }

    /// What a successful line printed.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        let (code, out, err) = self.run(line);
        assert_eq!(code, Some(0), "{line}: {err}");
        out
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a line fails with this code, and says all these things.
    #[track_caller]
    pub(crate) fn refused(&self, line: &str, code: i32, saying: &[&str]) {
        let (found, _, err) = self.run(line);
        assert_eq!(found, Some(code), "{line}: {err}");
        assert!(saying.iter().all(|words| err.contains(words)), "{line}: {err}");
    }
}

/// Checks that two CSV texts have the same words, and numbers equal but for rounding.
#[track_caller]
pub(crate) fn assert_same_answers(found: &str, expected: &str) {
    let cells = |text: &'_ str| text.split([',', '\n']).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(cells(found).len(), cells(expected).len());
    for (found, expected) in cells(found).iter().zip(cells(expected)) {
        match (found.parse::<f64>(), expected.parse::<f64>()) {
            (Ok(found), Ok(expected)) => {
                assert!((found - expected).abs() < 1e-9, "{found} {expected}")
            }
            _ => assert_eq!(*found, expected),
        }
    }
}
