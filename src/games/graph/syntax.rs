//! What a line of a graph file may be, besides two names: a header, an ending, a move with
//! attributes, or the start of a file in another format.

use serde::de::IgnoredAny;

use crate::game::Outcome;
use crate::text::{Format, Separator, has_odd_quotes, is_gap};

pub(super) const FORMAT: Format = Format {
    columns: &[FROM_TITLES, TO_TITLES],
    trim: without_attributes,
    is_statement: |text| ending_in(text).is_some(),
};

#[rustfmt::skip]
const FROM_TITLES: &[&str] = &[
    "from", "source", "src", "fromposition", "fromnode", "fromstate", "fromid", "sourcenode",
    "sourceid", "parent", "position", "state", "currentstate", "before", "tail",
];
#[rustfmt::skip]
const TO_TITLES: &[&str] = &[
    "to", "target", "dst", "dest", "destination", "toposition", "tonode", "tostate", "toid",
    "targetnode", "targetid", "child", "nextposition", "nextstate", "successor", "next", "after",
    "head",
];

/// The two sides of `name = win`. With no space before it, the sign may be part of a move's second
/// name, as in `a,b=win`.
pub(super) fn ending_in(text: &str) -> Option<(String, Outcome)> {
    if !text.contains('=') {
        return None;
    }
    let (name, word) = text.rsplit_once("\"=\"").or_else(|| text.rsplit_once('='))?;
    let word = Separator::Any.fields(word).concat();
    let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
    let outcome = outcomes.into_iter().find(|outcome| word.eq_ignore_ascii_case(outcome.name()))?;
    match &Separator::Any.fields(name)[..] {
        [] => None,
        _ if has_odd_quotes(name) => None,
        [only] => Some((only.clone(), outcome)),
        _ if name.ends_with(is_gap) || !name.contains([',', ';', '\t']) => {
            Some((name.trim_matches(is_gap).to_owned(), outcome))
        }
        _ => None,
    }
}

/// networkx ends each move with `{}` or `{'weight': 2}`. After one name only, `{}` is a name.
fn without_attributes(row: &str) -> &str {
    let start = row.trim_end().strip_suffix('}').and_then(|open| match open.strip_suffix('{') {
        Some(before) => Some(before.len()),
        None => open.find("{'"),
    });
    let names = &row[..start.unwrap_or(0)];
    let separator = match names.chars().next_back() {
        Some(' ') if !names.trim_end().ends_with([',', ';', '>', '→']) => Separator::Space,
        Some('\t') => Separator::Tab,
        Some(',') => Separator::Comma,
        _ => return row,
    };
    if separator.fields(names).len() == 2 { names } else { row }
}

/// The name of the format that starts with this line, if it is one that is not read.
pub(super) fn foreign_format(first_line: &str) -> Option<&'static str> {
    let first_word = first_line.split([' ', '\t', '{']).next()?.to_lowercase();
    let starts_json = || {
        serde_json::from_slice::<IgnoredAny>(first_line.as_bytes())
            .err()
            .is_none_or(|it| it.is_eof())
    };
    let is_dot = ["digraph", "strict", "graph"].contains(&&*first_word) && first_line.contains('{');
    if is_dot || first_word == "digraph" {
        Some("DOT")
    } else if first_line.starts_with(['{', '[']) && starts_json() {
        Some("JSON")
    } else if first_word.ends_with(':') && first_line.matches(':').count() == 1 {
        Some("an adjacency list")
    } else {
        None
    }
}
