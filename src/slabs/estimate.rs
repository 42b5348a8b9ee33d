//! What a solver expects a table to take, for `--dry-run` and for sharing out a memory cap.

/// What generating a table will take. It must be quick to work out, however large the table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) positions: u64,
    /// The size of the finished file, but for its header.
    pub(crate) table_bytes: u64,
    /// Whether that is mostly keys, which the search keeps in a file of its own until the end.
    pub(crate) stores_keys: bool,
    /// The most that a search has waiting for later tiers. What finds no memory goes to disk.
    pub(crate) waiting_bytes: u64,
    /// What journals and checkpoints hold beyond the table's values.
    pub(crate) notes_bytes: u64,
    /// Roughly, on one core.
    pub(crate) seconds: f64,
    /// Memory that the solver cannot do without.
    pub(crate) fixed_bytes: u64,
    /// Memory that each thread cannot do without.
    pub(crate) thread_bytes: u64,
    /// The most that the cache of solved slabs holds, given room. Under a cap it holds less.
    pub(crate) cache_bytes: u64,
    /// Whether several machines can share the work.
    pub(crate) spreadable: bool,
    /// Whether `positions` is not a count.
    pub(crate) is_rough: bool,
    /// Whether it comes from a sample of play, which can fall far short.
    pub(crate) is_sampled: bool,
    /// Whether the game is larger than these figures, by an amount that only solving will tell.
    pub(crate) is_lower_bound: bool,
}

impl Estimate {
    /// The most that the folder holds, when some of the table is in journals or the search's file
    /// too. A search keeps what waits in a third of its `room` in memory, as far as that goes.
    pub(crate) fn disk_bytes(&self, room: u64) -> u64 {
        let bytes = self.file_bytes();
        // Runs are merged, which drops their repeats, once they are several times the room.
        let merged = bytes.saturating_mul(150).saturating_add(room.saturating_mul(8));
        let spilled = self.waiting_bytes.saturating_sub(room / 3).min(merged);
        let beside = if self.stores_keys { bytes.max(spilled) } else { bytes / 5 };
        bytes.saturating_add(beside).saturating_add(self.notes_bytes)
    }

    /// The finished file, with the header that even the smallest has.
    pub(crate) fn file_bytes(&self) -> u64 {
        self.table_bytes.saturating_add(1300)
    }

    /// Whether the table takes so little time and memory that it need not queue behind others.
    pub(crate) fn is_quick(&self) -> bool {
        self.seconds <= 0.1 && self.fixed_bytes.saturating_add(self.cache_bytes) <= 16 << 20
    }
}

/// The most memory that solved slabs hold at once, given each one's bytes and last reader.
pub(crate) fn peak_cache_bytes(slabs: impl ExactSizeIterator<Item = (u64, usize)>) -> u64 {
    let mut freed_after = vec![0; slabs.len()];
    let (mut held, mut peak) = (0, 0);
    for (slab, (bytes, last_reader)) in slabs.enumerate() {
        held += bytes;
        peak = peak.max(held);
        freed_after[last_reader] += bytes;
        held -= freed_after[slab];
    }
    peak
}
