//! A list of positions, one a line, among blank lines, comments and perhaps a header row.
//!
//! Positions have commas of their own, so a line is split into columns only under a header that
//! has several. That is the form in which `export` writes.

use super::words::normalise;
use crate::error::{Error, Result};

const HEADINGS: [&str; 5] = ["position", "positions", "pos", "board", "shape"];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Default)]
pub(crate) struct PositionList {
    has_begun: bool,
    columns: Option<Columns>,
}

struct Columns {
    separator: char,
    count: usize,
    position: usize,
}

impl PositionList {
    /// The position on the next line, if it has one. `reads` says whether text is a position,
    /// which tells a board that starts with `#` from a comment.
    pub(crate) fn position_in(
        &mut self,
        line: &str,
        reads: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let is_filler = |letter: char| letter.is_whitespace() || ",;\u{feff}".contains(letter);
        let content = line.trim_matches(is_filler);
        if content.chars().all(|letter| is_filler(letter) || letter == '"') {
            return Ok(None);
        }
        let position =
            self.columns.as_ref().map_or(Ok(content.to_owned()), |columns| columns.pick(line));
        if content.trim_start_matches('"').starts_with('#')
            && !position.as_deref().is_ok_and(&reads)
        {
            // A board with a slip in it must not vanish as if it were a comment.
            let is_board = content.contains(['/', '|'])
                && content.chars().all(|it| "#xXnN./| \"".contains(it));
            return if is_board { position.map(Some) } else { Ok(None) };
        }
        if !self.has_begun
            && !reads(content)
            && (content.starts_with("sep=") || self.take_header(line))
        {
            return Ok(None);
        }
        self.has_begun = true;
        let position = position?;
        let uncommented =
            position.match_indices('#').find(|(at, _)| position[..*at].ends_with([' ', '\t']));
        Ok(Some(match uncommented.map(|(at, _)| &position[..at]) {
            Some(before) if !reads(&position) && reads(before) => before.to_owned(),
            _ => position,
        }))
    }

    fn take_header(&mut self, line: &str) -> bool {
        let separator = SEPARATORS.into_iter().find(|&it| line.contains(it)).unwrap_or(',');
        let names = fields(line, separator);
        let Some(position) = names.iter().position(|name| HEADINGS.contains(&&*normalise(name)))
        else {
            return false;
        };
        self.has_begun = true;
        self.columns =
            (names.len() > 1).then_some(Columns { separator, count: names.len(), position });
        true
    }
}

impl Columns {
    fn pick(&self, line: &str) -> Result<String> {
        let mut fields = fields(line, self.separator);
        if fields.len() == self.count {
            return Ok(fields.swap_remove(self.position));
        }
        Err(Error::bad_input(format!(
            "the line has {} fields and the header has {}; put a position with commas in quotes",
            fields.len(),
            self.count
        )))
    }
}

fn fields(line: &str, separator: char) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).delimiter(separator as u8).buffer_capacity(line.len() + 1);
    let record = reader.from_reader(line.as_bytes()).into_records().next();
    record.and_then(Result::ok).iter().flatten().map(String::from).collect()
}
