//! The subset kernel's plan: the moves in terms of bits, the order of the slabs, and what each
//! slab reads.

use std::ops::Range;

use super::index::SubsetIndex;
use super::scheme::{Climb, Kind, Scheme};
use crate::error::Result;
use crate::game::Metric;
use crate::game::grid::members;
use crate::slabs::{Estimate, peak_cache_bytes};
use crate::table::Layout;

/// A move from one plane to another that uses up some bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) uses: u64,
}

/// A move that leaves the slab, as it looks in the stored slab that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Exit {
    /// The symmetry that takes this slab's numbering to that one's.
    pub(super) symmetry: usize,
    pub(super) from: usize,
    pub(super) slab: usize,
    pub(super) to: usize,
    /// The local bit that it uses, if any.
    pub(super) uses: u64,
}

pub(super) struct Slab {
    pub(super) pattern: u64,
    /// The slab patterns that this one answers for. None if it has an idle cell, and so no values.
    pub(super) weight: u64,
    pub(super) exits: Vec<Exit>,
    pub(super) last_reader: usize,
}

pub(super) struct Plan {
    pub(super) moves: Vec<Move>,
    /// In tiers by the number of free slab cells, since every exit uses one up.
    pub(super) slabs: Vec<Slab>,
    pub(super) slots: Vec<Range<u64>>,
}

fn moves(index: &SubsetIndex) -> Vec<Move> {
    let (scheme, mut moves) = (index.scheme, Vec::new());
    let bit = |cell: usize| 1 << index.numbering.bit_of_cell[cell];
    for cell in 0..scheme.board.cells() {
        for other in scheme.neighbours(cell) {
            let (from, to, uses) = match scheme.kind {
                Kind::Knight | Kind::Tour => (cell, other, bit(cell)),
                _ if other < cell => continue,
                Kind::Cram | Kind::MisereCram => (0, 0, bit(cell) | bit(other)),
                Kind::Domineering if other == cell + scheme.board.columns => {
                    (0, 1, bit(cell) | bit(other))
                }
                Kind::Domineering => (1, 0, bit(cell) | bit(other)),
            };
            moves.push(Move { from, to, uses });
        }
    }
    moves
}

impl Plan {
    pub(super) fn new(index: &SubsetIndex) -> Self {
        let (moves, local) = (moves(index), (1 << index.local_bits) - 1);
        let mut order = index.classes.clone();
        order.sort_by_key(|pattern| pattern.count_ones());
        let mut slab_of_class = vec![0; order.len()];
        order.iter().enumerate().for_each(|(slab, &it)| slab_of_class[index.class_of(it)] = slab);
        // The slab that answers for a pattern, and the first symmetry that leads there.
        let home = |pattern: u64| {
            let (class, symmetry) = index.home(pattern);
            (slab_of_class[class], symmetry)
        };

        let new_slab =
            |(last_reader, &pattern)| Slab { pattern, weight: 0, exits: Vec::new(), last_reader };
        let mut slabs: Vec<Slab> = order.iter().enumerate().map(new_slab).collect();
        let patterns = 1 << (index.numbering.bits() - index.local_bits);
        (0..patterns).for_each(|pattern| slabs[home(pattern << index.local_bits).0].weight += 1);
        for number in 0..slabs.len() {
            let Slab { pattern, weight, .. } = slabs[number];
            for &Move { from, to, uses } in moves.iter().filter(|it| weight > 0 && it.uses > local)
            {
                if (uses | index.own_bit(to)) & !(pattern | local) == 0 {
                    let (slab, symmetry) = home(pattern & !uses);
                    let (to, uses) = (
                        index.plane_image(symmetry, to),
                        index.numbering.images(uses & local)[symmetry],
                    );
                    slabs[number].exits.push(Exit { symmetry, from, slab, to, uses });
                    slabs[slab].last_reader = number;
                }
            }
            slabs[number].exits.sort_unstable();
            slabs[number].exits.dedup();
        }
        let first_slot = |pattern: &u64| index.class_of(*pattern) as u64 * index.slab_slots();
        let slots =
            order.iter().map(first_slot).map(|first| first..first + index.slab_slots()).collect();
        Self { moves, slabs, slots }
    }
}

pub(crate) fn estimate(scheme: Scheme, metric: Metric) -> Result<Estimate> {
    let index = SubsetIndex::new(scheme)?;
    let (plan, plane_bytes) = (Plan::new(&index), index.slab_slots() / 8);
    let Climb { rungs, planes, coded_planes, scratch_planes } = scheme.climb(metric);
    let cached =
        |slab: &Slab| (if slab.weight > 0 { planes * plane_bytes } else { 0 }, slab.last_reader);
    let not_idle =
        |bit: usize| 1.0 - 0.44 * 0.5f64.powi(index.numbering.neighbours[bit].count_ones() as i32);
    let stored_share = members(index.may_idle).map(not_idle).product::<f64>()
        * if scheme.has_knight() { 0.5 } else { 1.0 }
        / 2f64.powi(index.padding.count_ones() as i32);
    let coded_share = coded_planes
        * match scheme.kind {
            Kind::Tour => 0.03,
            Kind::Knight if metric != Metric::Distance => 0.25,
            _ => 0.58,
        };
    Ok(Estimate {
        positions: scheme.positions(),
        table_bytes: (index.slots() as f64 / 8.0 * stored_share * coded_share) as u64
            + index.slots() / index.block_slots() as u64 * 14,
        seconds: index.slots() as f64 * (0.15e-9 * planes as f64 + 0.25e-9 * rungs as f64),
        fixed_bytes: 2 * planes * plane_bytes,
        thread_bytes: (2 * planes + scratch_planes + 1) * plane_bytes,
        // The room for slabs in hand, above, holds these too while there is no need to restore any.
        cache_bytes: peak_cache_bytes(plan.slabs.iter().map(cached))
            .saturating_sub(6 * planes * plane_bytes),
        spreadable: true,
        is_lower_bound: false,
    })
}
