//! Results in rows and columns: aligned for a terminal, or as CSV, Markdown or LaTeX.

use std::io::Write;

use clap::ValueEnum;

use super::terminal::visible;
use crate::Result;
use crate::text::{as_latex, as_text, grouped, write_error};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    /// A tabular that needs no package
    #[value(alias = "tex")]
    Latex,
}

pub(super) enum Cell {
    /// A word or a number of the program's own.
    Plain(String),
    /// With its digits grouped, except in CSV.
    Count(u64),
    /// An exact value such as `{2|-1/2}`, which LaTeX sets as mathematics.
    Value(String),
    /// Text that may come from a user's file. It stays text in every format.
    Name(String),
}

impl Cell {
    pub(super) fn plain(word: impl ToString) -> Self {
        Self::Plain(word.to_string())
    }

    /// Empty if there is none.
    pub(super) fn number(number: Option<i128>) -> Self {
        Self::Plain(number.map(|number| number.to_string()).unwrap_or_default())
    }

    fn written(&self, format: Format) -> String {
        match (self, format) {
            (Self::Count(count), Format::Csv) => count.to_string(),
            (Self::Count(count), _) => grouped(*count),
            (Self::Plain(text) | Self::Name(text), Format::Latex) => as_latex(text),
            (Self::Value(value), Format::Latex) => as_mathematics(value),
            (Self::Value(text) | Self::Name(text), Format::Markdown) => as_markdown(text),
            (Self::Name(name), Format::Csv) => as_text(name).into_owned(),
            (Self::Name(name), Format::Text) => visible(name),
            (Self::Plain(text) | Self::Value(text), _) => text.clone(),
        }
    }
}

fn as_mathematics(value: &str) -> String {
    let symbol = |letter: char| match letter {
        '{' | '}' => format!("\\{letter}"),
        '|' => r"\mid ".to_owned(),
        '^' => r"{\uparrow}".to_owned(),
        'v' => r"{\downarrow}".to_owned(),
        '*' => r"{\ast}".to_owned(),
        _ => letter.to_string(),
    };
    format!("${}$", value.chars().map(symbol).collect::<String>())
}

fn as_markdown(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{letter}"),
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// One table, which can be printed while its rows are still being found.
pub(super) struct Sheet {
    format: Format,
    /// Not yet printed. The headings are the first row.
    rows: Vec<Vec<String>>,
    has_begun: bool,
    /// Columns of names are aligned to the left, and all others to the right.
    is_left: Vec<bool>,
    widths: Vec<usize>,
    /// Whether all columns but the first are to have one width.
    is_grid: bool,
}

impl Sheet {
    /// A heading that is a [`Cell::Name`] stands over names.
    pub(super) fn new(format: Format, headings: &[Cell]) -> Self {
        let is_left = headings.iter().map(|heading| matches!(heading, Cell::Name(_))).collect();
        let widths = vec![0; headings.len()];
        let mut sheet =
            Self { format, rows: Vec::new(), has_begun: false, is_left, widths, is_grid: false };
        sheet.push(headings);
        sheet
    }

    pub(super) fn grid(self) -> Self {
        Self { is_grid: true, ..self }
    }

    /// Makes room in the first column for labels that are still to come.
    pub(super) fn with_margin(mut self, width: usize) -> Self {
        self.widths[0] = self.widths[0].max(width);
        self
    }

    pub(super) fn push(&mut self, cells: &[Cell]) {
        let row: Vec<String> = cells.iter().map(|cell| cell.written(self.format)).collect();
        for (width, cell) in self.widths.iter_mut().zip(&row) {
            *width = cell.chars().count().max(*width);
        }
        self.rows.push(row);
    }

    /// Prints the rows so far. Headings alone wait, since the rows decide their widths.
    pub(super) fn flush(&mut self, out: &mut dyn Write) -> Result<()> {
        if self.has_begun || self.rows.len() > 1 { self.print(out) } else { Ok(()) }
    }

    pub(super) fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        self.print(out)?;
        if self.format == Format::Latex {
            writeln!(out, "\\hline\n\\end{{tabular}}")?;
        }
        Ok(())
    }

    fn print(&mut self, out: &mut dyn Write) -> Result<()> {
        if self.format == Format::Csv {
            let mut csv = csv::Writer::from_writer(out);
            self.has_begun = true;
            self.rows.drain(..).try_for_each(|row| csv.write_record(row).map_err(write_error))?;
            return Ok(csv.flush()?);
        }
        if self.is_grid {
            let widest = self.widths[1..].iter().copied().max().unwrap_or(0);
            self.widths[1..].fill(widest);
        }
        for row in std::mem::take(&mut self.rows) {
            let (line, has_begun) = (self.line(&row), std::mem::replace(&mut self.has_begun, true));
            let aligned = |left: &'static str, right: &'static str| -> String {
                self.is_left.iter().map(|&is_left| if is_left { left } else { right }).collect()
            };
            match (self.format, has_begun) {
                (Format::Markdown, false) => writeln!(out, "{line}\n|{}", aligned("---|", "--:|")),
                (Format::Latex, false) => {
                    let columns = aligned("l", "r");
                    writeln!(out, "\\begin{{tabular}}{{{columns}}}\n\\hline\n{line}\n\\hline")
                }
                _ => writeln!(out, "{line}"),
            }?;
        }
        Ok(out.flush()?)
    }

    fn line(&self, row: &[String]) -> String {
        match self.format {
            Format::Markdown => format!("| {} |", row.join(" | ")),
            Format::Latex => format!("{} \\\\", row.join(" & ")),
            _ => {
                let padded = row.iter().enumerate().map(|(column, cell)| {
                    let gap = " ".repeat(self.widths[column] - cell.chars().count());
                    if self.is_left[column] { format!("{cell}{gap}") } else { gap + cell }
                });
                padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
            }
        }
    }
}
