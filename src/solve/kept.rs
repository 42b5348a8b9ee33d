//! The solved slabs that are held in memory, within a budget.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::kernel::Kept;

/// Dropped slabs whose memory waits to be used again, since fresh pages are slow to come by.
const MOST_SPARES: usize = 2;

pub(super) struct KeptSlabs<K> {
    slabs: Box<[Mutex<Option<Arc<K>>>]>,
    budget: u64,
    ledger: Mutex<Ledger<K>>,
}

struct Ledger<K> {
    /// The bytes of each slab held, by last reader and slab. The first is needed furthest ahead,
    /// or is the oldest of those, and so is the one to give up for room.
    held: BTreeMap<(Reverse<usize>, usize), u64>,
    bytes: u64,
    spares: Vec<K>,
}

impl<K: Kept> KeptSlabs<K> {
    pub(super) fn new(slabs: usize, budget: u64) -> Self {
        let ledger = Mutex::new(Ledger { held: BTreeMap::new(), bytes: 0, spares: Vec::new() });
        Self { slabs: (0..slabs).map(|_| Mutex::default()).collect(), budget, ledger }
    }

    pub(super) fn get(&self, slab: usize) -> Option<Arc<K>> {
        self.slabs[slab].lock().clone()
    }

    /// Whether the budget is far from spent.
    pub(super) fn has_room(&self) -> bool {
        self.ledger.lock().bytes < self.budget / 8 * 7
    }

    pub(super) fn spare(&self) -> K {
        self.ledger.lock().spares.pop().unwrap_or_default()
    }

    pub(super) fn insert(&self, slab: usize, last_reader: usize, kept: Arc<K>) {
        let (mut ledger, bytes) = (self.ledger.lock(), kept.bytes());
        ledger.bytes += bytes;
        ledger.bytes -= ledger.held.insert((Reverse(last_reader), slab), bytes).unwrap_or(0);
        *self.slabs[slab].lock() = Some(kept);
        while ledger.bytes > self.budget
            && let Some(((_, slab), bytes)) = ledger.held.pop_first()
        {
            self.drop_slab(&mut ledger, slab, bytes);
        }
    }

    /// Drops the slabs that no slab from `first_unsolved` on will read.
    pub(super) fn release(&self, first_unsolved: usize) {
        let mut ledger = self.ledger.lock();
        while let Some(last) =
            ledger.held.last_entry().filter(|last| last.key().0.0 < first_unsolved)
        {
            let ((_, slab), bytes) = last.remove_entry();
            self.drop_slab(&mut ledger, slab, bytes);
        }
    }

    fn drop_slab(&self, ledger: &mut Ledger<K>, slab: usize, bytes: u64) {
        ledger.bytes -= bytes;
        let unshared = self.slabs[slab].lock().take().and_then(Arc::into_inner);
        if ledger.spares.len() < MOST_SPARES {
            ledger.spares.extend(unshared);
        }
    }
}
