//! The directory: where each block lies, in pages small enough to check on every probe.
//!
//! A page holds the offset of its first block, the end of each block counted from there, and a
//! checksum.

use std::ops::Range;

use super::sizes::HEADER_BYTES;

pub(super) const PAGE_BYTES: usize = 256;
pub(super) const PAGE_BLOCKS: u64 = 60;

/// The bytes that the directory of so many `blocks` takes in the file.
pub(super) fn stored_bytes(blocks: u64) -> u64 {
    blocks.div_ceil(PAGE_BLOCKS) * PAGE_BYTES as u64
}

pub(super) fn page_offset(page: u64) -> u64 {
    HEADER_BYTES as u64 + page * PAGE_BYTES as u64
}

/// Where `block` lies in the file, given the content of its page. `None` if the page is malformed.
pub(super) fn locate(page: &[u8], block: u64) -> Option<Range<u64>> {
    let (first, ends) = page.split_first_chunk()?;
    let (first, ends) = (u64::from_le_bytes(*first), ends.as_chunks().0);
    let end_of = |entry: usize| first.checked_add(u32::from_le_bytes(*ends.get(entry)?).into());
    let entry = (block % PAGE_BLOCKS) as usize;
    let (start, end) = (entry.checked_sub(1).map_or(Some(first), end_of)?, end_of(entry)?);
    (start <= end).then_some(start..end)
}

/// Appends the content of the page whose blocks lie between consecutive `bounds`.
pub(super) fn append_page(bytes: &mut Vec<u8>, bounds: &[u64]) {
    bytes.extend(bounds[0].to_le_bytes());
    for entry in 1..=PAGE_BLOCKS as usize {
        let end = bounds[entry.min(bounds.len() - 1)] - bounds[0];
        bytes.extend((end as u32).to_le_bytes());
    }
}
