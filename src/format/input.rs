//! Reads the files that users name.

use crate::model::{Error, ErrorKind, Result};
use std::io::Read;
use std::path::Path;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether it is a symbolic link to nothing.
pub fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && path.try_exists().is_ok_and(|exists| !exists)
}

/// What a message calls the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// The greatest size of one kind of input.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub mebibytes: u64,
    pub what: &'static str,
}

impl SizeLimit {
    /// Fails if `size` bytes are too many.
    pub fn check(self, size: u64) -> Result<()> {
        let SizeLimit { mebibytes, what } = self;
        if size > mebibytes << 20 {
            let message = format!("larger than {mebibytes} MiB, the limit for {what}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    /// Reads to the end, or just past the limit. `size` is the size to expect, if it is known.
    pub fn read(self, source: impl Read, size: u64) -> Result<Vec<u8>> {
        self.check(size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize + 1).map_err(std::io::Error::from)?;
        source.take((self.mebibytes << 20) + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }
}

/// Reads a whole file of at most `mebibytes`. `what` names its contents in the error for a larger one.
pub fn read(path: &Path, mebibytes: u64, what: &'static str) -> Result<Vec<u8>> {
    let limit = SizeLimit { mebibytes, what };
    if is_stdin(path) {
        return limit.read(std::io::stdin(), 0);
    }
    let file = std::fs::File::open(path).map_err(|error| match path.read_link() {
        Ok(target) if is_dangling(path) => {
            let message = format!("a dangling link to {}", target.display());
            Error::new(ErrorKind::Io(error.kind()), message).with_source(error)
        }
        _ => error.into(),
    })?;
    limit.read(&file, file.metadata()?.len())
}
