//! What a game says of its kind of file, and what it is given of one.

use super::brackets::listed_in;
use super::cells::is_gap;
use super::rows::{Columns, Header};
use crate::error::{Error, Result};

/// One row that is not blank, a comment or the header.
pub(crate) struct Record<'a> {
    /// From 1.
    pub(crate) line: u64,
    /// None is empty. If there is one for each column, they are in the order of the columns.
    pub(crate) fields: &'a [String],
    /// From the first word to the last, without the comment.
    pub(crate) text: &'a str,
}

/// A kind of file. With fewer than two columns, a row is a list of any length.
pub(crate) struct Format {
    pub(crate) columns: Columns<'static>,
    /// Cuts from a row what is no part of its fields.
    pub(crate) trim: fn(&str) -> &str,
    /// Tells a row that is a statement of its own, which `read` passes on with no fields.
    pub(crate) is_statement: fn(&str) -> bool,
}

impl Format {
    pub(crate) const fn new(columns: Columns<'static>) -> Self {
        Self { columns, trim: |row| row, is_statement: |_| false }
    }

    /// Whether each row is a list in brackets. A lone row with more brackets may list the rows.
    pub(super) fn is_bracketed(&self, sample: &[(u64, String)]) -> bool {
        let is_header = |(_, row): &&(u64, String)| {
            !self.columns.is_empty() && Header::find(row, self.columns).is_some()
        };
        let rows = sample.iter().skip(sample.first().filter(is_header).iter().len());
        let rows = rows.filter(|(_, row)| !(self.is_statement)(row));
        let lists: Option<Vec<_>> = rows.map(|(_, row)| listed_in((self.trim)(row))).collect();
        match lists.as_deref().unwrap_or_default() {
            [only] if only.contains(['(', '[', '{']) => false,
            lists => lists.iter().any(|list| list.contains(is_gap)),
        }
    }
}

/// How a file asked to be read.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) is_as_written: bool,
}

impl Reading {
    /// Refuses the file for any doubt that `find` has about it, unless it is meant as written.
    pub(crate) fn refuse(self, find: impl FnOnce() -> Option<Error>) -> Result<()> {
        (!self.is_as_written).then(find).flatten().map_or(Ok(()), Err)
    }
}
