//! Exact values of Domineering positions. Vertical is Left.
//!
//! Free cells that no domino can join are separate games, so a position is the sum of its connected
//! regions. A region keeps its value when moved or mirrored, and each is solved once.
//!
//! Cells are kept row by row with a covered cell after each row, so that a shift by one never joins
//! two rows. On 2 x 3:
//!
//! ```text
//! 0 1 2 (3)
//! 4 5 6 (7)
//! ```

use foldhash::HashMap;

use super::rules::{Domino, Dominoes, HORIZONTAL, SIDE_NAMES};
use crate::error::{Error, Result};
use crate::game::grid::{self, members};
use crate::game::ranking::{self, BYTES_A_MOVE, check_size, follow};
use crate::game::{
    Answer, Found, Game, Lookup, Metric, Move, Request, Source, Square, Tuned, Valuer, exact,
    standard_answer,
};
use crate::kernels::subset::Field;
use crate::values::{self, Arena, Bounded, Id, Side};

type Cells = u128;

/// With a spare cell for each row, any board of this size fits in `Cells`.
const MOST_CELLS: usize = 64;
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
pub(super) fn is_worth_trying(game: &Dominoes, region: &grid::Cells) -> bool {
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
    let mut arena = Arena::new();
    let value = Regions::new(&mut arena, game.board().columns).value_on_board(game, &field.free)?;
    Ok((exact::worth(&mut arena, value, side_to_move(field))?, Source::Theory))
}

/// The value of a set of free cells, in canonical form.
pub(super) fn canonical_form(game: &Dominoes, free: &grid::Cells) -> Result<values::Value> {
    let mut arena = Arena::new();
    let value = Regions::new(&mut arena, game.board().columns).value_on_board(game, free)?;
    Ok(arena.value(value)?)
}

/// For the positions of a table. It keeps the regions that it has solved, since those recur.
pub(super) fn valuer(game: &Dominoes) -> Option<Valuer<Dominoes>> {
    if !game.has_values() || game.board().cells() > MOST_CELLS {
        return None;
    }
    let (mut arena, mut known, columns) = (Arena::new(), HashMap::default(), game.board().columns);
    Some(Box::new(move |field| {
        let mut regions = Regions::new(&mut arena, columns);
        regions.known = std::mem::take(&mut known);
        let value = regions.value(field.free.bits());
        known = regions.known;
        Ok(arena.value(value?)?)
    }))
}

/// A probe of Domineering, which gives the class too, and the value if asked or if there is no table.
pub(super) fn answer(
    game: &Dominoes,
    field: &Field,
    request: &Request,
    lookup: &impl Lookup<Dominoes>,
) -> Result<Answer> {
    if request.value && game.has_values() {
        return answer_with_value(game, field, request, lookup);
    }
    if lookup.stored_or_solved(request.metric, field)?.is_none()
        && can_stand_in(game, request.metric, field)
    {
        // Where the values are out of reach, the remedy is a table.
        return answer_with_value(game, field, request, lookup).map_err(|error| {
            match error.remedy() {
                Some(_) => error,
                None => game.missing(request.metric, field, lookup),
            }
        });
    }
    let mut answer = standard_answer(game, field, request, lookup)?;
    let turned = Field { plane: field.plane.map(|side| 1 - side), ..field.clone() };
    let for_other = game.value(request.metric, &turned, lookup)?.0.outcome;
    let class = exact::class_with(side_to_move(field), answer.outcome, for_other);
    answer.extra.insert("class".into(), class.name(SIDE_NAMES).into());
    Ok(answer)
}

/// Needs a table only for distances.
fn answer_with_value(
    game: &Dominoes,
    field: &Field,
    request: &Request,
    lookup: &impl Lookup<Dominoes>,
) -> Result<Answer> {
    let (mut arena, side) = (Arena::new(), side_to_move(field));
    let mut regions = Regions::new(&mut arena, game.board().columns);
    let value = regions.value_on_board(game, &field.free)?;
    let ranked = if request.moves { regions.ranked_options(game, field)? } else { Vec::new() };

    let mut answer;
    if request.metric == Metric::Outcome {
        let worth = exact::worth(regions.arena, value, side)?;
        answer = Answer::new(game, field, request, (worth, Source::Theory));
        let size = ranked.len() as u64 * (BYTES_A_MOVE + answer.position.len() as u64);
        check_size(size, request, "moves")?;
        if request.line {
            answer.line = follow(game, field, request, |field| regions.best_move(game, field))?;
        }
        for ((domino, reached), left) in ranked {
            let make = |value| Move::new(game, field, (&domino, &reached), request, value);
            answer.moves.push(exact::move_leaving(&mut arena, left, side, make)?);
        }
        ranking::sort(&mut answer.moves);
    } else {
        answer = standard_answer(game, field, request, lookup)?;
        let left: Vec<_> = ranked
            .into_iter()
            .map(|((domino, _), left)| (game.domino_name(&domino), left))
            .collect();
        exact::add_values_left(&mut answer.moves, &mut arena, &left);
    }
    answer.extra.insert("class".into(), arena.class(value)?.name(SIDE_NAMES).into());
    answer.extra.insert("value".into(), arena.value(value)?.to_string().into());
    Ok(answer)
}

fn side_to_move(field: &Field) -> Side {
    if field.plane == Some(HORIZONTAL) { Side::Right } else { Side::Left }
}

/// A move with the position it reaches, and that position's value.
type Valued = ((Domino, Field), Id);

struct Regions<'a> {
    arena: &'a mut Arena,
    columns: usize,
    known: HashMap<Cells, Id>,
    /// What is known of regions that were laid out with other numbers of columns.
    known_by_columns: HashMap<usize, HashMap<Cells, Id>>,
}

impl<'a> Regions<'a> {
    fn new(arena: &'a mut Arena, columns: usize) -> Self {
        Self { arena, columns, known: HashMap::default(), known_by_columns: HashMap::default() }
    }

    /// Best first.
    fn ranked_options(&mut self, game: &Dominoes, field: &Field) -> Result<Vec<Valued>> {
        let mut ranked = Vec::new();
        for (domino, reached) in game.options(field) {
            let value = self.value_on_board(game, &reached.free)?;
            ranked.push(((domino, reached), value));
        }
        self.arena.sort_best_first(side_to_move(field), &mut ranked)?;
        Ok(ranked)
    }

    fn best_move(&mut self, game: &Dominoes, field: &Field) -> Result<Option<(Domino, Field)>> {
        match ranking::last_move(game, field) {
            None => Ok(self.ranked_options(game, field)?.into_iter().next().map(|(best, _)| best)),
            wins_at_once => Ok(wins_at_once),
        }
    }

    /// On a board too large for `Cells`, each region is cut out and laid out by itself.
    fn value_on_board(&mut self, game: &Dominoes, free: &grid::Cells) -> Result<Id> {
        let board = game.board();
        if board.cells() <= MOST_CELLS {
            return Ok(self.value(free.bits())?);
        }
        let mut sum = Id::ZERO;
        for region in game.parts(free) {
            let (corner, size) = board.bounds(&region);
            if region.count() > MOST_CELLS || size.cells() + size.rows > Cells::BITS as usize {
                return Err(Error::bad_input(format!(
                    "exact values are limited to regions of {MOST_CELLS} cells in a compact box, and one has {} within {size}; probe a later position",
                    region.count()
                )));
            }
            self.set_columns(size.columns);
            let place = |Square { row, column }| {
                (row - corner.row) * self.row_step() + column - corner.column
            };
            let cells = region.iter().fold(0, |cells, cell| cells | 1 << place(board.square(cell)));
            let value = self.sum_of_regions(cells)?;
            sum = self.arena.add(sum, value)?;
        }
        Ok(sum)
    }

    fn set_columns(&mut self, columns: usize) {
        self.known_by_columns.insert(self.columns, std::mem::take(&mut self.known));
        (self.columns, self.known) =
            (columns, self.known_by_columns.remove(&columns).unwrap_or_default());
    }

    /// The value of the position whose free cells are these bits, row by row with no gaps.
    fn value(&mut self, free: u64) -> Bounded<Id> {
        let cells = members(free);
        self.sum_of_regions(
            cells.fold(0, |spaced, cell| spaced | 1 << (cell + cell / self.columns)),
        )
    }

    fn row_step(&self) -> usize {
        self.columns + 1
    }

    fn sum_of_regions(&mut self, mut free: Cells) -> Bounded<Id> {
        self.arena.charge(8)?;
        let mut sum = Id::ZERO;
        while free != 0 {
            let region = self.first_region(free);
            free ^= region;
            if !region.is_power_of_two() {
                let value = self.region_value(region)?;
                sum = self.arena.add(sum, value)?;
            }
        }
        Ok(sum)
    }

    fn first_region(&self, free: Cells) -> Cells {
        let (mut region, step) = (free & free.wrapping_neg(), self.row_step());
        loop {
            let grown =
                free & (region | region << 1 | region >> 1 | region << step | region >> step);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn region_value(&mut self, region: Cells) -> Bounded<Id> {
        if let Some(&known) = self.known.get(&shape(region)) {
            return Ok(known);
        }
        let mut options = [Vec::new(), Vec::new()];
        for (side, step) in [(Side::Left, self.row_step()), (Side::Right, 1)] {
            let mut starts = region & region >> step;
            while starts != 0 {
                let start = starts & starts.wrapping_neg();
                starts ^= start;
                options[side as usize].push(self.sum_of_regions(region ^ start ^ start << step)?);
            }
        }
        let value = self.arena.game(options)?;
        for image in self.mirror_images(region) {
            self.known.insert(shape(image), value);
        }
        Ok(value)
    }

    fn mirror_images(&self, region: Cells) -> [Cells; 4] {
        let (mut upside_down, mut rows) = (0, region);
        while rows != 0 {
            upside_down = upside_down << self.row_step() | rows & ((1 << self.columns) - 1);
            rows >>= self.row_step();
        }
        [region, upside_down, region.reverse_bits(), upside_down.reverse_bits()]
    }
}

/// A region wherever it lies: shifted down to bit 0, which keeps every cell's neighbours.
fn shape(region: Cells) -> Cells {
    region >> region.trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the rules alone: no regions and no symmetry.
    fn plain_value(
        arena: &mut Arena,
        known: &mut HashMap<u64, Id>,
        columns: usize,
        free: u64,
    ) -> Id {
        if let Some(&value) = known.get(&free) {
            return value;
        }
        let options = [(columns, columns), (1, columns - 1)].map(|(step, first_columns)| {
            let starts = (0..MOST_CELLS - step).filter(|cell| cell % columns < first_columns);
            let dominoes = starts.map(|cell| (1 | 1 << step) << cell);
            let fitting = dominoes.filter(|domino| free & domino == *domino);
            fitting.map(|domino| plain_value(arena, known, columns, free ^ domino)).collect()
        });
        let value = arena.game(options).unwrap();
        known.insert(free, value);
        value
    }

    #[test]
    fn empty_boards_have_their_published_values() {
        for (rows, columns, expected) in [
            (2, 2, "{1|-1}"),
            (2, 3, "{2|-1/2}"),
            (3, 4, "-3/2"),
            (5, 5, "0"),
            (64, 1, "32"),
            (1, 64, "-32"),
        ] {
            let mut arena = Arena::new();
            let free = u64::MAX >> (MOST_CELLS - rows * columns);
            let value = Regions::new(&mut arena, columns).value(free).unwrap();
            assert_eq!(arena.value(value).unwrap().to_string(), expected, "{rows}x{columns}");
        }
    }

    #[test]
    fn regions_and_mirrors_change_no_value() {
        let mut random = fastrand::Rng::with_seed(5);
        for (rows, columns) in [(4, 4), (3, 6), (9, 2), (5, 5)] {
            let (mut arena, mut known) = (Arena::new(), HashMap::default());
            let mut positions = || random.u64(..) >> (MOST_CELLS - rows * columns);
            let positions: Vec<u64> = (0..500).map(|_| positions()).collect();
            let mut regions = Regions::new(&mut arena, columns);
            let values: Vec<Id> =
                positions.iter().map(|&free| regions.value(free).unwrap()).collect();
            for (free, value) in positions.into_iter().zip(values) {
                assert_eq!(value, plain_value(&mut arena, &mut known, columns, free), "{free:b}");
            }
        }
    }
}
