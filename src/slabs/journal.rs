//! The journals: files to which solved slabs are appended as they finish, one for each process.
//!
//! ```text
//! record = slab, wins, losses, draws, length of the record, checksum   (8 bytes each)
//!          where each stripe ends, counted from the first              (4 bytes each)
//!          the stripes, each with a checksum
//! ```
//!
//! Checksums are seeded with a fingerprint of the run, so the leftovers of another table, release
//! or plan of slabs count as damage. Reading stops at the first damaged record.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{Error, ErrorKind, Result};
use crate::table::{Counts, Medium, STRIPE_SLOTS, Stripe};

const HEAD_BYTES: usize = 48;

/// Where a solved slab lies in the journals, and its counts of outcomes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub(crate) slab: usize,
    pub(crate) journal: usize,
    pub(crate) offset: u64,
    pub(crate) length: u64,
    pub(crate) counts: Counts,
}

/// The numbers of the stripes that these slots touch.
pub(super) fn stripes_of(slots: &Range<u64>) -> Range<u64> {
    slots.start / STRIPE_SLOTS as u64..slots.end.div_ceil(STRIPE_SLOTS as u64)
}

/// A record being built, in a buffer that is used again for the next.
#[derive(Default)]
pub(super) struct Record {
    bytes: Vec<u8>,
    slab: usize,
    stripes: Range<u64>,
}

impl Record {
    pub(super) fn begin(&mut self, slab: usize, slots: &Range<u64>) {
        (self.slab, self.stripes) = (slab, stripes_of(slots));
        self.bytes.clear();
        self.bytes.resize(end_offset(&self.stripes, self.stripes.end), 0);
    }

    /// Adds stripe `number`, which `encode` appends to the buffer.
    pub(super) fn push(
        &mut self,
        journals: &Journals,
        number: u64,
        encode: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let start = self.bytes.len();
        encode(&mut self.bytes)?;
        let checksum = journals.checksum(&self.bytes[start..], self.slab, number);
        self.bytes.extend(checksum);
        let end = (self.bytes.len() - end_offset(&self.stripes, self.stripes.end)) as u32;
        self.bytes[end_offset(&self.stripes, number)..][..4].copy_from_slice(&end.to_le_bytes());
        Ok(())
    }
}

/// Where in a record of `stripes` the end of stripe `number` is noted.
fn end_offset(stripes: &Range<u64>, number: u64) -> usize {
    HEAD_BYTES + 4 * (number - stripes.start) as usize
}

pub(super) struct Journals<'a> {
    /// `None` for a game solved in memory.
    folder: Option<&'a Path>,
    fingerprint: u64,
    slabs: &'a [Range<u64>],
    own_number: usize,
    own: Medium,
    own_end: Mutex<u64>,
}

impl<'a> Journals<'a> {
    /// Opens the journal of process `own_number`, and finds the slabs that earlier runs solved.
    pub(super) fn open(
        folder: Option<&'a Path>,
        own_number: usize,
        table: &str,
        slabs: &'a [Range<u64>],
    ) -> Result<(Self, Vec<Entry>)> {
        let bounds: Vec<[u64; 2]> = slabs.iter().map(|slots| [slots.start, slots.end]).collect();
        let release = xxh3_64_with_seed(env!("CARGO_PKG_VERSION").as_bytes(), 0);
        let plan = xxh3_64_with_seed(bytemuck::cast_slice(&bounds), release);
        let fingerprint = xxh3_64_with_seed(table.as_bytes(), plan);
        let own = folder.map_or(Ok(Medium::memory()), |it| Medium::open(&path(it, own_number)))?;
        let mut journals = Self { folder, fingerprint, slabs, own_number, own, own_end: 0.into() };
        let mut entries = Vec::new();
        for number in folder.map_or(Ok(Vec::new()), journal_numbers)? {
            let end = journals.scan(number, &mut entries)?;
            if number == own_number {
                *journals.own_end.get_mut() = end;
            }
        }
        Ok((journals, entries))
    }

    /// Cuts off what an earlier run left half written. No other process may be scanning.
    pub(super) fn drop_torn_end(&self) -> Result<()> {
        self.own.truncate(*self.own_end.lock())
    }

    /// Lists the sound records of a journal, and returns where they end.
    fn scan(&self, journal: usize, entries: &mut Vec<Entry>) -> Result<u64> {
        let size = self.with_medium(journal, Medium::length)?;
        let (mut offset, mut head, mut buffer) = (0, [0; HEAD_BYTES], Vec::new());
        while size - offset >= HEAD_BYTES as u64 {
            self.with_medium(journal, |medium| medium.read_at(offset, &mut head))?;
            let [slab, wins, losses, draws, length, _]: [u64; 6] = bytemuck::cast(head);
            let counts = Counts { wins, losses, draws };
            let entry = Entry { slab: slab as usize, journal, offset, length, counts };
            if head != self.head(&entry) || length > size - offset {
                break;
            }
            match self.read(&entry, stripes_of(&self.slabs[entry.slab]), &mut buffer) {
                Ok(_) => entries.push(entry),
                Err(error) if error.kind() == ErrorKind::Damaged => break,
                Err(error) => return Err(error),
            }
            offset += length;
        }
        Ok(offset)
    }

    fn checksum(&self, bytes: &[u8], slab: usize, stripe: u64) -> [u8; 8] {
        xxh3_64_with_seed(bytes, self.fingerprint ^ (slab as u64).rotate_left(40) ^ stripe)
            .to_le_bytes()
    }

    fn head(&self, entry: &Entry) -> [u8; HEAD_BYTES] {
        let Counts { wins, losses, draws } = entry.counts;
        let mut fields = [entry.slab as u64, wins, losses, draws, entry.length, 0];
        fields[5] = xxh3_64_with_seed(bytemuck::cast_slice(&fields), self.fingerprint);
        bytemuck::cast(fields)
    }

    pub(super) fn append(&self, record: &mut Record, counts: Counts) -> Result<Entry> {
        let (slab, length) = (record.slab, record.bytes.len() as u64);
        let mut end = self.own_end.lock();
        let entry = Entry { slab, journal: self.own_number, offset: *end, length, counts };
        record.bytes[..HEAD_BYTES].copy_from_slice(&self.head(&entry));
        self.own.write_at(entry.offset, &record.bytes)?;
        *end += length;
        Ok(entry)
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.own.sync()
    }

    /// Reads and checks some of a slab's stripes.
    pub(super) fn read<'b>(
        &self,
        entry: &Entry,
        wanted: Range<u64>,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Vec<Stripe<'b>>> {
        let stripes = stripes_of(&self.slabs[entry.slab]);
        let first_stripe = end_offset(&stripes, stripes.end) as u64;
        let mut ends = vec![0u32; (wanted.end - stripes.start) as usize + 1];
        let skipped = (wanted.start - stripes.start) as usize;
        self.with_medium(entry.journal, |medium| {
            medium.read_at(
                entry.offset + HEAD_BYTES as u64,
                bytemuck::cast_slice_mut(&mut ends[1..]),
            )?;
            let (start, end) = (ends[skipped], ends[ends.len() - 1]);
            if !ends.is_sorted() || first_stripe + u64::from(end) > entry.length {
                return Err(self.damaged(entry));
            }
            buffer.resize((end - start) as usize, 0);
            medium.read_at(entry.offset + first_stripe + u64::from(start), buffer)
        })?;
        let mut rest = buffer.as_slice();
        let checked = |(number, bounds): (u64, &[u32])| {
            let sealed = rest.split_off(..(bounds[1] - bounds[0]) as usize)?;
            let (bytes, checksum) = sealed.split_last_chunk()?;
            (self.checksum(bytes, entry.slab, number) == *checksum)
                .then_some(Stripe { number, bytes })
        };
        let stripes: Option<_> = wanted.zip(ends[skipped..].windows(2)).map(checked).collect();
        stripes.ok_or_else(|| self.damaged(entry))
    }

    /// Another process's journal is opened for each read, since that is when a network file system
    /// notices what has been added.
    fn with_medium<T>(&self, journal: usize, read: impl FnOnce(&Medium) -> Result<T>) -> Result<T> {
        match self.folder {
            Some(folder) if journal != self.own_number => {
                read(&Medium::open(&path(folder, journal))?)
            }
            _ => read(&self.own),
        }
    }

    pub(super) fn damaged(&self, entry: &Entry) -> Error {
        let file = path(self.folder.unwrap_or(Path::new("memory")), entry.journal);
        let message = format!(
            "slab {} in {} is damaged; run the same command again to solve it anew",
            entry.slab,
            file.display()
        );
        Error::new(ErrorKind::Damaged, message)
    }
}

const FILE_PREFIX: &str = "journal-";

fn path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{FILE_PREFIX}{number}"))
}

fn journal_numbers(folder: &Path) -> Result<Vec<usize>> {
    let files = fs::read_dir(folder).map_err(|cause| Error::io("read", folder, cause))?;
    let number =
        |file: fs::DirEntry| file.file_name().to_str()?.strip_prefix(FILE_PREFIX)?.parse().ok();
    Ok(files.flatten().filter_map(number).collect())
}
