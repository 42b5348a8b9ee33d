//! Positions as text: `start`, `empty` or edge numbers such as `1,2,5-9`, then `:blue` or `:red`.

use std::fmt::Write;

use super::drawing::MOST_EDGES_LISTED;
use super::rules::{Hackenbush, Position};
use crate::error::{Error, Result};
use crate::text::{normalise, number, quote};
use crate::values::Side;

pub(super) const SIDES: [&str; 2] = ["blue", "red"];

impl Hackenbush {
    pub(super) fn parse_position(&self, text: &str) -> Result<Position> {
        let text = normalise(text);
        let (edges, side) = match text.rsplit_once(':').or_else(|| text.rsplit_once(' ')) {
            Some((edges, side)) if text.contains(':') || SIDES.contains(&side) => {
                (edges, side.trim())
            }
            _ if SIDES.contains(&&*text) => ("start", &*text),
            _ => (&*text, SIDES[0]),
        };
        let side = match side {
            "blue" | "b" => Side::Left,
            "red" | "r" => Side::Right,
            _ => return Err(Error::bad_input(format!("{} is not blue or red", quote(side)))),
        };
        let numbers = match normalise(edges).as_str() {
            "" if text.is_empty() => return Err(Error::bad_input("it is blank")),
            "start" | "" => (1..=self.edge_count() as u32).collect(),
            "empty" => Vec::new(),
            list => edges_in(list, self.edge_count())?,
        };
        Ok(self.position(numbers, side))
    }

    pub(super) fn write_position(&self, position: &Position) -> String {
        let numbers = position.numbers();
        let edges = match numbers.len() {
            0 => "empty".to_owned(),
            count if count == self.edge_count() => "start".to_owned(),
            _ if self.edge_count() > MOST_EDGES_LISTED => runs(&numbers, 3),
            _ => runs(&numbers, usize::MAX),
        };
        format!("{edges}:{}", SIDES[position.side as usize])
    }
}

/// The numbers in a list like `1,2,5-9`, rising.
fn edges_in(list: &str, edge_count: usize) -> Result<Vec<u32>> {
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
