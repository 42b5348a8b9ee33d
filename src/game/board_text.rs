//! Boards as text: read as people type them, written on one line, and drawn for a terminal.

use std::fmt::{Display, Write};

use super::grid::{Board, Square};
use crate::error::{Error, Result};
use crate::text::{counted, normalise, quote};

/// What a character means in a typed board.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Cell,
    RowEnd,
    Padding,
    Stray,
}

/// Tells the meaning of each character where `letters` are the cells. ASCII is looked up in a table,
/// since a processor would often guess wrong if it had to compare a cell with each letter.
fn meanings(letters: &str) -> impl Fn(char) -> Meaning {
    let mut of_byte = [Meaning::Stray; 256];
    for (bytes, meaning) in
        [(letters, Meaning::Cell), ("/|\n", Meaning::RowEnd), (" ,;\"'[]()", Meaning::Padding)]
    {
        bytes.bytes().for_each(|byte| of_byte[usize::from(byte)] = meaning);
    }
    move |letter| match letter {
        _ if letter.is_ascii() => of_byte[letter as usize],
        _ if letters.contains(letter) => Meaning::Cell,
        _ => Meaning::Stray,
    }
}

impl Board {
    /// The letter of each cell, in lower case, of a board as people type it. Rows end at `/`, `|` or
    /// a line end, or the cells may run on unbroken. `legend` explains the `letters` allowed.
    pub fn read(self, text: &str, letters: &str, legend: &str) -> Result<Vec<char>> {
        // A batch reads millions of boards, so nothing here grows as it is filled.
        let text = normalise(text);
        let (mut cells, mut rows) = (Vec::with_capacity(text.len()), Vec::with_capacity(self.rows));
        let (meaning_of, mut row_start) = (meanings(letters), 0);
        for letter in text.chars().chain(['/']) {
            let meaning = meaning_of(letter);
            if meaning == Meaning::Cell {
                cells.push(letter);
            } else if meaning == Meaning::Stray {
                let stray = quote(&letter.to_string());
                return Err(Error::bad_input(format!("{stray} is no cell ({legend})")));
            } else if meaning == Meaning::RowEnd && cells.len() > row_start {
                rows.push(cells.len() - row_start);
                row_start = cells.len();
            }
        }
        let uneven = rows.iter().position(|&length| length != self.columns);
        let fault = if cells.len() == self.cells() && (rows.len() == 1 || uneven.is_none()) {
            let is_turned = rows.len() < self.rows && self.is_turned(&text, &meaning_of);
            if !is_turned {
                return Ok(cells);
            }
            format!("it looks like {} rows of {}, and rows come first", self.columns, self.rows)
        } else if let Some(row) = uneven.filter(|_| rows.len() == self.rows) {
            format!("row {} has {}, not {}", row + 1, counted(rows[row], "cell"), self.columns)
        } else {
            format!(
                "it has {} in {}, not {} of {}",
                counted(cells.len(), "cell"),
                counted(rows.len(), "row"),
                counted(self.rows, "row"),
                self.columns
            )
        };
        Err(Error::bad_input(fault))
    }

    /// Whether cells that run on fall into groups as long as the columns, as `.. .. ..` does on 2x3.
    fn is_turned(self, text: &str, meaning_of: &dyn Fn(char) -> Meaning) -> bool {
        let size =
            |group: &str| group.chars().filter(|&it| meaning_of(it) == Meaning::Cell).count();
        let is_cut_at = |mark| text.split(mark).map(size).all(|it| it == 0 || it == self.rows);
        self.rows != self.columns && self.columns > 1 && " ,;])".chars().any(is_cut_at)
    }

    /// Each cell of a game of X and O: 0 for a blank, 1 for X and 2 for O. A typed zero is an O
    /// only where it could be nothing else, beside blanks and with no letter O.
    pub(crate) fn read_marks(self, text: &str) -> Result<Vec<u8>> {
        let letters = self.read(text, "xo0.-_", "write X, O, or `.` for a blank")?;
        let has = |any: &str| letters.iter().any(|&it| any.contains(it));
        if letters.contains(&'0') && (has("o") || !has(".-_")) {
            let fault = "`0` may be an O or a blank; write the letter O, or `.` for a blank";
            return Err(Error::bad_input(fault));
        }
        let code = |letter| u8::from(letter == 'x') + 2 * u8::from(matches!(letter, 'o' | '0'));
        Ok(letters.into_iter().map(code).collect())
    }

    /// The rows, joined by `/`.
    pub fn write(self, letter: impl Fn(usize) -> char) -> String {
        let mut text = String::with_capacity(self.cells() + self.rows + 2);
        for row in 0..self.rows {
            if row > 0 {
                text.push('/');
            }
            for cell in row * self.columns..(row + 1) * self.columns {
                text.push(letter(cell));
            }
        }
        text
    }

    pub(crate) fn draw<Mark: Display>(self, mark: impl Fn(usize) -> Mark) -> String {
        draw_grid(0..self.rows, self.columns, |square| mark(self.cell(square)))
    }
}

/// A picture of these rows, from the top down, with rows and columns numbered.
pub(super) fn draw_grid<Mark: Display>(
    rows: impl Iterator<Item = usize>,
    columns: usize,
    mark: impl Fn(Square) -> Mark,
) -> String {
    let marks = |row| (0..columns).map(|column| mark(Square { row, column }).to_string()).collect();
    let mut lines: Vec<(String, Vec<String>)> =
        rows.map(|row| ((row + 1).to_string(), marks(row))).collect();
    lines.push((String::new(), (1..=columns).map(|column| column.to_string()).collect()));
    let margin = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let width = lines.iter().flat_map(|(_, marks)| marks).map(String::len).max().unwrap_or(0);
    let mut picture = String::new();
    for (label, marks) in lines {
        let _ = write!(picture, "{label:>margin$} ");
        marks.iter().for_each(|mark| _ = write!(picture, " {mark:>width$}"));
        picture.truncate(picture.trim_end().len());
        picture.push('\n');
    }
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_may_lie_beyond_ascii_and_the_first_stray_is_named() {
        let read = |text| Board { rows: 2, columns: 2 }.read(text, "♞.", "a legend");
        assert_eq!(read("[♞ .] | [. ♞]").unwrap(), ['♞', '.', '.', '♞']);
        // The code of `â` is the first byte of the knight's UTF-8.
        for (text, stray) in [("♞./.♜", "`♜`"), ("â./..", "`â`"), ("♞y/z", "`y`")] {
            assert!(read(text).unwrap_err().to_string().starts_with(stray), "{text}");
        }
    }
}
