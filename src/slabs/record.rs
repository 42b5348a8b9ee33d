//! A solved slab as a journal holds it.
//!
//! ```text
//! record = checksum of the rest of the head
//!          slab, wins, losses, draws, length of the record   (8 bytes each)
//!          where each stripe ends, and the notes             (4 bytes each; the head ends here)
//!          the stripes and the notes, each with a checksum unless it is empty
//! ```
//!
//! Checksums are seeded with a fingerprint of the run, so the leftovers of another table, release
//! or plan of slabs count as damage.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::Result;
use crate::metric::Counts;
use crate::table::{Medium, STRIPE_SLOTS, Stripes};

const FIELD_BYTES: usize = 48;

/// Where a solved slab lies, and its counts of outcomes.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    slab: u64,
    pub(super) journal: u64,
    pub(super) offset: u64,
    /// 0 if the slab is in the draft of the table, and in no journal.
    pub(super) length: u64,
    counts: [u64; 3],
}

impl Entry {
    /// One that lies in no journal.
    pub(super) fn new(slab: usize, Counts { wins, losses, draws }: Counts) -> Self {
        Self { slab: slab as u64, counts: [wins, losses, draws], ..Self::default() }
    }

    pub(super) fn slab(&self) -> usize {
        self.slab as usize
    }

    pub(super) fn counts(&self) -> Counts {
        let [wins, losses, draws] = self.counts;
        Counts { wins, losses, draws }
    }
}

/// The numbers of the stripes that these slots touch.
pub(super) fn stripes_of(slots: &Range<u64>) -> Range<u64> {
    slots.start / STRIPE_SLOTS as u64..slots.end.div_ceil(STRIPE_SLOTS as u64)
}

/// The same and one more, which stands for a slab's [notes](super::worker::AnyWorker::emit_notes).
fn stripes_and_notes(slots: &Range<u64>) -> Range<u64> {
    stripes_of(slots).start..stripes_of(slots).end + 1
}

/// Where in a record of `stripes` the end of stripe `number` is noted.
fn end_offset(stripes: &Range<u64>, number: u64) -> usize {
    FIELD_BYTES + 4 * (number - stripes.start) as usize
}

/// The slabs of one table, and the checksums that tie records to them.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub(super) slabs: &'a [Range<u64>],
    pub(super) fingerprint: u64,
}

impl<'a> Records<'a> {
    pub(super) fn new(table: &str, slabs: &'a [Range<u64>]) -> Self {
        let bounds: Vec<[u64; 2]> = slabs.iter().map(|slots| [slots.start, slots.end]).collect();
        let release = xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), 0);
        let table = xxh3_64_with_seed(table.as_bytes(), release);
        Self { slabs, fingerprint: xxh3_64_with_seed(bytemuck::cast_slice(&bounds), table) }
    }

    fn head_checksum(&self, head: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(&head[8..], self.fingerprint).to_le_bytes()
    }

    fn checksum(&self, stripe: &[u8], slab: usize, number: u64) -> [u8; 8] {
        xxh3_64_with_seed(stripe, self.fingerprint ^ (slab as u64).rotate_left(40) ^ number)
            .to_le_bytes()
    }

    /// The records of a journal, up to the first that is damaged.
    pub(super) fn scan(&self, journal: u64, medium: &Medium) -> Result<Vec<Entry>> {
        let (size, mut offset, mut fields) = (medium.length()?, 0, [0; FIELD_BYTES / 8]);
        let (mut entries, mut stripes) = (Vec::new(), Stripes::default());
        while size - offset >= FIELD_BYTES as u64 {
            medium.read_at(offset, bytemuck::cast_slice_mut(&mut fields))?;
            let [_, slab, wins, losses, draws, length] = fields;
            let entry = Entry { slab, journal, offset, length, counts: [wins, losses, draws] };
            let Some(slots) = self.slabs.get(entry.slab()) else { break };
            if length > size - offset
                || !self.read(medium, &entry, stripes_and_notes(slots), &mut stripes)?
            {
                break;
            }
            entries.push(entry);
            offset += length;
        }
        Ok(entries)
    }

    /// Replaces `out` by the `wanted` stripes of a record, and returns whether they are sound.
    pub(super) fn read(
        &self,
        medium: &Medium,
        entry: &Entry,
        wanted: Range<u64>,
        out: &mut Stripes,
    ) -> Result<bool> {
        let all = stripes_and_notes(&self.slabs[entry.slab()]);
        let head_bytes = end_offset(&all, all.end);
        let is_whole = wanted.start == all.start && wanted.end + 1 >= all.end;
        if entry.length < head_bytes as u64 {
            return Ok(false);
        }
        let bytes = out.start_at(wanted.start);
        bytes.resize(if is_whole { entry.length as usize } else { head_bytes }, 0);
        medium.read_at(entry.offset, bytes)?;
        if bytes[..8] != self.head_checksum(&bytes[..head_bytes])
            || bytes[8..16] != entry.slab.to_le_bytes()
        {
            return Ok(false);
        }
        let start_of = |head: &[u8], number| match head[FIELD_BYTES..end_offset(&all, number)] {
            [.., a, b, c, d] => u32::from_le_bytes([a, b, c, d]) as usize,
            _ => 0,
        };
        let skipped = start_of(bytes, wanted.start);
        if !is_whole {
            bytes.resize(head_bytes + start_of(bytes, wanted.end) - skipped, 0);
            medium
                .read_at(entry.offset + (head_bytes + skipped) as u64, &mut bytes[head_bytes..])?;
        }
        for number in wanted {
            let place = |number| head_bytes + start_of(out.bytes(), number) - skipped;
            let (start, end) = (place(number), place(number + 1));
            match out.bytes()[start..end].split_last_chunk() {
                None => out.mark(start..start),
                Some((stripe, sum)) if *sum == self.checksum(stripe, entry.slab(), number) => {
                    out.mark(start..end - 8);
                }
                Some(_) => return Ok(false),
            }
        }
        Ok(true)
    }
}

/// A record being built, in a buffer that is used again for the next.
pub(super) struct Record<'a> {
    records: Records<'a>,
    bytes: Vec<u8>,
    slab: usize,
    stripes: Range<u64>,
}

impl<'a> Record<'a> {
    pub(super) fn new(records: Records<'a>) -> Self {
        Self { records, bytes: Vec::new(), slab: 0, stripes: 0..0 }
    }

    fn head_bytes(&self) -> usize {
        end_offset(&self.stripes, self.stripes.end)
    }

    pub(super) fn begin(&mut self, slab: usize) {
        (self.slab, self.stripes) = (slab, stripes_and_notes(&self.records.slabs[slab]));
        self.bytes.clear();
        self.bytes.resize(self.head_bytes(), 0);
    }

    /// Adds stripe `number`, which `encode` appends to the buffer.
    pub(super) fn push(
        &mut self,
        number: u64,
        encode: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let start = self.bytes.len();
        encode(&mut self.bytes)?;
        if self.bytes.len() > start {
            self.bytes.extend(self.records.checksum(&self.bytes[start..], self.slab, number));
        }
        // Until there are notes, they end here too.
        let end = (self.bytes.len() - self.head_bytes()) as u32;
        for number in [number, self.stripes.end - 1] {
            self.bytes[end_offset(&self.stripes, number)..][..4]
                .copy_from_slice(&end.to_le_bytes());
        }
        Ok(())
    }

    /// The finished record, and its entry, which has yet to be given a place.
    pub(super) fn finish(&mut self, counts: Counts) -> (&[u8], Entry) {
        let entry = Entry { length: self.bytes.len() as u64, ..Entry::new(self.slab, counts) };
        let fields = [entry.slab, counts.wins, counts.losses, counts.draws, entry.length];
        self.bytes[8..FIELD_BYTES].copy_from_slice(bytemuck::cast_slice(&fields));
        let checksum = self.records.head_checksum(&self.bytes[..self.head_bytes()]);
        self.bytes[..8].copy_from_slice(&checksum);
        (&self.bytes, entry)
    }
}
