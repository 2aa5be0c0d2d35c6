//! Where results go: standard output, or the file that `-o` names.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use model_io::{Format, Model, OutputFile};
use same_file::Handle;

use crate::console::WrongCall;

/// Standard output for text that may be in colour, which old Windows consoles need translated.
pub(crate) fn styled_stdout() -> impl Write + Send {
    anstream::AutoStream::always(io::stdout())
}

pub(crate) fn print(text: &str) -> Result<()> {
    styled_stdout().write_all(text.as_bytes()).context("cannot write the output")
}

/// The place that `-o` names, known not to be one of the command's own inputs.
pub(crate) struct Destination<'a>(Option<&'a Path>);

impl<'a> Destination<'a> {
    /// No path, or `-`, is standard output. An input of `-` is standard input.
    pub(crate) fn new(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self, WrongCall> {
        let path = path.filter(|&path| path != Path::new("-"));
        // Only plain files are opened to be compared, since opening a pipe would wait on it.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let input_handle = |&path: &&Path| {
            if path == Path::new("-") { Handle::stdin().ok() } else { handle(path) }
        };
        if let Some(path) = path
            && let Some(output) = handle(path)
            && inputs.iter().filter_map(input_handle).any(|input| input == output)
        {
            let name = path.display();
            return Err(WrongCall(format!(
                "-o would overwrite {name}, which this command reads; name another file"
            )));
        }
        Ok(Self(path))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.0
    }

    /// Runs `write`. A file takes the place of the old one only if that succeeds.
    pub(crate) fn write_with(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = self.0 else {
            write(&mut io::stdout())?;
            return io::stdout().flush().context("cannot write the output");
        };
        let failure = || format!("cannot write {}", path.display());
        let mut file = OutputFile::create(path).with_context(failure)?;
        write(&mut file)?;
        file.commit().with_context(failure)
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|out| out.write_all(bytes).context("cannot write the output"))
    }

    pub(crate) fn save(&self, model: &Model) -> Result<()> {
        match self.0 {
            Some(path) => Ok(model.save(path)?),
            None => self.write(model.to_text(Format::Json).as_bytes()),
        }
    }
}
