//! How Chomp's slots are cut into slabs.
//!
//! A *piece* is all shapes that share their first rows, as few rows as keep it in cache. A slab is
//! a run of pieces that differ only in the last of those rows. Every bite lowers the area of the
//! shared rows, so slabs in order of that area come after all that they read. They are then put in
//! the order in which countless threads could begin them, so that fewer threads seldom wait.

use std::ops::Range;

use super::index::ChompIndex;
use super::rules::Shape;

/// A slab takes in more pieces until it has this many times the slots of the largest piece.
const SLAB_OVER_PIECE: u64 = 2;

/// What a slab is sorted by, its slots, and its [sizes](ChompPlan::sizes).
type Cut = (u64, Range<u64>, (u32, u32));

pub(super) struct ChompPlan {
    pub(super) slots: Vec<Range<u64>>,
    /// For each slab, how many rows all its shapes share, and how many pieces it has.
    sizes: Vec<(u32, u32)>,
    /// The first slot and the number of each slab, in slot order.
    by_slot: Vec<(u64, usize)>,
}

pub(super) struct Slab {
    /// The rows that all its shapes share.
    pub(super) shared: Shape,
    /// The lengths of the next row, one for each piece.
    pub(super) lengths: Range<usize>,
}

impl ChompPlan {
    pub(super) fn new(index: &ChompIndex, piece_slots: u64) -> Self {
        let mut slabs = Vec::new();
        cut(index, piece_slots, (0, 0, 0), index.columns, &mut slabs);
        let by_area = Self::sorted(&slabs);
        let begun = by_area.earliest_beginnings(index);
        slabs.iter_mut().zip(by_area.by_slot).for_each(|(cut, (_, slab))| cut.0 = begun[slab]);
        Self::sorted(&slabs)
    }

    /// From `slabs` in slot order.
    fn sorted(slabs: &[Cut]) -> Self {
        let mut by_slot: Vec<(u64, usize)> =
            slabs.iter().map(|(_, slots, _)| (slots.start, 0)).collect();
        let mut order: Vec<usize> = (0..slabs.len()).collect();
        order.sort_by_key(|&place| slabs[place].0);
        order.iter().enumerate().for_each(|(slab, &place)| by_slot[place].1 = slab);
        let (slots, sizes) =
            order.into_iter().map(|place| (slabs[place].1.clone(), slabs[place].2)).unzip();
        Self { slots, sizes, by_slot }
    }

    /// When each slab's inputs are solved, if a slot takes one unit of time. Any bite can be made a
    /// square at a time, and one square less than a slab's first shape leads to all the slabs that
    /// one square less than any of its shapes does.
    fn earliest_beginnings(&self, index: &ChompIndex) -> Vec<u64> {
        let mut begun: Vec<u64> = Vec::with_capacity(self.slots.len());
        for &Range { start, .. } in &self.slots {
            let shape = index.unrank(index.rows, start);
            let corners = (0..shape.len()).filter(|&row| shape.get(row + 1) != Some(&shape[row]));
            let solved = corners.map(|row| {
                let step = index.shapes(index.rows - row - 1, shape[row] as usize - 1);
                let input = self.slab_holding(start - step);
                begun[input] + (self.slots[input].end - self.slots[input].start)
            });
            begun.push(solved.max().unwrap_or(0));
        }
        begun
    }

    pub(super) fn slab(&self, index: &ChompIndex, slab: usize) -> Slab {
        let ((shared_rows, pieces), mut shared) =
            (self.sizes[slab], index.unrank(index.rows, self.slots[slab].start));
        let first = shared.get(shared_rows as usize).map_or(0, |&length| length as usize);
        shared.truncate(shared_rows as usize);
        Slab { shared, lengths: first..first + pieces as usize }
    }

    pub(super) fn slab_holding(&self, slot: u64) -> usize {
        self.by_slot[self.by_slot.partition_point(|&(first, _)| first <= slot) - 1].1
    }
}

/// Lists the area, slots and sizes of the slabs that share `rows` rows, the last `longest` long.
fn cut(
    index: &ChompIndex,
    piece_slots: u64,
    (rows, area, first_slot): (usize, usize, u64),
    longest: usize,
    slabs: &mut Vec<Cut>,
) {
    let slot = |length: usize| first_slot + index.shorter_than(index.rows - rows, length);
    let is_piece =
        |length: usize| length <= longest && slot(length + 1) - slot(length) <= piece_slots;
    let mut first = 0;
    while is_piece(first) {
        let mut end = first + 1;
        while is_piece(end) && slot(end) - slot(first) < SLAB_OVER_PIECE * piece_slots {
            end += 1;
        }
        let sizes = (rows as u32, (end - first) as u32);
        slabs.push(((area + first) as u64, slot(first)..slot(end), sizes));
        first = end;
    }
    for length in first..=longest {
        cut(index, piece_slots, (rows + 1, area + length, slot(length)), length, slabs);
    }
}

#[cfg(test)]
mod tests {
    use super::super::rules::Chomp;
    use super::*;
    use crate::table::Layout;

    /// A slab that came before one of its inputs would wait for ever.
    #[test]
    fn no_bite_leads_to_a_later_slab() {
        let mut random = fastrand::Rng::with_seed(21);
        for _ in 0..40 {
            let index = ChompIndex::new(&Chomp::new(random.usize(1..7), random.usize(1..10)));
            let plan = ChompPlan::new(&index, random.u64(1..100));
            for slot in 0..index.slots() {
                let (shape, slab) = (index.unrank(index.rows, slot), plan.slab_holding(slot));
                assert!(plan.slots[slab].contains(&slot));
                index.each_bite(index.rows, &shape, slot, |child| {
                    assert!(plan.slab_holding(child) <= slab, "{shape:?}");
                });
            }
        }
    }
}
