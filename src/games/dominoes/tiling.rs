//! Which positions play can reach: those whose covered cells can be tiled with dominoes. In
//! Domineering the sides must also have laid them in turn.

use super::rules::{Dominoes, HORIZONTAL, VERTICAL};
use crate::game::Game;
use crate::kernels::subset::Field;

impl Dominoes {
    /// `None` on a board of more than 64 cells.
    pub(super) fn is_tiled(&self, field: &Field) -> Option<bool> {
        if self.board().cells() > 64 {
            return None;
        }
        let covered = self.start().free.bits() & !field.free.bits();
        let dominoes = covered.count_ones() / 2;
        let is_in_turn =
            !self.has_sides() || (dominoes % 2 == 1) == (field.plane == Some(HORIZONTAL));
        // Across a joined edge, a domino may cover two cells of one colour.
        let may_tile = covered.count_ones().is_multiple_of(2)
            && (!self.surface.is_flat() || self.is_balanced(&field.free));
        let vertical = self.has_sides().then_some(dominoes.div_ceil(2));
        Some(is_in_turn && may_tile && self.tiles(covered, vertical))
    }

    /// Whether the `cells` can be tiled, with so many `vertical` dominoes if that is given.
    fn tiles(&self, cells: u64, vertical: Option<u32>) -> bool {
        if cells == 0 {
            return vertical.is_none_or(|left| left == 0);
        }
        let first = cells.trailing_zeros() as usize;
        self.surface.neighbours(first).filter(|second| cells >> second & 1 == 1).any(|second| {
            let used = u32::from(self.side_of([first, second]) == VERTICAL);
            vertical.is_none_or(|left| left >= used)
                && self.tiles(cells ^ 1 << first ^ 1 << second, vertical.map(|left| left - used))
        })
    }
}
