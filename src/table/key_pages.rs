//! Keys sorted tier by tier, in compressed pages, for a table whose slots are the places of keys.
//!
//! Page `p` has the keys of the slots from `p * PAGE_KEYS` on. Each tier starts a new page, so its
//! last page may end in slots that have no key. Section 0 has the gaps between the keys of each page,
//! at seven bits a byte, in a zstd frame for every few pages. Section 1 has a [`PageHead`] for each.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use zstd::bulk::{Compressor, Decompressor};

use super::cache::Cache;
use super::file::TableFile;
use super::section::Section;
use crate::bits::Unsigned;
use crate::error::Result;

pub(crate) const PAGE_KEYS: usize = 1 << 10;
/// Larger frames compress better, but a probe decompresses a whole one. In format 1 each is one page.
pub(crate) const FRAME_KEYS: usize = 8 * PAGE_KEYS;
/// Higher levels take three times as long, and save a hundredth.
const ZSTD_LEVEL: i32 = 5;
/// The most bytes that the gaps of a frame take.
const LONGEST_GAPS: usize = FRAME_KEYS * 128_usize.div_ceil(7);
/// Heads are read this many at a time, and then kept.
const GROUP_HEADS: usize = 64;
/// The most that one table keeps of decoded pages.
pub(crate) const KEY_CACHE_BYTES: u64 = 64 << 20;
const SEARCHES_REMEMBERED: u64 = 1 << 12;

/// Where a position belongs in the order of slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address<K> {
    pub(crate) tier: u32,
    pub(crate) key: K,
}

/// A page's first key, and where its frame ends in section 0. Pages that share one have one end.
#[derive(Clone, Copy)]
pub(crate) struct PageHead<K> {
    pub(crate) first: Address<K>,
    pub(crate) end: u64,
}

impl<K: Unsigned> PageHead<K> {
    pub(crate) const BYTES: usize = 4 + size_of::<K>() + 8;

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.first.tier.to_le_bytes());
        out.extend(bytemuck::bytes_of(&self.first.key));
        out.extend(self.end.to_le_bytes());
    }

    /// From exactly [`PageHead::BYTES`] bytes.
    pub(crate) fn read(bytes: &[u8]) -> Self {
        use bytemuck::pod_read_unaligned as read;
        let (tier, rest) = bytes.split_at(4);
        let (key, end) = rest.split_at(size_of::<K>());
        Self { first: Address { tier: read(tier), key: read(key) }, end: read(end) }
    }
}

/// Buffers and zstd contexts, kept from page to page.
#[derive(Default)]
struct PageCoder {
    gaps: Vec<u8>,
    frame: Vec<u8>,
    compressor: Option<Compressor<'static>>,
    decompressor: Option<Decompressor<'static>>,
}

thread_local! {
    static CODER: RefCell<PageCoder> = RefCell::default();
}

/// Appends the frame of some pages of rising `keys`.
pub(crate) fn encode_frame<K: Unsigned>(keys: &[K], out: &mut Vec<u8>) -> Result<()> {
    CODER.with_borrow_mut(|PageCoder { gaps, frame, compressor, .. }| {
        gaps.resize(LONGEST_GAPS, 0);
        let (gaps, mut length) = (gaps.as_mut_slice(), 0);
        for page in keys.chunks(PAGE_KEYS) {
            for pair in page.windows(2) {
                let mut gap = pair[1] - pair[0] - K::one();
                while gap >= K::widen(0x80) {
                    gaps[length] = gap.low() as u8 | 0x80;
                    (gap, length) = (gap >> 7, length + 1);
                }
                gaps[length] = gap.low() as u8;
                length += 1;
            }
        }
        let compressor = compressor.get_or_insert_with(|| {
            Compressor::new(ZSTD_LEVEL).expect("the level is one that zstd has")
        });
        frame.clear();
        frame.reserve(zstd::zstd_safe::compress_bound(length));
        compressor.compress_to_buffer(&gaps[..length], frame)?;
        out.extend_from_slice(frame);
        Ok(())
    })
}

/// Calls `read` with the gaps of a frame, from those of its page number `page` on. `None` if the
/// frame is malformed.
#[inline(always)]
fn with_gaps<T>(frame: &[u8], page: usize, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    CODER.with_borrow_mut(|PageCoder { gaps, decompressor, .. }| {
        gaps.resize(LONGEST_GAPS, 0);
        let decompressor = decompressor.get_or_insert_default();
        let length = decompressor.decompress_to_buffer(frame, gaps.as_mut_slice()).ok()?;
        let (mut rest, mut skipped) = (&gaps[..length], page * (PAGE_KEYS - 1));
        // No gap is shorter than a byte, so this never goes too far.
        while skipped > 0 {
            skipped -= rest.split_off(..skipped)?.iter().filter(|&&byte| byte < 0x80).count();
        }
        read(rest)
    })
}

/// Takes a page's gaps off the front of `gaps`, and calls `visit` after each byte until it breaks.
/// It is given the place of the key that the byte belongs to, that key so far, and whether it is
/// whole; so no branch need depend on the length of a gap. `None` if the gaps are malformed.
#[inline(always)]
fn scan_page<K: Unsigned>(
    first: K,
    gaps: &mut &[u8],
    mut visit: impl FnMut(usize, K, bool) -> ControlFlow<()>,
) -> Option<()> {
    let (mut key, mut place, mut shift) = (first, 1, 0);
    while place < PAGE_KEYS
        && let Some(&byte) = gaps.split_off_first()
    {
        let is_last = usize::from(byte < 0x80);
        let digit = K::widen((byte & 0x7f).into()) << (shift % (8 * size_of::<K>()));
        key = key.wrapping_add(&digit.wrapping_add(&K::widen(is_last as u64)));
        if visit(place, key, is_last == 1).is_break() {
            return Some(());
        }
        (place, shift) = (place + is_last, (shift + 7) & is_last.wrapping_sub(1));
    }
    (shift == 0).then_some(())
}

/// Appends the keys of some pages of a frame, from its page number `page` on, given the first key
/// of each. `None` if the frame is malformed.
pub(crate) fn decode_pages<K: Unsigned>(
    (frame, page): (&[u8], usize),
    firsts: impl IntoIterator<Item = K>,
    keys: &mut Vec<K>,
) -> Option<()> {
    with_gaps(frame, page, |mut gaps| {
        for first in firsts {
            let (start, mut last) = (keys.len(), 0);
            keys.resize(start + PAGE_KEYS, first);
            let page = &mut keys[start..start + PAGE_KEYS];
            scan_page(first, &mut gaps, |place, key, _| {
                (page[place], last) = (key, place);
                ControlFlow::Continue(())
            })?;
            keys.truncate(start + last + 1);
        }
        Some(())
    })
}

/// The keys of a stored table.
pub(crate) struct KeyPages<K> {
    file: Arc<TableFile>,
    frames: Section,
    heads: Section,
    groups: Box<[OnceLock<Vec<PageHead<K>>>]>,
    pages: usize,
    cache: Cache<Vec<K>>,
    /// The pages last searched, each in the entry for its number. Scanning one for a single key is
    /// quicker than decoding it, so a page enters the cache only when it is searched again.
    searched: Box<[AtomicUsize]>,
}

/// A user's crate links to this crate's copy of a method that is never inlined, and compiles none.
impl<K: Unsigned> KeyPages<K> {
    #[inline(never)]
    pub(crate) fn open(file: &Arc<TableFile>) -> Result<Self> {
        let pages = file.header().slots / PAGE_KEYS as u64;
        let fits = matches!(file.header().sections[..], [_, heads]
            if pages > 0 && heads == pages * PageHead::<K>::BYTES as u64);
        if !fits {
            return Err(file.wrong_index());
        }
        Ok(Self {
            file: file.clone(),
            frames: Section::open(file, 0)?,
            heads: Section::open(file, 1)?,
            groups: (0..pages.div_ceil(GROUP_HEADS as u64)).map(|_| OnceLock::new()).collect(),
            pages: pages as usize,
            searched: (0..pages.min(SEARCHES_REMEMBERED)).map(|_| usize::MAX.into()).collect(),
            cache: Cache::with_entries(
                pages,
                KEY_CACHE_BYTES / (PAGE_KEYS * size_of::<K>()) as u64,
            ),
        })
    }

    pub(crate) fn slots(&self) -> u64 {
        (self.pages * PAGE_KEYS) as u64
    }

    #[inline(never)]
    pub(crate) fn key(&self, slot: u64) -> Result<Option<K>> {
        let (page, place) = (slot / PAGE_KEYS as u64, slot % PAGE_KEYS as u64);
        self.with_page(page as usize, |keys| keys.get(place as usize).copied())
    }

    #[inline(never)]
    pub(crate) fn slot(&self, address: Address<K>) -> Result<Option<u64>> {
        let (mut group, mut span) = (0, self.groups.len());
        while span > 1 {
            if self.group(group + span / 2)?[0].first <= address {
                group += span / 2;
            }
            span -= span / 2;
        }
        let heads = self.group(group)?;
        let within = heads.partition_point(|head| head.first <= address).saturating_sub(1);
        if heads[within].first.tier != address.tier {
            return Ok(None);
        }
        let page = group * GROUP_HEADS + within;
        let searched = &self.searched[page % self.searched.len()];
        let place = if searched.load(Relaxed) == page {
            self.with_page(page, |keys| keys.binary_search(&address.key).ok())?
        } else {
            searched.store(page, Relaxed);
            self.scan_for(page, address.key)?
        };
        Ok(place.map(|place| (page * PAGE_KEYS + place) as u64))
    }

    #[inline]
    fn group(&self, number: usize) -> Result<&[PageHead<K>]> {
        self.groups[number].get().map_or_else(|| self.read_group(number), |heads| Ok(heads))
    }

    #[cold]
    fn read_group(&self, number: usize) -> Result<&[PageHead<K>]> {
        let (first, size) = (number * GROUP_HEADS, PageHead::<K>::BYTES);
        let count = GROUP_HEADS.min(self.pages - first);
        let bytes = self.heads.read((first * size) as u64, (count * size) as u64)?;
        Ok(self.groups[number].get_or_init(|| bytes.chunks(size).map(PageHead::read).collect()))
    }

    fn head(&self, page: usize) -> Result<PageHead<K>> {
        Ok(self.group(page / GROUP_HEADS)?[page % GROUP_HEADS])
    }

    /// A page's first key, its frame, and its number in that.
    fn frame(&self, page: usize) -> Result<(K, Vec<u8>, usize)> {
        let PageHead { first, end } = self.head(page)?;
        let mut earlier = 0;
        let start = loop {
            match page
                .checked_sub(earlier + 1)
                .map_or(Ok(0), |it| self.head(it).map(|it| it.end))?
            {
                same if same == end && earlier < FRAME_KEYS / PAGE_KEYS => earlier += 1,
                start => break start,
            }
        };
        Ok((first.key, self.frames.read(start, end.wrapping_sub(start))?, earlier))
    }

    fn scan_for(&self, page: usize, wanted: K) -> Result<Option<usize>> {
        let (first, frame, nth) = self.frame(page)?;
        let mut found = (first == wanted).then_some(0);
        let visit = |place, key, is_whole| {
            if key < wanted {
                return ControlFlow::Continue(());
            }
            found = found.or((key == wanted && is_whole).then_some(place));
            ControlFlow::Break(())
        };
        let scanned = with_gaps(&frame, nth, |mut gaps| scan_page(first, &mut gaps, visit));
        scanned.map(|()| found).ok_or_else(|| self.file.wrong_index())
    }

    #[inline]
    fn with_page<T>(&self, page: usize, read: impl FnOnce(&[K]) -> T) -> Result<T> {
        let load = |keys: &mut Vec<K>| {
            let (first, frame, nth) = self.frame(page)?;
            keys.clear();
            decode_pages((&frame, nth), [first], keys).ok_or_else(|| self.file.wrong_index())
        };
        self.cache.with(page as u64, load, |keys| read(keys))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_reads_back_from_any_page_whatever_its_gaps() {
        let mut random = fastrand::Rng::with_seed(2);
        for (count, bits) in
            [(1, 9), (2, 128), (700, 12), (1025, 40), (5000, 20), (FRAME_KEYS, 128)]
        {
            let mut keys: Vec<_> = (0..count).map(|_| random.u128(..) >> (128 - bits)).collect();
            keys.sort_unstable();
            keys.dedup();
            let mut frame = Vec::new();
            encode_frame(&keys, &mut frame).unwrap();
            for page in 0..keys.len().div_ceil(PAGE_KEYS) {
                let (rest, mut read) = (&keys[page * PAGE_KEYS..], Vec::new());
                decode_pages((&frame, page), rest.iter().copied().step_by(PAGE_KEYS), &mut read)
                    .unwrap();
                assert_eq!(read, rest);
            }
            assert_eq!(decode_pages((&frame[1..], 0), [keys[0]], &mut Vec::new()), None);
        }
    }
}
