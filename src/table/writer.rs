//! Writing a table from its coded stripes, in constant memory.
//!
//! The directory's size is known from the start, so it and the blocks are written side by side.
//! The header comes last, since it holds the file's length and the digest.

use super::block::Layout;
use super::checksum::Checksums;
use super::directory::{self, PAGE_BLOCKS};
use super::header::{Counts, Header, Identity};
use super::section::SectionBytes;
use super::source::Medium;
use super::stripe::{Stripe, ValuesDigest};
use crate::error::{Error, Result};

const FLUSH_BYTES: usize = 1 << 19;

/// Bytes on their way to one stretch of the file.
struct Output {
    offset: u64,
    pending: Vec<u8>,
}

impl Output {
    fn end(&self) -> u64 {
        self.offset + self.pending.len() as u64
    }

    /// Appends what `write` adds to the buffer, and its checksum.
    fn append(
        &mut self,
        checksums: Checksums,
        medium: &Medium,
        write: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        let (from, offset) = (self.pending.len(), self.end());
        write(&mut self.pending);
        checksums.append(&mut self.pending, from, offset);
        if self.pending.len() >= FLUSH_BYTES { self.flush(medium) } else { Ok(()) }
    }

    fn flush(&mut self, medium: &Medium) -> Result<()> {
        medium.write_at(self.offset, &self.pending)?;
        self.offset = self.end();
        self.pending.clear();
        Ok(())
    }
}

/// Takes every stripe in order, and is then finished.
pub(crate) struct TableWriter<'a> {
    medium: &'a Medium,
    header: Header,
    checksums: Checksums,
    digest: ValuesDigest,
    directory: Output,
    /// The sections, then the blocks.
    body: Output,
    /// For the unfinished directory page: where its first block starts, then where each one ends.
    bounds: Vec<u64>,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        medium: &'a Medium,
        identity: Identity,
        layout: &dyn Layout,
        sections: &[SectionBytes],
    ) -> Result<Self> {
        let header = Header {
            identity,
            counts: Counts::default(),
            slots: layout.slots(),
            block_slots: layout.block_slots() as u64,
            width: 0,
            sections: sections.iter().map(|content| content.length()).collect(),
            bytes: 0,
            values_digest: String::new(),
        };
        let checksums = header.checksums();
        let mut body = Output { offset: header.section_offset(0), pending: Vec::new() };
        for content in sections {
            content
                .pages(|page| body.append(checksums, medium, |it| it.extend_from_slice(page)))?;
        }
        Ok(Self {
            medium,
            checksums,
            digest: ValuesDigest::new(header.slots),
            directory: Output { offset: directory::page_offset(0), pending: Vec::new() },
            bounds: vec![body.end()],
            body,
            header,
        })
    }

    /// Adds the next stripe.
    pub(crate) fn push(&mut self, stripe: Stripe) -> Result<()> {
        self.digest.push(stripe.hash());
        self.header.width = self.header.width.max(stripe.width());
        for block in stripe.blocks() {
            if !block.is_empty() {
                self.body
                    .append(self.checksums, self.medium, |bytes| bytes.extend_from_slice(block))?;
            }
            self.bounds.push(self.body.end());
            if self.bounds.len() as u64 > PAGE_BLOCKS {
                self.close_page()?;
            }
        }
        Ok(())
    }

    fn close_page(&mut self) -> Result<()> {
        let bounds = &self.bounds;
        self.directory
            .append(self.checksums, self.medium, |bytes| directory::append_page(bytes, bounds))?;
        self.bounds.drain(..self.bounds.len() - 1);
        Ok(())
    }

    pub(crate) fn finish(mut self, counts: Counts) -> Result<()> {
        if self.bounds.len() > 1 {
            self.close_page()?;
        }
        self.directory.flush(self.medium)?;
        self.body.flush(self.medium)?;
        let (bytes, values_digest) = (self.body.end(), self.digest.finish());
        let header = Header { counts, bytes, values_digest, ..self.header }.to_bytes();
        let header =
            header.ok_or_else(|| Error::bad_input("the game's name is too long; shorten it"))?;
        self.medium.write_at(0, &header)
    }
}
