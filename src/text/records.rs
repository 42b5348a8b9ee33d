//! Whole files of records, as people type them and spreadsheets save them.
//!
//! The first rows settle one separator for the file, so `start 1,1` is two names among rows split
//! by spaces. Only a row that it does not fit is tried with the others.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::cells::{Separator, before_comment, is_gap};
use super::lines::Lines;
use super::rows::{Columns, Header, Rows, refuse_error_cell};
use super::words::quote;
use crate::error::{Error, Result};

const ROWS_SAMPLED: usize = 1000;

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

    /// Calls `each` on every record, and returns the warnings. The first error ends the reading.
    pub(crate) fn read(
        &self,
        lines: Lines,
        mut each: impl FnMut(&Record) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut rows = Rows::new(lines).filter_map(|(line, row)| {
            let row = row.map_err(|error| error.at(format_args!("line {line}")));
            row.map(|row| Some((line, without_comment(row)?))).transpose()
        });
        let sample = rows.by_ref().take(ROWS_SAMPLED).collect::<Result<Vec<_>>>()?;
        let mut warnings = Vec::new();
        let separator = self.separator(&sample, &mut warnings);
        let header = self.header(&sample, separator, &mut warnings);
        let table =
            header.as_ref().filter(|header| header.has_other_titles() || header.has_index());
        for row in sample.into_iter().skip(header.iter().len()).map(Ok).chain(rows) {
            let (line, row) = row?;
            let text = row.trim_matches(is_gap);
            let fields = match table.map(|header| (header, header.separator.split(&row))) {
                _ if (self.is_statement)(text) => Ok(Vec::new()),
                Some((header, cells))
                    if header.has_other_titles() || cells.len() == header.titles.len() =>
                {
                    header.pick(&cells)
                }
                _ => Ok(in_order(self.fields(&row, separator), header.as_ref())),
            };
            fields
                .and_then(|fields| {
                    fields.iter().try_for_each(|field| check_field(field))?;
                    each(&Record { line, fields: &fields, text })
                })
                .map_err(|error| error.at(format_args!("line {line}")))?;
        }
        Ok(warnings)
    }

    fn fits(&self, fields: &[String]) -> bool {
        if self.columns.len() < 2 { fields.len() > 1 } else { fields.len() == self.columns.len() }
    }

    fn fields(&self, row: &str, separator: Separator) -> Vec<String> {
        let row = (self.trim)(row);
        let fields = separator.fields(row);
        if self.fits(&fields) {
            return fields;
        }
        // `left foot,` in a file with commas has an empty cell, and is not two names.
        let is_kept_to = separator != Separator::Space && row.contains(separator.letter());
        let others = Separator::ALL.into_iter().filter(|&other| !is_kept_to || other < separator);
        let mut readings = others.map(|other| other.fields(row));
        let fitting = readings.clone().find(|it| self.fits(it));
        // With none that fits, the caller's message should still count the fields as a person would.
        let split = || [fields.clone()].into_iter().chain(&mut readings).find(|it| it.len() > 1);
        fitting.or_else(split).unwrap_or(fields)
    }

    /// The separator that fits most rows. Names often have commas or spaces in them, so where
    /// spaces fit as many, the reading that hangs together better is taken.
    fn separator(&self, sample: &[(u64, String)], warnings: &mut Vec<String>) -> Separator {
        let rows = || sample.iter().filter(|(_, row)| !(self.is_statement)(row));
        // A row that ends in a mark has an empty cell, whatever its spaces make of it.
        let cut_short = rows().filter(|(_, row)| row.trim_end().ends_with([',', ';'])).count();
        let misfits = |by: Separator| {
            rows().filter(|(_, row)| !self.fits(&by.fields((self.trim)(row)))).count()
        };
        let marks = Separator::ALL[..4].iter().map(|&it| (it, misfits(it)));
        let (mark, mark_misfits) = marks.min_by_key(|&(_, count)| count).expect("there are four");
        let space_misfits = misfits(Separator::Space) + cut_short;
        // A list may have one name, so there a row that does not fit tells little.
        let are_lists = self.columns.is_empty();
        let is_settled =
            mark_misfits < space_misfits || (mark_misfits == space_misfits && cut_short > 0);
        if is_settled && !are_lists {
            return mark;
        }
        let [by_mark, by_space] = [mark, Separator::Space]
            .map(|it| Vec::from_iter(rows().map(|(_, row)| self.fields(row, it))));
        let loose_ends = if are_lists { count_names } else { count_roots };
        let faults = |records: &[Vec<String>]| {
            (records.iter().filter(|it| !self.fits(it)).count(), loose_ends(records))
        };
        match (faults(&by_mark), mark_misfits).cmp(&(faults(&by_space), space_misfits)) {
            Ordering::Greater => return Separator::Space,
            Ordering::Less => return mark,
            Ordering::Equal => {}
        }
        if let Some(((line, row), (fields, _))) =
            rows().zip(by_mark.iter().zip(&by_space)).find(|(_, (one, other))| one != other)
        {
            let fields = Vec::from_iter(fields.iter().map(|field| quote(field))).join(" and ");
            warnings.push(format!(
                "line {line}: {} is read as {fields}, and not split at its space; if that is \
                 wrong, put each name in quotes",
                quote(row)
            ));
        }
        mark
    }

    fn header(
        &self,
        sample: &[(u64, String)],
        separator: Separator,
        warnings: &mut Vec<String>,
    ) -> Option<Header> {
        let ((line, row), rest) = sample.split_first().filter(|_| !self.columns.is_empty())?;
        let header = Header::find(row, self.columns)?;
        warnings.extend(header.warning.iter().map(|warning| format!("line {line}: {warning}")));
        // Two titles can just as well be two names, as in `head tail`.
        let titles = self.fields(row, separator);
        let mut records = rest.iter().map(|(_, row)| self.fields(row, separator));
        if self.columns.len() != 2
            || header.has_other_titles()
            || !records.clone().flatten().any(|it| titles.contains(&it))
        {
            return Some(header);
        }
        let goes_on = records.next()?.first() == titles.last();
        let (reading, remedy) = match goes_on {
            true => ("two names, though they look like a header", "remove the line"),
            false => (
                "a header, though a later line has one of its words as a name",
                "put a header above it",
            ),
        };
        warnings.push(format!(
            "line {line}: {} is read as {reading}; if that is wrong, {remedy}",
            quote(row)
        ));
        (!goes_on).then_some(header)
    }
}

fn check_field(field: &str) -> Result<()> {
    if field.contains('\n') {
        return Err(Error::bad_input(format!(
            "{} runs over two lines; check its quotes",
            quote(field)
        )));
    }
    refuse_error_cell(field)
}

fn without_comment(mut row: String) -> Option<String> {
    row.truncate(before_comment(&row).len());
    // Spreadsheets quote a comment that has a comma in it.
    let is_quoted_comment = row.starts_with("\"#")
        && matches!(&Separator::Any.fields(&row)[..], [it] if refuse_error_cell(it).is_ok());
    (!is_quoted_comment && !row.chars().all(is_gap)).then_some(row)
}

fn in_order(fields: Vec<String>, header: Option<&Header>) -> Vec<String> {
    match header.map(|header| &header.places) {
        Some(places) if places.len() == fields.len() && !places.is_sorted() => {
            let rank = |place| places.iter().filter(|&other| other < place).count();
            places.iter().map(|place| fields[rank(place)].clone()).collect()
        }
        _ => fields,
    }
}

/// How many names only ever come first in a row, and at least one: a game has its start.
fn count_roots(records: &[Vec<String>]) -> usize {
    let later: HashSet<&String> = records.iter().flat_map(|it| it.iter().skip(1)).collect();
    let firsts: HashSet<&String> = records.iter().filter_map(|it| it.first()).collect();
    firsts.difference(&later).count().max(1)
}

/// The different names, and the rows that repeat one. Cutting lists wrongly makes more of both.
fn count_names(records: &[Vec<String>]) -> usize {
    let repeats = |row: &&Vec<String>| HashSet::from_iter(*row).len() < row.len();
    HashSet::from_iter(records.iter().flatten()).len() + records.iter().filter(repeats).count()
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::path::Path;

    use super::*;

    /// Each record as `a|b`.
    fn read(text: &str) -> Result<Vec<String>> {
        let lines = Lines::new(Cursor::new(text.to_owned()), Path::new("test"))?;
        let mut rows = Vec::new();
        Format::new(&[&["from", "source"], &["to", "target"]]).read(lines, |record| {
            rows.push(record.fields.join("|"));
            Ok(())
        })?;
        Ok(rows)
    }

    #[test]
    fn every_way_to_save_a_file_reads_alike() {
        for text in [
            "a b\nb c",
            "\u{feff}From,To\r\na,b\r\n,\r\nb,c\r\n\u{1a}",
            "sep=;\n\"source\";\"target\";\"\"\n\"a\";\"b\";\"\"\n\"b\";\"c\";\"\"",
            "# moves\n\n  a \t\t b\t# first\n\tb c\t\n",
            "\"# moves, by hand\",\n,a,b,,\n,b,c,,",
            "target source\nb a\nc b",
            "a, b;\n'b'\u{a0}“c”;",
            "a -> b;\n\"b\"  →  \"c\"",
            "a->b\nb c",
            "  from to\na,b\nb;c",
            "from\t\tto\na\tb\t\nb\t\tc",
            ",to,note,from\n0,b,\"two\nlines\",a\n1,c,,b",
        ] {
            assert_eq!(read(text).unwrap(), ["a|b", "b|c"], "{text:?}");
        }
    }

    #[test]
    fn names_keep_what_is_theirs() {
        for (text, expected) in [
            ("left foot,right foot", "left foot|right foot"),
            ("1,2;3,4", "1,2|3,4"),
            ("\"1,2\" \"# \"\"x\"\"\"", "1,2|# \"x\""),
            ("a#1 'b", "a#1|'b"),
            ("n=3 n=2", "n=3|n=2"),
            ("a,b=win", "a|b=win"),
            ("from here", "from|here"),
        ] {
            assert_eq!(read(text).unwrap(), [expected], "{text:?}");
        }
    }

    #[test]
    fn quotes_hold_in_a_row_with_another_separator() {
        let rows = read("a,b\nb,c\nc,d\nd ; \"1,2\"\n\"1,2\" e").unwrap();
        assert_eq!(rows[3..], ["d|1,2", "1,2|e"]);
    }

    #[test]
    fn short_and_long_rows_reach_the_caller_as_they_are() {
        let rows = read("from,to\nleft foot,\na,b,c\nfrom,to").unwrap();
        assert_eq!(rows, ["left foot", "a|b|c", "from|to"]);
    }

    #[test]
    fn an_error_names_its_line() {
        let message = read("a b\n\n\"c d").unwrap_err().to_string();
        assert!(message.starts_with("line 3: the quote"), "{message}");
    }
}
