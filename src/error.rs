//! The one error type. Its message names the cause and the remedy; its kind picks the exit status.

use std::io;
use std::path::Path;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and what to do about it, in words fit to show a user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A spec, position or file is malformed, or past a stated limit.
    BadInput,
    /// No table at hand holds the position.
    NoTable,
    /// A table fails its checks.
    Damaged,
    /// The machine has too little memory or disk.
    TooLarge,
    /// The operating system refused a read or a write.
    Io,
    /// A search gave up, or a claim was not shown.
    NotShown,
    /// Whoever was reading the output has gone.
    ClosedPipe,
    /// The caller asked for the work to stop.
    Cancelled,
}

impl Error {
    /// An error for malformed input. `message` should name the fault and show a good example.
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// An error for a failure to `action` ("read", "write") the file at `path`.
    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        let remedy = match cause.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => "make room and run the same command again",
            _ => "check the path and its permissions",
        };
        let message = format!("cannot {action} {}: {cause}; {remedy}", path.display());
        Self::new(ErrorKind::Io, message)
    }

    /// The same error, with `place` (a file, a line) in front.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}

/// For writes to an output stream, which has no path to name.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, "the output was closed"),
            _ => Self::new(ErrorKind::Io, format!("cannot write the output: {cause}")),
        }
    }
}
