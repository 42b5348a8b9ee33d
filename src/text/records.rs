//! Files of records, one a line, as people type them and spreadsheets save them.
//!
//! A line is split at the strongest separator in it (tab, then semicolon, comma, space), so
//! `left foot,G,blue` has three fields. If that leaves too few, as in `G a, blue`, weaker ones
//! split it too, unless an earlier line has shown that the file keeps to the strong one. Empty
//! cells count for nothing, and a `#` that starts a word starts a comment.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::{Lines, quote};
use crate::error::{Error, Result};

type Fields<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// One line that is not blank, a comment or the header.
pub(crate) struct Record<'a> {
    /// The line's number, from 1.
    pub(crate) line: u64,
    /// At least one field, and none empty. A full row is in the order of the caller's columns.
    pub(crate) fields: Fields<'a>,
    /// The line from its first word to its last.
    pub(crate) text: &'a str,
}

impl<'a> Record<'a> {
    /// The two sides of a line like `name = word`. A row such as `a b=c` has that shape too, so
    /// the caller decides by the word which is meant.
    pub(crate) fn assignment(&self) -> Option<(Cow<'a, str>, Cow<'a, str>)> {
        let text = self.text;
        let (name, word) = text.rsplit_once("\"=\"").or_else(|| text.rsplit_once('='))?;
        let side = |text: &'a str| {
            let words = Words::of(text).ok()?;
            let mut fields = words.fields(Separator::Comma);
            fields.pop().filter(|_| fields.is_empty())
        };
        side(name).zip(side(word))
    }
}

/// Calls `each` on every record, and stops at the first error, with the line's number put in front.
///
/// `columns` lists the lower-case names that a header may give to each column. The first row is a
/// header if it names every column once, in any order.
pub(crate) fn read_records(
    lines: Lines,
    columns: &[&[&str]],
    mut each: impl FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let mut layout = Layout { columns, started: false, separator: Separator::Space, order: None };
    for (number, line) in lines {
        line.and_then(|line| layout.record(number, &line)?.as_ref().map_or(Ok(()), &mut each))
            .map_err(|error| error.at(format_args!("line {number}")))?;
    }
    Ok(())
}

/// What the lines so far have shown about the file.
struct Layout<'a> {
    columns: &'a [&'a [&'a str]],
    started: bool,
    /// The separator of the last full row.
    separator: Separator,
    /// For each column, its place in the header.
    order: Option<Vec<usize>>,
}

impl Layout<'_> {
    fn record<'a>(&mut self, line: u64, text: &'a str) -> Result<Option<Record<'a>>> {
        let words = Words::of(text)?;
        let (Some(first), Some(last)) = (words.list.first(), words.list.last()) else {
            return Ok(None);
        };
        let text = &text[first.span.start..last.span.end];
        // Spreadsheets quote a comment that has a comma in it, and may name their separator.
        let is_quoted_comment = words.list.len() == 1 && text.starts_with("\"#");
        if is_quoted_comment || (!self.started && text.eq_ignore_ascii_case("sep=")) {
            return Ok(None);
        }
        let mut fields = self.split(&words);
        if !std::mem::replace(&mut self.started, true) {
            self.order = self.header_order(&fields);
            if self.order.is_some() {
                return Ok(None);
            }
        }
        if let Some(order) = self.order.as_ref().filter(|order| order.len() == fields.len()) {
            fields = order.iter().map(|&place| std::mem::take(&mut fields[place])).collect();
        }
        Ok(Some(Record { line, fields, text }))
    }

    fn split<'a>(&mut self, words: &Words<'a>) -> Fields<'a> {
        let by_strongest = words.fields(words.strongest);
        // People who line up columns mix tabs with spaces, so tabs show no habit.
        let is_habit = words.strongest == self.separator && words.strongest != Separator::Tab;
        if by_strongest.len() == self.columns.len() {
            self.separator = words.strongest;
        } else if by_strongest.len() < self.columns.len() && !is_habit {
            return [Separator::Semicolon, Separator::Comma, Separator::Space]
                .into_iter()
                .map(|weaker| words.fields(weaker))
                .find(|fields| fields.len() >= self.columns.len())
                .unwrap_or(by_strongest);
        }
        by_strongest
    }

    fn header_order(&self, fields: &Fields) -> Option<Vec<usize>> {
        let titles: Vec<String> =
            fields.iter().map(|field| field.to_lowercase().replace([' ', '_', '-'], "")).collect();
        let mut order = Vec::new();
        for names in self.columns {
            let fits = |place: &usize| !order.contains(place) && names.contains(&&*titles[*place]);
            order.push((0..titles.len()).find(fits)?);
        }
        (order.len() == titles.len()).then_some(order)
    }
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Separator {
    Space,
    Comma,
    Semicolon,
    Tab,
}

impl Separator {
    fn of(letter: char) -> Option<Self> {
        match letter {
            '!'..='+' | '-'..=':' | '<'..='~' => None,
            '\t' => Some(Self::Tab),
            ';' => Some(Self::Semicolon),
            ',' => Some(Self::Comma),
            // Old Windows programs end a file with Ctrl-Z, and joined files keep their marks.
            '\u{1a}' | '\u{feff}' | '\u{200b}' => Some(Self::Space),
            _ => letter.is_whitespace().then_some(Self::Space),
        }
    }
}

/// A line cut at every separator outside quotes.
struct Words<'a> {
    line: &'a str,
    list: SmallVec<[Word; 4]>,
    strongest: Separator,
}

struct Word {
    span: Range<usize>,
    /// The strongest separator since the word before.
    after: Separator,
    quoted: bool,
}

impl<'a> Words<'a> {
    fn of(line: &'a str) -> Result<Self> {
        let mut words = Self { line, list: SmallVec::new(), strongest: Separator::Space };
        let (mut start, mut after) = (0, Separator::Space);
        while let Some(letter) = line[start..].chars().next().filter(|&letter| letter != '#') {
            if let Some(separator) = Separator::of(letter) {
                after = after.max(separator);
                words.strongest = words.strongest.max(separator);
                start += letter.len_utf8();
                continue;
            }
            let rest = &line[start..];
            let quoted = quoted_length(rest, letter)?;
            let length = quoted.or_else(|| rest.find(is_separator)).unwrap_or(rest.len());
            let word = Word { span: start..start + length, after, quoted: quoted.is_some() };
            start = word.span.end;
            if !word.quoted || !unquote(&rest[..length]).is_empty() {
                words.list.push(word);
                after = Separator::Space;
            }
        }
        Ok(words)
    }

    /// The fields between separators that are at least as strong as `weakest`.
    fn fields(&self, weakest: Separator) -> Fields<'a> {
        let field = |words: &[Word]| {
            let text = &self.line[words[0].span.start..words[words.len() - 1].span.end];
            if words.len() == 1 && words[0].quoted { unquote(text) } else { Cow::Borrowed(text) }
        };
        self.list.chunk_by(|_, next| next.after < weakest).map(field).collect()
    }
}

fn is_separator(letter: char) -> bool {
    Separator::of(letter).is_some()
}

/// The length of the quoted name at the start of `text`, whose first letter is `open`, if any.
fn quoted_length(text: &str, open: char) -> Result<Option<usize>> {
    let close = match open {
        '"' | '\'' => open,
        '“' => '”',
        '‘' => '’',
        _ => return Ok(None),
    };
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((place, letter)) = letters.next() {
        let closes = letter == close && letters.next_if(|&(_, next)| next == close).is_none();
        if closes && letters.peek().is_none_or(|&(_, next)| is_separator(next) || next == '=') {
            return Ok(Some(place + close.len_utf8()));
        }
    }
    if open != '"' {
        return Ok(None);
    }
    Err(Error::bad_input(format!(
        "the quote in {} is not closed; end the name with \"",
        quote(text)
    )))
}

/// The name between its quotes, in which a doubled quote stands for one.
fn unquote(text: &str) -> Cow<'_, str> {
    let mut inner = text.chars();
    inner.next();
    let close = inner.next_back().unwrap_or('"');
    let inner = inner.as_str().trim();
    if inner.contains(close) {
        Cow::Owned(inner.replace(&String::from_iter([close; 2]), &close.to_string()))
    } else {
        Cow::Borrowed(inner)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;
    use std::path::Path;

    use super::*;

    /// Each record as `a|b`, or as `a:=b` where it assigns `win`.
    fn read(text: &str) -> Result<Vec<String>> {
        let lines = Lines::new(Cursor::new(text.to_owned()), Path::new("test"))?;
        let mut rows = Vec::new();
        read_records(lines, &[&["from", "source"], &["to", "target"]], |record| {
            rows.push(match record.assignment() {
                Some((name, word)) if word == "win" => format!("{name}:={word}"),
                _ => record.fields.join("|"),
            });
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
    fn short_and_long_rows_reach_the_caller_as_they_are() {
        let rows = read("from,to\nleft foot,\na,b,c\nfrom,to").unwrap();
        assert_eq!(rows, ["left foot", "a|b|c", "from|to"]);
    }

    #[test]
    fn assignments_are_recognised() {
        for text in [
            "the end = win",
            "the end=win,",
            "\"the end\"=win # over",
            "the end,=,win",
            "\"the end\",\"=\",\"win\"",
        ] {
            assert_eq!(read(text).unwrap(), ["the end:=win"], "{text:?}");
        }
    }

    #[test]
    fn an_error_names_its_line() {
        let message = read("a b\n\n\"c d").unwrap_err().to_string();
        assert!(message.starts_with("line 3: the quote"), "{message}");
    }
}
