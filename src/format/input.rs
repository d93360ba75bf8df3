//! Reads the files that users name.

use crate::model::{Error, ErrorKind, Result};
use std::io::{self, Read};
use std::path::Path;

pub const REPORT_LIMIT: SizeLimit = SizeLimit { mebibytes: 64, what: "a saved report" };
pub const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What a message calls the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

/// The greatest size of one kind of input.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub mebibytes: u64,
    /// Completes "the limit for".
    pub what: &'static str,
}

impl SizeLimit {
    pub fn bytes(self) -> u64 {
        self.mebibytes << 20
    }

    pub fn exceeded(self) -> Error {
        let SizeLimit { mebibytes, what } = self;
        Error::new(
            ErrorKind::TooLarge,
            format!("larger than {mebibytes} MiB, the limit for {what}"),
        )
    }

    /// Fails if `size` bytes are too many.
    pub fn check(self, size: u64) -> Result<()> {
        if size > self.bytes() { Err(self.exceeded()) } else { Ok(()) }
    }

    /// Reads to the end, or just past the limit. `size` is the size to expect, if it is known.
    pub fn read(self, source: impl Read, size: u64) -> Result<Vec<u8>> {
        self.check(size)?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize + 1).map_err(std::io::Error::from)?;
        source.take(self.bytes() + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Reads a whole file, or standard input for `-`.
    pub fn read_file(self, path: &Path) -> Result<Vec<u8>> {
        if is_stdin(path) {
            return self.read(std::io::stdin(), 0);
        }
        let file = std::fs::File::open(path).map_err(|error| open_error(path, error))?;
        self.read(&file, file.metadata()?.len())
    }
}

/// Why a file could not be opened. "No such file" would puzzle one who sees a link of that name.
pub fn open_error(path: &Path, error: io::Error) -> Error {
    match path.read_link() {
        Ok(target) if error.kind() == io::ErrorKind::NotFound => {
            let message = format!("a dangling link to {}", target.display());
            Error::new(ErrorKind::Io(error.kind()), message).with_source(error)
        }
        _ => error.into(),
    }
}

/// The error for a failure to unpack gzip.
pub fn damaged_gzip(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::new(ErrorKind::Damaged, &error).with_source(error).at("damaged or truncated gzip")
}
