//! Listing a position's moves, best first, and following the best to the end of the game.
//!
//! Moves are valued one at a time as the rules give them, so that memory follows the size of the
//! answer and not that of the positions.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::answer::{Move, Request, Step};
use super::definition::Game;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::metric::{Outcome, Value};
use crate::sys::usable_memory;
use crate::text::bytes;

/// A list that grows to this many moves is measured before it goes on.
const MOVES_LISTED_UNMEASURED: usize = 256;
/// What a move takes in memory, with its name and its place in the order, beside its position.
pub(crate) const BYTES_A_MOVE: u64 = size_of::<Move>() as u64 + 96;
/// For a smaller list it is not worth asking the system how much memory is left.
const BYTES_TAKEN_UNASKED: u64 = 16 << 20;
/// The most moves whose bytes are asked of a site at once.
pub(crate) const MOST_MOVES_A_ROUND: usize = 1 << 13;

/// The order of moves, best first: by [`Value::rank`], and among equals a move that wins at once
/// first and one that loses at once last. `value` is for the player who makes the move.
pub(crate) fn rank(value: Value, ends_game: bool) -> impl Ord {
    let haste = match value.outcome {
        Outcome::Win => !ends_game,
        Outcome::Loss => ends_game,
        Outcome::Draw => false,
    };
    (value.rank(), haste)
}

/// Puts moves in the order of [`rank`]. Equals stay as they are.
pub(crate) fn sort(moves: &mut [Move]) {
    moves.sort_by_key(|it| rank(it.value(), it.ends_game));
}

/// Calls `visit` with each move until it fails. A move that only lacks a site's bytes does not stop
/// the others, so that all their bytes are fetched together.
fn try_moves<G: Game>(
    game: &G,
    position: &G::Position,
    mut visit: impl FnMut(G::Move, &G::Position) -> Result<()>,
) -> Result<()> {
    let (mut result, mut lacking) = (Ok(()), 0);
    let _ = game.moves(position, |step, reached: &G::Position| {
        let Err(error) = visit(step, reached) else { return ControlFlow::Continue(()) };
        lacking += 1;
        let goes_on = error.kind() == ErrorKind::Lacking && lacking < MOST_MOVES_A_ROUND;
        result = Err(error);
        if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    result
}

/// Every move, best first, and the names of any that a search has not decided. `value_of` gives a move's value for the player who makes it, and `write`
/// the position reached, or nothing if that is longer than the request allows.
pub(crate) fn ranked_moves<G: Game>(
    game: &G,
    position: &G::Position,
    request: &Request,
    mut value_of: impl FnMut(&G::Move, &G::Position) -> Result<Value>,
    write: impl Fn(&G::Position) -> String,
) -> Result<(Vec<Move>, Vec<String>)> {
    let (mut moves, mut undecided, mut size) = (Vec::new(), Vec::new(), 0);
    try_moves(game, position, |step, reached| {
        if moves.len() + undecided.len() == MOVES_LISTED_UNMEASURED {
            let more =
                measure(game, position, request, write(position).len() as u64)? - moves.len();
            moves.reserve_exact(more);
        }
        let value = match value_of(&step, reached) {
            Err(error) if error.kind() == ErrorKind::NoTable => {
                undecided.push(game.write_move(&step, reached));
                return Ok(());
            }
            value => value?,
        };
        let made = Move::written(game, position, (&step, reached), write(reached), request, value);
        size += BYTES_A_MOVE + (made.position.len() + size_of_val(&*made.cells)) as u64;
        check_size(size, request, "moves")?;
        moves.push(((rank(value, made.ends_game), moves.len()), made));
        Ok(())
    })?;
    Ok((by_rank(moves), undecided))
}

/// It sorts in place, since a stable sort would take half as much memory again.
fn by_rank(mut moves: Vec<(impl Ord, Move)>) -> Vec<Move> {
    moves.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    moves.into_iter().map(|(_, made)| made).collect()
}

/// Counts the moves, and refuses a list that is too long before any more of it is valued or built.
/// `length` is that of the position's text, and those reached are from half as long to as long.
fn measure<G: Game>(
    game: &G,
    position: &G::Position,
    request: &Request,
    length: u64,
) -> Result<usize> {
    let mut count = 0;
    try_moves(game, position, |_, _| {
        count += 1;
        check_size(count * (BYTES_A_MOVE + length / 2), request, "moves")
    })?;
    let most = count * (BYTES_A_MOVE + length);
    if most > BYTES_TAKEN_UNASKED && most > usable_memory() {
        let message =
            format!("the moves would take about {}, and there is less memory", bytes(most));
        return Err(Error::new(ErrorKind::TooLarge, message).with_remedy(Remedy::LeaveOut("moves")));
    }
    Ok(count as usize)
}

/// Refuses a list of `size` bytes, which the request's `field` asks for, if that is too many.
pub(crate) fn check_size(size: u64, request: &Request, field: &'static str) -> Result<()> {
    if size <= request.most_bytes {
        return Ok(());
    }
    let (limit, list) =
        (bytes(request.most_bytes), if field == "why" { "defences" } else { field });
    Err(Error::bad_input(format!(
        "the {list} would take more than the {limit} that an answer is limited to"
    ))
    .with_remedy(Remedy::LeaveOut(field)))
}

/// The first of the best moves, and the position that it leads to.
pub(crate) fn best_move<G: Game>(
    game: &G,
    position: &G::Position,
    mut value_of: impl FnMut(&G::Move, &G::Position) -> Result<Value>,
) -> Result<Option<(G::Move, G::Position)>> {
    let mut best = None;
    try_moves(game, position, |step, reached| {
        let rank = rank(value_of(&step, reached)?, game.is_finished(reached));
        if best.as_ref().is_none_or(|(best, _)| rank < *best) {
            best = Some((rank, (step, reached.clone())));
        }
        Ok(())
    })?;
    Ok(best.map(|(_, best)| best))
}

/// The first move that is `wanted`, and the position that it leads to. No later move is made.
pub(crate) fn find_move<G: Game>(
    game: &G,
    position: &G::Position,
    mut wanted: impl FnMut(&G::Move, &G::Position) -> bool,
) -> Option<(G::Move, G::Position)> {
    let mut found = None;
    let _ = game.moves(position, |step, reached: &G::Position| {
        found = wanted(&step, reached).then(|| (step, reached.clone()));
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// A move that leaves the opponent with none, which wins at once under normal play.
pub(crate) fn last_move<G: Game>(
    game: &G,
    position: &G::Position,
) -> Option<(G::Move, G::Position)> {
    find_move(game, position, |_, reached| game.is_finished(reached))
}

/// What picks one of a position's moves, given their names.
pub(crate) type Choose<'a> = &'a mut dyn FnMut(&[String]) -> Result<usize>;

/// The move that `choose` picks. Only the names are kept meanwhile, since positions can be large.
pub(crate) fn chosen_step<G: Game>(
    game: &G,
    position: &G::Position,
    choose: Choose,
) -> Result<Step> {
    let mut names = Vec::new();
    let _ = game.moves(position, |step, reached: &G::Position| {
        names.push(game.write_move(&step, reached));
        ControlFlow::Continue(())
    });
    let mut earlier = 0..choose(&names)?;
    let (step, reached) =
        find_move(game, position, |_, _| earlier.next().is_none()).ok_or_else(|| {
            Error::bad_input("the game gave different moves when asked again; mend its rules")
        })?;
    Ok(Step::new(game, position, (&step, &reached)))
}

/// Makes the moves that `choose` picks, until the game ends or a position comes round again.
pub(crate) fn follow<G: Game>(
    game: &G,
    position: &G::Position,
    request: &Request,
    mut choose: impl FnMut(&G::Position) -> Result<Option<(G::Move, G::Position)>>,
) -> Result<Vec<Step>> {
    let (mut line, mut size, mut position) = (Vec::new(), 0, position.clone());
    let mut seen = HashSet::from([game.write(&position)]);
    while let Some((step, reached)) = choose(&position)? {
        let step = Step::new(game, &position, (&step, &reached));
        size += BYTES_A_MOVE + step.position.len() as u64;
        check_size(size, request, "line")?;
        let is_new = seen.insert(step.position.clone());
        let is_last = !is_new || request.one_turn && !step.keeps_turn;
        line.push(step);
        if is_last {
            break;
        }
        position = reached;
    }
    Ok(line)
}
