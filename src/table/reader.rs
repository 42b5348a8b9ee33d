//! Reading the values of a table, by decoding its blocks.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::block::{Coder, Layout};
use super::cache::Cache;
use super::file::TableFile;
use super::header::Header;
use super::sizes::STRIPE_SLOTS;
use super::stripe::is_one_block;
use crate::bits::{Planes, VECTOR_BITS, VectorWidth, ones, vectorised, words};
use crate::error::{Error, ErrorKind, Remedy, Result};

/// The most that one table keeps of decoded blocks.
const CACHE_BYTES: u64 = 16 << 20;
/// About what a decoded block takes beyond its bits.
const BLOCK_OVERHEAD_BYTES: u64 = 512;

thread_local! {
    static CODER: RefCell<Coder> = RefCell::new(Coder::new(VectorWidth::widest()));
}

/// The values of a table, by slot.
pub(crate) struct Table {
    file: Arc<TableFile>,
    layout: Arc<dyn Layout>,
    cache: Cache<Planes>,
}

impl Table {
    pub(crate) fn new(file: Arc<TableFile>, layout: Arc<dyn Layout>) -> Result<Self> {
        let header = file.header();
        if header.slots != layout.slots() {
            return Err(file.wrong_index());
        }
        let block_bytes = header.block_slots / 8 * u64::from(header.width);
        Ok(Self { cache: Cache::new(header.blocks(), block_bytes, CACHE_BYTES), file, layout })
    }

    /// The same table, keeping as many decoded blocks as fit in `bytes`, and at least one.
    pub(crate) fn with_cache(&self, bytes: u64) -> Self {
        let header = self.file.header();
        let block_bytes = header.block_slots / 8 * u64::from(header.width) + BLOCK_OVERHEAD_BYTES;
        let cache = Cache::with_entries(header.blocks(), (bytes / block_bytes).max(1));
        Self { cache, file: self.file.clone(), layout: self.layout.clone() }
    }

    /// The error for a table whose bytes are as they were written, and whose content is not right.
    pub(crate) fn wrong(&self, fault: &str) -> Error {
        Error::new(ErrorKind::Damaged, format!("{} is wrong: {fault}", self.file.name()))
            .with_remedy(Remedy::Replace)
    }

    pub(crate) fn file(&self) -> &Arc<TableFile> {
        &self.file
    }

    /// The value in `slot`, or zero if the slot is not stored.
    #[inline]
    pub(crate) fn get(&self, slot: u64) -> Result<u64> {
        let block_slots = self.file.header().block_slots;
        let block = slot >> block_slots.trailing_zeros();
        let load = |values: &mut Planes| {
            values.reset(block_slots as usize);
            self.decode(block, values, 0)
        };
        self.cache.with(block, load, |values| values.get((slot & (block_slots - 1)) as usize))
    }

    /// The values of stripe `number`, decoded without the cache.
    pub(crate) fn stripe(&self, number: u64) -> Result<Planes> {
        self.file.expect_scan();
        let header = self.file.header();
        let (mut values, blocks) =
            (Planes::new(STRIPE_SLOTS), STRIPE_SLOTS as u64 / header.block_slots);
        let starts = (0..).step_by(header.block_slots as usize / VECTOR_BITS);
        for (block, at) in (number * blocks..header.blocks().min((number + 1) * blocks)).zip(starts)
        {
            self.decode(block, &mut values, at)?;
        }
        Ok(values)
    }

    /// The planes of the values in `slots`, whose ends must fall between words. There is one at least.
    pub(crate) fn planes(&self, slots: Range<u64>) -> Result<Vec<Vec<u64>>> {
        self.file.expect_scan();
        let (Header { block_slots: size, width, .. }, mut values) =
            (self.file.header(), Planes::default());
        let empty = |_| Vec::with_capacity(((slots.end - slots.start) / 64) as usize);
        let mut found = Vec::from_iter((0..*width.max(&1)).map(empty));
        for block in slots.start / size..slots.end.div_ceil(*size) {
            values.reset(*size as usize);
            self.decode(block, &mut values, 0)?;
            let word = |slot: u64| (slot.saturating_sub(block * size).min(*size) / 64) as usize;
            for (plane, found) in found.iter_mut().enumerate() {
                found.extend(&words(values.plane_mut(plane))[word(slots.start)..word(slots.end)]);
            }
        }
        Ok(found)
    }

    /// For a table of one-bit values: replaces `places` by those of the ones in stripe `number`.
    pub(crate) fn ones(&self, number: u64, places: &mut Vec<u32>) -> Result<()> {
        self.file.expect_scan();
        let mut is_listed = false;
        if is_one_block(&*self.layout, number) {
            self.file.read_block(number, |coded| {
                CODER.with_borrow_mut(|coder| {
                    let listed = coder.listed_ones(coded, STRIPE_SLOTS);
                    is_listed = listed.inspect(|&listed| listed.clone_into(places)).is_some();
                });
                Ok(true)
            })?;
        }
        if !is_listed {
            let mut values = self.stripe(number)?;
            vectorised!(VectorWidth::widest(), |simd| ones(simd, values.plane_mut(0), 0, places));
        }
        Ok(())
    }

    #[inline(never)]
    fn decode(&self, block: u64, values: &mut Planes, at: usize) -> Result<()> {
        let size = self.file.header().block_slots;
        self.file.read_block(block, |coded| {
            let slots = block * size..(block + 1) * size;
            CODER.with_borrow_mut(|coder| coder.decode(&*self.layout, slots, coded, values, at))
        })
    }
}
