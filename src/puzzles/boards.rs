//! The puzzles that are played on a board.

use super::evidence::{Evidence, Solution, best_moves};
use crate::error::Result;

/// A strategy checked on a large bar, beside the winning bites of a small one.
fn chomp_strategy(
    evidence: &Evidence,
    claim: &str,
    small: &str,
    strategy: &str,
) -> Result<Solution> {
    let (proof, answer) = (evidence.proved(claim)?, evidence.probe(small, None)?);
    let solution = Solution::of(&answer).adding(strategy).also_by(proof);
    let first_move = best_moves(&answer).map(|moves| format!("in {small}, {moves}"));
    Ok(Solution { first_move, ..solution })
}

pub(super) fn chomp_two_rows(evidence: &Evidence) -> Result<Solution> {
    let strategy = "Always leave the first row one square longer than the second.";
    chomp_strategy(evidence, "chomp-two-rows:100", "chomp:2x10", strategy)
}

pub(super) fn chomp_square(evidence: &Evidence) -> Result<Solution> {
    let strategy = "Leave one row and one column, and keep them equal.";
    chomp_strategy(evidence, "chomp-square:50", "chomp:10x10", strategy)
}

pub(super) fn chomp_rectangle(evidence: &Evidence) -> Result<Solution> {
    let strategy = "Only 1x1 is lost, but the winning bite takes a table to find.";
    chomp_strategy(evidence, "chomp-first-wins:14x14", "chomp:8x10", strategy)
}

pub(super) fn knight(evidence: &Evidence) -> Result<Solution> {
    let solution = evidence.start("knight:8x8")?.also_by(evidence.proved("knight-pairing:8x8")?);
    Ok(solution.adding("Pair the squares by knight's moves, and always move to the partner."))
}

/// The table of a small board, and the half-turn on it and on every board like it up to 20 a side.
pub(super) fn cram(evidence: &Evidence, rows: usize, columns: usize) -> Result<Solution> {
    const LONGEST_SIDE: usize = 20;
    let like = |side: usize| (2 - side % 2..=LONGEST_SIDE).step_by(2);
    let mut boards = 0;
    for (high, wide) in like(rows).flat_map(|high| like(columns).map(move |wide| (high, wide))) {
        evidence.proved(&format!("cram-mirror:{high}x{wide}"))?;
        boards += 1;
    }
    let answer = evidence.probe(&format!("cram:{rows}x{columns}"), None)?;
    let first_move = best_moves(&answer)
        .map(|moves| format!("the centre domino; on {rows}x{columns} the winners are {moves}"));
    let solution =
        Solution::of(&answer).adding("Answer each domino by its half-turn.").also_by(format_args!(
            "prove cram-mirror on all {boards} such boards with sides up to {LONGEST_SIDE}."
        ));
    Ok(Solution { first_move, ..solution })
}

pub(super) fn in_a_row(evidence: &Evidence, length: usize) -> Result<Solution> {
    Ok(Solution {
        method: evidence.proved(&format!("in-a-row-pairing:{length}"))?,
        answer: "It is a draw. Either player holds it by answering in the paired cell.".to_owned(),
        first_move: None,
    })
}

pub(super) fn ukodus(evidence: &Evidence) -> Result<Solution> {
    Ok(Solution {
        method: evidence.proved("ukodus-mirror:16")?,
        answer: "The second player wins, by writing the same number in the half-turned cell."
            .to_owned(),
        first_move: None,
    })
}
