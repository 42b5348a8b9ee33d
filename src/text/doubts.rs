//! Refusing a file that can be read as two different games.
//!
//! Any word is a name, so every such file may also be meant just as it stands. Its author says so
//! with a comment, and then no doubt is raised and no punctuation is dropped. Tables are stored under
//! the names as read, so what a file with that comment reads as must never change.

use std::fmt::Display;

use xxhash_rust::xxh3::xxh3_64;

use super::cells::is_gap;
use super::words::{plain, quote};
use crate::error::Error;

const AS_WRITTEN: &str = "# as written";

pub(super) fn says_as_written(row: &str) -> bool {
    row.trim_matches(|it| is_gap(it) || it == '"').eq_ignore_ascii_case(AS_WRITTEN)
}

/// `fault` gives the cause and the remedy, and `reading` what the line is if taken as written.
pub(crate) fn doubt(line: u64, fault: impl Display, reading: impl Display) -> Error {
    Error::bad_input(format!(
        "line {line}: {fault}. To have it read as {reading}, start the file with the line \
         `{AS_WRITTEN}`"
    ))
}

/// The doubt about a name on this line that is one of two [`twins`].
pub(crate) fn twin_doubt(line: u64, name: &str, twin: &str) -> Error {
    let fault = format!("{} may be meant for {}; spell the two alike", quote(name), quote(twin));
    doubt(line, fault, "a name of its own")
}

/// The places of names that differ only in letter case, in spaces or in how a number is spelled,
/// pair by pair in the order of the later one.
pub(crate) fn twins<'a>(names: impl Iterator<Item = &'a str>) -> Vec<[usize; 2]> {
    let mut keys = Vec::from_iter(names.map(|name| xxh3_64(likeness(name).as_bytes())).zip(0..));
    keys.sort_unstable();
    let pairs = keys.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let mut twins = Vec::from_iter(pairs.map(|pair| [pair[0].1, pair[1].1]));
    twins.sort_unstable_by_key(|&[_, later]| later);
    twins
}

fn likeness(name: &str) -> String {
    let name = plain(name).replace(", ", ",");
    // A longer run of digits is a board, and no float holds it.
    match name.parse::<f64>() {
        Ok(number) if name.len() <= 15 => number.to_string(),
        _ => name,
    }
}
