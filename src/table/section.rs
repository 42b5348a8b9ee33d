//! A section: bytes that a game needs to number its positions, such as a list of them. It is stored
//! beside the values, in pages with a checksum each.

use std::sync::Arc;

use super::cache::Cache;
use super::fault::Fault;
use super::file::TableFile;
use super::sizes::{SECTION_PAGE_BYTES as PAGE_BYTES, section_bytes};
use super::source::Medium;
use crate::error::{Error, ErrorKind, Result};

/// The most that one section keeps of checked pages.
const CACHE_BYTES: u64 = 2 << 20;

/// The content of a section of a new table.
#[derive(Clone, Copy)]
pub(crate) enum SectionBytes<'a> {
    Slice(&'a [u8]),
    /// So many bytes from the start of a file, for a section that may not fit in memory.
    StartOf(&'a Medium, u64),
}

impl SectionBytes<'_> {
    pub(super) fn length(self) -> u64 {
        match self {
            Self::Slice(bytes) => bytes.len() as u64,
            Self::StartOf(_, length) => length,
        }
    }

    pub(super) fn pages(self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        const PIECE_BYTES: usize = 256 * PAGE_BYTES;
        let (medium, length) = match self {
            Self::Slice(bytes) => return bytes.chunks(PAGE_BYTES).try_for_each(visit),
            Self::StartOf(medium, length) => (medium, length),
        };
        let mut piece = Vec::new();
        (0..length).step_by(PIECE_BYTES).try_for_each(|offset| {
            piece.resize((length - offset).min(PIECE_BYTES as u64) as usize, 0);
            medium.read_at(offset, &mut piece)?;
            piece.chunks(PAGE_BYTES).try_for_each(&mut visit)
        })
    }
}

/// In memory while a table is generated; read page by page once it is stored.
pub(crate) struct Section(Content);

enum Content {
    InMemory(Vec<u8>),
    InFile { file: Arc<TableFile>, offset: u64, length: u64, cache: Cache<Vec<u8>> },
}

impl Section {
    pub(crate) fn new(content: Vec<u8>) -> Self {
        Self(Content::InMemory(content))
    }

    /// Section `number` of a table.
    pub(crate) fn open(file: &Arc<TableFile>, number: usize) -> Result<Self> {
        let missing = || file.fault(Fault::Missing { part: "section", number: number as u64 });
        let length = *file.header().sections.get(number).ok_or_else(missing)?;
        let cache = Cache::new(length.div_ceil(PAGE_BYTES as u64), PAGE_BYTES as u64, CACHE_BYTES);
        let offset = file.header().section_offset(number);
        Ok(Self(Content::InFile { file: file.clone(), offset, length, cache }))
    }

    pub(crate) fn length(&self) -> u64 {
        match &self.0 {
            Content::InMemory(content) => content.len() as u64,
            Content::InFile { length, .. } => *length,
        }
    }

    /// The content to store in a new table. Empty for a section that is stored already.
    pub(crate) fn content(&self) -> SectionBytes<'_> {
        SectionBytes::Slice(match &self.0 {
            Content::InMemory(content) => content,
            Content::InFile { .. } => &[],
        })
    }

    /// A copy of `length` bytes from `start` on.
    pub(crate) fn read(&self, start: u64, length: u64) -> Result<Vec<u8>> {
        let end = start.saturating_add(length);
        if end > self.length() {
            return Err(self.missing("section byte", end));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        while (bytes.len() as u64) < length {
            let at = start + bytes.len() as u64;
            self.with_page(at / PAGE_BYTES as u64, |page| {
                let rest = &page[at as usize % PAGE_BYTES..];
                bytes.extend_from_slice(&rest[..rest.len().min((end - at) as usize)]);
            })?;
        }
        Ok(bytes)
    }

    /// Checks the checksum of every page.
    pub(crate) fn check(&self) -> Result<()> {
        if let Content::InFile { file, .. } = &self.0 {
            file.expect_scan();
        }
        (0..self.length().div_ceil(PAGE_BYTES as u64))
            .try_for_each(|page| self.with_page(page, |_| ()))
    }

    /// Calls `read` on a page, which must exist.
    #[inline]
    pub(super) fn with_page<T>(&self, number: u64, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let start = number * PAGE_BYTES as u64;
        let end = self.length().min(start + PAGE_BYTES as u64);
        match &self.0 {
            Content::InMemory(content) => Ok(read(&content[start as usize..end as usize])),
            Content::InFile { file, offset, cache, .. } => {
                let load = |page: &mut Vec<u8>| {
                    let place = offset + section_bytes(start)..offset + section_bytes(end);
                    file.read_checked(place, ("section page", number), |content| {
                        content.clone_into(page);
                        Ok(Some(()))
                    })
                };
                cache.with(number, load, |page| read(page))
            }
        }
    }

    /// The error for asking this section for what it lacks.
    pub(crate) fn missing(&self, part: &'static str, number: u64) -> Error {
        match &self.0 {
            Content::InMemory(_) => {
                Error::new(ErrorKind::Damaged, format!("the index has no {part} {number}"))
            }
            Content::InFile { file, .. } => file.fault(Fault::Missing { part, number }),
        }
    }
}
