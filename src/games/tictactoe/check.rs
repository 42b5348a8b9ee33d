//! Checking a table of tic-tac-toe in bulk. A part is one class: a set of X, with every set of O on
//! the other cells.
//!
//! The question is where X *fails*: gets some result or a worse one. With O to move, that is where
//! some move leads to a position in which X fails; with X to move, it is where every move does.
//! Asked of each result that X could get, that settles its value.

use super::index::{TURNS, TicTacToeIndex};
use super::rules::{Marks, TicTacToe};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Game, Metric, Outcome, Value};
use crate::metric::Counts;
use crate::model::{Family, Finding, FullCheck, Holder, first_difference};
use crate::table::Table;

/// The planes of an outcome, in the code of any metric.
const LOST: usize = 0;
const DRAWN: usize = 1;

pub(super) struct TicTacToeCheck<'a> {
    game: &'a TicTacToe,
    index: &'a TicTacToeIndex,
    codes: &'a Table,
    metric: Metric,
    /// For the player who makes one.
    line: Outcome,
}

/// A set of X, and where the table has its sets of O.
struct Class {
    x: u32,
    first_slot: u64,
    /// The other cells, in the order of the bits of a slot.
    cells: Vec<usize>,
}

impl<'a> TicTacToeCheck<'a> {
    /// Fails unless the index's symmetries are the game's.
    pub(super) fn new(game: &'a TicTacToe, table: Holder<'a>) -> Result<Self> {
        let (Holder { metric, codes, .. }, index) = (table, table.index.get::<TicTacToeIndex>());
        let mut images = game.lines.iter().flat_map(|&line| index.turns.images(line));
        if !images.all(|image| game.lines.contains(&image)) {
            return Err(codes.wrong("its index folds unlike positions together"));
        }
        let ending = |&line: &u32| game.ending(&Marks { x: line, o: 0 });
        let line = game.lines.first().map_or(Outcome::Win, |it| ending(it).reversed());
        Ok(Self { game, index, codes, metric, line })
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

    fn stored(&self, class: &Class) -> Result<Vec<Family>> {
        Family::stored(&class.cells, self.codes, class.first_slot)
    }

    /// The sets of O that have a line.
    fn with_line(&self, class: &Class) -> Family {
        let mut sets = Family::empty(&class.cells);
        let open_lines = self.game.lines.iter().filter(|&&line| line & class.x == 0);
        open_lines.for_each(|&line| sets.add_all(line.into(), 0));
        sets
    }

    /// What X gets by a line on the move of this number, its own first being 1.
    fn line_on(&self, ply: u64) -> Value {
        let outcome = if ply % 2 == 1 { self.line } else { self.line.reversed() };
        outcome.after(ply).only(self.metric)
    }

    /// All that X, to move, can get with so many cells free. The worst comes first.
    fn results(&self, free: usize) -> Vec<Value> {
        let mut results = Vec::from_iter((1..=free as u64).map(|ply| self.line_on(ply)));
        // With no draw stored, there is one only where a full board is a move away.
        if self.codes.file().header().width > 1 || free <= 1 {
            results.push(Outcome::Draw.into());
        }
        results.sort_by_key(|result| std::cmp::Reverse(result.rank()));
        results.dedup();
        results
    }

    /// For each of X's `results`: where it fails, if it has just moved to this class. Only the
    /// line-free sets of the right size mean anything.
    fn failures_of_o_to_move(
        &self,
        class: &Class,
        results: &[Value],
    ) -> Result<impl Iterator<Item = Family>> {
        let is_full = class.cells.len() < class.x.count_ones() as usize;
        let (planes, mut after) = (self.stored(class)?, Family::empty(&class.cells));
        Ok(results.iter().map(move |&result| {
            if result.distance.is_none_or(|plies| plies > 2) {
                let later = Value { distance: result.distance.map(|it| it - 2), ..result };
                after.add(&Family::with_code(&planes, self.metric.encode(later)));
            }
            if result == self.line_on(2) {
                after.add(&self.with_line(class));
            }
            match is_full {
                true if result.outcome == Outcome::Loss => Family::empty(&class.cells),
                true => Family::empty(&class.cells).complement(),
                false => after.shadow(),
            }
        }))
    }

    /// The planes of the codes that the moves give X.
    fn expected(&self, class: &Class) -> Result<Vec<Family>> {
        let (empty, results) = (
            Family::empty(&class.cells),
            self.results(class.cells.len().saturating_sub(class.x.count_ones() as usize)),
        );
        // X gets no better than the last.
        let asked = &results[..results.len() - 1];
        let mut successes = vec![empty.clone(); asked.len()];
        for &cell in class.cells.iter().filter(|_| !asked.is_empty()) {
            let x = class.x | 1 << cell;
            if self.game.has_line(x) {
                let beaten = asked.iter().take_while(|it| it.rank() > self.line_on(1).rank());
                successes.iter_mut().zip(beaten).for_each(|(sets, _)| sets.add_all(0, 1 << cell));
                continue;
            }
            let reached = self.class_of(x)?;
            for (sets, failures) in
                successes.iter_mut().zip(self.failures_of_o_to_move(&reached, asked)?)
            {
                sets.add_lacking(failures.complement(), cell);
            }
        }
        let (mut planes, mut open) = (Vec::new(), empty.clone().complement());
        for (&result, mut successes) in
            results.iter().zip(successes.into_iter().chain([empty.clone()]))
        {
            successes.arrange(&class.cells);
            let (code, settled) = (self.metric.encode(result), open.xor(&successes));
            planes.resize(
                planes.len().max((u64::BITS - code.leading_zeros()) as usize),
                empty.clone(),
            );
            members(code).for_each(|plane| planes[plane].add(&settled));
            open = successes;
        }
        Ok(planes)
    }
}

impl FullCheck for TicTacToeCheck<'_> {
    fn parts(&self) -> u64 {
        self.index.levels.last().map_or(0, |last| last.classes.end)
    }

    fn first_slot(&self, part: u64) -> u64 {
        self.index.levels[self.size_of(part)].slot_of(part)
    }

    /// Of the largest class: a family for each result, two for each plane, and a few more.
    fn part_bytes(&self) -> u64 {
        let planes = u64::from(self.codes.file().header().width);
        (self.results(self.game.cells()).len() as u64 + 2 * planes + 4) << self.game.cells() >> 3
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let size = self.size_of(part);
        let class = &self.class_of(self.index.set_of_class(size, part)?)?;
        let (with_line, empty) = (self.with_line(class), Family::empty(&class.cells));
        let positions =
            |os: usize| with_line.clone().complement().and(&Family::of_size(&class.cells, os));
        let (x_to_move, o_to_move) = (positions(size), positions(size.wrapping_sub(1)));
        let planes = self.stored(class)?;
        if let Some(place) = first_difference(&planes, &self.expected(class)?, x_to_move.as_ref()) {
            return Ok(Finding::Wrong { slot: class.first_slot + place });
        }

        let (lost, drawn) = (&planes[LOST], planes.get(DRAWN).unwrap_or(&empty));
        let [x_loses, x_draws] = [lost, drawn].map(|it| it.clone().and(&x_to_move).count());
        let good_for_o =
            lost.clone().or(if self.line == Outcome::Win { &with_line } else { &empty });
        let of_o = |after: &Family| after.shadow().and(&o_to_move).count();
        let (o_wins, is_full) = (of_o(&good_for_o), class.cells.len() < size);
        let o_holds = if is_full { o_to_move.count() } else { of_o(&good_for_o.or(drawn)) };
        let (stored, copies) = (x_to_move.count(), self.index.turns.copies(class.x));
        let counts = Counts {
            wins: copies * (stored - x_loses - x_draws + o_wins),
            losses: copies * (x_loses + o_to_move.count() - o_holds),
            draws: copies * (x_draws + o_holds - o_wins),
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
        .unwrap();
        assert!(
            (0..check.parts()).any(|part| check.check(part).unwrap() == Finding::Wrong { slot })
        );
    }
}
