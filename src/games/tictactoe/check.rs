//! Checking a table of tic-tac-toe's outcomes in bulk. A part is one class: a set of X, with every
//! set of O on the other cells.
//!
//! The question is where X *fails*. With O to move, that is where some move leads to a position in
//! which X fails; with X to move, it is where every move does. Asked once with a draw as a success
//! and once with a draw as a failure, that settles all three outcomes.

use super::index::{TURNS, TicTacToeIndex};
use super::rules::{Marks, TicTacToe};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Game, Metric, Outcome};
use crate::metric::Counts;
use crate::model::{Family, Finding, FullCheck, Holder};
use crate::table::Table;

/// The planes of an outcome's code.
const LOST: usize = 0;
const DRAWN: usize = 1;

pub(super) struct TicTacToeCheck<'a> {
    game: &'a TicTacToe,
    index: &'a TicTacToeIndex,
    codes: &'a Table,
    /// Whether making a line wins.
    does_line_win: bool,
    stores_draws: bool,
}

/// A set of X, and where the table has its sets of O.
struct Class {
    x: u32,
    first_slot: u64,
    /// The other cells, in the order of the bits of a slot.
    cells: Vec<usize>,
}

impl<'a> TicTacToeCheck<'a> {
    /// `None` unless the table holds outcomes. Fails unless the index's symmetries are the game's.
    pub(super) fn new(game: &'a TicTacToe, table: Holder<'a>) -> Result<Option<Self>> {
        let (Holder { metric, codes, .. }, index) = (table, table.index.get::<TicTacToeIndex>());
        let width = codes.file().header().width;
        if metric != Metric::Outcome || width > 2 {
            return Ok(None);
        }
        let mut images = game.lines.iter().flat_map(|&line| index.turns.images(line));
        if !images.all(|image| game.lines.contains(&image)) {
            return Err(codes.wrong("its index folds unlike positions together"));
        }
        let ending = |&line: &u32| game.ending(&Marks { x: line, o: 0 });
        let does_line_win = game.lines.first().map(ending) == Some(Outcome::Loss);
        Ok(Some(Self { game, index, codes, does_line_win, stores_draws: width == 2 }))
    }

    /// How many X the class of this number has.
    fn size_of(&self, class: u64) -> usize {
        self.index.levels.partition_point(|level| level.classes.end <= class)
    }

    /// The class that answers for a line-free set of X, with its cells turned back to that set's.
    fn class_of(&self, x: u32) -> Result<Class> {
        let turns = &self.index.turns;
        let images = turns.images(x);
        let turn = (0..TURNS).min_by_key(|&turn| images[turn]).unwrap_or(0);
        let mut cells = Vec::from_iter(members((self.game.all_cells() ^ x).into()));
        cells.sort_by_cached_key(|&cell| turns.images(1 << cell)[turn]);
        let level = &self.index.levels[x.count_ones() as usize];
        Ok(Class { x, first_slot: level.slot_of(self.index.class_of_set(images[turn])?), cells })
    }

    fn stored(&self, class: &Class, plane: usize) -> Result<Family> {
        Family::stored(&class.cells, self.codes, class.first_slot, plane)
    }

    /// The sets of O that have a line.
    fn with_line(&self, class: &Class) -> Family {
        let mut sets = Family::empty(&class.cells);
        let open_lines = self.game.lines.iter().filter(|&&line| line & class.x == 0);
        open_lines.for_each(|&line| sets.add_all(line.into(), 0));
        sets
    }

    /// Where the table says that X, to move, fails.
    fn stored_failures(&self, class: &Class, does_draw_fail: bool) -> Result<Family> {
        let lost = self.stored(class, LOST)?;
        if does_draw_fail && self.stores_draws {
            return Ok(lost.or(&self.stored(class, DRAWN)?));
        }
        Ok(lost)
    }

    /// Where X fails with O to move. Only the line-free sets of the right size mean anything.
    fn failures_of_o_to_move(&self, class: &Class, does_draw_fail: bool) -> Result<Family> {
        let mut failures = Family::empty(&class.cells);
        if class.cells.len() < class.x.count_ones() as usize {
            // O's marks fill the board.
            return Ok(if does_draw_fail { failures.complement() } else { failures });
        }
        let mut after = self.stored_failures(class, does_draw_fail)?;
        if self.does_line_win {
            after = after.or(&self.with_line(class));
        }
        class.cells.iter().for_each(|&cell| failures.add_changed(&after, 1 << cell, 0));
        Ok(failures)
    }

    /// Where the moves make X, to move, fail.
    fn expected_failures(&self, class: &Class, does_draw_fail: bool) -> Result<Family> {
        let mut successes = Family::empty(&class.cells);
        if class.cells.len() <= class.x.count_ones() as usize {
            return Ok(if does_draw_fail { successes.complement() } else { successes });
        }
        for &cell in &class.cells {
            let x = class.x | 1 << cell;
            if !self.game.has_line(x) {
                let failures = self.failures_of_o_to_move(&self.class_of(x)?, does_draw_fail)?;
                successes.add_lacking(failures.complement(), cell);
            } else if self.does_line_win {
                successes.add_all(0, 1 << cell);
            }
        }
        successes.arrange(&class.cells);
        Ok(successes.complement())
    }
}

impl FullCheck for TicTacToeCheck<'_> {
    fn parts(&self) -> u64 {
        self.index.levels.last().map_or(0, |last| last.classes.end)
    }

    fn first_slot(&self, part: u64) -> u64 {
        self.index.levels[self.size_of(part)].slot_of(part)
    }

    /// Six families of the largest class.
    fn part_bytes(&self) -> u64 {
        6 << self.game.cells() >> 3
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let size = self.size_of(part);
        let class = &self.class_of(self.index.set_of_class(size, part)?)?;
        let positions =
            |os: usize| self.with_line(class).complement().and(&Family::of_size(&class.cells, os));
        let (x_to_move, o_to_move) = (positions(size), positions(size.wrapping_sub(1)));
        let wrong_at = |wrong: Family| {
            let place = wrong.and(&x_to_move).first_place()?;
            Some(Finding::Wrong { slot: class.first_slot + place })
        };
        if self.stores_draws
            && let Some(wrong) =
                wrong_at(self.stored(class, LOST)?.and(&self.stored(class, DRAWN)?))
        {
            return Ok(wrong);
        }

        // With no draw stored, the two questions differ only where a full board is a move away.
        let may_draw = self.stores_draws || class.cells.len() <= size + 1;
        let mut failures = Vec::new();
        for does_draw_fail in [false, true].into_iter().take(1 + usize::from(may_draw)) {
            let expected = self.expected_failures(class, does_draw_fail)?;
            if let Some(wrong) =
                wrong_at(self.stored_failures(class, does_draw_fail)?.xor(&expected))
            {
                return Ok(wrong);
            }
            let of_o = self.failures_of_o_to_move(class, does_draw_fail)?;
            failures.push([expected.and(&x_to_move).count(), of_o.and(&o_to_move).count()]);
        }

        let ([x_loses, o_wins], [x_fails, o_holds]) = (failures[0], failures[failures.len() - 1]);
        let (stored, copies) = (x_to_move.count(), self.index.turns.copies(class.x));
        let counts = Counts {
            wins: copies * (stored - x_fails + o_wins),
            losses: copies * (x_loses + o_to_move.count() - o_holds),
            draws: copies * (x_fails - x_loses + o_holds - o_wins),
        };
        Ok(Finding::Sound { stored, counts })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::games::tests::{game, solved};
    use crate::games::tictactoe::kernel::ClassKernel;
    use crate::model::any_index;
    use crate::verify::tests::{forged, sum_of_parts};

    /// The whole cube is too large for a test, so this is its last plies.
    #[test]
    fn one_wrong_value_from_the_kernel_of_the_cube_is_caught() {
        let mut random = fastrand::Rng::with_seed(4);
        let (game, metric) = (&game::<TicTacToe>("tictactoe:3x3x3,misere"), Metric::Outcome);
        let index = Arc::new(TicTacToeIndex::last_plies(game, 12));
        let index = &*any_index(Arc::new(game.clone()), index).unwrap();
        let rules = &crate::game::AnyGame::new(Arc::new(game.clone()));
        let table = solved(&ClassKernel::new(index.get(), metric), index);
        let (counts, codes) = (table.file().header().counts, &table);
        let check = TicTacToeCheck::new(
            game,
            Holder { is_own: true, metric, stored_metric: metric, rules, index, codes },
        )
        .unwrap()
        .unwrap();
        assert_eq!(sum_of_parts(&check).1, counts);

        let is_stored = |&slot: &u64| {
            index.position(slot).unwrap().is_some_and(|it| it.get::<Marks>().is_x_to_move())
        };
        let slot = std::iter::repeat_with(|| random.u64(..index.slots())).find(is_stored).unwrap();
        let codes = &Table::new(
            forged(codes, &*index.layout(), counts, Some((slot, LOST))),
            index.layout(),
        )
        .unwrap();
        let check = TicTacToeCheck::new(
            game,
            Holder { is_own: true, metric, stored_metric: metric, rules, index, codes },
        )
        .unwrap()
        .unwrap();
        assert!(
            (0..check.parts()).any(|part| check.check(part).unwrap() == Finding::Wrong { slot })
        );
    }
}
