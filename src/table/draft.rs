//! Reading stripes back from a table that is still being written, and so has no header.

use std::ops::Range;

use super::block::Layout;
use super::checksum::Checksums;
use super::directory::{self, PAGE_BLOCKS, PAGE_BYTES};
use super::header::Identity;
use super::section::SectionBytes;
use super::sizes::STRIPE_SLOTS;
use super::source::Medium;
use super::stripe::{Stripe, Stripes};
use super::writer::blank_header;
use crate::error::Result;

pub(crate) struct Draft<'a> {
    medium: &'a Medium,
    checksums: Checksums,
    layout: &'a dyn Layout,
}

fn blocks_a_stripe(layout: &dyn Layout) -> u64 {
    (STRIPE_SLOTS / layout.block_slots()) as u64
}

impl<'a> Draft<'a> {
    pub(crate) fn new(medium: &'a Medium, identity: &Identity, layout: &'a dyn Layout) -> Self {
        Self { medium, checksums: blank_header(identity.clone(), layout, &[]).checksums(), layout }
    }

    /// All that settles where a table's bytes lie, but for its values.
    pub(crate) fn describe(
        identity: &Identity,
        layout: &dyn Layout,
        sections: &[SectionBytes],
    ) -> String {
        let header = blank_header(identity.clone(), layout, sections);
        let json = serde_json::to_string(&header).expect("it has only text and numbers");
        format!("{} {json}", header.format)
    }

    /// The fewest stripes that fill whole pages of the directory. No other page has been written.
    pub(crate) fn whole_pages(layout: &dyn Layout) -> u64 {
        PAGE_BLOCKS >> PAGE_BLOCKS.trailing_zeros().min(blocks_a_stripe(layout).ilog2())
    }

    /// Cuts `stripes` into runs that are small enough to read at once.
    pub(crate) fn pieces(stripes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        const STEP: u64 = 15;
        stripes.clone().step_by(STEP as usize).map(move |it| it..stripes.end.min(it + STEP))
    }

    /// Replaces `out` by the `wanted` stripes, which lack their hashes. Returns whether they are
    /// all there and sound.
    pub(crate) fn read(&self, wanted: Range<u64>, out: &mut Stripes) -> Result<bool> {
        let each = blocks_a_stripe(self.layout);
        let Some(places) = self.locate(wanted.start * each..wanted.end * each)? else {
            return Ok(false);
        };
        let start = places.first().map_or(0, |first| first.start);
        let Some(bytes) = self.bytes(start..places.last().map_or(0, |last| last.end))? else {
            return Ok(false);
        };
        let checked = |place: Range<u64>| match bytes
            .get(place.start.checked_sub(start)? as usize..(place.end - start) as usize)?
        {
            [] => Some(&[][..]),
            block => self.checksums.check(block, place.start),
        };
        let Some(blocks) = places.into_iter().map(checked).collect::<Option<Vec<_>>>() else {
            return Ok(false);
        };
        out.start_at(wanted.start);
        for blocks in blocks.chunks(each as usize) {
            out.push(|out| Stripe::append_without_hash(blocks, out));
        }
        Ok(true)
    }

    /// Where each of the `blocks` lies.
    fn locate(&self, blocks: Range<u64>) -> Result<Option<Vec<Range<u64>>>> {
        let pages = blocks.start / PAGE_BLOCKS..blocks.end.div_ceil(PAGE_BLOCKS);
        let place = directory::page_offset(pages.start)..directory::page_offset(pages.end);
        let Some(bytes) = self.bytes(place)? else { return Ok(None) };
        let check = |(page, bytes)| self.checksums.check(bytes, directory::page_offset(page));
        let sound: Vec<_> = pages.clone().zip(bytes.chunks(PAGE_BYTES)).map(check).collect();
        let page_of = |block: u64| sound[(block / PAGE_BLOCKS - pages.start) as usize];
        Ok(blocks.map(|block| directory::locate(page_of(block)?, block)).collect())
    }

    /// `None` if the file ends before `place` does.
    fn bytes(&self, place: Range<u64>) -> Result<Option<Vec<u8>>> {
        // Blocks of zeros have no bytes, so the file need not reach them.
        if place.is_empty() {
            return Ok(Some(Vec::new()));
        }
        if place.end > self.medium.length()? {
            return Ok(None);
        }
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.medium.read_at(place.start, &mut bytes).map(|()| Some(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::TableWriter;

    struct Long;

    impl Layout for Long {
        fn slots(&self) -> u64 {
            100 * STRIPE_SLOTS as u64
        }
    }

    #[test]
    fn stripes_of_zeros_can_be_read_once_their_pages_are_written() {
        let (medium, game, metric) = (Medium::memory(), "test".into(), "any".into());
        let identity = Identity { game, metric, index_version: 1, ..Identity::default() };
        let mut writer = TableWriter::new(&medium, identity.clone(), &Long, &[]).unwrap();
        let written = Draft::whole_pages(&Long);
        (0..written).for_each(|number| writer.push(Stripe { number, bytes: &[] }).unwrap());
        writer.flush().unwrap();
        let (draft, mut stripes) = (Draft::new(&medium, &identity, &Long), Stripes::default());
        assert!(draft.read(0..written, &mut stripes).unwrap() && stripes.end() == written);
        assert!(!draft.read(0..written + 1, &mut stripes).unwrap());
    }
}
