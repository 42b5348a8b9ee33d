//! One line of a packing file: the names of a move's cells, and the side that may make it.

use super::notation::side_named;
use crate::error::{Error, Result};
use crate::kernels::subset::MOST_CELLS;
use crate::text::{Record, is_attributes, is_gap, quote};

pub(super) struct Line {
    pub(super) number: u64,
    pub(super) side: Option<usize>,
    /// All that follows the side.
    pub(super) text: String,
    pub(super) names: Vec<String>,
}

/// The side that a row starts with, if any, and the rest.
pub(super) fn split_side(row: &str) -> (Option<usize>, &str) {
    let (word, rest) = row.split_once([':', '：']).unwrap_or_default();
    side_named(word.trim_matches(is_gap)).map_or((None, row), |side| (Some(side), rest))
}

impl Line {
    pub(super) fn new(&Record { line: number, fields, text }: &Record) -> Result<Self> {
        let ((mut side, rest), mut names) = (split_side(text), fields.to_vec());
        // A spreadsheet may have put the side in quotes, by itself or with the first cell.
        if let (None, Some((Some(quoted), name))) = (side, fields.first().map(|it| split_side(it)))
        {
            side = Some(quoted);
            names.splice(..1, Some(name.trim().to_owned()).filter(|name| !name.is_empty()));
        }
        if names.is_empty() {
            return Err(Error::bad_input(format!(
                "{} is a move with no cell; a move uses from 1 to {MOST_CELLS} cells",
                quote(text)
            )));
        }
        if let Some(name) = names.iter().find(|name| name.ends_with([':', '：'])) {
            return Err(Error::bad_input(format!(
                "{} is no cell; only `left:` or `right:` may stand before the cells of a move",
                quote(name)
            )));
        }
        if let Some(name) = names.iter().find(|name| name.contains(char::is_control)) {
            let fault =
                format!("{} has a control character; save the file as plain text", quote(name));
            return Err(Error::bad_input(fault));
        }
        Ok(Self { number, side, text: rest.trim_matches(is_gap).to_owned(), names })
    }
}

/// Reads a file in which every move is an edge as networkx writes it, `1 2 {}`, or as DOT does,
/// `1 -- 2`, or a domino as Cram names it, `r1c1-r1c2`.
pub(super) fn keep_only_cells(lines: &mut [Line]) {
    let is_square = |name: &str| {
        let numbers = name.strip_prefix('r').and_then(|rest| rest.split_once('c'));
        numbers.is_some_and(|(row, column)| [row, column].iter().all(|it| it.parse::<u8>().is_ok()))
    };
    let cells = |Line { names, text, .. }: &Line| match &names[..] {
        [from, _, last] if is_attributes(last) && text.ends_with('}') && !from.starts_with('{') => {
            Some(names[..2].to_vec())
        }
        [from, edge, to] if edge == "--" && !text.contains("\"--\"") => {
            Some(vec![from.clone(), to.clone()])
        }
        [joined] if joined.contains('-') && joined.split('-').all(is_square) => {
            Some(joined.split('-').map(String::from).collect())
        }
        _ => None,
    };
    let moves: Option<Vec<_>> = lines.iter().map(cells).collect();
    lines.iter_mut().zip(moves.unwrap_or_default()).for_each(|(line, names)| line.names = names);
}

/// A line with one cell has no separator, so it is cut at any comma or space in that name. Other
/// lines show that the name is one.
pub(super) fn keep_lone_names_whole(lines: &mut [Line]) {
    let names = lines.iter().flat_map(|line| &line.names).filter(|name| name.contains(is_gap));
    let with_gaps: foldhash::HashSet<String> = names.cloned().collect();
    for line in lines.iter_mut().filter(|line| with_gaps.contains(&line.text)) {
        line.names = vec![line.text.clone()];
    }
}
