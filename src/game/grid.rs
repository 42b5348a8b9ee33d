//! Rectangular boards: their squares and symmetries, and sets of their cells.
//!
//! Cells are numbered row by row from 0.

use std::fmt::{self, Display};

use smallvec::{SmallVec, smallvec};

use super::sets::members;

/// A place on a board, counted from 0 and written from 1: `r1c1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    /// From the first row.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "r{}c{}", self.row + 1, self.column + 1)
    }
}

/// The size of a rectangular board. Its cells are numbered row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Board {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
}

impl Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.columns)
    }
}

impl Board {
    /// The number of cells.
    pub fn cells(self) -> usize {
        self.rows * self.columns
    }

    /// Where a cell lies.
    pub fn square(self, cell: usize) -> Square {
        Square { row: cell / self.columns, column: cell % self.columns }
    }

    /// The cell on a square.
    pub fn cell(self, square: Square) -> usize {
        square.row * self.columns + square.column
    }

    /// Whether a cell has the first cell's colour on a chessboard.
    pub(crate) fn is_even(self, cell: usize) -> bool {
        let Square { row, column } = self.square(cell);
        (row + column).is_multiple_of(2)
    }

    /// The square of twice a cell's distance from the centre.
    pub(crate) fn off_centre(self, cell: usize) -> usize {
        let Square { row, column } = self.square(cell);
        (2 * row + 1).abs_diff(self.rows).pow(2) + (2 * column + 1).abs_diff(self.columns).pow(2)
    }

    /// The cell so many rows down and columns right, if it is on the board.
    pub(crate) fn step(self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let from = self.square(cell);
        let row = from.row.checked_add_signed(down).filter(|&row| row < self.rows)?;
        let column = from.column.checked_add_signed(right).filter(|&it| it < self.columns)?;
        Some(self.cell(Square { row, column }))
    }

    /// The number of symmetries. The first is the identity, and those from 4 on transpose.
    pub(crate) fn symmetries(self) -> usize {
        if self.rows == self.columns { 8 } else { 4 }
    }

    /// Where a symmetry takes a cell: bit 0 mirrors the columns, bit 1 the rows, then bit 2 transposes.
    pub(crate) fn image(self, symmetry: usize, cell: usize) -> usize {
        let Square { row, column } = self.square(cell);
        let column = if symmetry & 1 == 0 { column } else { self.columns - 1 - column };
        let row = if symmetry & 2 == 0 { row } else { self.rows - 1 - row };
        self.cell(if symmetry & 4 == 0 {
            Square { row, column }
        } else {
            Square { row: column, column: row }
        })
    }

    /// Each cell with its images, from the centre outward.
    pub(crate) fn orbits(self) -> impl Iterator<Item = Vec<usize>> {
        let mut cells: Vec<usize> = (0..self.cells()).collect();
        cells.sort_by_key(|&cell| self.off_centre(cell));
        cells.into_iter().filter_map(move |cell| {
            let mut orbit: Vec<_> = (0..self.symmetries()).map(|it| self.image(it, cell)).collect();
            orbit.sort_unstable();
            orbit.dedup();
            (orbit[0] == cell).then_some(orbit)
        })
    }

    /// The first square and the size of the smallest rectangle that holds `cells`.
    pub(crate) fn bounds(self, cells: &Cells) -> (Square, Self) {
        let mut squares = cells.iter().map(|cell| self.square(cell));
        let first = squares.next().unwrap_or(Square { row: 0, column: 0 });
        let (left, right, bottom) = squares
            .fold((first.column, first.column, first.row), |(left, right, _), it| {
                (left.min(it.column), right.max(it.column), it.row)
            });
        (
            Square { column: left, ..first },
            Self { rows: bottom - first.row + 1, columns: right - left + 1 },
        )
    }

    /// A way to move `cells` onto `host`, if they fit: whether it transposes, and where each cell goes.
    pub(crate) fn placement(
        self,
        cells: &Cells,
        host: Self,
    ) -> Option<(bool, impl Fn(usize) -> usize + use<>)> {
        let (corner, size) = self.bounds(cells);
        let fits = |rows, columns| rows <= host.rows && columns <= host.columns;
        let transposes = !fits(size.rows, size.columns);
        let place = move |cell| {
            let Square { row, column } = self.square(cell);
            let (row, column) = (row - corner.row, column - corner.column);
            host.cell(if transposes {
                Square { row: column, column: row }
            } else {
                Square { row, column }
            })
        };
        (!transposes || fits(size.columns, size.rows)).then_some((transposes, place))
    }
}

/// The positions and the losses within one of the rectangles that a board holds.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rectangle {
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
    /// The positions that fit in it.
    pub positions: u64,
    /// How many of those are lost by the player to move.
    pub losses: u64,
}

/// A set of a board's cells, which needs no heap while the board has at most 64.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cells(SmallVec<[u64; 1]>);

impl Cells {
    pub(crate) fn of(board: Board, cells: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(smallvec![0; board.cells().div_ceil(64)]);
        cells.into_iter().for_each(|cell| set.0[cell / 64] |= 1 << (cell % 64));
        set
    }

    /// The cells that have `letter`, given one for each. It has no branch for the processor to guess.
    pub(crate) fn showing<T: Copy + Eq>(letter: T, letters: &[T]) -> Self {
        let add = |word, &it| word << 1 | u64::from(it == letter);
        Self(letters.chunks(64).map(|letters| letters.iter().rfold(0, add)).collect())
    }

    /// For a board of at most 64 cells.
    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(SmallVec::from_buf([bits]))
    }

    /// The first 64 cells.
    #[inline]
    pub(crate) fn bits(&self) -> u64 {
        self.0[0]
    }

    #[inline]
    pub(crate) fn has(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    #[inline]
    pub(crate) fn toggle(&mut self, cell: usize) {
        self.0[cell / 64] ^= 1 << (cell % 64);
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(at, &word)| members(word).map(move |bit| at * 64 + bit))
    }
}
