//! The cache of solved slabs: those that are held in memory for later slabs to read.
//!
//! A slab leaves it once its last reader is solved, or sooner if the cache outgrows its budget. It
//! can always be restored from the journal.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::bits::{Planes, Vector};
use crate::sys::resident_bytes;

/// So many spares are kept whatever their size. A kernel's estimate allows for them.
const FREE_SPARES: usize = 2;
/// The process's resident memory is measured whenever this much more has entered the cache.
const MEASURE_EVERY_BYTES: u64 = 1 << 19;

/// A solved slab that the cache can hold. Its default must take no memory.
pub(crate) trait Cacheable: Any + Default + Send + Sync {
    fn bytes(&self) -> u64;
}

/// A solved slab of any kernel.
pub(super) type AnySlab = Arc<dyn Any + Send + Sync>;

/// The slab as its own type.
pub(super) fn typed<S: Cacheable>(slab: AnySlab) -> Arc<S> {
    slab.downcast().expect("the slabs of a run have one type")
}

impl Cacheable for () {
    fn bytes(&self) -> u64 {
        0
    }
}

impl Cacheable for Planes {
    fn bytes(&self) -> u64 {
        (self.capacity() * size_of::<Vector>()) as u64
    }
}

/// How much memory solved slabs may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) cache_bytes: u64,
    /// The cache shrinks if the whole process grows beyond this.
    pub(crate) resident_bytes: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self { cache_bytes: u64::MAX, resident_bytes: u64::MAX };
}

/// Each slab has a lock of its own, so that threads can read different slabs without meeting.
pub(super) struct SlabCache {
    places: Box<[Mutex<Entry>]>,
    resident_limit: u64,
    usage: Mutex<Usage>,
}

#[derive(Default)]
struct Entry {
    slab: Option<AnySlab>,
    /// Whether it has been read since it was last considered for eviction.
    is_in_use: bool,
    /// The slots read from the journal since it was last in memory.
    slots_read_back: u64,
}

/// What the cache holds, and how much it may.
#[derive(Default)]
struct Usage {
    /// The number and bytes of each slab held, in the order of eviction: first those whose last
    /// reader is furthest ahead, and among those the one that joined the queue first.
    queue: BTreeMap<(Reverse<usize>, u64), (usize, u64)>,
    /// How many times a slab has joined the queue.
    arrivals: u64,
    bytes: u64,
    budget: u64,
    /// The bytes taken in since the process's resident memory was last measured.
    unmeasured: u64,
    highest_resident: u64,
    /// Dropped slabs and their bytes, kept to be used again, since fresh pages are slow to come by.
    spares: Vec<(AnySlab, u64)>,
    spare_bytes: u64,
    /// The most `bytes` so far. Spares only fill the room below that, and so never raise the peak.
    most_bytes: u64,
    /// Spares pile up only for a kernel that takes them.
    are_spares_taken: bool,
}

impl Usage {
    fn enqueue(&mut self, last_reader: usize, slab_and_bytes: (usize, u64)) {
        self.arrivals += 1;
        self.queue.insert((Reverse(last_reader), self.arrivals), slab_and_bytes);
    }

    fn take_spare(&mut self) -> Option<AnySlab> {
        let (spare, bytes) = self.spares.pop()?;
        self.spare_bytes -= bytes;
        Some(spare)
    }

    fn drop_excess_spares(&mut self) {
        let room = if self.are_spares_taken { self.most_bytes.min(self.budget) } else { 0 };
        while self.spares.len() > FREE_SPARES && self.bytes + self.spare_bytes > room {
            self.take_spare();
        }
    }
}

impl SlabCache {
    pub(super) fn new(slabs: usize, Budget { cache_bytes, resident_bytes }: Budget) -> Self {
        let usage = Usage { budget: cache_bytes, ..Usage::default() };
        let places = (0..slabs).map(|_| Mutex::default()).collect();
        Self { places, resident_limit: resident_bytes, usage: Mutex::new(usage) }
    }

    pub(super) fn get(&self, slab: usize) -> Option<AnySlab> {
        let mut place = self.places[slab].lock();
        place.is_in_use = true;
        place.slab.clone()
    }

    /// The same, for a look that does not count as a use.
    pub(super) fn peek(&self, slab: usize) -> Option<AnySlab> {
        self.places[slab].lock().slab.clone()
    }

    /// Notes that so many of a slab's `slots` are `wanted`, and returns whether to restore all of
    /// it. That pays if there is room, or if reading it in parts has cost twice as much by now.
    pub(super) fn is_worth_restoring(&self, slab: usize, wanted: u64, slots: u64) -> bool {
        let mut place = self.places[slab].lock();
        place.slots_read_back += wanted;
        let is_often_read = place.slots_read_back > 2 * slots;
        drop(place);
        let usage = self.usage.lock();
        is_often_read || usage.bytes < usage.budget / 8 * 7
    }

    pub(super) fn spare<S: Cacheable>(&self) -> S {
        self.take_spare().map(typed).and_then(Arc::into_inner).unwrap_or_default()
    }

    fn take_spare(&self) -> Option<AnySlab> {
        let mut usage = self.usage.lock();
        usage.are_spares_taken = true;
        usage.take_spare()
    }

    /// Takes in a slab of so many `bytes`, and evicts others until the cache is within its budget.
    pub(super) fn insert(&self, slab: usize, last_reader: usize, solved: AnySlab, bytes: u64) {
        let mut usage = self.usage.lock();
        let place = Entry { slab: Some(solved), is_in_use: false, slots_read_back: 0 };
        if std::mem::replace(&mut *self.places[slab].lock(), place).slab.is_some() {
            // Two threads restored it at once, and it is counted already.
            return;
        }
        usage.bytes += bytes;
        usage.most_bytes = usage.most_bytes.max(usage.bytes);
        usage.enqueue(last_reader, (slab, bytes));
        usage.unmeasured += bytes;
        if usage.unmeasured >= MEASURE_EVERY_BYTES {
            self.measure_resident_memory(&mut usage);
        }
        while usage.bytes > usage.budget
            && let Some(((Reverse(last_reader), _), (slab, bytes))) = usage.queue.pop_first()
        {
            // A slab that has been read lately gets a second chance.
            if std::mem::take(&mut self.places[slab].lock().is_in_use) {
                usage.enqueue(last_reader, (slab, bytes));
            } else {
                self.evict(&mut usage, slab, bytes);
            }
        }
        usage.drop_excess_spares();
    }

    /// The allocator holds more than it has handed out, by an amount that only the system knows.
    /// So whenever the process grows past its limit, the budget shrinks by twice that growth.
    fn measure_resident_memory(&self, usage: &mut Usage) {
        let resident = resident_bytes().unwrap_or(0);
        let growth = resident.saturating_sub(usage.highest_resident.max(self.resident_limit));
        if growth > 0 {
            usage.budget = usage.budget.min(usage.bytes).saturating_sub(2 * growth);
        }
        (usage.unmeasured, usage.highest_resident) = (0, usage.highest_resident.max(resident));
    }

    /// Drops the slabs that no slab from `first_unsolved` on will read.
    pub(super) fn release(&self, first_unsolved: usize) {
        let mut usage = self.usage.lock();
        while let Some(last) = usage.queue.last_entry()
            && let (Reverse(last_reader), _) = *last.key()
            && last_reader < first_unsolved
        {
            let (slab, bytes) = last.remove();
            self.evict(&mut usage, slab, bytes);
        }
    }

    /// Gives back all the memory.
    pub(super) fn clear(&self) {
        self.release(usize::MAX);
        let mut usage = self.usage.lock();
        while usage.take_spare().is_some() {}
    }

    fn evict(&self, usage: &mut Usage, slab: usize, bytes: u64) {
        usage.bytes -= bytes;
        let unshared = self.places[slab].lock().slab.take().filter(|it| Arc::strong_count(it) == 1);
        if let Some(spare) = unshared.filter(|_| bytes > 0) {
            usage.spare_bytes += bytes;
            usage.spares.push((spare, bytes));
            usage.drop_excess_spares();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct Bytes(u64);

    impl Cacheable for Bytes {
        fn bytes(&self) -> u64 {
            self.0
        }
    }

    #[test]
    fn released_slabs_are_all_used_again_but_never_raise_the_peak() {
        let cache = SlabCache::new(20, Budget::UNLIMITED);
        assert_eq!(cache.spare::<Bytes>().bytes(), 0);
        (0..10).for_each(|slab| cache.insert(slab, 10, Arc::new(Bytes(1)), 1));
        cache.release(11);
        cache.insert(11, 19, Arc::new(Bytes(3)), 3);
        assert_eq!((0..10).map(|_| cache.spare::<Bytes>().bytes()).sum::<u64>(), 7);
    }

    #[test]
    fn a_slab_in_use_outlasts_newer_ones_and_one_often_read_back_returns() {
        let cache = SlabCache::new(10, Budget { cache_bytes: 3, ..Budget::UNLIMITED });
        for slab in 0..10 {
            cache.insert(slab, 9, Arc::new(Bytes(1)), 1);
            cache.insert(slab, 9, Arc::new(Bytes(1)), 1);
            assert!(cache.get(0).is_some());
        }
        assert_eq!((0..10).filter(|&slab| cache.get(slab).is_some()).count(), 3);
        let answers = [0; 3].map(|_| cache.is_worth_restoring(1, 80, 100));
        assert_eq!(answers, [false, false, true]);
    }
}
