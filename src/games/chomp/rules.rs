//! Chomp: a move eats a square of the bar and all that lies beyond it in both directions. The
//! corner square is poisoned, so whoever has only that left has lost.
//!
//! A position is its row lengths, the poisoned row first. It is drawn with that row at the bottom:
//!
//! ```text
//! 3  o o
//! 2  o o o o          4,4,2   biting r2c4 leaves 4,3,2
//! 1  * o o o                  biting r1c2 leaves 1,1,1
//!    1 2 3 4
//! ```

use std::ops::ControlFlow;

use smallvec::{SmallVec, smallvec};

use crate::error::{Error, Result};
use crate::game::grid::{Square, draw_grid};
use crate::game::{Notation, Rules};
use crate::text::{normalise, numbers};

/// Row lengths that never rise, without the empty rows.
pub(crate) type Shape = SmallVec<[u32; 24]>;

/// A larger bar is not drawn.
const LONGEST_DRAWN: u32 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chomp {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

/// The shape with its rows and columns swapped, which is worth the same.
#[inline(never)]
pub(super) fn transposed(shape: &Shape) -> Shape {
    (0..shape[0]).map(|column| shape.partition_point(|&length| length > column) as u32).collect()
}

impl Rules for Chomp {
    type Position = Shape;
    type Move = Square;

    fn start(&self) -> Shape {
        smallvec![self.columns as u32; self.rows]
    }

    #[inline]
    fn moves(
        &self,
        shape: &Shape,
        mut visit: impl FnMut(Square, &Shape) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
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
}

impl Notation for Chomp {
    fn parse(&self, text: &str) -> Result<Shape> {
        let mut lengths = numbers(&normalise(text))?;
        if let Some(row) = lengths.windows(2).position(|pair| pair[0] < pair[1]) {
            return Err(Error::bad_input(format!(
                "row {} is longer than row {}, but the poisoned row comes first and is the longest",
                row + 2,
                row + 1
            )));
        }
        lengths.retain(|&length| length > 0);
        let Self { rows, columns } = *self;
        let fault = match lengths[..] {
            [] => "the bar is empty, but the poisoned square is never eaten".to_owned(),
            [first, ..] if first > columns as u64 => {
                format!("a row of {first} does not fit in {columns} columns")
            }
            _ if lengths.len() > rows => {
                format!("it has {} rows and the bar has {rows}", lengths.len())
            }
            _ => return Ok(lengths.into_iter().map(|length| length as u32).collect()),
        };
        Err(Error::bad_input(fault))
    }

    fn write(&self, shape: &Shape) -> String {
        shape.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
    }

    fn write_move(&self, bite: &Square) -> String {
        bite.to_string()
    }

    fn draw(&self, shape: &Shape) -> String {
        if shape[0].max(shape.len() as u32) > LONGEST_DRAWN {
            return String::new();
        }
        draw_grid((0..shape.len()).rev(), shape[0] as usize, |square| match square {
            Square { row: 0, column: 0 } => '*',
            Square { row, column } if column < shape[row] as usize => 'o',
            _ => ' ',
        })
    }
}
