//! The library's error.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::{fmt, io};

/// A result that fails with the library's [`Error`], unless another is given.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a report could not be read, a requirement understood or a probe started.
///
/// What a driver does wrong is no error: it is among the [problems](crate::Report::problems) of
/// the report.
///
/// The message is complete in itself. If another error lies behind it, such as an [`io::Error`],
/// [`source`](std::error::Error::source) gives that too. Errors are equal if their kinds and messages
/// are.
///
/// ```
/// use std::error::Error as _;
/// use std::io;
///
/// let error = clinfo::Report::load("no-such-report.json").unwrap_err();
/// assert!(error.to_string().starts_with("no-such-report.json: "));
/// let cause: &io::Error = error.source().unwrap().downcast_ref().unwrap();
/// assert_eq!(cause.kind(), io::ErrorKind::NotFound);
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// Shared, because an `io::Error` cannot be cloned.
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused to read or write.
    Io(io::ErrorKind),
    /// The input has nothing in it.
    Empty,
    /// The input is in none of the forms that reports come in.
    NotAReport,
    /// The input began as a report, and is truncated or damaged.
    Damaged,
    /// The report was saved in a format that only a later release reads.
    NewerFormat,
    /// The input is past a limit.
    TooLarge,
    /// A requirement is misspelt, or does not fit the type of its property.
    InvalidRequirement,
    /// A device id is not of the form `0:1`.
    InvalidDeviceId,
    /// No worker was set up, or none could be started.
    NoWorker,
    /// A PCI address is not of the form `0000:3b:00.0`.
    InvalidPciAddress,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Error {
        Error { kind, message: message.to_string(), source: None }
    }

    /// Keeps the error behind this one, for `source`. The message must already say what it says.
    pub(crate) fn with_source(
        self,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Error {
        Error { source: Some(Arc::new(source)), ..self }
    }

    /// Puts the place, such as a file's name, before the message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Error {
        Error { message: format!("{place}: {}", self.message), ..self }
    }

    /// Whether the input has no report, rather than one that we cannot use.
    pub(crate) fn means_no_report(&self) -> bool {
        matches!(self.kind, ErrorKind::Empty | ErrorKind::NotAReport)
    }

    /// The kind, for a program to act on. The message is for people, and may change.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::new(ErrorKind::Io(error.kind()), &error).with_source(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Error) -> bool {
        self.kind == other.kind && self.message == other.message
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

// The source would otherwise keep an error out of `catch_unwind`. Nothing ever changes it, so a
// panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}
