//! What a table of a subset game takes in time, memory and disk.

use super::index::SubsetIndex;
use super::plan::{Slab, SubsetPlan};
use super::rules::Play;
use crate::bits::VECTOR_CELLS;
use crate::game::Metric;
use crate::game::sets::members;
use crate::kernels::ladder::Climb;
use crate::slabs::{Estimate, peak_cache_bytes};
use crate::table::Layout;

/// The times below were measured on Cram 6x6, which has so many moves.
const MOVES_OF_CRAM: f64 = 60.0;
/// A move within a vector is taken several times for every vector, and others once for a quarter.
const COST_WITHIN_VECTOR: f64 = 12.0;

impl SubsetIndex {
    fn climb(&self, metric: Metric) -> Climb {
        let smallest = self.moves.iter().map(|it| it.uses.count_ones()).min().unwrap_or(1);
        let longest = self.rules.cells() as u64 / u64::from(smallest);
        let climb = match self.is_on_rectangle() {
            true => Climb::on_rectangle(metric, longest),
            false => Climb::new(metric, longest, longest + 1),
        };
        match metric {
            Metric::Nimber if self.rules.has_knight() => Climb { rungs: 4, planes: 2, ..climb },
            _ => climb,
        }
    }

    /// The time of a pass over that of one in Cram, for as many slots.
    fn pass_cost(&self) -> f64 {
        let is_repeated = |uses: u64| uses >> VECTOR_CELLS == 0 && !self.rules.has_knight();
        let cost = |uses| if is_repeated(uses) { COST_WITHIN_VECTOR } else { 1.0 };
        let moves: f64 = self.moves.iter().map(|it| cost(it.uses)).sum();
        (moves / self.rules.planes() as f64 / MOVES_OF_CRAM).max(1.0)
    }

    pub(crate) fn estimate(&self, metric: Metric) -> Estimate {
        let (plan, plane_bytes) = (SubsetPlan::new(self), self.slab_slots() / 8);
        let Climb { rungs, planes, coded_planes, scratch_planes } = self.climb(metric);
        let cached = |slab: &Slab| {
            (if slab.weight > 0 { planes * plane_bytes } else { 0 }, slab.last_reader)
        };
        let not_idle = |bit: usize| {
            1.0 - 0.44 * 0.5f64.powi(self.numbering.neighbours[bit].count_ones() as i32)
        };
        let stored_share = members(self.may_idle).map(not_idle).product::<f64>()
            * if self.rules.has_knight() { 0.5 } else { 1.0 }
            * 0.9955_f64.powi(self.twins.len() as i32)
            * if self.sums.is_some() { 0.947_f64.powi(self.rules.cells() as i32) } else { 1.0 }
            / 2f64.powi(self.padding.count_ones() as i32);
        let coded_share = coded_planes
            * match self.rules.play {
                Play::Tour => 0.03,
                Play::Knight if metric != Metric::Distance => 0.25,
                _ => 0.58,
            };
        let slot_seconds = 0.15e-9 * planes as f64 + 0.25e-9 * rungs as f64 * self.pass_cost();
        Estimate {
            positions: self.rules.positions(),
            table_bytes: (self.slots() as f64 / 8.0 * stored_share * coded_share) as u64
                + self.slots() / self.block_slots() as u64 * 14,
            seconds: self.slots() as f64 * slot_seconds,
            fixed_bytes: 2 * planes * plane_bytes,
            thread_bytes: (2 * planes + scratch_planes + 1) * plane_bytes,
            // The room for slabs in hand, above, holds these too while there is no need to restore any.
            cache_bytes: peak_cache_bytes(plan.slabs.iter().map(cached))
                .saturating_sub(6 * planes * plane_bytes),
            spreadable: true,
            ..Estimate::default()
        }
    }
}
