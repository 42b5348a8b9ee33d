//! A batch: positions, one a row, among comments and perhaps under a header.
//!
//! Positions have commas of their own, so a row is cut into cells only under a header that has
//! several. That is the form in which `export` writes.

use super::cells::{Separator, is_error_cell, is_gap};
use super::lines::Lines;
use super::rows::{Columns, Header, Rows, refuse_error_cell, rivalry};
use crate::error::{Error, Result};

const COLUMNS: Columns = &[&["position", "positions", "pos", "board", "shape"]];

pub(crate) enum Entry {
    Position(String),
    /// Takes the place of a position; the rest go on.
    Error(Error),
}

/// Yields each entry as soon as it has arrived, with the number of its line.
pub(crate) struct Batch<F> {
    rows: Rows,
    is_position: F,
    has_begun: bool,
    /// After a header that does not tell which column to read, no row can be answered.
    is_refused: bool,
    header: Option<Header>,
}

impl<F: Fn(&str) -> bool> Batch<F> {
    /// `is_position` tells a board that starts with `#` from a comment, and a name from a title.
    pub(crate) fn new(lines: Lines, is_position: F) -> Self {
        Self {
            rows: Rows::new(lines),
            is_position,
            has_begun: false,
            is_refused: false,
            header: None,
        }
    }

    fn entry(&mut self, row: String) -> Result<Option<Entry>> {
        let (text, is_position) = (row.trim_matches(is_gap), &self.is_position);
        if self.has_begun && self.header.is_none() && text.len() == row.len() && !row.contains('#')
        {
            return Ok(Some(Entry::Position(row)));
        }
        let cell = match &self.header {
            Some(header) => {
                header.pick(&header.separator.split_csv(row.clone())).map(|it| it.concat())
            }
            None => Ok(text.to_owned()),
        };
        let first = text.trim_start_matches('"');
        if first.starts_with('#')
            && !cell.as_deref().is_ok_and(|it| is_position(it) || is_error_cell(it))
            && !self.is_mistyped_board(first)
        {
            return Ok(None);
        }
        if !std::mem::replace(&mut self.has_begun, true)
            && !is_position(text)
            && let Some(header) =
                Header::find(&row, COLUMNS).filter(|it| it.separator < Separator::Space)
        {
            if let Some(rivals) = &header.rivals {
                self.is_refused = true;
                return Err(Error::bad_input(rivalry(rivals)));
            }
            self.header = (header.has_other_titles() || header.has_index()).then_some(header);
            return Ok(None);
        }
        let mut cell = cell?;
        refuse_error_cell(&cell)?;
        let comment = cell.as_bytes().windows(2).position(|it| matches!(it, [b' ' | b'\t', b'#']));
        if let Some(at) = comment.filter(|&at| !is_position(&cell) && is_position(&cell[..at])) {
            cell.truncate(at);
        }
        Ok(Some(Entry::Position(cell)))
    }

    /// A board with a slip in it must not vanish as if it were a comment.
    fn is_mistyped_board(&self, text: &str) -> bool {
        let is_cell = |letter: &char| "#xXnN./| \"\n".contains(*letter);
        let board = text.split(':').next().unwrap_or(text);
        let word = board.split([' ', ',', ';', '\t']).next().unwrap_or(board);
        let is_mostly_cells = 2 * word.chars().filter(is_cell).count() > word.len() + 1;
        (board.contains(['/', '|']) && board.chars().all(|it| is_cell(&it)))
            || (word.contains(['.', '/', '|'])
                && is_mostly_cells
                && !(self.is_position)(&text[1..]))
    }
}

impl<F: Fn(&str) -> bool> Iterator for Batch<F> {
    type Item = (u64, Entry);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_refused {
            let (line, row) = self.rows.next()?;
            if let Some(entry) = row.and_then(|row| self.entry(row)).transpose() {
                return Some((line, entry.unwrap_or_else(Entry::Error)));
            }
        }
        None
    }
}
