//! The names of the sides, and lists of edge numbers as text, such as `1,2,5-9`.

use std::fmt::Write;

use crate::error::{Error, Result};
use crate::text::{number, quote};

pub(super) const SIDES: [&str; 2] = ["blue", "red"];

/// The numbers in a list like `1,2,5-9`, rising.
pub(super) fn edges_in(list: &str, edge_count: usize) -> Result<Vec<u32>> {
    let edge = |text: &str| number(text).ok().filter(|edge| (1..=edge_count as u64).contains(edge));
    let mut is_listed = vec![false; edge_count + 1];
    for word in list.split([',', ';', ' ', '\n']).filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        let run = edge(first).zip(edge(last)).filter(|(first, last)| first <= last);
        let (first, last) = run.ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not an edge's number, from 1 to {edge_count}",
                quote(word)
            ))
        })?;
        for edge in first..=last {
            if std::mem::replace(&mut is_listed[edge as usize], true) {
                return Err(Error::bad_input(format!("edge {edge} is listed twice")));
            }
        }
    }
    Ok((1..=edge_count as u32).filter(|&edge| is_listed[edge as usize]).collect())
}

/// Rising numbers, with each run of at least `shortest` written as a range.
pub(super) fn runs(numbers: &[u32], shortest: usize) -> String {
    let mut text = String::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        let _ = match run {
            [first, .., last] if run.len() >= shortest => write!(text, "{first}-{last},"),
            _ => run.iter().try_for_each(|number| write!(text, "{number},")),
        };
    }
    text.pop();
    text
}
