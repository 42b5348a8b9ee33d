//! Keys for a game that has none: each position gets a number when its text is first met.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use foldhash::HashMap;
use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::transpositions::Key;

const SHARDS: usize = 64;
/// What a text takes beyond its letters, in a map that has just grown.
const OVERHEAD_BYTES: u64 = 96;

pub(crate) struct Names {
    shards: [Mutex<HashMap<String, u64>>; SHARDS],
    given: AtomicU64,
    most_bytes: u64,
}

impl Names {
    pub(super) fn new(most_bytes: u64) -> Self {
        Self { shards: std::array::from_fn(|_| Mutex::default()), given: 0.into(), most_bytes }
    }

    /// Once the memory is used up, texts are forgotten. No number is given twice, so that only
    /// loses what was proved of them.
    pub(super) fn key(&self, text: String) -> Key {
        let mut shard = self.shards[xxh3_64(text.as_bytes()) as usize % SHARDS].lock();
        let bytes = text.capacity() as u64 + OVERHEAD_BYTES;
        if shard.len() as u64 * bytes > self.most_bytes / SHARDS as u64 {
            shard.clear();
        }
        let number = *shard.entry(text).or_insert_with(|| self.given.fetch_add(1, Relaxed) + 1);
        Key::new(number, false)
    }
}
