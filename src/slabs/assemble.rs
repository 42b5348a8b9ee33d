//! Turns the journals into a table, by putting their slabs in slot order.
//!
//! Stripes are copied as they are, except where two slabs share one: those parts are decoded,
//! joined and coded again. All cores read the next batch while this thread writes the last.

use std::ops::Range;

use rayon::prelude::*;

use super::job::{Job, Run, Stage};
use super::journal::{Entry, Journals, stripes_of};
use crate::bits::{Planes, VECTOR_BITS};
use crate::error::Result;
use crate::table::{Coder, Counts, STRIPE_SLOTS, Stripe, TableWriter};

/// A piece is what one thread reads at a time. It grows to about this many bytes of journal.
const PIECE_BYTES: u64 = 256 << 10;
const PIECES_A_THREAD: usize = 2;

/// Coded stripes, one after another.
#[derive(Default)]
struct Piece {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

struct Assembly<'a> {
    job: &'a Job<'a>,
    journals: &'a Journals<'a>,
    slabs: &'a [Range<u64>],
    /// In slot order.
    entries: Vec<Entry>,
}

pub(super) fn assemble(
    run: &Run,
    journals: &Journals,
    slabs: &[Range<u64>],
    mut entries: Vec<Entry>,
) -> Result<()> {
    let job = &run.job;
    entries.sort_unstable_by_key(|entry| slabs[entry.slab].start);
    let counts = entries.iter().fold(Counts::default(), |sum, entry| sum + entry.counts);
    let assembly = Assembly { job, journals, slabs, entries };
    let pieces = assembly.pieces();
    let mut writer = TableWriter::new(job.output, job.identity.clone(), job.layout, &job.sections)?;
    let (mut written, stripes) = (0, stripes_of(&(0..job.layout.slots())).end);
    let mut write = |pieces: Vec<Piece>| -> Result<()> {
        for piece in pieces {
            let mut start = 0;
            for end in piece.ends {
                writer.push(Stripe { number: written, bytes: &piece.bytes[start..end] })?;
                (start, written) = (end, written + 1);
            }
        }
        (run.report)(Stage::Writing, written as f64 / stripes.max(1) as f64);
        Ok(())
    };
    let mut ready = Vec::new();
    for batch in pieces.chunks(PIECES_A_THREAD * job.pool.current_num_threads()) {
        job.cancel.check()?;
        let mut next = Ok(Vec::new());
        job.pool.in_place_scope(|scope| {
            scope.spawn(|_| next = batch.par_iter().map(|it| assembly.read(it)).collect());
            write(ready)
        })?;
        ready = next?;
    }
    write(ready)?;
    writer.finish(counts)
}

impl Assembly<'_> {
    /// The stripes of each piece.
    fn pieces(&self) -> Vec<Range<u64>> {
        let (mut pieces, mut start, mut bytes) = (Vec::new(), 0, 0);
        for entry in &self.entries {
            let end = self.slabs[entry.slab].end / STRIPE_SLOTS as u64;
            bytes += entry.length;
            if bytes >= PIECE_BYTES && end > start {
                pieces.push(start..end);
                (start, bytes) = (end, 0);
            }
        }
        pieces.push(start..stripes_of(&(0..self.job.layout.slots())).end);
        pieces
    }

    fn read(&self, wanted: &Range<u64>) -> Result<Piece> {
        let stripes = |entry: &Entry| stripes_of(&self.slabs[entry.slab]);
        let first = self.entries.partition_point(|entry| stripes(entry).end <= wanted.start);
        let end = self.entries.partition_point(|entry| stripes(entry).start < wanted.end);
        let mut buffers = vec![Vec::new(); end - first];
        let mut parts = Vec::new();
        for (entry, buffer) in self.entries[first..end].iter().zip(&mut buffers) {
            let shared = stripes(entry).start.max(wanted.start)..stripes(entry).end.min(wanted.end);
            parts.extend(
                self.journals.read(entry, shared, buffer)?.into_iter().map(|it| (entry, it)),
            );
        }

        let (mut piece, layout) = (Piece::default(), self.job.layout);
        piece.bytes.reserve(parts.iter().map(|(_, part)| part.bytes.len()).sum());
        let mut coder = Coder::new(self.job.width);
        let (mut joined, mut values) = (Planes::default(), Planes::default());
        for parts in parts.chunk_by(|(_, a), (_, b)| a.number == b.number) {
            if let [(_, whole)] = parts {
                piece.bytes.extend_from_slice(whole.bytes);
            } else {
                joined.reset(STRIPE_SLOTS);
                for (entry, part) in parts {
                    if !part.decode(&mut coder, layout, &mut values)? {
                        return Err(self.journals.damaged(entry));
                    }
                    joined.merge(0, &values, 0, STRIPE_SLOTS / VECTOR_BITS);
                }
                Stripe::encode(
                    &mut coder,
                    layout,
                    parts[0].1.number,
                    &mut joined,
                    &mut piece.bytes,
                )?;
            }
            piece.ends.push(piece.bytes.len());
        }
        Ok(piece)
    }
}
