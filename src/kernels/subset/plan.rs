//! The subset kernel's plan: the order of the slabs, and what each slab reads.

use std::ops::Range;

use super::index::SubsetIndex;
use super::rules::Move;

/// A move that leaves the slab, as it looks in the stored slab that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Exit {
    /// The symmetry that takes this slab's numbering to that one's.
    pub(super) symmetry: usize,
    pub(super) from: usize,
    pub(super) slab: usize,
    pub(super) to: usize,
    /// The local bits that it uses.
    pub(super) uses: u64,
}

pub(super) struct Slab {
    pub(super) pattern: u64,
    /// The slab patterns that this one answers for. None if it has an idle cell, and so no values.
    pub(super) weight: u64,
    pub(super) last_reader: usize,
}

pub(super) struct SubsetPlan<'a> {
    index: &'a SubsetIndex,
    /// In tiers by the number of free slab cells, since every exit uses one up.
    pub(super) slabs: Vec<Slab>,
    pub(super) slots: Vec<Range<u64>>,
    slab_of_class: Vec<usize>,
}

impl<'a> SubsetPlan<'a> {
    pub(super) fn new(index: &'a SubsetIndex) -> Self {
        let mut order = index.classes.clone();
        order.sort_by_key(|pattern| pattern.count_ones());
        let mut slab_of_class = vec![0; order.len()];
        order.iter().enumerate().for_each(|(slab, &it)| slab_of_class[index.class_of(it)] = slab);
        let first_slot = |pattern: &u64| index.class_of(*pattern) as u64 * index.slab_slots();
        let slots =
            order.iter().map(first_slot).map(|first| first..first + index.slab_slots()).collect();
        let new_slab = |(last_reader, &pattern)| Slab { pattern, weight: 0, last_reader };
        let slabs = order.iter().enumerate().map(new_slab).collect();
        let mut plan = Self { index, slabs, slots, slab_of_class };

        for pattern in 0..1 << (index.numbering.bits() - index.local_bits) {
            let (slab, _) = plan.home(pattern << index.local_bits);
            plan.slabs[slab].weight += 1;
        }
        // However many moves there are, few differ in the slab's cells.
        let mut leaving: Vec<_> = index.moves.iter().filter_map(|it| plan.slab_part(it)).collect();
        leaving.sort_unstable();
        leaving.dedup();
        for number in 0..plan.slabs.len() {
            let Slab { pattern, weight, .. } = plan.slabs[number];
            for (_, used) in leaving.iter().filter(|it| weight > 0 && it.0 & !pattern == 0) {
                let (reached, _) = plan.home(pattern & !used);
                plan.slabs[reached].last_reader = number;
            }
        }
        plan
    }

    /// The slab that answers for a pattern, and the first symmetry that leads there.
    fn home(&self, pattern: u64) -> (usize, usize) {
        let (class, symmetry) = self.index.home(pattern);
        (self.slab_of_class[class], symmetry)
    }

    /// The slab's bits that a move needs free, and those that it uses, if it uses any.
    fn slab_part(&self, step: &Move) -> Option<(u64, u64)> {
        let slab_bits = !0 << self.index.local_bits;
        let (needed, used) = (step.uses | self.index.own_bit(step.to), step.uses & slab_bits);
        (used != 0).then_some((needed & slab_bits, used))
    }

    /// In order. They are not kept, since a game may have thousands for each slab.
    pub(super) fn exits(&self, pattern: u64) -> Vec<Exit> {
        let exit = |step: &Move| {
            let (_, used) = self.slab_part(step).filter(|(needed, _)| needed & !pattern == 0)?;
            let (slab, symmetry) = self.home(pattern & !used);
            let to = self.index.plane_image(symmetry, step.to);
            let uses = self.index.numbering.images(step.uses ^ used)[symmetry];
            Some(Exit { symmetry, from: step.from, slab, to, uses })
        };
        let mut exits: Vec<_> = self.index.moves.iter().filter_map(exit).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }
}
