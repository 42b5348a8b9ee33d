//! Where a table has each position, and what it stores there.
//!
//! A *grid* is the positions with so many seeds in the mover's row and so many in the other's. It
//! goes by the rank of the mover's row, and then by that of the other. Grids with fewer seeds come
//! first, so an endgame's table is the start of the next larger one's.

use super::rules::{Board, Kalah, MOST_PITS, MOST_SEEDS, Row, seeds_in};
use crate::error::{Error, Result};
use crate::game::{Game, Metric, Value};
use crate::metric::{code_of_score, score_of_code};
use crate::model::{Read, TableIndex, back_up};
use crate::table::Layout;

/// The kernel also ranks rows that have had a seed added to each pit.
const MOST_SEEDS_RANKED: usize = MOST_SEEDS + MOST_PITS;

/// Half of most scores, plus this, is below 16, so that four bit planes hold nearly all of a table.
const CODE_OFFSET: i8 = 7;

/// A score has the parity of the seeds, so a code leaves that bit out. It is a Gray code, in which
/// near scores differ in few planes.
#[inline(always)]
pub(super) fn stored_code(score: i8) -> u8 {
    let half = ((score >> 1) + CODE_OFFSET) as u8;
    half ^ half >> 1
}

#[inline(always)]
pub(super) fn stored_score(code: u64, seeds: usize) -> i8 {
    let half = [1, 2, 4].into_iter().fold(code as u8, |bits, shift| bits ^ bits >> shift);
    (half as i8).wrapping_sub(CODE_OFFSET) << 1 | seeds as i8 & 1
}

pub(crate) struct KalahIndex {
    pub(super) game: Kalah,
    /// By pits and then by seeds: how many rows there are.
    rows: [[u64; MOST_SEEDS_RANKED + 1]; MOST_PITS + 1],
    /// The seeds of each grid's two rows, in the order of slots. A grid is next to its opposite,
    /// and among those with equal seeds in all, the largest come first.
    pub(super) grids: Vec<[usize; 2]>,
    /// By the seeds of the two rows.
    first_slots: Vec<u64>,
    slots: u64,
}

impl KalahIndex {
    pub(super) fn new(game: Kalah) -> Self {
        let mut rows = [[1_u64; MOST_SEEDS_RANKED + 1]; MOST_PITS + 1];
        for pits in 2..=MOST_PITS {
            for seeds in 1..=MOST_SEEDS_RANKED {
                rows[pits][seeds] = rows[pits][seeds - 1] + rows[pits - 1][seeds];
            }
        }
        let (most, mut grids) = (game.table_seeds(), Vec::new());
        for seeds in 0..=most {
            for fewer in (0..=seeds / 2).rev() {
                grids.extend([[fewer, seeds - fewer], [seeds - fewer, fewer]]);
            }
        }
        grids.dedup();
        let (mut first_slots, mut slots) = (vec![0; (most + 1) * (most + 1)], 0_u64);
        for &[own, other] in &grids {
            first_slots[own * (most + 1) + other] = slots;
            slots =
                slots.saturating_add(rows[game.pits][own].saturating_mul(rows[game.pits][other]));
        }
        Self { game, rows, grids, first_slots, slots }
    }

    /// How many rows have so many seeds.
    #[inline(always)]
    pub(super) fn rows_with(&self, seeds: usize) -> u64 {
        self.rows[self.game.pits][seeds]
    }

    #[inline(always)]
    pub(super) fn first_slot(&self, [own, other]: [usize; 2]) -> u64 {
        self.first_slots[own * (self.game.table_seeds() + 1) + other]
    }

    /// A row's place among those with as many `seeds`, by its first pit, then its second, and so
    /// on. A move that stays within the row lowers it.
    #[inline]
    pub(super) fn rank(&self, row: &Row, mut seeds: usize) -> u64 {
        let mut rank = 0;
        for (rows, &here) in self.rows[2..=self.game.pits.max(1)].iter().rev().zip(row) {
            rank += rows[seeds];
            seeds -= usize::from(here);
            rank -= rows[seeds];
        }
        rank
    }

    /// The inverse of [`KalahIndex::rank`].
    pub(super) fn row(&self, mut rank: u64, mut seeds: usize) -> Row {
        let (mut row, last) = (Row::default(), self.game.pits - 1);
        for (rows, here) in self.rows[1..=last].iter().rev().zip(&mut row) {
            while rank >= rows[seeds] {
                (rank, seeds, *here) = (rank - rows[seeds], seeds - 1, *here + 1);
            }
        }
        row[last] = seeds as u8;
        row
    }

    /// For a board that the table holds.
    #[inline]
    pub(super) fn slot_of(&self, Board { rows: [own, other], .. }: &Board) -> u64 {
        let seeds = [own, other].map(seeds_in);
        let within =
            self.rank(own, seeds[0]) * self.rows_with(seeds[1]) + self.rank(other, seeds[1]);
        self.first_slot(seeds) + within
    }
}

impl Layout for KalahIndex {
    fn slots(&self) -> u64 {
        self.slots
    }
}

impl TableIndex for KalahIndex {
    type Position = Board;

    #[inline]
    fn slot(&self, board: &Board) -> Result<Option<u64>> {
        Ok((board.seeds() <= self.game.table_seeds()).then(|| self.slot_of(board)))
    }

    fn position(&self, slot: u64) -> Result<Option<Board>> {
        let grid = self.grids.partition_point(|&grid| self.first_slot(grid) <= slot) - 1;
        let grid @ [own, other] = self.grids[grid];
        let (within, width) = (slot - self.first_slot(grid), self.rows_with(other));
        Ok(Some(Board::of([self.row(within / width, own), self.row(within % width, other)])))
    }

    #[inline]
    fn back_up(
        &self,
        game: &impl Game<Position = Board>,
        metric: Metric,
        board: &Board,
        mut code_of: impl FnMut(&Board) -> Result<u64>,
    ) -> Result<u64> {
        let usual_code_of =
            |child: &Board| Ok(code_of_score(stored_score(code_of(child)?, child.seeds()).into()));
        let score = score_of_code(back_up(game, metric, board, usual_code_of)?);
        Ok(stored_code(score as i8).into())
    }

    #[inline]
    fn decode(&self, _: Metric, board: &Board, code: u64) -> Value {
        Value::of_score(stored_score(code, board.seeds()).into())
    }

    fn derive(&self, _: &impl Game, _: Metric, board: &Board, _: Read) -> Result<u64> {
        let (seeds, most) = (board.seeds(), self.game.table_seeds());
        Err(Error::bad_input(format!(
            "it has {seeds} seeds in the pits, and the table up to {most}"
        )))
    }
}
