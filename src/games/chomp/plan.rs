//! How Chomp's slots are cut into slabs.
//!
//! A *piece* is all shapes that share their first rows, as few rows as keep it in cache. A slab is
//! a run of pieces that differ only in the last of those rows. Every bite lowers the area of the
//! shared rows, so slabs in order of that area come after all that they read, and slabs of equal
//! area can be solved side by side.

use std::ops::Range;

use super::index::ChompIndex;
use super::rules::Shape;

/// A slab takes in more pieces until it has this many times the slots of the largest piece.
const SLAB_OVER_PIECE: u64 = 2;

pub(super) struct Plan {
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

impl Plan {
    pub(super) fn new(index: &ChompIndex, piece_slots: u64) -> Self {
        let mut slabs = Vec::new();
        cut(index, piece_slots, (0, 0, 0), index.columns, &mut slabs);
        let mut by_slot: Vec<(u64, usize)> =
            slabs.iter().map(|(_, slots, _)| (slots.start, 0)).collect();
        let mut order: Vec<usize> = (0..slabs.len()).collect();
        order.sort_by_key(|&place| slabs[place].0);
        order.iter().enumerate().for_each(|(slab, &place)| by_slot[place].1 = slab);
        let (slots, sizes) =
            order.into_iter().map(|place| (slabs[place].1.clone(), slabs[place].2)).unzip();
        Self { slots, sizes, by_slot }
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
    slabs: &mut Vec<(usize, Range<u64>, (u32, u32))>,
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
        slabs.push((area + first, slot(first)..slot(end), (rows as u32, (end - first) as u32)));
        first = end;
    }
    for length in first..=longest {
        cut(index, piece_slots, (rows + 1, area + length, slot(length)), length, slabs);
    }
}
