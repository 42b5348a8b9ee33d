//! Which positions of a game that is not built in have their symmetries and un-moves checked.
//!
//! A check costs as much as solving a few positions, so one slot in some hundreds adds a few percent
//! to a run. A small game gets more, up to every move of every position.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::network::Network;
use crate::error::Result;

/// Checks beyond the share of each slot, which the parts of a table divide among them.
const EXTRA_CHECKS: u64 = 1 << 11;
const MOST_CHECKS_A_SLOT: u64 = 16;
const SLOTS_A_SYMMETRY_CHECK: u64 = 512;
/// So many images cost as much to list as a whole check otherwise does.
const IMAGES_A_CHECK: usize = 16;

/// The checks of one of the `parts` of a table, such as a slab or a tier.
#[derive(Clone, Copy)]
pub(super) struct Checks {
    slots: u64,
    count: u64,
}

impl Checks {
    pub(super) fn new(slots: u64, slots_a_check: u64, parts: usize) -> Self {
        let count = slots / slots_a_check + EXTRA_CHECKS.div_ceil(parts as u64);
        Self { slots, count: count.min(slots * MOST_CHECKS_A_SLOT) }
    }

    pub(super) fn numbers(self) -> Range<u64> {
        0..self.count
    }

    /// The place within the part that a check looks at, and a number that picks a move or an image.
    /// Places are spread evenly, and one that comes again gets the next number.
    pub(super) fn pick(self, number: u64) -> (u64, usize) {
        let strata = self.count.min(self.slots);
        let (round, stratum) = (number / strata, number % strata);
        let [start, end] = [stratum, stratum + 1].map(|it| it * self.slots / strata);
        let random = xxh3_64(&stratum.to_le_bytes());
        (start + random % (end - start), ((random >> 48) + round) as usize)
    }
}

/// Checks the symmetries in one of the `parts` of a table, given its length and the key at a place.
pub(crate) fn check_symmetries<K>(
    network: &dyn Network<K>,
    (slots, key): (u64, &dyn Fn(u64) -> K),
    parts: usize,
) -> Result<()> {
    let Some(audit) = network.audit() else { return Ok(()) };
    let checks = Checks::new(slots, SLOTS_A_SYMMETRY_CHECK, parts);
    let mut numbers = checks.numbers();
    while let Some((place, nth)) = numbers.next().map(|number| checks.pick(number)) {
        let Some(position) = network.position(key(place)) else { continue };
        let images = audit.spot_check(&position, nth)?;
        numbers.start += (images / IMAGES_A_CHECK) as u64;
    }
    Ok(())
}
