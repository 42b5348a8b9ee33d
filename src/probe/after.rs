//! Playing a list of moves, as people type it.

use crate::error::{Error, Result};
use crate::game::Step;
use crate::game::ranking::Choose;
use crate::text::{move_named, quote};

/// A move may be typed in this many words, as `1 1 1 2` is for `r1c1-r1c2`.
const MOST_WORDS: usize = 4;
const MOST_MOVES_NAMED: usize = 12;

/// `make` makes a move from the position after the last one, or from the first position.
pub(super) fn play(
    moves: &str,
    make: &dyn Fn(Option<&Step>, Choose) -> Result<Step>,
) -> Result<Vec<Step>> {
    let (mut rest, mut steps) = (Vec::from_iter(moves.split_whitespace()), Vec::new());
    while !rest.is_empty() {
        let step = make(steps.last(), &mut |names| {
            // Where every move is one digit, as a column is, they may run together or have commas.
            let is_digit = |name: &str| matches!(name.as_bytes(), [b'1'..=b'9']);
            let is_run = rest[0].contains(|it: char| it != ',')
                && rest[0].bytes().all(|it| matches!(it, b'1'..=b'9' | b','));
            if is_run && names.iter().all(|name| is_digit(name)) {
                let run: &str = rest[0];
                rest.splice(..1, run.matches(|it: char| it != ','));
            }
            let found = first_move(&rest, names);
            let (place, length) = found.ok_or_else(|| illegal(rest[0], &steps, names))?;
            rest.drain(..length);
            Ok(place)
        })?;
        steps.push(step);
    }
    Ok(steps)
}

/// Which of `names` the words start with, and how many of the words it takes. A name may have spaces.
fn first_move(words: &[&str], names: &[String]) -> Option<(usize, usize)> {
    let spelled_out = names.iter().enumerate().filter_map(|(place, name)| {
        let length = name.split_whitespace().count();
        let is_meant = length > 1 && name.split_whitespace().eq(words.iter().take(length).copied());
        is_meant.then_some((place, length))
    });
    spelled_out.max_by_key(|&(_, length)| length).or_else(|| {
        (1..=words.len().min(MOST_WORDS)).find_map(|length| {
            Some((
                move_named(&words[..length].join(" "), names.iter().map(String::as_str))?,
                length,
            ))
        })
    })
}

fn illegal(typed: &str, earlier: &[Step], names: &[String]) -> Error {
    let which = format!("move {}, {},", earlier.len() + 1, quote(typed));
    if names.is_empty() {
        return Error::bad_input(format!("{which} comes after the end of the game; leave it out"));
    }
    let place =
        earlier.last().map(|last| format!(" in {}", quote(&last.position))).unwrap_or_default();
    let legal: Vec<String> = names.iter().take(MOST_MOVES_NAMED).map(|name| quote(name)).collect();
    let more = if names.len() > MOST_MOVES_NAMED { " ..." } else { "" };
    Error::bad_input(format!(
        "{which} is not legal{place}; separate the moves by spaces, and choose among {}{more}",
        legal.join(" ")
    ))
}
