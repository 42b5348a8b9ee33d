//! Keeping users' text as text in a file that a spreadsheet may open.

use std::borrow::Cow;

/// Puts an apostrophe before a field that a spreadsheet would run as a formula.
pub(crate) fn as_text(field: &str) -> Cow<'_, str> {
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{field}").into()
    } else {
        field.into()
    }
}
