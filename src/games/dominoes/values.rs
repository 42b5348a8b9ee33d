//! What a probe of Domineering says: its class, and its exact value. Vertical is Left.

use super::regions::{MOST_CELLS, Regions};
use super::rules::{Domino, Dominoes, HORIZONTAL, SIDE_NAMES};
use crate::error::{ErrorKind, Result};
use crate::game::grid::Cells;
use crate::game::ranking::{self, BYTES_A_MOVE, check_size, follow};
use crate::game::{Answer, Game, Metric, Move, Request, Source, exact};
use crate::kernels::subset::Field;
use crate::model::{Found, Lookup, Theory, Valuer, standard_answer};
use crate::values::{self, Id, Side};

/// A region over two cells wide with more cycles than this, as 5x6 has, is valued only on request:
/// the attempt would take seconds, and fail.
const MOST_CYCLES_TRIED: usize = 19;

impl Dominoes {
    /// Values add only in normal play, and the regions here do not run across a joined edge.
    pub(super) fn has_values(&self) -> bool {
        self.has_sides() && !self.scheme.is_misere && self.surface.is_flat()
    }
}

/// Whether a region's value is worth trying for without being asked.
pub(super) fn is_worth_trying(game: &Dominoes, region: &Cells) -> bool {
    let (_, size) = game.board().bounds(region);
    size.rows.min(size.columns) <= 2 || game.cycles(region) <= MOST_CYCLES_TRIED
}

/// Whether values may answer for a position that has no table.
pub(super) fn can_stand_in(game: &Dominoes, metric: Metric, field: &Field) -> bool {
    game.has_values()
        && metric == Metric::Outcome
        && game.parts(&field.free).iter().all(|region| is_worth_trying(game, region))
}

#[cold]
pub(super) fn outcome(game: &Dominoes, field: &Field) -> Result<Found> {
    let mut regions = Regions::new(game.board().columns);
    let value = regions.value_on_board(game, &field.free)?;
    Ok((exact::worth(&mut regions.arena, value, side_to_move(field))?, Source::Theory))
}

/// The value of a set of free cells, in canonical form.
pub(super) fn canonical_form(game: &Dominoes, free: &Cells) -> Result<values::Value> {
    let mut regions = Regions::new(game.board().columns);
    let value = regions.value_on_board(game, free)?;
    Ok(regions.arena.value(value)?)
}

/// For the positions of a table. It keeps the regions that it has solved, since those recur.
pub(super) fn valuer(game: &Dominoes) -> Option<Valuer<Dominoes>> {
    if !game.has_values() || game.board().cells() > MOST_CELLS {
        return None;
    }
    let mut regions = Regions::new(game.board().columns);
    Some(Box::new(move |field| {
        let value = regions.value(field.free.bits())?;
        Ok(regions.arena.value(value)?)
    }))
}

/// A probe of Domineering, which gives the class too, and the value if asked or if there is no table.
pub(super) fn answer(
    game: &Dominoes,
    field: &Field,
    request: &Request,
    lookup: &Lookup<Dominoes>,
) -> Result<Answer> {
    if request.value && game.has_values() {
        return answer_with_value(game, field, request, lookup);
    }
    if lookup.stored_or_solved(request.metric, field)?.is_none()
        && can_stand_in(game, request.metric, field)
    {
        // Where the values are out of reach, a search may not be.
        let answer = answer_with_value(game, field, request, lookup);
        if answer.as_ref().err().is_none_or(|error| error.remedy().is_some()) {
            return answer;
        }
    }
    let mut answer = standard_answer(game, field, request, lookup)?;
    let turned = Field { plane: field.plane.map(|side| 1 - side), ..field.clone() };
    let for_other = match game.value(request.metric, &turned, lookup) {
        // A search has run out of time, and the class stays unknown.
        Err(error) if error.kind() == ErrorKind::NoTable => return Ok(answer),
        found => found?.0.outcome,
    };
    let class = exact::class_with(side_to_move(field), answer.outcome, for_other);
    answer.extra.insert("class".into(), class.name(SIDE_NAMES).into());
    Ok(answer)
}

/// Needs a table only for distances.
fn answer_with_value(
    game: &Dominoes,
    field: &Field,
    request: &Request,
    lookup: &Lookup<Dominoes>,
) -> Result<Answer> {
    let (mut regions, side) = (Regions::new(game.board().columns), side_to_move(field));
    let value = regions.value_on_board(game, &field.free)?;
    let ranked =
        if request.moves { ranked_options(&mut regions, game, field)? } else { Vec::new() };

    let mut answer;
    if request.metric == Metric::Outcome {
        let worth = exact::worth(&mut regions.arena, value, side)?;
        answer = Answer::new(game, field, request, (worth, Source::Theory));
        let size = ranked.len() as u64 * (BYTES_A_MOVE + answer.position.len() as u64);
        check_size(size, request, "moves")?;
        if request.line {
            answer.line =
                follow(game, field, request, |field| best_move(&mut regions, game, field))?;
        }
        for ((domino, reached), left) in ranked {
            let make = |value| Move::new(game, field, (&domino, &reached), request, value);
            answer.moves.push(exact::move_leaving(&mut regions.arena, left, side, make)?);
        }
        ranking::sort(&mut answer.moves);
    } else {
        answer = standard_answer(game, field, request, lookup)?;
        let left: Vec<_> = ranked
            .into_iter()
            .map(|((domino, _), left)| (game.domino_name(&domino), left))
            .collect();
        exact::add_values_left(&mut answer.moves, &mut regions.arena, &left);
    }
    answer.extra.insert("class".into(), regions.arena.class(value)?.name(SIDE_NAMES).into());
    answer.set_exact_value(regions.arena.value(value)?);
    Ok(answer)
}

fn side_to_move(field: &Field) -> Side {
    if field.plane == Some(HORIZONTAL) { Side::Right } else { Side::Left }
}

/// A move with the position it reaches, and that position's value.
type Valued = ((Domino, Field), Id);

/// Best first.
fn ranked_options(regions: &mut Regions, game: &Dominoes, field: &Field) -> Result<Vec<Valued>> {
    let mut ranked = Vec::new();
    let (parts, whole) = (game.parts(&field.free), regions.value_on_board(game, &field.free)?);
    let owners = game.owners(&parts);
    for (domino, reached) in game.options(field) {
        let value = if game.board().cells() <= MOST_CELLS {
            regions.value_on_board(game, &reached.free)?
        } else {
            // A large board may have hundreds of regions, of which the move changes one.
            let mut part = parts[owners[domino[0]]].clone();
            let before = regions.value_on_board(game, &part)?;
            domino.into_iter().for_each(|cell| part.toggle(cell));
            let after = regions.value_on_board(game, &part)?;
            let without = regions.arena.negate(before)?;
            let others = regions.arena.add(whole, without)?;
            regions.arena.add(others, after)?
        };
        ranked.push(((domino, reached), value));
    }
    regions.arena.sort_best_first(side_to_move(field), &mut ranked)?;
    Ok(ranked)
}

fn best_move(
    regions: &mut Regions,
    game: &Dominoes,
    field: &Field,
) -> Result<Option<(Domino, Field)>> {
    match ranking::last_move(game, field) {
        None => Ok(ranked_options(regions, game, field)?.into_iter().next().map(|(best, _)| best)),
        wins_at_once => Ok(wins_at_once),
    }
}
