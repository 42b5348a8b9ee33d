//! Positions of a packing game as text: `start`, `empty`, or the free cells' names joined by commas,
//! and then `:left` or `:right` if the sides differ.

use crate::error::{Error, Result};
use crate::text::{Separator, is_gap, nearest, plain, quote};

pub(super) const SIDE_NAMES: [&str; 2] = ["left", "right"];
const ALL_FREE: &str = "start";
const NONE_FREE: &str = "empty";
/// What may stand round a whole position. An export puts an apostrophe before one that looks like
/// a formula.
const WRAPPINGS: [(&str, &str); 6] =
    [("\"", "\""), ("'", "'"), ("(", ")"), ("[", "]"), ("{", "}"), ("'", "")];

pub(super) fn side_named(word: &str) -> Option<usize> {
    SIDE_NAMES.iter().position(|&name| name == plain(word.trim()))
}

/// The names of some cells, each in quotes if it could be read as anything else.
pub(super) fn write(names: &[String], cells: impl Iterator<Item = usize>) -> String {
    let written = |name: &String| {
        let is_plain = !name.contains(|it| is_gap(it) || "\"'“‘:#".contains(it))
            && ![ALL_FREE, NONE_FREE].iter().any(|word| word.eq_ignore_ascii_case(name));
        if is_plain { name.clone() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
    };
    let listed = Vec::from_iter(cells.map(|cell| written(&names[cell]))).join(",");
    if listed.is_empty() { NONE_FREE.to_owned() } else { listed }
}

/// The free cells, and the side to move if one is named.
pub(super) fn read(names: &[String], text: &str) -> Result<(u64, Option<usize>)> {
    let text = text.trim();
    read_bare(names, text).or_else(|fault| {
        let unwrap = |&(open, close): &(&str, &str)| text.strip_prefix(open)?.strip_suffix(close);
        let mut inner = WRAPPINGS.iter().filter_map(unwrap);
        inner.find_map(|inner| read_bare(names, &inner.replace("\"\"", "\"")).ok()).ok_or(fault)
    })
}

fn read_bare(names: &[String], text: &str) -> Result<(u64, Option<usize>)> {
    let side = |word: &str| match word.trim_matches(is_gap) {
        "l" | "L" => Some(0),
        "r" | "R" => Some(1),
        word => side_named(word),
    };
    let split = text.rsplit_once(':').and_then(|(cells, word)| Some((cells, Some(side(word)?))));
    let (listed, side) = split.unwrap_or((text, None));
    let free = match listed.trim_matches(is_gap) {
        "" => return Err(Error::bad_input("name the free cells, or write `start` or `empty`")),
        word if word.eq_ignore_ascii_case(ALL_FREE) => (1 << names.len()) - 1,
        word if word.eq_ignore_ascii_case(NONE_FREE) => 0,
        // A name may have a space in it, or spaces may stand between names.
        listed => set_of(names, &Separator::Comma.fields(listed))
            .or_else(|_| set_of(names, &Separator::Space.fields(listed)))
            .or_else(|_| set_of(names, &Separator::Any.fields(listed)))?,
    };
    Ok((free, side))
}

fn set_of(names: &[String], typed: &[String]) -> Result<u64> {
    typed.iter().try_fold(0, |set, name| match 1 << cell_named(names, name)? {
        cell if set & cell == 0 => Ok(set | cell),
        _ => Err(Error::bad_input(format!("it names {} twice", quote(name)))),
    })
}

fn cell_named(names: &[String], typed: &str) -> Result<usize> {
    if let Some(cell) = names.iter().position(|name| name == typed) {
        return Ok(cell);
    }
    let mut alike = (0..names.len()).filter(|&cell| names[cell].eq_ignore_ascii_case(typed));
    alike.next().filter(|_| alike.next().is_none()).ok_or_else(|| {
        let hint = match nearest(typed, names.iter().map(String::as_str)) {
            _ if typed.contains(':') => " (a side to move is :left or :right)".to_owned(),
            Some(guess) => format!(" (did you mean {}?)", quote(guess)),
            None => String::new(),
        };
        Error::bad_input(format!("the file has no cell {}{hint}", quote(typed)))
    })
}
