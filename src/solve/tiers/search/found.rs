//! The keys that a search has found, in the pages that the table will store.
//!
//! They are kept in two files, from which an interrupted search goes on. `keys` is the pages' frames.
//! `tiers` has a record for each finished tier:
//!
//! ```text
//! number, pages, reach, whether it is open, checksum   (8 bytes each)
//! the heads of its pages
//! ```
//!
//! The checksum covers the record and the frames, and is seeded as those of the journals are.

use std::marker::PhantomData;
use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::room::Room;
use crate::bits::Unsigned;
use crate::error::{Error, ErrorKind, Result};
use crate::slabs::Task;
use crate::sys::reserve_large;
use crate::table::{
    Address, FRAME_KEYS, Medium, PAGE_KEYS, PageHead, SectionBytes, decode_pages, encode_frame,
};

type Record = [u64; 5];

pub(crate) struct Found<K> {
    frames: Medium,
    log: Medium,
    seed: u64,
    /// The head of every page, as the table stores them.
    heads: Vec<u8>,
    tiers: Vec<FoundTier>,
    key: PhantomData<K>,
}

pub(crate) struct FoundTier {
    pub(crate) number: u32,
    pub(crate) slots: Range<u64>,
    /// The highest tier that one of its moves leads to.
    pub(crate) reach: u32,
    pub(crate) is_open: bool,
}

/// Coded pages of one tier, with each one's first key and end.
pub(super) struct Pages<K> {
    frames: Vec<u8>,
    heads: Vec<(K, u64)>,
}

impl<K: Unsigned> Pages<K> {
    pub(super) fn encode(keys: &[K]) -> Result<Self> {
        let (mut frames, mut heads) = (Vec::new(), Vec::new());
        for keys in keys.chunks(FRAME_KEYS) {
            encode_frame(keys, &mut frames)?;
            heads.extend(keys.chunks(PAGE_KEYS).map(|page| (page[0], frames.len() as u64)));
        }
        Ok(Self { frames, heads })
    }
}

impl<K: Unsigned> Found<K> {
    /// Takes up the tiers that an earlier run of the task finished. It writes nothing.
    pub(super) fn open(task: &Task) -> Result<Self> {
        let open = |name| match &task.folder {
            Some(folder) => Medium::open(&folder.join(name)),
            None => Ok(Medium::memory()),
        };
        let seed = xxh3_64(
            format!("{} {FRAME_KEYS} {}", env!("CARGO_PKG_VERSION"), task.table).as_bytes(),
        );
        let (frames, log) = (open("keys")?, open("tiers")?);
        let mut found = Self { frames, log, seed, heads: vec![], tiers: vec![], key: PhantomData };
        while let Some(tier) = found.read_record()? {
            task.advance(tier.slots.end - tier.slots.start)?;
            found.tiers.push(tier);
        }
        found.forget_unfinished();
        Ok(found)
    }

    /// Takes in the heads of the next tier of the log, and returns the tier if it is sound.
    fn read_record(&mut self) -> Result<Option<FoundTier>> {
        let (offset, mut record) = (self.log_end(), Record::default());
        let Some(left) = self.log.length()?.checked_sub(offset + size_of::<Record>() as u64) else {
            return Ok(None);
        };
        self.log.read_at(offset, bytemuck::cast_slice_mut(&mut record))?;
        let [number, pages, reach, is_open, _] = record;
        if pages == 0 || pages > left / PageHead::<K>::BYTES as u64 {
            return Ok(None);
        }
        let start = self.heads.len();
        self.heads.resize(start + pages as usize * PageHead::<K>::BYTES, 0);
        self.log.read_at(offset + size_of::<Record>() as u64, &mut self.heads[start..])?;
        let tier = self.unfinished(number as u32, reach as u32, is_open == 1);
        let has_frames = self.frames_end(self.slots()) <= self.frames.length()?;
        Ok((has_frames && self.record(&tier)? == record).then_some(tier))
    }

    fn record(&self, tier: &FoundTier) -> Result<Record> {
        const PIECE: u64 = 1 << 20;
        let FoundTier { number, ref slots, reach, is_open } = *tier;
        let pages = (slots.end - slots.start) / PAGE_KEYS as u64;
        let mut record = [number.into(), pages, reach.into(), is_open.into(), 0];
        let (mut hasher, mut piece) = (Xxh3::with_seed(self.seed), Vec::new());
        hasher.update(bytemuck::cast_slice(&record));
        hasher.update(&self.heads[Self::head_offset(slots.start)..]);
        let end = self.frames_end(slots.end);
        for offset in (self.frames_end(slots.start)..end).step_by(PIECE as usize) {
            piece.resize(PIECE.min(end - offset) as usize, 0);
            self.frames.read_at(offset, &mut piece)?;
            hasher.update(&piece);
        }
        record[4] = hasher.digest();
        Ok(record)
    }

    /// The tier of the pages that have come since the last one was finished.
    fn unfinished(&self, number: u32, reach: u32, is_open: bool) -> FoundTier {
        FoundTier { number, slots: self.finished_slots()..self.slots(), reach, is_open }
    }

    pub(super) fn append(&mut self, tier: u32, pages: &Pages<K>, room: &Room) -> Result<()> {
        let (start, head_bytes) = (self.key_bytes(), pages.heads.len() * PageHead::<K>::BYTES);
        room.claim_disk((pages.frames.len() + head_bytes) as u64, start)?;
        if self.heads.len() + head_bytes > self.heads.capacity() {
            let more = self.heads.len() / 8 + head_bytes;
            room.task.make_room(more as u64, 0, "the index of the keys found so far")?;
            reserve_large(&mut self.heads, more);
        }
        for &(key, end) in &pages.heads {
            PageHead { first: Address { tier, key }, end: start + end }.write(&mut self.heads);
        }
        self.frames.write_at(start, &pages.frames)
    }

    pub(super) fn finish_tier(&mut self, number: u32, reach: u32, is_open: bool) -> Result<()> {
        let tier = self.unfinished(number, reach, is_open);
        let heads = &self.heads[Self::head_offset(tier.slots.start)..];
        let record = [bytemuck::cast_slice(&self.record(&tier)?), heads].concat();
        self.log.write_at(self.log_end(), &record)?;
        self.tiers.push(tier);
        Ok(())
    }

    /// Drops the pages that have come since the last tier was finished.
    pub(super) fn forget_unfinished(&mut self) {
        self.heads.truncate(Self::head_offset(self.finished_slots()));
    }

    /// Lets other machines see what has been found.
    pub(super) fn sync(&self) -> Result<()> {
        self.frames.sync().and_then(|()| self.log.sync())
    }

    pub(crate) fn tiers(&self) -> &[FoundTier] {
        &self.tiers
    }

    pub(crate) fn slots(&self) -> u64 {
        (self.heads.len() / PageHead::<K>::BYTES * PAGE_KEYS) as u64
    }

    /// The length of all the frames.
    pub(super) fn key_bytes(&self) -> u64 {
        self.frames_end(self.slots())
    }

    pub(crate) fn sections(&self) -> Vec<SectionBytes<'_>> {
        vec![
            SectionBytes::StartOf(&self.frames, self.key_bytes()),
            SectionBytes::Slice(&self.heads),
        ]
    }

    /// Of a slot that starts a page.
    pub(crate) fn address(&self, slot: u64) -> Address<K> {
        self.head(slot).first
    }

    /// Appends the keys of whole pages of finished tiers.
    pub(crate) fn read(&self, slots: &Range<u64>, keys: &mut Vec<K>) -> Result<()> {
        let (mut frame, mut slot) = (Vec::new(), slots.start);
        keys.reserve((slots.end - slots.start) as usize + PAGE_KEYS);
        while slot < slots.end {
            let tier = &self.tiers[self.tiers.partition_point(|tier| tier.slots.end <= slot)].slots;
            let first = slot - (slot - tier.start) % FRAME_KEYS as u64;
            let (start, pages) = (
                self.frames_end(first),
                slot..slots.end.min(tier.end).min(first + FRAME_KEYS as u64),
            );
            frame.resize((self.head(slot).end - start) as usize, 0);
            self.frames.read_at(start, &mut frame)?;
            let page = (slot - first) as usize / PAGE_KEYS;
            slot = pages.end;
            let firsts = pages.step_by(PAGE_KEYS).map(|slot| self.address(slot).key);
            decode_pages((&frame, page), firsts, keys).ok_or_else(|| {
                let message = "the keys found so far are damaged; run the same command again";
                Error::new(ErrorKind::Damaged, message)
            })?;
        }
        Ok(())
    }

    /// The slot of an address, by way of one page.
    pub(crate) fn slot(&self, address: Address<K>) -> Result<Option<u64>> {
        let (mut first, mut span) = (0, self.slots() / PAGE_KEYS as u64);
        while span > 1 {
            let middle = first + span / 2 * PAGE_KEYS as u64;
            first = if self.address(middle) <= address { middle } else { first };
            span -= span / 2;
        }
        let mut keys = Vec::new();
        self.read(&(first..first + PAGE_KEYS as u64), &mut keys)?;
        Ok(keys.binary_search(&address.key).ok().map(|place| first + place as u64))
    }

    fn finished_slots(&self) -> u64 {
        self.tiers.last().map_or(0, |tier| tier.slots.end)
    }

    fn log_end(&self) -> u64 {
        (self.tiers.len() * size_of::<Record>() + Self::head_offset(self.finished_slots())) as u64
    }

    fn head_offset(slot: u64) -> usize {
        (slot / PAGE_KEYS as u64) as usize * PageHead::<K>::BYTES
    }

    fn head(&self, slot: u64) -> PageHead<K> {
        PageHead::read(&self.heads[Self::head_offset(slot)..][..PageHead::<K>::BYTES])
    }

    /// Where the frames end that hold the pages before `slot`.
    fn frames_end(&self, slot: u64) -> u64 {
        slot.checked_sub(1).map_or(0, |last| self.head(last).end)
    }
}
