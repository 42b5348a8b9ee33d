//! Cram and Domineering on a flat board of up to 128 cells, as the search takes them.
//!
//! A position is a word with a bit for each free cell, row by row. A set of *dominoes* has the bit
//! of each one's first cell, and a *step* is how many bits away the second is.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::counting::judge;
use super::rules::{Dominoes, HORIZONTAL, VERTICAL};
use crate::bits::Unsigned;
use crate::error::Error;
use crate::game::grid::Cells;
use crate::game::{AnyPosition, Board, Bounds, Game, Outcome};
use crate::kernels::subset::Field;
use crate::metric::Ending;
use crate::search::{Child, Key, Names, Space, Tree};

/// The free cells that a domino could still cover, and the side to move.
type Position<B> = (B, usize);

pub(super) fn tree(game: &Arc<Dominoes>) -> Option<Arc<dyn Tree>> {
    match game.board().cells() {
        _ if !game.surface.is_flat() || game.board().rows == 1 => None,
        ..=64 => Some(Arc::new(Bitboards::<u64>::new(game))),
        65..=128 => Some(Arc::new(Bitboards::<u128>::new(game))),
        _ => None,
    }
}

struct Bitboards<B> {
    board: Board,
    has_sides: bool,
    is_misere: bool,
    first_row: B,
    /// All but the last column.
    inner: B,
    /// By cell: its row, its column, and its appeal. Cram is best split in the middle, and
    /// Domineering's safe moves are made one cell from an edge.
    cells: Vec<[u8; 3]>,
}

impl<B: Unsigned> Bitboards<B> {
    fn new(game: &Dominoes) -> Self {
        let board = game.board();
        let set = |has: &dyn Fn(usize) -> bool| {
            (0..board.cells())
                .filter(|&cell| has(cell))
                .fold(B::zero(), |set, cell| set | B::one() << cell)
        };
        let describe = |cell| {
            let square = board.square(cell);
            let off = |at: usize, side: usize| (2 * at + 1).abs_diff(side) * 60 / side;
            let off = off(square.row, board.rows) + off(square.column, board.columns);
            let by_wall = |at: usize, side: usize| 30 * usize::from(at.min(side - 1 - at) == 1);
            let by_walls = by_wall(square.row, board.rows) + by_wall(square.column, board.columns);
            let appeal = if game.has_sides() { off / 2 + by_walls } else { 120 - off };
            [square.row, square.column, appeal].map(|it| it as u8)
        };
        Self {
            board,
            has_sides: game.has_sides(),
            is_misere: game.is_misere(),
            first_row: set(&|cell| cell < board.columns),
            inner: set(&|cell| (cell + 1) % board.columns != 0),
            cells: (0..board.cells()).map(describe).collect(),
        }
    }

    #[inline(always)]
    fn steps(&self) -> [usize; 2] {
        [self.board.columns, 1]
    }

    /// The vertical dominoes that fit, and the horizontal.
    #[inline(always)]
    fn dominoes(&self, free: B) -> [B; 2] {
        [free & free >> self.board.columns, free & free >> 1 & self.inner]
    }

    #[inline(always)]
    fn playable(&self, free: B) -> B {
        let [down, across] = self.dominoes(free);
        down | down << self.board.columns | across | across << 1
    }

    /// The cells moved to the first corner, and the size of their bounding box.
    #[inline(always)]
    fn cornered(&self, free: B) -> (B, Board) {
        let row_of = |cell: usize| usize::from(self.cells[cell][0]);
        let (top, bottom) = (row_of(free.trailing_zeros() as usize), row_of(free.bit_length() - 1));
        let (free, rows) = (free >> (top * self.board.columns), bottom - top + 1);
        let shadow = (0..rows)
            .fold(B::zero(), |shadow, row| shadow | free >> (row * self.board.columns))
            & self.first_row;
        let left = shadow.trailing_zeros() as usize;
        (free >> left, Board { rows, columns: shadow.bit_length() - left })
    }

    /// For cells in the first corner.
    #[inline(always)]
    fn half_turned(&self, free: B, size: Board) -> B {
        free.reverse_bits()
            >> (8 * size_of::<B>() - (size.rows - 1) * self.board.columns - size.columns)
    }

    #[inline(always)]
    fn least_image(&self, free: B, size: Board) -> B {
        let add_row = |image: B, row: usize| {
            image << self.board.columns | free >> (row * self.board.columns) & self.first_row
        };
        let flipped = (0..size.rows).fold(B::zero(), add_row);
        free.min(flipped).min(self.half_turned(free, size)).min(self.half_turned(flipped, size))
    }

    fn transposed(&self, mut free: B) -> B {
        let mut image = B::zero();
        while !free.is_zero() {
            let [row, column, _] = self.cells[free.trailing_zeros() as usize];
            let (row, column) = (usize::from(row), usize::from(column));
            (image, free) =
                (image | B::one() << (column * self.board.columns + row), free & (free - B::one()));
        }
        image
    }

    /// The bounds, and how good the position looks for the player to move.
    #[inline(always)]
    fn judged(&self, position @ &(free, side): &Position<B>) -> (Bounds, i32) {
        if let Some(ending) = self.ending(position) {
            return (Bounds::of(ending.outcome.after(0)), 0);
        }
        let going_on = Bounds::no_win_before(1).and(Bounds::no_loss_before(1));
        let (outcome, promise) = match (self.is_misere, self.has_sides) {
            (false, true) => judge(
                free,
                side,
                self.steps(),
                #[inline(always)]
                |free| self.dominoes(free),
            ),
            (false, false) => {
                (self.is_mirrored(free).then_some(Outcome::Loss), free.count_ones() as i32)
            }
            (true, _) => (None, free.count_ones() as i32),
        };
        (outcome.map_or(going_on, |it| going_on.and(Bounds::of(it.into()))), promise)
    }

    /// Whether each move can be answered by its image under half a turn, which it never touches.
    #[inline(always)]
    fn is_mirrored(&self, free: B) -> bool {
        let (free, size) = self.cornered(free);
        size.rows % 2 == 0 && size.columns % 2 == 0 && self.half_turned(free, size) == free
    }
}

impl<B: Unsigned> Space for Bitboards<B> {
    type Position = Position<B>;

    const IS_WIDE: bool = size_of::<B>() > 8;

    fn adopt(&self, position: &AnyPosition) -> Position<B> {
        let Field { free, plane } = position.get();
        (
            self.playable(free.iter().fold(B::zero(), |set, cell| set | B::one() << cell)),
            plane.unwrap_or(VERTICAL),
        )
    }

    fn release(&self, &(free, side): &Position<B>) -> AnyPosition {
        let cells = (0..self.board.cells()).filter(|&cell| (free >> cell).low() & 1 == 1);
        AnyPosition::new(Field { free: Cells::of(self.board, cells), plane: Some(side) })
    }

    /// In Cram a shape is also turned to lie as the board does, where it then fits.
    #[inline(always)]
    fn key(&self, &(free, side): &Position<B>, _: &Names, _: &mut Option<Error>) -> Key {
        let mut least = free;
        if !free.is_zero() {
            let (free, size @ Board { rows, columns }) = self.cornered(free);
            let may_turn =
                !self.has_sides && columns <= self.board.rows && rows <= self.board.columns;
            let is_across = (rows > columns) != (self.board.rows > self.board.columns);
            let turned =
                || self.least_image(self.transposed(free), Board { rows: columns, columns: rows });
            least = match may_turn {
                true if rows == columns => self.least_image(free, size).min(turned()),
                true if is_across => turned(),
                _ => self.least_image(free, size),
            };
        }
        Key::new(least, side == HORIZONTAL)
    }

    #[inline(always)]
    fn ending(&self, &(free, side): &Position<B>) -> Option<Ending> {
        let open = if self.has_sides { self.dominoes(free)[side] } else { free };
        let Self { is_misere, .. } = *self;
        open.is_zero().then_some(Ending {
            outcome: Outcome::without_move(is_misere),
            points: 0,
            is_misere,
        })
    }

    #[inline(always)]
    fn bounds(&self, position: &Position<B>) -> Bounds {
        self.judged(position).0
    }

    #[inline(always)]
    fn moves(
        &self,
        &(free, side): &Position<B>,
        are_all_wanted: bool,
        mut visit: impl FnMut(Child<Position<B>>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (ways, next) = if self.has_sides { (side..side + 1, 1 - side) } else { (0..2, side) };
        for way in ways {
            let (mut open, step) = (self.dominoes(free)[way], self.steps()[way]);
            while !open.is_zero() {
                let (cell, first) = (open.trailing_zeros() as usize, open & !(open - B::one()));
                let position = (self.playable(free ^ first ^ first << step), next);
                let (bounds, promise) =
                    if are_all_wanted { (Bounds::UNKNOWN, 0) } else { self.judged(&position) };
                let rank =
                    i32::from(self.cells[cell][2] + self.cells[cell + step][2]) - 128 * promise;
                visit(Child { position, bounds, keeps_turn: false, points: 0, rank })?;
                open = open ^ first;
            }
        }
        ControlFlow::Continue(())
    }

    /// A part's size is the number of its moves.
    #[inline(always)]
    fn parts(
        &self,
        &(mut free, side): &Position<B>,
        mut visit: impl FnMut(&Position<B>, u32),
    ) -> bool {
        let (are_added, columns) = (!self.has_sides && !self.is_misere, self.board.columns);
        while are_added && !free.is_zero() {
            let (mut part, mut grown) = (B::zero(), free & !(free - B::one()));
            while grown != part {
                part = grown;
                grown = (part
                    | part << columns
                    | part >> columns
                    | (part & self.inner) << 1
                    | part >> 1 & self.inner)
                    & free;
            }
            let [down, across] = self.dominoes(part);
            visit(&(part, side), down.count_ones() + across.count_ones());
            free = free ^ part;
        }
        are_added
    }
}
