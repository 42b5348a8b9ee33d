//! Reading a table: [`TableFile`] gives checked bytes, and [`Table`] the values in them.

use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::block::{Coder, Layout};
use super::cache::Cache;
use super::directory;
use super::fault::Fault;
use super::header::{HEADER_BYTES, Header, Identity, Seal};
use super::source::{ReadAt, Unmapped};
use super::stripe::{STRIPE_SLOTS, is_one_block};
use crate::bits::{Planes, VECTOR_BITS, VectorWidth, ones, vectorised};
use crate::error::{Error, Result};
use crate::progress::Cancel;
use crate::sys;

/// The most that one table keeps of decoded blocks.
const CACHE_BYTES: u64 = 16 << 20;
/// No sound block is longer: 64 raw planes and their tags.
const LONGEST_BLOCK: u64 = 64 * (STRIPE_SLOTS as u64 / 8 + 16);

thread_local! {
    static CODER: RefCell<Coder> = RefCell::new(Coder::new(VectorWidth::widest()));
}

/// A table whose header has been read and checked. Nothing else is read until it is asked for.
pub(crate) struct TableFile {
    source: Box<dyn ReadAt>,
    name: String,
    header: Header,
    seal: Seal,
}

impl TableFile {
    /// Maps the file at `path`, if there is one.
    pub(crate) fn open(path: &Path) -> Result<Option<Arc<Self>>> {
        Self::open_as(path, |file| match sys::map(&file) {
            Ok(map) => Ok(Box::new(map)),
            // It may be larger than the address space that is left.
            Err(_) => Ok(Box::new(Unmapped::new(file, path)?)),
        })
    }

    /// The same without a map: under a memory cap, or where the file may be overwritten.
    pub(crate) fn open_unmapped(path: &Path) -> Result<Option<Arc<Self>>> {
        Self::open_as(path, |file| Ok(Box::new(Unmapped::new(file, path)?)))
    }

    fn open_as(
        path: &Path,
        source: impl FnOnce(File) -> io::Result<Box<dyn ReadAt>>,
    ) -> Result<Option<Arc<Self>>> {
        match sys::open_regular(path).and_then(source) {
            Ok(source) => Self::new(source, path.display().to_string()).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", path, cause)),
        }
    }

    /// Reads from `source`, which messages call `name`.
    pub(crate) fn new(source: Box<dyn ReadAt>, name: String) -> Result<Arc<Self>> {
        let length = source.length();
        let start = source.read_at(0, length.min(HEADER_BYTES as u64) as usize)?;
        let header = Header::from_bytes(&start, length).map_err(|fault| fault.in_table(&name))?;
        Ok(Arc::new(Self { source, name, seal: header.seal(), header }))
    }

    /// The path or URL.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Fails unless this is the table that was asked for.
    pub(crate) fn expect(&self, asked: &Identity) -> Result<()> {
        let holds = &self.header.identity;
        if (&holds.game, &holds.metric) != (&asked.game, &asked.metric) {
            return Err(self.misnamed(format!("{} by {}", asked.game, asked.metric)));
        }
        if holds == asked { Ok(()) } else { Err(self.fault(Fault::OtherIndex)) }
    }

    /// The error for a table whose file name promises `asked`.
    pub(crate) fn misnamed(&self, asked: String) -> Error {
        let Identity { game, metric, .. } = &self.header.identity;
        self.fault(Fault::OtherTable { holds: format!("{game} by {metric}"), asked })
    }

    /// The error for a table whose sections or slots do not suit its game.
    pub(crate) fn misfit(&self) -> Error {
        self.fault(Fault::OtherIndex)
    }

    /// Calls `visit` on all the bytes of the file, piece by piece.
    pub(crate) fn stream(&self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        const PIECE: u64 = 4 << 20;
        (0..self.header.bytes).step_by(PIECE as usize).try_for_each(|offset| {
            visit(&self.source.read_at(offset, PIECE.min(self.header.bytes - offset) as usize)?)
        })
    }

    /// The digest of the file, as `sha256sum` prints it.
    pub(crate) fn sha256(&self) -> Result<String> {
        self.sha256_until(&Cancel::default())
    }

    /// The same, unless it is cancelled first.
    pub(crate) fn sha256_until(&self, cancel: &Cancel) -> Result<String> {
        let mut hasher = Sha256::new();
        self.stream(|piece| {
            hasher.update(piece);
            cancel.check()
        })?;
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub(super) fn fault(&self, fault: Fault) -> Error {
        fault.in_table(&self.name)
    }

    /// Checks the sealed bytes at `place`, which are `part` `number`, and passes their content on.
    pub(super) fn read_sealed<T>(
        &self,
        place: Range<u64>,
        (part, number): (&'static str, u64),
        read: impl FnOnce(&[u8]) -> Result<Option<T>>,
    ) -> Result<T> {
        let malformed = || self.fault(Fault::Malformed { part, number });
        if place.end > self.header.bytes || place.end - place.start > LONGEST_BLOCK {
            return Err(malformed());
        }
        let sealed = self.source.read_at(place.start, (place.end - place.start) as usize)?;
        let content = self.seal.open(&sealed, place.start);
        read(content.ok_or_else(|| self.fault(Fault::Checksum { part, number }))?)?
            .ok_or_else(malformed)
    }

    /// Checks block `number` and passes its content on, unless it is empty.
    fn read_block(&self, number: u64, read: impl FnOnce(&[u8]) -> Result<bool>) -> Result<()> {
        if number >= self.header.blocks() {
            return Err(self.fault(Fault::Missing { part: "block", number }));
        }
        let locate = |content: &[u8]| Ok(directory::locate(content, number));
        let place = self.read_page(number / directory::PAGE_BLOCKS, locate)?;
        self.read_block_at(place, number, read)
    }

    fn read_page<T>(&self, page: u64, read: impl FnOnce(&[u8]) -> Result<Option<T>>) -> Result<T> {
        let place = directory::page_offset(page)..directory::page_offset(page + 1);
        self.read_sealed(place, ("directory page", page), read)
    }

    fn read_block_at(
        &self,
        place: Range<u64>,
        number: u64,
        read: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        if place.is_empty() {
            return Ok(());
        }
        self.read_sealed(place, ("block", number), |coded| Ok(read(coded)?.then_some(())))
    }

    pub(crate) fn directory_pages(&self) -> u64 {
        self.header.blocks().div_ceil(directory::PAGE_BLOCKS)
    }

    /// Checks the checksums of a directory page and of its blocks.
    pub(crate) fn check_page(&self, page: u64) -> Result<()> {
        let first = page * directory::PAGE_BLOCKS;
        self.read_page(page, |content| {
            for number in first..self.header.blocks().min(first + directory::PAGE_BLOCKS) {
                let Some(place) = directory::locate(content, number) else { return Ok(None) };
                self.read_block_at(place, number, |_| Ok(true))?;
            }
            Ok(Some(()))
        })
    }
}

/// The values of a table, by slot.
pub(crate) struct Table {
    file: Arc<TableFile>,
    layout: Arc<dyn Layout>,
    cache: Cache<Planes>,
}

impl Table {
    pub(crate) fn new(file: Arc<TableFile>, layout: Arc<dyn Layout>) -> Result<Self> {
        let header = &file.header;
        if header.slots != layout.slots() {
            return Err(file.misfit());
        }
        let block_bytes = header.block_slots / 8 * u64::from(header.width);
        Ok(Self { cache: Cache::new(header.blocks(), block_bytes, CACHE_BYTES), file, layout })
    }

    pub(crate) fn file(&self) -> &Arc<TableFile> {
        &self.file
    }

    /// The value in `slot`, or zero if the slot is not stored.
    #[inline]
    pub(crate) fn get(&self, slot: u64) -> Result<u64> {
        let block_slots = self.file.header.block_slots;
        let block = slot >> block_slots.trailing_zeros();
        let load = |values: &mut Planes| {
            values.reset(block_slots as usize);
            self.decode(block, values, 0)
        };
        self.cache.with(block, load, |values| values.get((slot & (block_slots - 1)) as usize))
    }

    /// The values of stripe `number`, decoded without the cache.
    pub(crate) fn stripe(&self, number: u64) -> Result<Planes> {
        let header = &self.file.header;
        let (mut values, blocks) =
            (Planes::new(STRIPE_SLOTS), STRIPE_SLOTS as u64 / header.block_slots);
        let starts = (0..).step_by(header.block_slots as usize / VECTOR_BITS);
        for (block, at) in (number * blocks..header.blocks().min((number + 1) * blocks)).zip(starts)
        {
            self.decode(block, &mut values, at)?;
        }
        Ok(values)
    }

    /// For a table of one-bit values: replaces `places` by those of the ones in stripe `number`.
    pub(crate) fn ones(&self, number: u64, places: &mut Vec<u32>) -> Result<()> {
        let mut is_listed = false;
        if is_one_block(&*self.layout, number) {
            self.file.read_block(number, |coded| {
                CODER.with_borrow_mut(|coder| {
                    let listed = coder.listed_ones(coded, STRIPE_SLOTS);
                    is_listed = listed.inspect(|&listed| listed.clone_into(places)).is_some();
                });
                Ok(true)
            })?;
        }
        if !is_listed {
            let mut values = self.stripe(number)?;
            vectorised!(VectorWidth::widest(), |simd| ones(simd, values.plane_mut(0), 0, places));
        }
        Ok(())
    }

    #[inline(never)]
    fn decode(&self, block: u64, values: &mut Planes, at: usize) -> Result<()> {
        let size = self.file.header.block_slots;
        self.file.read_block(block, |coded| {
            let slots = block * size..(block + 1) * size;
            CODER.with_borrow_mut(|coder| coder.decode(&*self.layout, slots, coded, values, at))
        })
    }
}
