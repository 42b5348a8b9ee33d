//! Boards as arrays of numbers, and moves by number, for agents.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};

use super::prober::Prober;
use crate::error::{Error, Result};
use crate::game::{AnyGame, AnyPosition, Encoding, Game, PositionList, Value};
use crate::probe::Query;
use crate::sys::in_parallel;
use crate::text::quote;

/// The moves of a task, and those that are looked up together.
const MOVES_A_TASK: usize = 1 << 12;
const TASKS_AT_ONCE: usize = 1 << 10;
/// A sample ends after so many plays in a row that add nothing.
const MOST_FRUITLESS_PLAYS: usize = 20_000;
const LONGEST_PLAY: usize = 1000;

/// A game's boards as arrays, which come from [`Prober::boards`].
///
/// An array is laid out as the start's [diagram](Game::diagram), and has a [code](Game::legend) for
/// each cell. Any probe takes one as [`Query::Cells`]. A move is known by its [action](Game::action).
///
/// ```
/// use tablebase::{Outcome, Query, Tablebase};
///
/// let game = Tablebase::new("tables").open("tictactoe:3x3")?;
/// let board = Query::Cells(&[1, 1, 0, 2, 2, 0, 0, 0, 0], None);
/// let mut wins = Vec::new();
/// game.boards()?.move_values(&[board], |_, cell, value| {
///     wins.extend((value.outcome == Outcome::Win).then_some(cell));
/// })?;
/// assert_eq!(wins, [2]);
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Boards<'a> {
    pub(super) prober: &'a Prober,
    pub(super) encoding: &'a Encoding,
}

/// What turns the value of a position reached into that of the move.
struct Action {
    board: usize,
    number: u32,
    keeps_turn: bool,
    points: i64,
}

impl Prober {
    /// The game's boards as arrays, if it has a grid or pits.
    pub fn boards(&self) -> Result<Boards<'_>> {
        Ok(Boards { prober: self, encoding: self.prober.encoding()? })
    }
}

impl<'a> Boards<'a> {
    /// The layers if there are several, the rows and the columns. A mancala board has the seeds of
    /// the mover's pits in one row, and of the other's in a second.
    pub fn shape(self) -> &'a [usize] {
        &self.encoding.shape
    }

    /// One more than the highest action.
    pub fn action_count(self) -> usize {
        self.encoding.action_count
    }

    /// Where the sides differ: the name of the one that starts, and of the other.
    pub fn sides(self) -> Option<[&'static str; 2]> {
        self.encoding.sides
    }

    /// Whether a board does not tell which side is to move.
    pub fn needs_side(self) -> bool {
        self.encoding.needs_side
    }

    /// The cells of a position without any lead, the side to move, and its [stage](Game::stage).
    pub fn cells<'q>(self, position: impl Into<Query<'q>>) -> Result<(Vec<i8>, u8, u64)> {
        let position = self.prober.prober.read(position.into())?;
        let (cells, side) = self.encoding.write(self.rules(), &position)?;
        Ok((cells, side, self.rules().stage(&position)))
    }

    /// The action and the name of each move.
    pub fn actions<'q>(self, position: impl Into<Query<'q>>) -> Result<Vec<(usize, String)>> {
        let (rules, position) = (self.rules(), self.prober.prober.read(position.into())?);
        let named = |(step, reached): (_, AnyPosition)| {
            Ok((self.number(&position, &step)?, rules.write_move(&step, &reached)))
        };
        rules.options(&position).into_iter().map(named).collect()
    }

    /// Calls `visit` with the index of each position, each of its actions, and the value of that as
    /// [`Move::value`](crate::Move::value) gives it. All are read as by [`Prober::all_values`].
    pub fn move_values(
        self,
        positions: &[Query],
        mut visit: impl FnMut(usize, usize, Value),
    ) -> Result<()> {
        let size = MOVES_A_TASK.div_ceil(self.action_count().max(1));
        let tasks = Vec::from_iter((0..).step_by(size).zip(positions.chunks(size)));
        for tasks in tasks.chunks(TASKS_AT_ONCE) {
            let made = in_parallel(tasks.len(), &|task| self.moves(tasks[task]));
            let made = made.into_iter().collect::<Result<Vec<_>>>()?;
            let reached = made.iter().flat_map(|(actions, reached)| {
                (0..actions.len()).map(|place| Query::Typed(reached.at(place)))
            });
            let actions = || made.iter().flat_map(|(actions, _)| actions);
            let board_of = |nth| actions().nth(nth).map_or(0, |action| action.board);
            let values = self.prober.values_unless(&Vec::from_iter(reached), &board_of)?;
            for (action, reached) in actions().zip(values) {
                let value = reached.for_mover(action.keeps_turn).gaining(action.points);
                visit(action.board, action.number as usize, value);
            }
        }
        Ok(())
    }

    /// So many different positions at these `stages`, none finished and none with a lead, each from
    /// one random play. There are fewer only if play finds no more. It needs no table.
    pub fn sample(
        self,
        size: usize,
        stages: RangeInclusive<u64>,
        seed: u64,
    ) -> Result<Vec<String>> {
        let (rules, mut random) = (self.rules(), fastrand::Rng::with_seed(seed));
        let (mut seen, mut sample, mut fruitless) = (HashSet::new(), Vec::new(), 0);
        while sample.len() < size && fruitless < MOST_FRUITLESS_PLAYS {
            self.prober.cancel.check()?;
            let (mut position, mut passed) = (rules.start(), Vec::new());
            for _ in 0..LONGEST_PLAY {
                let Some((_, next)) = random.choice(rules.options(&position)) else { break };
                if stages.contains(&rules.stage(&position)) {
                    passed.push(rules.split_lead(&position).map_or(position, |(_, it)| it));
                }
                position = next;
            }
            let chosen = random.choice(passed).map(|it| rules.write(&it));
            let new = chosen.filter(|text| seen.insert(text.clone()));
            fruitless = if new.is_some() { 0 } else { fruitless + 1 };
            sample.extend(new);
        }
        Ok(sample)
    }

    fn rules(self) -> &'a AnyGame {
        &self.prober.prober.game.rules
    }

    /// Of some positions, after the index of the first.
    fn moves(
        self,
        (first, positions): (usize, &[Query]),
    ) -> Result<(Vec<Action>, Box<dyn PositionList>)> {
        let (rules, mut actions, mut reached) = (self.rules(), Vec::new(), Vec::new());
        let mut last_with = vec![usize::MAX; self.action_count()];
        for (board, &position) in (first..).zip(positions) {
            let position = self.prober.prober.read(position);
            let position = position.map_err(|error| error.at(format_args!("at index {board}")))?;
            let counts_points = rules.is_scored() && rules.split_lead(&position).is_none();
            let is_sound = rules.moves(&position, |step, child: &AnyPosition| {
                let is_new = |&it: &usize| std::mem::replace(&mut last_with[it], board) != board;
                let Some(number) = self.number(&position, &step).ok().filter(is_new) else {
                    return ControlFlow::Break(());
                };
                let points = if counts_points { rules.points(&position, &step) } else { 0 };
                let keeps_turn = rules.keeps_turn(&position, &step);
                actions.push(Action { board, number: number as u32, keeps_turn, points });
                reached.push(child.clone());
                ControlFlow::Continue(())
            });
            if is_sound.is_break() {
                return Err(self.unnumbered(&position));
            }
        }
        Ok((actions, rules.list(&reached)))
    }

    fn number(self, position: &AnyPosition, step: &<AnyGame as Game>::Move) -> Result<usize> {
        let action = self.rules().action(position, step);
        action.filter(|&it| it < self.action_count()).ok_or_else(|| self.unnumbered(position))
    }

    #[cold]
    fn unnumbered(self, position: &AnyPosition) -> Error {
        Error::bad_input(format!(
            "the moves of {} do not each have a number of their own, below {}; give the game \
             `action` and `action_count`",
            quote(&self.rules().write(position)),
            self.action_count()
        ))
    }
}
