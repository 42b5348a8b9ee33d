//! The puzzles about numbers, coins and cards.

use super::evidence::{Evidence, Solution, best_moves, runs, those};
use crate::error::Result;

pub(super) fn multiply(evidence: &Evidence) -> Result<Solution> {
    let losing = evidence.losing_numbers("multiply:1000", 1..1000)?;
    Ok(evidence
        .start("multiply:1000")?
        .adding(format_args!("The losing numbers are {}.", runs(&losing))))
}

/// Who wins each size up to `largest`, with `pattern` named if it is what the tables show.
fn by_size(
    evidence: &Evidence,
    game: &str,
    largest: u64,
    pattern: (&str, fn(u64) -> bool),
) -> Result<Solution> {
    let (losing, (name, fits)) = (evidence.losing_sizes(game, largest)?, pattern);
    let is_pattern = losing.iter().copied().eq((1..=largest).filter(|&size| fits(size)));
    let example = evidence.probe(&format!("{game}:{largest}"), None)?;
    Ok(Solution {
        answer: format!(
            "Up to n = {largest}, the second player wins exactly for {}{}.",
            runs(&losing),
            if is_pattern { format!(": {name}") } else { String::new() }
        ),
        first_move: best_moves(&example).map(|moves| format!("for n = {largest}, {moves}")),
        method: format!("scan {game}:1..{largest}, read off exhaustive tables."),
    })
}

pub(super) fn coins(evidence: &Evidence) -> Result<Solution> {
    by_size(evidence, "coins", 1000, ("the powers of 2", u64::is_power_of_two))
}

pub(super) fn triangle(evidence: &Evidence) -> Result<Solution> {
    let has_no_divisor = |side: u64| (2..side).all(|divisor| !side.is_multiple_of(divisor));
    by_size(evidence, "triangle", 49, ("1 and the primes", has_no_divisor))
}

pub(super) fn blackboard(evidence: &Evidence) -> Result<Solution> {
    evidence.start("blackboard:10,10")
}

pub(super) fn cards(evidence: &Evidence) -> Result<Solution> {
    const MOST_CARDS: u64 = 12;
    let counts =
        |claim| those(1..=MOST_CARDS, |cards| evidence.holds(&format!("{claim}:10,{cards}")));
    let (ending, endless) = (runs(&counts("cards-end")?), runs(&counts("cards-never-end")?));
    Ok(Solution {
        answer: format!("Play must end for n = {ending}, and cannot end for n = {endless}."),
        first_move: None,
        method: format!(
            "prove cards-end:10,n and cards-never-end:10,n for n up to {MOST_CARDS}, following \
             every order of play. With more cards than people, someone always holds two."
        ),
    })
}

pub(super) fn row(evidence: &Evidence) -> Result<Solution> {
    // Any fifty values would do; these are in no helpful order.
    let coins: Vec<_> = (1..=50_u32).map(|place| (place.pow(3) % 97 + 1).to_string()).collect();
    let coins = coins.join(",");
    let proof = evidence.proved(&format!("row-parity:{coins}"))?;
    let best = evidence.probe(&format!("row:{coins}"), None)?;
    Ok(Solution {
        answer: format!(
            "The first player gets at least half by keeping to the odd or to the even places. In \
             the example row, best play has a margin of {}.",
            best.extra["margin"]
        ),
        first_move: best.moves.first().map(|step| format!("{}, for that margin", step.name)),
        method: format!("{proof} The margin is from a table of every stretch."),
    })
}
