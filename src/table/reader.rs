//! Reading the values of a table, by decoding its blocks.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::block::{Coder, Layout};
use super::cache::Cache;
use super::file::TableFile;
use super::header::Header;
use super::sizes::{JOINED_SLOTS, STRIPE_SLOTS};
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
    /// The one block of a joined table.
    joined: Arc<OnceLock<Planes>>,
}

impl Table {
    pub(crate) fn new(file: Arc<TableFile>, layout: Arc<dyn Layout>) -> Result<Self> {
        let header = file.header();
        if header.slots != layout.slots() {
            return Err(file.wrong_index());
        }
        let (blocks, block_bytes) = blocks_of(header);
        let cache = Cache::new(blocks, block_bytes, CACHE_BYTES);
        Ok(Self { cache, file, layout, joined: Arc::default() })
    }

    /// The same table, keeping as many decoded blocks as fit in `bytes`, and at least one.
    pub(crate) fn with_cache(&self, bytes: u64) -> Self {
        let (blocks, block_bytes) = blocks_of(self.file.header());
        let cache =
            Cache::with_entries(blocks, (bytes / (block_bytes + BLOCK_OVERHEAD_BYTES)).max(1));
        Self {
            cache,
            file: self.file.clone(),
            layout: self.layout.clone(),
            joined: self.joined.clone(),
        }
    }

    /// The slots that are read at a time: those of a block, or in a joined table of a stripe.
    #[inline(always)]
    pub(crate) fn block_slots(&self) -> u64 {
        block_slots(self.file.header())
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
        let block_slots = self.block_slots();
        let block = slot >> block_slots.trailing_zeros();
        self.with_block(block, |values| values.get((slot & (block_slots - 1)) as usize))
    }

    #[inline]
    fn with_block<T>(&self, block: u64, read: impl FnOnce(&Planes) -> T) -> Result<T> {
        let load = |values: &mut Planes| {
            values.reset(self.block_slots() as usize);
            self.decode(block, values, 0)
        };
        self.cache.with(block, load, read)
    }

    /// The values of stripe `number`, decoded without the cache.
    pub(crate) fn stripe(&self, number: u64) -> Result<Planes> {
        self.file.expect_scan();
        let (mut values, size) = (Planes::new(STRIPE_SLOTS), self.block_slots());
        let (each, (blocks, _)) = (STRIPE_SLOTS as u64 / size, blocks_of(self.file.header()));
        let starts = (0..).step_by(size as usize / VECTOR_BITS);
        for (block, at) in (number * each..blocks.min((number + 1) * each)).zip(starts) {
            self.decode(block, &mut values, at)?;
        }
        Ok(values)
    }

    /// The planes of the values in `slots`, whose ends must fall between words. There is one at least.
    pub(crate) fn planes(&self, slots: Range<u64>) -> Result<Vec<Vec<u64>>> {
        self.file.expect_scan();
        let (size, width, mut values) =
            (self.block_slots(), self.file.header().width, Planes::default());
        let empty = |_| Vec::with_capacity(((slots.end - slots.start) / 64) as usize);
        let mut found = Vec::from_iter((0..width.max(1)).map(empty));
        for block in slots.start / size..slots.end.div_ceil(size) {
            let word = |slot: u64| (slot.saturating_sub(block * size).min(size) / 64) as usize;
            let wanted = word(slots.start)..word(slots.end);
            let mut take = |values: &Planes| {
                for (plane, found) in found.iter_mut().enumerate() {
                    let len = found.len() + wanted.len();
                    if plane < values.width() {
                        found.extend(&words(values.plane(plane))[wanted.clone()]);
                    }
                    found.resize(len, 0);
                }
            };
            // The rest of a block that is read in part is likely to be wanted soon.
            if 64 * wanted.len() < size as usize {
                self.with_block(block, take)?;
            } else {
                values.reset(size as usize);
                self.decode(block, &mut values, 0)?;
                take(&values);
            }
        }
        Ok(found)
    }

    /// For a table of one-bit values: replaces `places` by those of the ones in stripe `number`.
    pub(crate) fn ones(&self, number: u64, places: &mut Vec<u32>) -> Result<()> {
        self.file.expect_scan();
        let mut is_listed = false;
        if is_one_block(&*self.layout, number) && !self.file.header().is_joined() {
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
        if !self.file.header().is_joined() {
            return self.decode_block(block, values, at);
        }
        if self.joined.get().is_none() {
            let mut all = Planes::new(JOINED_SLOTS);
            self.decode_block(0, &mut all, 0)?;
            _ = self.joined.set(all);
        }
        let (all, vectors) = (self.joined.wait(), STRIPE_SLOTS / VECTOR_BITS);
        for plane in 0..all.width() {
            let stripe = all.plane(plane).chunks(vectors).nth(block as usize);
            values.plane_mut(plane).copy_from_slice(stripe.ok_or_else(|| self.file.wrong_index())?);
        }
        Ok(())
    }

    fn decode_block(&self, block: u64, values: &mut Planes, at: usize) -> Result<()> {
        let size = self.file.header().block_slots;
        self.file.read_block(block, |coded| {
            let slots = block * size..(block + 1) * size;
            CODER.with_borrow_mut(|coder| coder.decode(&*self.layout, slots, coded, values, at))
        })
    }
}

#[inline(always)]
fn block_slots(header: &Header) -> u64 {
    header.block_slots.min(STRIPE_SLOTS as u64)
}

/// How many runs of [`Table::block_slots`] there are, and the bytes of one when decoded.
fn blocks_of(header: &Header) -> (u64, u64) {
    (header.slots.div_ceil(block_slots(header)), block_slots(header) / 8 * u64::from(header.width))
}
