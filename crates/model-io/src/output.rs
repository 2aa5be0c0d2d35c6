//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// A file that takes the place of the old one only at [`commit`](Self::commit).
#[derive(Debug)]
pub struct OutputFile(Destination);

#[derive(Debug)]
enum Destination {
    Staged(AtomicWriteFile),
    /// A device or a pipe, which must be written to and never replaced.
    Direct(File),
}

impl OutputFile {
    /// Starts writing. A symbolic link is followed, and a read-only file is refused.
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(match fs::metadata(path) {
            Ok(old) if !old.is_file() => {
                Destination::Direct(File::options().write(true).open(path)?)
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(
                    io::ErrorKind::PermissionDenied,
                    "the file is read-only",
                ));
            }
            Ok(_) => Destination::Staged(AtomicWriteFile::open(path.canonicalize()?)?),
            Err(_) => Destination::Staged(AtomicWriteFile::open(path)?),
        }))
    }

    /// Puts what was written in place. Dropping the file instead discards it.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Destination::Staged(file) => file.commit(),
            Destination::Direct(_) => Ok(()),
        }
    }

    fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Destination::Staged(staged) => staged.as_file_mut(),
            Destination::Direct(file) => file,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}
