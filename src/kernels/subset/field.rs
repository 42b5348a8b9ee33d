//! A position of a subset game: the free cells, and the plane.

use crate::game::grid::Cells;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Field {
    pub(crate) free: Cells,
    /// `None` before the knight is placed.
    pub(crate) plane: Option<usize>,
}
