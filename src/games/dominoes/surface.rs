//! Where dominoes are laid: on a rectangle, which may lack some cells, and may have its edges joined.

use std::fmt::{self, Display};

use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{Spec, Square};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrap {
    Flat,
    /// The last column is joined to the first.
    Cylinder,
    /// So is the last row.
    Torus,
}

#[derive(Clone)]
pub(super) struct Surface {
    board: Board,
    wrap: Wrap,
    /// The cells that exist, unless all do.
    shape: Option<Cells>,
}

impl Surface {
    pub(super) fn rectangle(board: Board) -> Self {
        Self { board, wrap: Wrap::Flat, shape: None }
    }

    pub(super) fn from_spec(spec: &mut Spec, board: Board) -> Result<Self> {
        let wrap = match (spec.flag("cylinder"), spec.flag("torus")) {
            (false, false) => Wrap::Flat,
            (true, false) => Wrap::Cylinder,
            (false, true) => Wrap::Torus,
            (true, true) => {
                return Err(Error::bad_input("a board is a cylinder or a torus, not both"));
            }
        };
        let legend = "`.` is a cell, and `x` or `#` is none";
        let read = |text: &str| board.read(text, ".x#", legend).map(String::from_iter);
        let letters = spec.setting("shape", |text| read(text).map_err(|it| it.at("the shape")))?;
        let shape = letters.map(|it| Cells::of(board, it.match_indices('.').map(|(cell, _)| cell)));
        if shape.as_ref().is_some_and(|shape| shape.count() == 0) {
            return Err(Error::bad_input(format!("the shape has no cell ({legend})")));
        }
        Ok(Self { board, wrap, shape: shape.filter(|shape| shape.count() < board.cells()) })
    }

    #[inline]
    pub(super) fn is_rectangle(&self) -> bool {
        self.is_flat() && self.shape.is_none()
    }

    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        self.wrap == Wrap::Flat
    }

    #[inline]
    pub(super) fn has(&self, cell: usize) -> bool {
        self.shape.as_ref().is_none_or(|shape| shape.has(cell))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = usize> {
        (0..self.board.cells()).filter(|&cell| self.has(cell))
    }

    /// The cells that a domino on this one can also cover, each once.
    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (Square { row, column }, Board { rows, columns }) =
            (self.board.square(cell), self.board);
        let across = beside(column, columns, self.wrap != Wrap::Flat);
        let down = beside(row, rows, self.wrap == Wrap::Torus);
        let across = across.map(move |column| row * columns + column);
        across.chain(down.map(move |row| row * columns + column)).filter(|&it| self.has(it))
    }
}

/// The places next to one in a line. Joining the ends of a line of one or two adds none.
fn beside(place: usize, length: usize, is_joined: bool) -> impl Iterator<Item = usize> {
    let far_end = |end: usize| (is_joined && length > 2).then_some(end);
    let after = if place + 1 < length { Some(place + 1) } else { far_end(0) };
    after.into_iter().chain(place.checked_sub(1).or(far_end(length - 1)))
}

/// As the options of a spec, each after its comma.
impl Display for Surface {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.wrap {
            Wrap::Flat => "",
            Wrap::Cylinder => ",cylinder",
            Wrap::Torus => ",torus",
        })?;
        self.shape.iter().try_for_each(|shape| {
            write!(
                out,
                ",shape={}",
                self.board.write(|cell| if shape.has(cell) { '.' } else { 'x' })
            )
        })
    }
}
