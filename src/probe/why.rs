//! The reason for an outcome: the best turn, and the best reply to each defence.
//!
//! It is put together from ordinary probes, so it is compiled once for all games, and agrees with
//! whatever theory a game has.

use std::collections::{HashSet, VecDeque};

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::ranking::{BYTES_A_MOVE, check_size};
use crate::game::{Answer, Defence, Move, Outcome, Request, Step, Why};

/// Each reply is chosen among about as many moves, so the work goes as the square of this.
const MOST_DEFENCES: usize = 5_000;

/// Probes a position, given as text.
type Ask<'a> = &'a dyn Fn(&str, &Request) -> Result<Answer>;

pub(super) fn explain(answer: &Answer, ask: Ask) -> Result<Why> {
    explained(answer, ask).map_err(|error| match error.remedy() {
        Some(Remedy::LeaveOut(_)) => error.with_remedy(Remedy::LeaveOut("why")),
        _ => error,
    })
}

fn explained(answer: &Answer, ask: Ask) -> Result<Why> {
    let Request { metric, most_bytes, value, .. } = answer.request;
    let plain = Request { metric, most_bytes, value, ..Request::default() };
    // A line makes progress even in a game with cycles, where a move that merely wins may not.
    let best_turn = |position: &str| {
        ask(position, &Request { line: true, one_turn: true, ..plain }).map(|answer| answer.line)
    };
    let mut size = 0;
    let mut measure = |steps: &[Step]| {
        size += steps
            .iter()
            .map(|it| BYTES_A_MOVE + (it.name.len() + it.position.len()) as u64)
            .sum::<u64>();
        check_size(size, &plain, "why")
    };

    let mut why = Why::default();
    if answer.outcome != Outcome::Loss {
        why.turn = best_turn(&answer.position)?;
        measure(&why.turn)?;
        if why.turn.last().is_none_or(|last| last.keeps_turn) {
            return Ok(why);
        }
    }
    // Turns that the defender has begun. Of those that reach one position, only the first goes on.
    let start = why.turn.last().map_or(&answer.position, |last| &last.position);
    let (mut begun, mut seen) =
        (VecDeque::from([Vec::<Step>::new()]), HashSet::from([start.clone()]));
    while let Some(so_far) = begun.pop_front() {
        let position = so_far.last().map_or(start, |last| &last.position);
        let Answer { moves, extra, .. } = ask(position, &Request { moves: true, ..plain })?;
        if extra.contains_key("undecided_moves") {
            let message = "the search has not decided every defence in time";
            return Err(Error::new(ErrorKind::NoTable, message).with_remedy(Remedy::AllowTime));
        }
        if why.defences.len() + begun.len() + moves.len() > MOST_DEFENCES {
            let message = format!("the defences pass the limit of {MOST_DEFENCES}");
            return Err(Error::bad_input(message).with_remedy(Remedy::LeaveOut("why")));
        }
        for Move { name, position, keeps_turn, points, ends_game, .. } in moves {
            let goes_on = keeps_turn && !ends_game;
            if goes_on && !seen.insert(position.clone()) {
                continue;
            }
            let turn = [&so_far[..], &[Step { name, position, keeps_turn, points }]].concat();
            measure(&turn)?;
            if goes_on {
                begun.push_back(turn);
            } else {
                why.defences.push(Defence { turn, reply: Vec::new() });
            }
        }
    }
    for Defence { turn, reply } in &mut why.defences {
        *reply = best_turn(&turn[turn.len() - 1].position)?;
        measure(reply)?;
    }
    Ok(why)
}
