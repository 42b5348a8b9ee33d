//! A cache of decoded blocks or checked pages, of fixed size, that many threads can share.

use parking_lot::Mutex;

use crate::error::Result;

/// It is direct-mapped: item `n` can only sit in entry `n % entries`. A hit then costs one lock that
/// is seldom contended, and a miss reuses the memory of the item it displaces.
pub(super) struct Cache<Item> {
    entries: Box<[Mutex<Entry<Item>>]>,
}

/// The number of the item held, if any, and the item.
type Entry<Item> = (Option<u64>, Item);

impl<Item: Default> Cache<Item> {
    const MOST_ENTRIES: u64 = 1024;

    /// A cache for `items` items of up to `item_bytes` each, within `budget` bytes.
    pub(super) fn new(items: u64, item_bytes: u64, budget: u64) -> Self {
        let affordable = (budget / item_bytes.max(1)).clamp(1, Self::MOST_ENTRIES);
        Self::with_entries(items, affordable)
    }

    /// A cache for `items` items that holds at most `most` at a time.
    pub(super) fn with_entries(items: u64, most: u64) -> Self {
        let entries = items.next_power_of_two().min(1 << most.ilog2());
        Self { entries: (0..entries).map(|_| Mutex::default()).collect() }
    }

    /// Calls `read` on item `number`, which `load` first fills in if it is not here.
    #[inline]
    pub(super) fn with<T>(
        &self,
        number: u64,
        load: impl FnOnce(&mut Item) -> Result<()>,
        read: impl FnOnce(&Item) -> T,
    ) -> Result<T> {
        let (held, item) = &mut *self.entries[number as usize & (self.entries.len() - 1)].lock();
        if *held != Some(number) {
            *held = None;
            load(item)?;
            *held = Some(number);
        }
        Ok(read(item))
    }
}
