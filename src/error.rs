//! The one error type. It names the cause, and carries the remedy as data for front ends to word.

use std::path::Path;
use std::{fmt, io};

use crate::metric::Metric;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and what to do about it. It displays as words fit to show a user.
#[derive(Clone, Debug)]
pub struct Error(Box<Failure>);

/// Boxed, so that the results of the innermost lookups stay small.
#[derive(Clone, Debug)]
struct Failure {
    kind: ErrorKind,
    reason: String,
    remedy: Option<Remedy>,
}

/// A way out of an error that each front end spells in its own way. It displays as neutral words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Generate this table.
    Generate {
        /// Its game.
        spec: String,
        /// Its metric.
        metric: Metric,
    },
    /// Copy a damaged table again, or generate it anew.
    Replace,
    /// Generate anew a table that does not follow from its game's rules.
    Regenerate,
    /// Use a later release.
    Upgrade,
    /// Ask for this metric instead.
    UseMetric(Metric),
    /// Do without the option of this name, such as a field of a [`Request`](crate::Request).
    LeaveOut(&'static str),
    /// Raise the cap on memory to so many bytes.
    AllowMemory(u64),
    /// Give a search more time.
    AllowTime,
    /// Allow what is there to be overwritten.
    Force,
    /// Download the table, in place of reading it where it is.
    Fetch,
    /// Look at the list of games.
    ListGames,
    /// Look at the list of claims.
    ListClaims,
    /// Look at the list of the tables at this URL.
    ListTables(String),
}

impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Generate { spec, metric: Metric::Outcome } => {
                write!(out, "generate {spec} first")
            }
            Self::Generate { spec, metric } => write!(out, "generate {spec} by {metric} first"),
            Self::Replace => write!(out, "copy it again, or generate it anew with `force`"),
            Self::Regenerate => write!(out, "generate it anew with `force`"),
            Self::Upgrade => write!(out, "upgrade tablebase, or generate it anew with `force`"),
            Self::UseMetric(metric) => write!(out, "use the metric `{metric}`"),
            Self::LeaveOut(field) => write!(out, "leave out `{field}`"),
            Self::AllowMemory(bytes) => write!(out, "allow {bytes} bytes of memory"),
            Self::AllowTime => write!(out, "allow the search more time"),
            Self::Force => write!(out, "set `force` to replace it"),
            Self::Fetch => write!(out, "fetch the whole table"),
            Self::ListGames => write!(out, "see the list of games"),
            Self::ListClaims => write!(out, "see the list of claims"),
            Self::ListTables(url) => write!(out, "see the list of the tables at {url}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.reason())?;
        self.remedy().map_or(Ok(()), |remedy| write!(out, "; {remedy}"))
    }
}

impl std::error::Error for Error {}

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
    /// A [`Mirror`](crate::Mirror) has not been supplied with the bytes yet.
    Lacking,
}

// Whatever makes an error is cold, which keeps its code out of the hundreds of places that can fail.
impl Error {
    /// An error for malformed input. `message` should name the fault and show a good example.
    #[cold]
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message without its [`Error::remedy`].
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The way out, where it depends on the front end. Any other advice is part of the reason.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// An error of any kind. `message` should name the cause and the remedy.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Failure { kind, reason: message.into(), remedy: None }))
    }

    /// The same error, with this way out.
    #[must_use]
    #[cold]
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// The same error, as another kind.
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The same error, with its reason set in other words.
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.reason = reword(&self.0.reason);
        self
    }

    /// An error for a failure to `action` ("read", "write") the file at `path`.
    #[cold]
    pub fn io(action: &str, path: &Path, cause: io::Error) -> Self {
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
    #[must_use]
    #[cold]
    pub fn at(self, place: impl fmt::Display) -> Self {
        self.reworded(|reason| format!("{place}: {reason}"))
    }
}

/// For writes to an output stream, which has no path to name.
impl From<io::Error> for Error {
    #[cold]
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::new(ErrorKind::ClosedPipe, "the output was closed"),
            _ => Self::new(ErrorKind::Io, format!("cannot write the output: {cause}")),
        }
    }
}
