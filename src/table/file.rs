//! An open table file: its header, and the bytes of each part once their checksum has been checked.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checksum::Checksums;
use super::directory;
use super::fault::Fault;
use super::header::{Header, Identity};
use super::on_disk::Access;
use super::sizes::{HEADER_BYTES, JOINED_SLOTS};
use super::source::{Joined, ReadAt};
use crate::error::{Error, ErrorKind, Result};

/// No sound block is longer: two raw planes of a joined table and their tags, or 64 of any other.
const LONGEST_BLOCK: u64 = 2 * JOINED_SLOTS as u64 / 8;

/// A table whose header has been read and checked. Nothing else is read until it is asked for.
pub(crate) struct TableFile {
    source: Box<dyn ReadAt>,
    name: String,
    header: Header,
    checksums: Checksums,
}

impl TableFile {
    /// Opens the file at `path`, if there is one, for work that must keep to a cap on memory.
    pub(crate) fn open_unmapped(path: &Path) -> Result<Option<Arc<Self>>> {
        Self::open(path, Access::Frugal)
    }

    /// Opens the file at `path`, if there is one.
    pub(crate) fn open(path: &Path, access: Access) -> Result<Option<Arc<Self>>> {
        match access.open(path) {
            Ok(source) => Self::new(source, path.display().to_string()).map(Some),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", path, cause)),
        }
    }

    /// Opens a table that has been cut into these files. Messages call it `name`.
    pub(crate) fn open_parts(parts: &[PathBuf], name: String) -> Result<Arc<Self>> {
        let open = |path: &PathBuf| {
            Access::Frugal.open(path).map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => {
                    Error::new(ErrorKind::NoTable, format!("there is no file {}", path.display()))
                }
                _ => Error::io("read", path, cause),
            })
        };
        Self::new(Box::new(Joined(parts.iter().map(open).collect::<Result<_>>()?)), name)
    }

    /// Reads from `source`, which messages call `name`.
    pub(crate) fn new(source: Box<dyn ReadAt>, name: String) -> Result<Arc<Self>> {
        let length = source.length();
        let start = source.read_at(0, length.min(HEADER_BYTES as u64) as usize)?;
        let header = Header::from_bytes(&start, length).map_err(|fault| fault.in_table(&name))?;
        Ok(Arc::new(Self { source, name, checksums: header.checksums(), header }))
    }

    /// The path or URL.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Where it lies, if it is a file on this machine.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.source.path()
    }

    /// Says that much of it is about to be read.
    pub(crate) fn expect_scan(&self) {
        self.source.expect_scan();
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
        if holds.rules_version != asked.rules_version {
            let (then, now) = (holds.rules_version, asked.rules_version);
            return Err(self.fault(Fault::OtherRules { then, now }));
        }
        if holds == asked { Ok(()) } else { Err(self.fault(Fault::OtherIndex)) }
    }

    /// The error for a table whose file name promises `asked`.
    pub(crate) fn misnamed(&self, asked: String) -> Error {
        let Identity { game, metric, .. } = &self.header.identity;
        self.fault(Fault::OtherTable { holds: format!("{game} by {metric}"), asked })
    }

    /// The error for a table whose sections or slots do not suit its game.
    pub(crate) fn wrong_index(&self) -> Error {
        self.fault(Fault::OtherIndex)
    }

    /// Calls `visit` on all the bytes of the file, piece by piece.
    pub(crate) fn stream(&self, visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.stream_part(0..self.header.bytes, visit)
    }

    /// The same for the bytes at `place`, as far as the file has them.
    pub(crate) fn stream_part(
        &self,
        place: Range<u64>,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        const PIECE: u64 = 4 << 20;
        self.expect_scan();
        let end = place.end.min(self.header.bytes);
        (place.start..end).step_by(PIECE as usize).try_for_each(|offset| {
            visit(&self.source.read_at(offset, PIECE.min(end - offset) as usize)?)
        })
    }

    pub(super) fn fault(&self, fault: Fault) -> Error {
        fault.in_table(&self.name)
    }

    /// Reads the part at `place`, checks its checksum, and passes its content to `read`, which gives
    /// `None` if that is malformed. Errors name it as `part` and `number`, such as "block 7".
    pub(super) fn read_checked<T>(
        &self,
        place: Range<u64>,
        (part, number): (&'static str, u64),
        read: impl FnOnce(&[u8]) -> Result<Option<T>>,
    ) -> Result<T> {
        if place.end > self.header.bytes || place.end - place.start > LONGEST_BLOCK {
            return Err(self.fault(Fault::Malformed { part, number }));
        }
        let bytes = self.source.read_at(place.start, (place.end - place.start) as usize)?;
        self.check_part(&bytes, place.start, (part, number), read)
    }

    /// The same for `bytes` that have been read at `offset`.
    fn check_part<T>(
        &self,
        bytes: &[u8],
        offset: u64,
        (part, number): (&'static str, u64),
        read: impl FnOnce(&[u8]) -> Result<Option<T>>,
    ) -> Result<T> {
        let content = self.checksums.check(bytes, offset);
        read(content.ok_or_else(|| self.fault(Fault::Checksum { part, number }))?)?
            .ok_or_else(|| self.fault(Fault::Malformed { part, number }))
    }

    /// Checks block `number` and passes its content, unless that is empty, to `read`, which says
    /// whether it is well formed.
    pub(super) fn read_block(
        &self,
        number: u64,
        read: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        if number >= self.header.blocks() {
            return Err(self.fault(Fault::Missing { part: "block", number }));
        }
        let page = number / directory::PAGE_BLOCKS;
        let offset = directory::page_offset(page);
        let bytes = self.source.read_often(offset, directory::PAGE_BYTES)?;
        let locate = |content: &[u8]| Ok(directory::locate(content, number));
        let place = self.check_part(&bytes, offset, ("directory page", page), locate)?;
        self.read_block_at(place, number, read)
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
        self.read_checked(place, ("block", number), |coded| Ok(read(coded)?.then_some(())))
    }

    pub(crate) fn directory_pages(&self) -> u64 {
        self.header.blocks().div_ceil(directory::PAGE_BLOCKS)
    }

    /// Checks the checksums of a directory page and of its blocks.
    pub(crate) fn check_page(&self, page: u64) -> Result<()> {
        self.expect_scan();
        let first = page * directory::PAGE_BLOCKS;
        let place = directory::page_offset(page)..directory::page_offset(page + 1);
        self.read_checked(place, ("directory page", page), |content| {
            for number in first..self.header.blocks().min(first + directory::PAGE_BLOCKS) {
                let Some(place) = directory::locate(content, number) else { return Ok(None) };
                self.read_block_at(place, number, |_| Ok(true))?;
            }
            Ok(Some(()))
        })
    }
}
