//! A position of a subset game: the free cells, and the plane.

use crate::error::{Error, Result};
use crate::game::grid::Cells;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Field {
    pub(crate) free: Cells,
    /// `None` before the knight is placed.
    pub(crate) plane: Option<usize>,
}

/// The free cells and the side to move, from a bitboard of so many `cells`. If the game
/// `has_sides`, 1 may follow for the second.
#[inline]
pub(crate) fn bitboard(numbers: &[u64], cells: usize, has_sides: bool) -> Result<(Cells, usize)> {
    let (free, side) = match *numbers {
        _ if cells > 64 => {
            return Err(Error::bad_input("a bitboard holds 64 cells; write this board as text"));
        }
        [free] | [free, 0] => (free, 0),
        [free, 1] if has_sides => (free, 1),
        _ => {
            return Err(Error::bad_input(
                "give a bitboard of the free cells and, where the sides differ, 0 or 1 for the \
                 side to move",
            ));
        }
    };
    if free.checked_shr(cells as u32).unwrap_or(0) != 0 {
        return Err(Error::bad_input(format!("the board has only the bits 0 to {}", cells - 1)));
    }
    Ok((Cells::from_bits(free), side))
}
