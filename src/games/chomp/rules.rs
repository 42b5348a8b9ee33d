//! Chomp: a move eats a square of the bar and all that lies beyond it in both directions. The
//! corner square is poisoned, so whoever has only that left has lost, or in misère play won.
//!
//! A position is its row lengths, the poisoned row first. It is drawn with that row at the bottom:
//!
//! ```text
//! 3  o o
//! 2  o o o o          4,4,2   biting r2c4 leaves 4,3,2
//! 1  * o o o                  biting r1c2 leaves 1,1,1
//!    1 2 3 4
//! ```

use std::fmt::Write;
use std::ops::ControlFlow;

use smallvec::{SmallVec, smallvec};

use crate::error::{Error, Result};
use crate::game::grid::{Board, Square};
use crate::game::{About, Cell, Diagram, Game, Spec, Visit, misere_option};
use crate::text::{normalise, numbers};

/// Row lengths that never rise, without the empty rows.
pub(crate) type Shape = SmallVec<[u32; 24]>;

const LONGEST_SIDE: usize = 100_000;
/// Bounds the moves of a position, which a probe lists.
const MOST_SQUARES: usize = 1_000_000;
/// In a larger bar a bite touches only the square bitten, since all that every bite eats would
/// take the square of the bar's area.
const LONGEST_WITH_EATEN_CELLS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chomp {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(super) misere: bool,
}

impl Chomp {
    pub(super) fn standard_spec(&self) -> String {
        format!("chomp:{}x{}{}", self.rows, self.columns, misere_option(self.misere))
    }

    /// In normal play.
    pub(crate) fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, misere: false }
    }
}

/// The shape with its rows and columns swapped, which is worth the same.
#[inline(never)]
pub(super) fn transposed(shape: &Shape) -> Shape {
    (0..shape[0]).map(|column| shape.partition_point(|&length| length > column) as u32).collect()
}

/// The smallest board that holds the shape.
fn drawn_board(shape: &Shape) -> Board {
    Board { rows: shape.len(), columns: shape[0] as usize }
}

impl Game for Chomp {
    type Position = Shape;
    type Move = Square;

    const ABOUT: About = About::new("chomp:4x7", "7,7,3")
        .spec("chomp:RxC[,misere] or chomp:AxBxC[,misere]")
        .rules(
            "A move eats a square of the bar and all that lies beyond it in both directions. The \
             corner square is poisoned: whoever has only that left has lost, or with misere won. \
             chomp:AxBxC is the same on a solid block of A layers.",
        )
        .notation(
            "A position is its row lengths, the poisoned row first. A move is the bitten square, \
             such as r3c4. A block's layers are joined by /, and its moves are such as l2r1c2.",
        )
        .limits(
            "Sides up to 100,000 and a million squares. A table takes any bar that the disk \
             holds. A block has sides up to 1,000 and 10^12 shapes.",
        )
        .stage("squares left")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let Board { rows, columns } = spec.board(LONGEST_SIDE)?;
        if rows * columns > MOST_SQUARES {
            return Err(Error::bad_input(format!("a bar is limited to {MOST_SQUARES} squares")));
        }
        Ok(Self { rows, columns, misere: spec.flag("misere") })
    }

    fn start(&self) -> Shape {
        smallvec![self.columns as u32; self.rows]
    }

    #[inline]
    fn moves(&self, shape: &Shape, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        // Winning bites are likeliest in the first rows, so this order ends a search soonest.
        let mut bitten = Shape::from_slice(shape);
        for (row, &length) in shape.iter().enumerate() {
            if row > 0 {
                visit(Square { row, column: 0 }, &Shape::from_slice(&shape[..row]))?;
            }
            for column in 1..length {
                for (left, &before) in bitten[row..].iter_mut().zip(&shape[row..]) {
                    *left = before.min(column);
                }
                visit(Square { row, column: column as usize }, &bitten)?;
            }
            bitten[row] = length;
        }
        ControlFlow::Continue(())
    }

    fn parse(&self, text: &str) -> Result<Shape> {
        self.parse_numbers(&numbers(&normalise(text))?)
    }

    /// The row lengths, with any number of zeros after them.
    fn parse_numbers(&self, lengths: &[u64]) -> Result<Shape> {
        if let Some(row) = lengths.windows(2).position(|pair| pair[0] < pair[1]) {
            return Err(Error::bad_input(format!(
                "row {} is longer than row {}, but the poisoned row comes first and is the longest",
                row + 2,
                row + 1
            )));
        }
        let lengths = &lengths[..lengths.partition_point(|&length| length > 0)];
        let Self { rows, columns, .. } = *self;
        let fault = match *lengths {
            [] => "the bar is empty, but the poisoned square is never eaten".to_owned(),
            [first, ..] if first > columns as u64 => {
                format!("a row of {first} does not fit in {columns} columns")
            }
            _ if lengths.len() > rows => {
                format!("it has {} rows and the bar has {rows}", lengths.len())
            }
            _ => return Ok(lengths.iter().map(|&length| length as u32).collect()),
        };
        Err(Error::bad_input(fault))
    }

    fn legend(&self) -> &'static str {
        " o"
    }

    fn parse_cells(&self, codes: &[u8], _: usize) -> Result<Shape> {
        let rows = codes.chunks(self.columns);
        if !rows.clone().all(|row| row.is_sorted_by(|left, right| left >= right)) {
            return Err(Error::bad_input("a row has a gap, but the poisoned column comes first"));
        }
        let length = |row: &[u8]| row.partition_point(|&code| code == 1) as u64;
        self.parse_numbers(&SmallVec::<[u64; 24]>::from_iter(rows.map(length)))
    }

    fn action(&self, _: &Shape, bite: &Square) -> Option<usize> {
        Some(bite.row * self.columns + bite.column)
    }

    fn write(&self, shape: &Shape) -> String {
        let mut text = String::with_capacity(3 * shape.len());
        shape.iter().for_each(|length| _ = write!(text, "{length},"));
        text.pop();
        text
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn write_move(&self, bite: &Square, _: &Self::Position) -> String {
        bite.to_string()
    }

    fn diagram(&self, shape: &Shape) -> Option<Diagram> {
        let board = drawn_board(shape);
        let shown = |cell| match board.square(cell) {
            Square { row: 0, column: 0 } => Cell::Mark('*'),
            Square { row, column } if column < shape[row] as usize => Cell::Tile,
            _ => Cell::Absent,
        };
        Some(Diagram::new(board, shown).rising())
    }

    fn cells_touched(&self, shape: &Shape, bite: &Square) -> Vec<usize> {
        let board = drawn_board(shape);
        if board.rows.max(board.columns) > LONGEST_WITH_EATEN_CELLS {
            return vec![board.cell(*bite)];
        }
        let eaten =
            |row| (bite.column..shape[row] as usize).map(move |column| Square { row, column });
        (bite.row..shape.len()).flat_map(eaten).map(|square| board.cell(square)).collect()
    }

    fn stage(&self, shape: &Shape) -> u64 {
        shape.iter().copied().map(u64::from).sum()
    }

    fn is_finished(&self, shape: &Shape) -> bool {
        shape[..] == [1]
    }

    fn table_size(&self) -> Option<u64> {
        Some((self.shapes_log10() * 1e6) as u64)
    }

    fn fit(&self, shape: &Shape, host: &Self) -> Option<Shape> {
        if host.misere != self.misere {
            return None;
        }
        let (rows, columns) = (shape.len(), shape[0] as usize);
        if rows <= host.rows && columns <= host.columns {
            return Some(shape.clone());
        }
        (columns <= host.rows && rows <= host.columns).then(|| transposed(shape))
    }

    fn smallest_table(&self, shape: &Shape) -> Option<String> {
        Some(Self { rows: shape.len(), columns: shape[0] as usize, ..*self }.standard_spec())
    }
}
