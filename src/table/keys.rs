//! A sorted list of 64-bit keys, stored in a section. A game whose positions no formula numbers can
//! list them here, and use each one's rank as its number.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::section::Section;
use super::sizes::SECTION_PAGE_BYTES;
use crate::error::Result;

const PAGE_KEYS: u64 = SECTION_PAGE_BYTES as u64 / 8;

pub(crate) struct Keys {
    section: Section,
    /// The first key of each page, or zero until it is read, so that a search reads one page.
    firsts: Box<[AtomicU64]>,
}

impl Keys {
    pub(crate) fn new(sorted: &[u64]) -> Self {
        Self::from_section(Section::new(bytemuck::cast_slice(sorted).to_vec()))
    }

    pub(crate) fn from_section(section: Section) -> Self {
        let firsts = (0..(section.length() / 8).div_ceil(PAGE_KEYS)).map(|_| AtomicU64::new(0));
        Self { firsts: firsts.collect(), section }
    }

    pub(crate) fn section(&self) -> &Section {
        &self.section
    }

    pub(crate) fn count(&self) -> u64 {
        self.section.length() / 8
    }

    /// The key with `rank` smaller keys.
    #[inline]
    pub(crate) fn key(&self, rank: u64) -> Result<u64> {
        if rank >= self.count() {
            return Err(self.section.missing("key number", rank));
        }
        let read =
            |page: &[u8]| u64::from_le_bytes(page.as_chunks().0[(rank % PAGE_KEYS) as usize]);
        self.section.with_page(rank / PAGE_KEYS, read)
    }

    /// The number of smaller keys, if `key` is in the list.
    #[inline]
    pub(crate) fn rank(&self, key: u64) -> Result<Option<u64>> {
        let (mut page, mut pages) = (0, self.firsts.len());
        if pages == 0 {
            return Ok(None);
        }
        // A binary search for the last page that starts at or below `key`.
        while pages > 1 {
            let middle = page + pages / 2;
            page = std::hint::select_unpredictable(self.first_of(middle)? <= key, middle, page);
            pages -= pages / 2;
        }
        self.section.with_page(page as u64, |keys| {
            let found =
                keys.as_chunks().0.binary_search_by_key(&key, |&key| u64::from_le_bytes(key));
            Some(page as u64 * PAGE_KEYS + found.ok()? as u64)
        })
    }

    #[inline]
    fn first_of(&self, page: usize) -> Result<u64> {
        let mut first = self.firsts[page].load(Relaxed);
        if first == 0 {
            first = self.key(page as u64 * PAGE_KEYS)?;
            self.firsts[page].store(first, Relaxed);
        }
        Ok(first)
    }
}
