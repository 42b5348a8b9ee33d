//! The rows of a file, and the header that may name their columns.

use std::collections::VecDeque;

use csv::StringRecord;

use super::cells::{Separator, has_odd_quotes, has_open_quote, is_error_cell, is_gap};
use super::lines::Lines;
use super::words::{normalise, quote};
use crate::error::{Error, Result};

/// A quote still open after this many more lines is a slip, and spoils only its own line.
const MOST_LINES_IN_CELL: usize = 100;

/// For each column, the titles that a header may give it: in lower case, without spaces, the
/// likeliest first.
pub(crate) type Columns<'a> = &'a [&'a [&'a str]];

/// Yields each row that is not blank as soon as it has arrived, with the number of its first line.
/// A row is one line, unless a quoted cell runs on.
pub(super) struct Rows {
    lines: Lines,
    read_ahead: VecDeque<(u64, Result<String>)>,
}

impl Rows {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, read_ahead: VecDeque::new() }
    }

    fn close_quote(&mut self, mut row: String) -> Result<String> {
        for count in 0..MOST_LINES_IN_CELL {
            if count == self.read_ahead.len() {
                self.read_ahead.extend(self.lines.next());
            }
            let Some((_, Ok(line))) = self.read_ahead.get(count) else { break };
            if has_odd_quotes(line) {
                let rest = self.read_ahead.drain(..=count).flat_map(|(_, line)| line);
                row.extend(rest.map(|line| format!("\n{line}")));
                return Ok(row);
            }
        }
        Err(Error::bad_input(format!("the quote in {} is not closed; end it with \"", quote(&row))))
    }
}

impl Iterator for Rows {
    type Item = (u64, Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.read_ahead.pop_front().or_else(|| self.lines.next())? {
                (_, Ok(row)) if row.chars().all(|it| is_gap(it) || it == '"') => {}
                // Excel reads and writes such a line, to name the separator.
                (1, Ok(row)) if row.trim_end_matches(is_gap).eq_ignore_ascii_case("sep=") => {}
                (line, Ok(row)) if has_open_quote(&row) => {
                    return Some((line, self.close_quote(row)));
                }
                row => return Some(row),
            }
        }
    }
}

pub(super) struct Header {
    pub(super) separator: Separator,
    pub(super) titles: StringRecord,
    /// Where each of the caller's columns is.
    pub(super) places: Vec<usize>,
    /// The titles of a column that is read, and of another that could be.
    pub(super) rivals: Option<[String; 2]>,
}

impl Header {
    /// A row is a header if it names every column, in any order and perhaps among others.
    pub(super) fn find(row: &str, columns: Columns) -> Option<Self> {
        let marks = [Separator::Tab, Separator::Semicolon, Separator::Comma];
        let marks = marks.iter().filter(|mark| row.contains(mark.letter()));
        let mut separators = marks.chain(&[Separator::Arrow, Separator::Space, Separator::Any]);
        // `from here,to there` is two names, and not four titles.
        let is_phrase = |header: &Self| {
            header.separator >= Separator::Space
                && header.has_other_titles()
                && row.contains([',', ';', '\t', '>'])
        };
        separators.find_map(|&it| Self::split_by(it, row, columns).filter(|it| !is_phrase(it)))
    }

    fn split_by(separator: Separator, row: &str, columns: Columns) -> Option<Self> {
        let titles = separator.split(row);
        let key = |title| normalise(title).replace([' ', '_', '-'], "");
        let keys: Vec<String> = titles.iter().map(key).collect();
        let has_others = keys.iter().filter(|key| !key.is_empty()).count() > columns.len();
        let mut places = Vec::new();
        for known in columns {
            let free = (0..keys.len()).filter(|place| !places.contains(place));
            let ranked = free
                .filter_map(|place| Some((known.iter().position(|&it| it == keys[place])?, place)));
            places.push(ranked.min_by_key(|&(rank, _)| if has_others { rank } else { 0 })?.1);
        }
        let rivals = columns.iter().zip(&places).find_map(|(known, &place)| {
            let is_rival =
                |other: &usize| !places.contains(other) && known.contains(&&*keys[*other]);
            Some([place, (0..keys.len()).find(is_rival)?].map(|it| quote(&titles[it])))
        });
        Some(Self { separator, titles, places, rivals })
    }

    pub(super) fn has_other_titles(&self) -> bool {
        self.titles.iter().filter(|title| !title.is_empty()).count() > self.places.len()
    }

    /// pandas and R number the rows in a first column that has no title.
    pub(super) fn has_index(&self) -> bool {
        self.titles[0].is_empty()
    }

    pub(super) fn pick(&self, cells: &StringRecord) -> Result<Vec<String>> {
        if cells.len() != self.titles.len() {
            return Err(Error::bad_input(format!(
                "the line has {} fields and the header has {}; fill every column, and put a cell \
                 with commas or spaces in quotes",
                cells.len(),
                self.titles.len()
            )));
        }
        let cell = |&place: &usize| match cells[place].trim() {
            "" => Err(Error::bad_input(format!(
                "the cell under {} is empty; fill it in, or remove the line",
                quote(&self.titles[place])
            ))),
            cell => Ok(cell.to_owned()),
        };
        self.places.iter().map(cell).collect()
    }
}

pub(super) fn rivalry([read, rival]: &[String; 2]) -> String {
    format!("either {read} or {rival} may be the column to read; rename the one that is not")
}

pub(super) fn refuse_error_cell(cell: &str) -> Result<()> {
    if !is_error_cell(cell) {
        return Ok(());
    }
    Err(Error::bad_input(format!("{} is a spreadsheet's error; mend that cell", quote(cell))))
}
