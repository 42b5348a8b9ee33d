//! Writing a table from its coded stripes, in constant memory.
//!
//! The directory's size is known from the start, so it and the blocks are written side by side.
//! The header comes last, since it holds the file's length and the digest.

use super::block::{Layout, Storage};
use super::checksum::Checksums;
use super::directory::{self, PAGE_BLOCKS};
use super::header::{Header, Identity};
use super::joiner::Joiner;
use super::section::SectionBytes;
use super::sizes::{JOINED_SLOTS, STRIPE_SLOTS};
use super::source::Medium;
use super::stripe::{Stripe, ValuesDigest};
use crate::error::{Error, Result};
use crate::metric::Counts;

const FLUSH_BYTES: usize = 1 << 19;

/// Bytes on their way to one stretch of the file.
struct Output {
    offset: u64,
    pending: Vec<u8>,
    /// Whether the file has these bytes already.
    is_written: bool,
}

impl Output {
    fn at(offset: u64) -> Self {
        Self { offset, pending: Vec::new(), is_written: false }
    }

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
        if !self.is_written {
            medium.write_at(self.offset, &self.pending)?;
            medium.begin_sync(self.offset..self.end());
        }
        self.offset = self.end();
        self.pending.clear();
        Ok(())
    }
}

/// The header of a table whose values are still to come.
pub(super) fn blank_header(
    identity: Identity,
    layout: &dyn Layout,
    sections: &[SectionBytes],
) -> Header {
    let Storage { format, lookahead, is_joined, .. } = layout.storage();
    Header {
        format,
        lookahead,
        identity,
        counts: Counts::default(),
        slots: layout.slots(),
        block_slots: if is_joined { JOINED_SLOTS } else { layout.block_slots() } as u64,
        width: 0,
        sections: sections.iter().map(|content| content.length()).collect(),
        bytes: 0,
        values_digest: String::new(),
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
    /// The file has the stripes before this one already.
    first_new: u64,
    joiner: Option<Joiner<'a>>,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        medium: &'a Medium,
        identity: Identity,
        layout: &'a dyn Layout,
        sections: &[SectionBytes],
    ) -> Result<Self> {
        let header = blank_header(identity, layout, sections);
        let checksums = header.checksums();
        let mut body = Output::at(header.section_offset(0));
        for content in sections {
            content
                .pages(|page| body.append(checksums, medium, |it| it.extend_from_slice(page)))?;
        }
        Ok(Self {
            medium,
            checksums,
            digest: ValuesDigest::new(header.slots),
            directory: Output::at(directory::page_offset(0)),
            bounds: vec![body.end()],
            body,
            first_new: 0,
            joiner: header.is_joined().then(|| Joiner::new(layout)),
            header,
        })
    }

    /// Says that the first `stripes`, which fill whole pages of the directory, are in the file.
    /// They must still be pushed.
    pub(crate) fn pass_over(&mut self, stripes: u64) {
        self.first_new = stripes;
    }

    /// Adds the next stripe.
    pub(crate) fn push(&mut self, stripe: Stripe) -> Result<()> {
        let is_written = stripe.number < self.first_new;
        if is_written != self.body.is_written {
            self.flush()?;
            (self.body.is_written, self.directory.is_written) = (is_written, is_written);
        }
        self.digest.push(stripe.hash());
        self.header.width = self.header.width.max(stripe.width());
        if let Some(joiner) = &mut self.joiner {
            return joiner.push(stripe);
        }
        let each = STRIPE_SLOTS as u64 / self.header.block_slots;
        let blocks = each.min(self.header.blocks() - stripe.number * each);
        stripe.blocks().take(blocks as usize).try_for_each(|block| self.push_block(block))
    }

    fn push_block(&mut self, block: &[u8]) -> Result<()> {
        if !block.is_empty() {
            self.body
                .append(self.checksums, self.medium, |bytes| bytes.extend_from_slice(block))?;
        }
        self.bounds.push(self.body.end());
        if self.bounds.len() as u64 > PAGE_BLOCKS { self.close_page() } else { Ok(()) }
    }

    fn close_page(&mut self) -> Result<()> {
        let bounds = &self.bounds;
        self.directory
            .append(self.checksums, self.medium, |bytes| directory::append_page(bytes, bounds))?;
        self.bounds.drain(..self.bounds.len() - 1);
        Ok(())
    }

    /// Writes all that was pushed, but for an unfinished page of the directory.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.directory.flush(self.medium)?;
        self.body.flush(self.medium)
    }

    pub(crate) fn finish(mut self, counts: Counts) -> Result<()> {
        if let Some(joiner) = self.joiner.take() {
            self.push_block(&joiner.finish()?)?;
        }
        if self.bounds.len() > 1 {
            self.close_page()?;
        }
        self.flush()?;
        self.medium.truncate(self.body.end())?;
        let (bytes, values_digest) = (self.body.end(), self.digest.finish());
        let header = Header { counts, bytes, values_digest, ..self.header }.to_bytes();
        let header =
            header.ok_or_else(|| Error::bad_input("the game's name is too long; shorten it"))?;
        self.medium.write_at(0, &header)
    }
}
