//! Chomp: two strategies, and the values of all rectangles in a box.

use smallvec::smallvec;

use super::means::Means;
use super::strategy::{Player, against_every_reply};
use super::verdict::Verdict;
use crate::error::Result;
use crate::game::{Board, Outcome, Request};
use crate::games::chomp::{Chomp, Shape};
use crate::probe::Query;

pub(super) fn two_rows(columns: usize) -> Verdict {
    against_every_reply(&Chomp::new(2, columns), Player::First, &one_square_longer)
}

/// The nearest shape whose first row is one longer than its second.
fn one_square_longer(shape: &Shape) -> Shape {
    match shape.get(1).map_or(0, |&second| second.min(shape[0] - 1)) {
        0 => smallvec![1],
        second => smallvec![second + 1, second],
    }
}

pub(super) fn square(side: usize) -> Verdict {
    against_every_reply(&Chomp::new(side, side), Player::First, &equal_arms)
}

/// One row and one column, both as long as the shorter is now.
fn equal_arms(shape: &Shape) -> Shape {
    let arm = shape[0].min(shape.len() as u32);
    let mut arms = smallvec![1; arm as usize];
    arms[0] = arm;
    arms
}

pub(super) fn first_wins(Board { rows, columns }: Board, means: &Means) -> Result<Verdict> {
    let prober = means.prober(&format!("chomp:{rows}x{columns}"))?;
    all_rectangles_win(rows, columns, |rows, columns| {
        let bar = vec![columns.to_string(); rows].join(",");
        Ok(prober.probe(Query::Text(&bar), &Request::default())?.outcome)
    })
}

/// Starts with the largest, so that one table answers for all.
fn all_rectangles_win(
    rows: usize,
    columns: usize,
    outcome: impl Fn(usize, usize) -> Result<Outcome>,
) -> Result<Verdict> {
    for high in (1..=rows).rev() {
        for wide in (1..=columns).rev().filter(|&wide| high * wide > 1) {
            if outcome(high, wide)? != Outcome::Win {
                return Ok(Verdict::not_shown(format!("The first player loses {high}x{wide}.")));
            }
        }
    }
    Ok(Verdict::shown(format!(
        "Each of the {} rectangles within {rows}x{columns}, other than 1x1, is a win in an \
         exhaustive table. Larger bars were not examined.",
        rows * columns - 1
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_strategy_wins_its_own_bars() {
        assert!((1..12).all(|columns| two_rows(columns).shown));
        assert!((2..12).all(|side| square(side).shown));
    }

    #[test]
    fn each_strategy_fails_elsewhere() {
        assert_eq!(square(1).grounds, "At the start, the strategy has no legal move in 1.");
        let three_rows = Chomp::new(3, 4);
        assert!(!against_every_reply(&three_rows, Player::First, &one_square_longer).shown);
        assert!(!against_every_reply(&three_rows, Player::First, &equal_arms).shown);
        let too_late = against_every_reply(&Chomp::new(2, 4), Player::Second, &one_square_longer);
        assert_eq!(too_late.grounds, "After r2c4, the strategy has no legal move in 4,3.");
    }

    #[test]
    fn a_lost_rectangle_would_be_named() {
        let lost_at =
            |high, wide| Ok(if (high, wide) == (2, 3) { Outcome::Loss } else { Outcome::Win });
        let verdict = all_rectangles_win(4, 4, lost_at).unwrap();
        assert!(!verdict.shown && verdict.grounds.contains("2x3"));
    }
}
