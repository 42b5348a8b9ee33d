//! The solved slabs that are held in memory, within a budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::kernel::Kept;
use super::resident::resident_bytes;

/// Dropped slabs whose memory waits to be used again, since fresh pages are slow to come by.
const MOST_SPARES: usize = 2;

const WATCH_EVERY_BYTES: u64 = 1 << 19;

/// How much memory solved slabs may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) kept_bytes: u64,
    /// They give way when the whole process grows beyond this.
    pub(crate) resident_bytes: u64,
}

impl Budget {
    pub(crate) const UNLIMITED: Self = Self { kept_bytes: u64::MAX, resident_bytes: u64::MAX };
}

pub(super) struct KeptSlabs<K> {
    slabs: Box<[Mutex<Place<K>>]>,
    resident_limit: u64,
    ledger: Mutex<Ledger<K>>,
}

#[derive(Default)]
struct Place<K> {
    kept: Option<Arc<K>>,
    /// Whether it has been read since it last came up for dropping.
    is_in_use: bool,
    /// The slots read from the journal since it was last in memory.
    slots_read_back: u64,
}

struct Ledger<K> {
    /// Each slab held and its bytes, by last reader and then by turn. The first is needed furthest
    /// ahead, or has waited longest of those, and so is the one to give up for room. One that is
    /// in use gets another turn.
    held: BTreeMap<(Reverse<usize>, u64), (usize, u64)>,
    turns: u64,
    bytes: u64,
    budget: u64,
    /// The bytes taken in since the process's resident memory was last read.
    unwatched: u64,
    /// The most resident memory seen.
    highest: u64,
    spares: Vec<K>,
}

impl<K> Ledger<K> {
    fn enqueue(&mut self, last_reader: usize, slab_and_bytes: (usize, u64)) {
        self.turns += 1;
        self.held.insert((Reverse(last_reader), self.turns), slab_and_bytes);
    }
}

impl<K: Kept> KeptSlabs<K> {
    pub(super) fn new(slabs: usize, Budget { kept_bytes, resident_bytes }: Budget) -> Self {
        let (held, spares) = (BTreeMap::new(), Vec::new());
        let ledger = Ledger {
            held,
            turns: 0,
            bytes: 0,
            budget: kept_bytes,
            unwatched: 0,
            highest: 0,
            spares,
        };
        let slabs = (0..slabs).map(|_| Mutex::default()).collect();
        Self { slabs, resident_limit: resident_bytes, ledger: Mutex::new(ledger) }
    }

    pub(super) fn get(&self, slab: usize) -> Option<Arc<K>> {
        let mut place = self.slabs[slab].lock();
        place.is_in_use = true;
        place.kept.clone()
    }

    /// Notes that so many of a slab's `slots` are `wanted`, and returns whether to restore all of
    /// it: if there is room, or if reading it in parts has cost twice as much by now.
    pub(super) fn is_worth_restoring(&self, slab: usize, wanted: u64, slots: u64) -> bool {
        let mut place = self.slabs[slab].lock();
        place.slots_read_back += wanted;
        let is_dear = place.slots_read_back > 2 * slots;
        drop(place);
        let ledger = self.ledger.lock();
        is_dear || ledger.bytes < ledger.budget / 8 * 7
    }

    pub(super) fn spare(&self) -> K {
        self.ledger.lock().spares.pop().unwrap_or_default()
    }

    pub(super) fn insert(&self, slab: usize, last_reader: usize, kept: Arc<K>) {
        let (mut ledger, bytes) = (self.ledger.lock(), kept.bytes());
        let place = Place { kept: Some(kept), is_in_use: false, slots_read_back: 0 };
        if std::mem::replace(&mut *self.slabs[slab].lock(), place).kept.is_some() {
            // Two threads restored it at once.
            return;
        }
        ledger.bytes += bytes;
        ledger.enqueue(last_reader, (slab, bytes));
        ledger.unwatched += bytes;
        if ledger.unwatched >= WATCH_EVERY_BYTES {
            self.watch_resident_memory(&mut ledger);
        }
        while ledger.bytes > ledger.budget
            && let Some(((Reverse(last_reader), _), (slab, bytes))) = ledger.held.pop_first()
        {
            if std::mem::take(&mut self.slabs[slab].lock().is_in_use) {
                ledger.enqueue(last_reader, (slab, bytes));
            } else {
                self.drop_slab(&mut ledger, slab, bytes);
            }
        }
    }

    /// The allocator holds more than it has handed out, by an amount that only the system knows.
    /// Whenever the process grows past its limit, the budget shrinks, so that memory is reused.
    fn watch_resident_memory(&self, ledger: &mut Ledger<K>) {
        let resident = resident_bytes().unwrap_or(0);
        let growth = resident.saturating_sub(ledger.highest.max(self.resident_limit));
        if growth > 0 {
            ledger.budget = ledger.budget.min(ledger.bytes).saturating_sub(2 * growth);
        }
        (ledger.unwatched, ledger.highest) = (0, ledger.highest.max(resident));
    }

    /// Drops the slabs that no slab from `first_unsolved` on will read.
    pub(super) fn release(&self, first_unsolved: usize) {
        let mut ledger = self.ledger.lock();
        while let Some(last) =
            ledger.held.last_entry().filter(|last| last.key().0.0 < first_unsolved)
        {
            let (slab, bytes) = last.remove();
            self.drop_slab(&mut ledger, slab, bytes);
        }
    }

    fn drop_slab(&self, ledger: &mut Ledger<K>, slab: usize, bytes: u64) {
        ledger.bytes -= bytes;
        let unshared = self.slabs[slab].lock().kept.take().and_then(Arc::into_inner);
        if ledger.spares.len() < MOST_SPARES {
            ledger.spares.extend(unshared);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default)]
    struct OneByte;

    impl Kept for OneByte {
        fn bytes(&self) -> u64 {
            1
        }
    }

    #[test]
    fn a_slab_in_use_outlasts_newer_ones_and_one_often_read_back_returns() {
        let kept = KeptSlabs::new(10, Budget { kept_bytes: 3, ..Budget::UNLIMITED });
        for slab in 0..10 {
            kept.insert(slab, 9, Arc::new(OneByte));
            kept.insert(slab, 9, Arc::new(OneByte));
            assert!(kept.get(0).is_some());
        }
        assert_eq!((0..10).filter(|&slab| kept.get(slab).is_some()).count(), 3);
        let answers = [0; 3].map(|_| kept.is_worth_restoring(1, 80, 100));
        assert_eq!(answers, [false, false, true]);
    }
}
