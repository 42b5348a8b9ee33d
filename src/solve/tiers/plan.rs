//! The tiers of a table, cut into slabs, and the keys in each.
//!
//! Slabs end where tiers and stripes do, so they depend on nothing but the table. They are numbered
//! in the order of solving, from the last slot to the first.

use std::ops::Range;

use super::finder::Finder;
use super::search::Found;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::table::{Address, STRIPE_SLOTS};

pub(crate) struct TierPlan<'a, K> {
    /// Without this, each slot is its own key.
    found: Option<&'a Found<K>>,
    pub(super) slabs: Vec<Range<u64>>,
    /// The address of each slab's first position. They fall.
    firsts: Vec<Address<K>>,
    /// In the order of solving.
    pub(super) tiers: Vec<Tier>,
}

pub(super) struct Tier {
    pub(super) slots: Range<u64>,
    pub(super) slabs: Range<usize>,
    /// Whether it has inner moves, if a search has shown that.
    pub(super) is_open: Option<bool>,
    /// The last tier to be solved that may have a move into this one.
    pub(super) last_reader: usize,
}

impl TierPlan<'_, u64> {
    /// For an index of so many `slots`, whose tiers start at `starts`. The first starts at 0.
    pub(crate) fn of_index(starts: &[u64], slots: u64) -> Self {
        let ends = starts.iter().skip(1).chain([&slots]);
        let tiers = starts.iter().zip(ends).map(|(&start, &end)| start..end);
        let tiers: Vec<_> = tiers.filter(|slots| !slots.is_empty()).collect();
        Self::new(None, tiers.into_iter().map(|slots| (slots, None, 0)).collect())
    }
}

impl<'a, K: Unsigned> TierPlan<'a, K> {
    pub(crate) fn of_found(found: &'a Found<K>) -> Self {
        let (tiers, mut first_reader) = (found.tiers(), 0);
        let described = tiers.iter().enumerate().map(|(nth, tier)| {
            while first_reader < nth && tiers[first_reader].reach < tier.number {
                first_reader += 1;
            }
            (tier.slots.clone(), Some(tier.is_open), first_reader)
        });
        Self::new(Some(found), described.collect())
    }

    /// Takes, in slot order, each tier's slots, whether it is open, and the first that leads to it.
    fn new(found: Option<&'a Found<K>>, rising: Vec<(Range<u64>, Option<bool>, usize)>) -> Self {
        let (mut slabs, mut tiers, count) = (Vec::new(), Vec::new(), rising.len());
        for (slots, is_open, first_reader) in rising.into_iter().rev() {
            let (first_slab, mut end) = (slabs.len(), slots.end);
            while end > slots.start {
                let start = slots.start.max((end - 1) / STRIPE_SLOTS as u64 * STRIPE_SLOTS as u64);
                slabs.push(start..end);
                end = start;
            }
            let last_reader = count - 1 - first_reader;
            tiers.push(Tier { slots, slabs: first_slab..slabs.len(), is_open, last_reader });
        }
        let first = |slots: &Range<u64>| match found {
            Some(found) => found.address(slots.start),
            None => Address { tier: 0, key: K::widen(slots.start) },
        };
        let firsts = slabs.iter().map(first).collect();
        Self { found, slabs, firsts, tiers }
    }

    pub(super) fn tier_of(&self, slab: usize) -> usize {
        self.tiers.partition_point(|tier| tier.slabs.end <= slab)
    }

    /// Replaces `keys` by those of a slab or a tier. A few slots at the end may have none.
    pub(super) fn read_keys(&self, slots: &Range<u64>, keys: &mut Vec<K>) -> Result<()> {
        keys.clear();
        match self.found {
            Some(found) => found.read(slots, keys)?,
            None => keys.extend(slots.clone().map(K::widen)),
        }
        Ok(())
    }

    /// The keys of a whole tier.
    pub(super) fn finder(&self, Tier { slots, .. }: &Tier) -> Result<Finder<K>> {
        if self.found.is_none() {
            let len = (slots.end - slots.start) as usize;
            return Ok(Finder::consecutive(K::widen(slots.start), len));
        }
        let mut keys = Vec::new();
        self.read_keys(slots, &mut keys)?;
        Ok(Finder::new(keys.into()))
    }

    /// The bytes a slot that [`TierPlan::finder`] holds.
    pub(super) fn key_bytes(&self) -> u64 {
        if self.found.is_some() { size_of::<K>() as u64 + 1 } else { 0 }
    }

    /// The one slab that could hold an address, or the number of slabs if it comes before them all.
    pub(super) fn slab_of(&self, address: Address<K>) -> usize {
        self.firsts.partition_point(|&first| first > address)
    }

    /// The lowest and the highest address for which [`TierPlan::slab_of`] gives one of `slabs`.
    pub(super) fn bounds(&self, slabs: Range<usize>) -> [Address<K>; 2] {
        let last = match slabs.start.checked_sub(1).map(|next| self.firsts[next]) {
            Some(Address { tier, key }) if key > K::zero() => Address { tier, key: key - K::one() },
            Some(Address { tier, .. }) => Address { tier: tier - 1, key: K::max_value() },
            None => Address { tier: u32::MAX, key: K::max_value() },
        };
        [self.firsts[slabs.end - 1], last]
    }
}
