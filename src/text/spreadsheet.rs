//! Writing CSV, in which users' text must stay text when a spreadsheet opens it.

use std::borrow::Cow;
use std::io;

/// Puts an apostrophe before a field that a spreadsheet would run as a formula.
pub(crate) fn as_text(field: &str) -> Cow<'_, str> {
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{field}").into()
    } else {
        field.into()
    }
}

/// Unlike the conversion that `csv` offers, this keeps the kind by which a closed pipe is known.
pub(crate) fn write_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}
