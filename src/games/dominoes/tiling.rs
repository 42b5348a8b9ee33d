//! Which positions play can reach: those whose covered cells can be tiled with dominoes. In
//! Domineering the sides must also have laid them in turn.

use super::rules::{Dominoes, HORIZONTAL};
use crate::kernels::subset::Field;

impl Dominoes {
    /// `None` on a board of more than 64 cells, which has no table.
    pub(super) fn is_tiled(&self, field: &Field) -> Option<bool> {
        let board = self.board();
        let covered = !field.free.bits() & u64::MAX >> 64usize.checked_sub(board.cells())?;
        let dominoes = covered.count_ones() / 2;
        let is_in_turn =
            !self.has_sides() || (dominoes % 2 == 1) == (field.plane == Some(HORIZONTAL));
        let vertical = self.has_sides().then_some(dominoes.div_ceil(2));
        Some(is_in_turn && self.is_balanced(&field.free) && tiles(covered, board.columns, vertical))
    }
}

/// Whether the `cells` can be tiled, with so many `vertical` dominoes if that is given. The first
/// cell can only pair with the one to its right or the one below.
fn tiles(cells: u64, columns: usize, vertical: Option<u32>) -> bool {
    if cells == 0 {
        return vertical.is_none_or(|left| left == 0);
    }
    let first = cells.trailing_zeros() as usize;
    let tiles_with = |second: usize, vertical| {
        second < 64
            && cells >> second & 1 == 1
            && tiles(cells ^ 1 << first ^ 1 << second, columns, vertical)
    };
    !(first + 1).is_multiple_of(columns) && tiles_with(first + 1, vertical)
        || vertical != Some(0) && tiles_with(first + columns, vertical.map(|left| left - 1))
}
