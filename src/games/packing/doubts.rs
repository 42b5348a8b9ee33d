//! Any word is a cell, so a slip or a file in another format would make another game, and no error.
//! These are the signs of one.

use super::line::Line;
use super::notation::side_named;
use crate::error::Error;
use crate::text::{doubt, is_attributes, is_gap, plain, quote, twin_doubt, twins};

const ONE_MOVE_A_LINE: &str = "write one move a line, as the names of its cells, such as `a b`";

/// The doubt about the file's format, which would explain any error in its lines.
pub(super) fn about_format(lines: &[Line]) -> Option<Error> {
    let is_number = |name: &String| name.parse::<u64>().is_ok();
    let is_dimacs = |line: &&Line| match &line.names[..] {
        [p, _, nodes, edges] if p == "p" => is_number(nodes) && is_number(edges),
        [e, from, to] if e == "e" => is_number(from) && is_number(to),
        _ => false,
    };
    let is_drawn_with = |fits: fn(char) -> bool| {
        let width = |line: &Line| line.names.concat().chars().count();
        let is_row = |line: &Line| width(line) > 1 && line.names.concat().chars().all(fits);
        lines.iter().all(is_row) && (lines.len() > 1 || width(&lines[0]) > 2)
    };
    let is_pair = |line: &Line| {
        line.side.is_none() && line.text.len() == 2 && line.text.chars().all(char::is_alphabetic)
    };
    // By default, pandas numbers both the columns and the rows.
    let is_numbered = |(number, line): (usize, &Line)| {
        line.names.len() == lines[0].names.len() + 1 && line.names[0] == number.to_string()
    };
    let (line, format) = if let Some(line) = lines.iter().find(is_dimacs) {
        (line, format!("DIMACS; {ONE_MOVE_A_LINE}"))
    } else if is_drawn_with(|it| "01".contains(it)) && !are_decimals(lines) {
        (&lines[0], format!("a row of a matrix of 0 and 1; {ONE_MOVE_A_LINE}"))
    } else if is_drawn_with(|it| "xXoO".contains(it) || it.is_ascii_punctuation() || is_block(it)) {
        let remedy = "for dominoes on it, use cram:RxC,shape=FILE, and otherwise";
        (&lines[0], format!("a picture of a board; {remedy} {ONE_MOVE_A_LINE}"))
    } else if lines.len() > 1 && lines.iter().all(is_pair) {
        (&lines[0], format!("two cells run together; {ONE_MOVE_A_LINE}"))
    } else if lines.len() > 2 && lines[1..].iter().enumerate().all(is_numbered) {
        (&lines[0], "a header over numbered rows; leave out the header and the numbers".into())
    } else {
        return None;
    };
    Some(doubt(line.number, format!("{} looks like {format}", quote(&line.text)), "a move"))
}

/// Whether the characters are those that draw boxes, blocks and squares.
fn is_block(letter: char) -> bool {
    matches!(letter, '·' | '\u{2500}'..='\u{25ff}' | '⬛' | '⬜')
}

/// Whether a move has names such as `10 11`, which are too long for the entries of a matrix.
fn are_decimals(lines: &[Line]) -> bool {
    lines.iter().any(|line| line.names.len() > 1 && line.names.iter().any(|name| name.len() > 1))
}

/// The first doubt about `names`, which are those of the lines, each once.
pub(super) fn about_names(lines: &[Line], names: &[String]) -> Option<Error> {
    let stray = names.iter().find_map(|name| about_name(lines, name));
    stray.or_else(|| about_twins(lines, names)).or_else(|| about_title(lines))
}

fn about_name(lines: &[Line], name: &String) -> Option<Error> {
    let mut uses = lines.iter().filter(|line| line.names.contains(name));
    let first = uses.clone().next()?;
    let is_quoted = first.names.len() > 1 && first.text.contains(&format!("\"{name}\""));
    let is_fraction = |name: &String| name.contains('.') && name.parse::<f64>().is_ok();
    let is_weight = |line: &Line| matches!(&line.names[..], [from, _, _] if !is_fraction(from));
    // A mark is part of a name if names that stand beside others have it too.
    let shared = lines.iter().filter(|line| line.names.len() > 1).flat_map(|line| &line.names);
    let joins_names = |mark: char| {
        (is_gap(mark) || "-–—+&/|:".contains(mark)) && !shared.clone().any(|it| it.contains(mark))
    };
    let fault = if side_named(name).is_some() && uses.clone().all(|it| it.names[0] == *name) {
        "a side; put a colon after it"
    } else if is_quoted && !name.starts_with("{'") {
        return None;
    } else if is_attributes(name) || is_fraction(name) && uses.all(is_weight) {
        "an edge's weight or attributes; leave those out"
    } else if is_punctuation(name) {
        "punctuation; write only the names of cells, with spaces between them"
    } else if name.chars().skip(1).any(joins_names) {
        "several cells; write their names with spaces between them, and no quotes round the whole"
    } else {
        return None;
    };
    Some(doubt(first.number, format!("{} may be {fault}", quote(name)), "one cell"))
}

/// Such as `--`, `&`, or the `1.` of a numbered list.
fn is_punctuation(name: &str) -> bool {
    plain(name).chars().all(|it| it.is_ascii_punctuation() || "←↔•".contains(it))
        || name.contains("--")
        || name.strip_suffix('.').is_some_and(|number| number.parse::<u32>().is_ok())
}

fn about_twins(lines: &[Line], names: &[String]) -> Option<Error> {
    let twins = twins(names.iter().map(String::as_str));
    let has_both =
        |line: &Line, pair: &[usize; 2]| pair.iter().all(|&cell| line.names.contains(&names[cell]));
    // A move that uses both `a` and `A` shows that spelling counts in this file.
    if twins.iter().any(|pair| lines.iter().any(|line| has_both(line, pair))) {
        return None;
    }
    let [twin, name] = twins.first()?.map(|cell| &names[cell]);
    let line = lines.iter().find(|line| line.names.contains(name))?;
    Some(twin_doubt(line.number, name, twin))
}

/// A title or a header shares no cell with the moves, though they share cells or are spelled alike.
fn about_title(lines: &[Line]) -> Option<Error> {
    let (first, rest) = lines.split_first().filter(|(first, _)| first.side.is_none())?;
    let mut others = Vec::from_iter(rest.iter().flat_map(|line| &line.names));
    let uses = others.len();
    others.sort_unstable();
    others.dedup();
    if others.is_empty() || first.names.iter().any(|name| others.contains(&name)) {
        return None;
    }
    // Names with digits are alike if the rest of them is, and others if both are letters or words.
    let style = |name: &String| match name.contains(char::is_numeric) {
        true => Ok(name.replace(char::is_numeric, "")),
        false => Err(name.chars().count() == 1),
    };
    let is_alike = |name| others.iter().any(|other| style(other) == style(name));
    let is_place = |name| is_alike(name) && style(name).is_ok_and(|rest| !rest.is_empty());
    let is_move = first.names.iter().all(is_place)
        || uses == others.len() && first.names.iter().any(is_alike);
    let fault = format!(
        "{} shares no cell with another move, so it may be a title or a header; put # before it",
        quote(&first.text)
    );
    (!is_move).then(|| doubt(first.number, fault, "a move"))
}
