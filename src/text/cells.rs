//! One row of a file cut into cells. The `csv` crate cuts; a row that may have been typed, with
//! comments, padding and other quotation marks, is first rewritten as plain CSV.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

const ARROWS: [&str; 3] = ["-->", "->", "→"];
/// Stands for an arrow in CSV, whose separator is one byte. No line holds this one.
const ARROW_CUT: char = '\0';

/// From the one least likely to be part of a name.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Separator {
    Arrow,
    Tab,
    Semicolon,
    Comma,
    /// Any run of white space.
    Space,
    /// Any run of white space, commas and semicolons.
    Any,
}

thread_local! {
    /// One for each separator, kept because making a reader takes far longer than reading a row.
    static READERS: RefCell<[Reader<Cursor<String>>; 6]> = RefCell::new(Separator::ALL.map(|it| {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(it.letter() as u8);
        builder.from_reader(Cursor::default())
    }));
}

impl Separator {
    pub(super) const ALL: [Self; 6] =
        [Self::Arrow, Self::Tab, Self::Semicolon, Self::Comma, Self::Space, Self::Any];

    pub(super) fn letter(self) -> char {
        match self {
            Self::Arrow => ARROW_CUT,
            Self::Tab => '\t',
            Self::Semicolon => ';',
            Self::Comma => ',',
            Self::Space | Self::Any => ' ',
        }
    }

    /// The cells of a row of plain CSV.
    pub(super) fn split_csv(self, row: String) -> StringRecord {
        READERS.with_borrow_mut(|readers| {
            let reader = &mut readers[self as usize];
            let mut cells = StringRecord::with_capacity(row.len(), 4);
            *reader.get_mut() = Cursor::new(row);
            let rewound = reader.seek_raw(SeekFrom::Start(0), Position::new());
            rewound.and_then(|()| reader.read_record(&mut cells)).expect("the text is in memory");
            cells
        })
    }

    /// The cells of a row that may have been typed, with the empty ones.
    pub(super) fn split(self, row: &str) -> StringRecord {
        let mut csv = String::with_capacity(row.len());
        let mut words = words(row).peekable();
        while let Some((word, gap)) = words.next() {
            match quoted_name(word) {
                Some(name) => csv.extend(["\"", &name.trim().replace('"', "\"\""), "\""]),
                None if self == Self::Arrow => {
                    csv += &ARROWS.iter().fold(word.to_owned(), |it, arrow| {
                        it.replace(arrow, &ARROW_CUT.to_string())
                    });
                }
                None => csv += word,
            }
            let is_between_words = !word.is_empty() && words.peek().is_some();
            let cuts = match self {
                Self::Space => usize::from(is_between_words && gap.contains(is_space)),
                Self::Any => usize::from(is_between_words),
                Self::Arrow => 0,
                _ => gap.matches(self.letter()).count(),
            };
            // CSV sees quotes only round a whole cell, so a name that needs them must be one.
            let needs_quotes =
                |word: &str| closing_quote(word).is_some() && word.contains(self.letter());
            let ends_cell = is_between_words
                && (needs_quotes(word) || words.peek().is_some_and(|(next, _)| needs_quotes(next)));
            let cuts = cuts.max(ends_cell.into());
            let mut is_beside_arrow = || {
                csv.ends_with(ARROW_CUT)
                    || words.peek().is_some_and(|(next, _)| ARROWS.contains(next))
            };
            if cuts == 0 && is_between_words && !(self == Self::Arrow && is_beside_arrow()) {
                csv += gap;
            }
            csv.extend(std::iter::repeat_n(self.letter(), cuts));
        }
        self.split_csv(csv)
    }

    /// The same without the empty ones, which spreadsheets add around a table.
    pub(crate) fn fields(self, row: &str) -> Vec<String> {
        // Most rows of a large file are bare names, which need no rewriting.
        let is_bare = |byte: u8| {
            byte.is_ascii_graphic() && !matches!(byte, b',' | b';' | b'"' | b'\'' | b'>')
        };
        if row.bytes().all(|byte| is_bare(byte) || byte == self.letter() as u8) {
            return row
                .split(self.letter())
                .filter(|it| !it.is_empty())
                .map(String::from)
                .collect();
        }
        let cells = self.split(row);
        cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect()
    }
}

/// Old Windows programs end a file with Ctrl-Z, and joined files keep their byte-order marks.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{1a}' | '\u{feff}' | '\u{200b}')
}

pub(crate) fn is_gap(letter: char) -> bool {
    matches!(letter, ',' | ';') || is_space(letter)
}

fn closing_quote(text: &str) -> Option<char> {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs.into_iter().find(|&(open, _)| text.starts_with(open)).map(|(_, close)| close)
}

/// What is between the quotation marks around a word, where a doubled mark stands for one.
pub(super) fn quoted_name(word: &str) -> Option<String> {
    let close = closing_quote(word)?;
    let inner = word[close.len_utf8()..].strip_suffix(close)?;
    Some(inner.replace(&String::from_iter([close; 2]), &close.to_string()))
}

/// Each word with the gap after it. A name in quotation marks is one word.
pub(super) fn words(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let closed_at = closing_quote(rest).and_then(|close| {
            let marks = rest.match_indices(close).filter(|&(at, _)| at > 0);
            // Every second mark is the other half of a doubled one.
            let mut ends =
                marks.step_by(if close == '"' { 2 } else { 1 }).map(|(at, mark)| at + mark.len());
            ends.find(|&end| rest[end..].chars().next().is_none_or(|it| is_gap(it) || it == '='))
        });
        let (word, after) =
            rest.split_at(closed_at.or_else(|| rest.find(is_gap)).unwrap_or(rest.len()));
        let gap;
        (gap, rest) = after.split_at(after.find(|it| !is_gap(it)).unwrap_or(after.len()));
        (word.len() + gap.len() > 0).then_some((word, gap))
    })
}

/// Whether a cell is what a spreadsheet leaves of a failed formula: `#N/A`, `#REF!`, `#NAME?`.
pub(super) fn is_error_cell(cell: &str) -> bool {
    cell.starts_with('#')
        && cell[1..].starts_with(char::is_uppercase)
        && !cell.contains(char::is_lowercase)
        && (cell.ends_with(['!', '?']) || ["#N/A", "#N/D", "#NV"].contains(&cell))
}

/// The row up to the first word that starts with `#`.
pub(super) fn before_comment(row: &str) -> &str {
    if !row.contains('#') {
        return row;
    }
    let kept = words(row).take_while(|(word, _)| !word.starts_with('#') || is_error_cell(word));
    &row[..kept.map(|(word, gap)| word.len() + gap.len()).sum()]
}

pub(super) fn has_open_quote(row: &str) -> bool {
    let is_open = |word: &str| word.starts_with('"') && has_odd_quotes(word);
    // A board such as `##/..` starts no comment.
    let is_board = |word: &str| word.contains(['.', '/']);
    let mut words = words(row)
        .map(|(word, _)| word)
        .take_while(|word| !word.starts_with('#') || is_board(word));
    row.contains('"') && has_odd_quotes(row) && words.any(is_open)
}

pub(crate) fn has_odd_quotes(text: &str) -> bool {
    text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1
}
