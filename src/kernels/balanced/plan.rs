//! The order of the slabs of balanced sets, and what each slab reads.

use std::ops::Range;

use super::index::BalancedIndex;
use crate::game::sets::members;

/// A move that uses a slab cell, as it looks in the stored slab that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Exit {
    /// The symmetry that takes this slab's numbering to that one's.
    pub(super) symmetry: usize,
    pub(super) slab: usize,
    /// The local bit that it uses, if any.
    pub(super) uses: u64,
}

pub(super) struct BalancedPlan {
    /// Each slab's class: by the number of free slab cells, since every exit uses one up.
    pub(super) classes: Vec<usize>,
    pub(super) slots: Vec<Range<u64>>,
    pub(super) last_readers: Vec<usize>,
    slab_of_class: Vec<usize>,
}

impl BalancedPlan {
    pub(super) fn new(index: &BalancedIndex) -> Self {
        let mut classes: Vec<usize> = (0..index.classes.len()).collect();
        classes.sort_by_key(|&class| index.classes[class].count_ones());
        let mut slab_of_class = vec![0; classes.len()];
        classes.iter().enumerate().for_each(|(slab, &class)| slab_of_class[class] = slab);
        let slots = classes.iter().map(|&it| index.starts[it]..index.starts[it + 1]).collect();
        let last_readers = (0..classes.len()).collect();
        let mut plan = Self { classes, slots, last_readers, slab_of_class };
        for slab in 0..plan.classes.len() {
            for exit in plan.exits(index, slab) {
                plan.last_readers[exit.slab] = slab;
            }
        }
        plan
    }

    /// In order.
    pub(super) fn exits(&self, index: &BalancedIndex, slab: usize) -> Vec<Exit> {
        let (pattern, numbering) = (index.classes[self.classes[slab]], &index.numbering);
        let (local, mut exits) = ((1 << index.local_bits()) - 1, Vec::new());
        for bit in members(pattern) {
            for other in members(numbering.neighbours[bit] & (pattern | local) & ((1 << bit) - 1)) {
                let (reached, symmetry) = numbering.least_image(pattern & !(1 << bit | 1 << other));
                if index.stack_of(reached).is_some() {
                    let slab = self.slab_of_class[index.class_of(reached)];
                    let uses = numbering.images(1 << other & local)[symmetry];
                    exits.push(Exit { symmetry, slab, uses });
                }
            }
        }
        exits.sort_unstable();
        exits.dedup();
        exits
    }
}
