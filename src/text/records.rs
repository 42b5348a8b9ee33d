//! Whole files of records, as people type them and spreadsheets save them.
//!
//! The first rows settle one separator for the file, so `start 1,1` is two names among rows split
//! by spaces. Only a row that it does not fit is tried with the others.

use std::cell::Cell;
use std::cmp::Ordering;

use foldhash::HashSet;

use super::brackets::{has_lone_bracket, listed_in, whole_fields};
use super::cells::{Separator, before_comment, is_gap};
use super::doubts::{doubt, says_as_written};
use super::format::{Format, Reading, Record};
use super::lines::Lines;
use super::rows::{Header, Rows, refuse_error_cell, rivalry};
use super::words::quote;
use crate::error::{Error, Result};

const ROWS_SAMPLED: usize = 1000;

impl Format {
    /// Calls `each` on every record. The first error ends the reading.
    pub(crate) fn read(
        &self,
        lines: Lines,
        each: &mut dyn FnMut(&Record) -> Result<()>,
    ) -> Result<Reading> {
        let is_as_written = Cell::new(false);
        let mut rows = Rows::new(lines).filter_map(|(line, row)| {
            let row = row.map_err(|error| error.at(format_args!("line {line}")));
            let kept = |row: String| {
                is_as_written.set(is_as_written.get() || says_as_written(&row));
                Some((line, without_comment(row)?))
            };
            row.map(kept).transpose()
        });
        let mut sample = rows.by_ref().take(ROWS_SAMPLED).collect::<Result<Vec<_>>>()?;
        let reading = Reading { is_as_written: is_as_written.get() };
        let is_bracketed = !reading.is_as_written && self.is_bracketed(&sample);
        let unwrap = |row: &mut String| {
            let listed = (self.trim)(row);
            if let Some(inner) = is_bracketed.then(|| listed_in(listed)).flatten() {
                *row = row.replacen(listed, inner, 1);
            }
        };
        sample.iter_mut().for_each(|(_, row)| unwrap(row));
        let rows = rows.map(|row| {
            row.map(|(line, mut row)| {
                unwrap(&mut row);
                (line, row)
            })
        });
        Cutter { format: self, reading }.read(sample, rows, each).map(|()| reading)
    }
}

/// Cuts the rows of one file into fields.
struct Cutter<'a> {
    format: &'a Format,
    reading: Reading,
}

impl Cutter<'_> {
    fn read(
        &self,
        sample: Vec<(u64, String)>,
        rows: impl Iterator<Item = Result<(u64, String)>>,
        each: &mut dyn FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        let separator = self.separator(&sample)?;
        let header = self.header(&sample, separator)?;
        let is_only_row = sample.len() == 1;
        let table =
            header.as_ref().filter(|header| header.has_other_titles() || header.has_index());
        for row in sample.into_iter().skip(header.iter().len()).map(Ok).chain(rows) {
            let (line, row) = row?;
            let text = row.trim_matches(is_gap);
            let fields = match table.map(|header| (header, header.separator.split(&row))) {
                _ if (self.format.is_statement)(text) => Ok(Vec::new()),
                Some((header, cells))
                    if header.has_other_titles() || cells.len() == header.titles.len() =>
                {
                    header.pick(&cells)
                }
                _ => Ok(in_order(self.fields(&row, separator), header.as_ref())),
            };
            let fields = fields
                .and_then(|fields| {
                    fields.iter().try_for_each(|field| check_field(field))?;
                    each(&Record { line, fields: &fields, text }).map(|()| fields)
                })
                .map_err(|error| error.at(format_args!("line {line}")))?;
            self.reading
                .refuse(|| bad_cut(&Record { line, fields: &fields, text }, is_only_row))?;
        }
        Ok(())
    }

    fn fits(&self, fields: &[String]) -> bool {
        let columns = self.format.columns.len();
        if columns < 2 { fields.len() > 1 } else { fields.len() == columns }
    }

    fn cut(&self, row: &str, by: Separator) -> Vec<String> {
        if self.reading.is_as_written { by.fields(row) } else { whole_fields(row, by) }
    }

    fn fields(&self, row: &str, separator: Separator) -> Vec<String> {
        let row = (self.format.trim)(row);
        let fields = self.cut(row, separator);
        if self.fits(&fields) {
            return fields;
        }
        // `left foot,` in a file with commas has an empty cell, and is not two names.
        let is_kept_to = separator != Separator::Space && row.contains(separator.letter());
        let others = Separator::ALL.into_iter().filter(|&other| !is_kept_to || other < separator);
        let mut readings = others.map(|other| self.cut(row, other));
        let fitting = readings.clone().find(|it| self.fits(it));
        // With none that fits, the caller's message should still count the fields as a person would.
        let split = || [fields.clone()].into_iter().chain(&mut readings).find(|it| it.len() > 1);
        fitting.or_else(split).unwrap_or(fields)
    }

    /// The separator that fits most rows. Names often have commas or spaces in them, so where
    /// spaces fit as many, the reading that hangs together better is taken.
    fn separator(&self, sample: &[(u64, String)]) -> Result<Separator> {
        let Format { columns, trim, is_statement } = self.format;
        let rows = || sample.iter().filter(|(_, row)| !is_statement(row));
        // A row that ends in a mark has an empty cell, whatever its spaces make of it.
        let cut_short = rows().filter(|(_, row)| row.trim_end().ends_with([',', ';'])).count();
        let misfits =
            |by: Separator| rows().filter(|(_, row)| !self.fits(&self.cut(trim(row), by))).count();
        let marks = Separator::ALL[..4].iter().map(|&it| (it, misfits(it)));
        let (mark, mark_misfits) = marks.min_by_key(|&(_, count)| count).expect("there are four");
        let space_misfits = misfits(Separator::Space) + cut_short;
        // A list may have one name, so there a row that does not fit tells little.
        let are_lists = columns.is_empty();
        let is_settled =
            mark_misfits < space_misfits || (mark_misfits == space_misfits && cut_short > 0);
        if is_settled && !are_lists {
            return Ok(mark);
        }
        let [by_mark, by_space] = [mark, Separator::Space]
            .map(|it| Vec::from_iter(rows().map(|(_, row)| self.fields(row, it))));
        let loose_ends = if are_lists { count_names } else { count_roots };
        let faults = |records: &[Vec<String>]| {
            (records.iter().filter(|it| !self.fits(it)).count(), loose_ends(records))
        };
        match (faults(&by_mark), mark_misfits).cmp(&(faults(&by_space), space_misfits)) {
            Ordering::Greater => return Ok(Separator::Space),
            Ordering::Less => return Ok(mark),
            Ordering::Equal => {}
        }
        self.reading.refuse(|| {
            let mut readings = rows().zip(by_mark.iter().zip(&by_space));
            let ((line, row), (one, other)) = readings.find(|(_, (one, other))| one != other)?;
            let [one, other] = [one, other]
                .map(|fields| Vec::from_iter(fields.iter().map(|it| quote(it))).join(" and "));
            let fault = format!("{} may be {one}, or {other}; put each name in quotes", quote(row));
            Some(doubt(*line, fault, one))
        })?;
        Ok(mark)
    }

    fn header(&self, sample: &[(u64, String)], separator: Separator) -> Result<Option<Header>> {
        let columns = self.format.columns;
        let first = sample.first().filter(|_| !columns.is_empty());
        let found = first.and_then(|(line, row)| Some((*line, row, Header::find(row, columns)?)));
        let Some((line, row, header)) = found else { return Ok(None) };
        self.reading
            .refuse(|| header.rivals.as_ref().map(|it| doubt(line, rivalry(it), &it[0])))?;
        // Two titles can just as well be two names, as in `head tail`.
        let titles = self.fields(row, separator);
        let mut records = sample[1..].iter().map(|(_, row)| self.fields(row, separator));
        if columns.len() != 2
            || header.has_other_titles()
            || !records.clone().flatten().any(|it| titles.contains(&it))
        {
            return Ok(Some(header));
        }
        let goes_on = records.next().is_some_and(|next| next.first() == titles.last());
        let other = usize::from(titles.iter().any(|it| it == columns[0][0] || it == columns[1][0]));
        let fault = format!(
            "{} may be a header or a move, as a later line has one of its words; give the file one \
             header, with no name in it, such as `{},{}`",
            quote(row),
            columns[0][other],
            columns[1][other]
        );
        let reading = if goes_on { "a move" } else { "a header" };
        self.reading.refuse(|| Some(doubt(line, fault, reading)))?;
        Ok((!goes_on).then_some(header))
    }
}

/// The doubt about a row whose punctuation may have been taken for part of its names.
fn bad_cut(&Record { line, fields, text }: &Record, is_only_row: bool) -> Option<Error> {
    let is_bare = |name: &&String| !text.contains(&format!("\"{name}\""));
    if let Some(name) = fields.iter().filter(|it| has_lone_bracket(it)).find(is_bare) {
        let fault = "has a lone bracket, so it may be a piece of a list; write bare names, with \
            double quotes round any that has a bracket of its own";
        return Some(doubt(line, format!("{} {fault}", quote(name)), "a name"));
    }
    let fault = if fields.first()?.ends_with('<') && text.contains("<-") {
        "may have an arrow that points both ways; write a line for each way"
    } else if is_only_row && fields.len() > 1 && ["), (", "], ["].iter().any(|it| text.contains(it))
    {
        "may be a list of lines; write one a line, or put each name in quotes"
    } else {
        return None;
    };
    Some(doubt(line, format!("{} {fault}", quote(text)), "names"))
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
        Format::new(&[&["from", "source"], &["to", "target"]]).read(lines, &mut |record| {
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
            "(a, b)\n(b,c)",
            "from,to\n['a', 'b'],\n{\"b\", \"c\"}",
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
            ("(0, 0) (0, 1)", "(0, 0)|(0, 1)"),
            ("f('a', 1),[x -> (y; z)]", "f('a', 1)|[x -> (y; z)]"),
            ("\"(1\" \"2)\"", "(1|2)"),
            ("# as written\n(1, 2)", "(1|2)"),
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
        let rows = read("from,to\nleft foot,\na,b,c\nsource,target").unwrap();
        assert_eq!(rows, ["left foot", "a|b|c", "source|target"]);
    }

    #[test]
    fn an_error_names_its_line() {
        let message = read("a b\n\n\"c d").unwrap_err().to_string();
        assert!(message.starts_with("line 3: the quote"), "{message}");
    }
}
