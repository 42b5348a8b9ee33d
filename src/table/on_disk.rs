//! A finished table in a file, which another program may overwrite or cut short while it is open.
//!
//! The blocks of another table of the same name would pass their checksums. But a copy is made from
//! the start, so if the header is unchanged after a read, what was read belongs to it. The header's
//! checksum, here called the seal, stands for all of it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Once, OnceLock};

use memmap2::Mmap;

use super::cache::Cache;
use super::fault::Fault;
use super::sizes::{CHECKSUM_BYTES, HEADER_BYTES};
use super::source::ReadAt;
use crate::error::{Error, Result};
use crate::sys::{self, KeptFile};

/// What is read often is kept in chunks of this size.
const CHUNK_BYTES: u64 = 4096;
/// What a scan reads at a time, and how much it may skip and still count as reading on.
const AHEAD_BYTES: u64 = 32 << 10;
const LONGEST_SKIP: u64 = 4 << 10;

/// How a table's file is read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    /// Through a memory map. Unix ends the process if the file is then cut short.
    Mapped,
    /// By system calls, keeping the directory of up to a million blocks in memory.
    Read,
    /// The same with little kept, for work under a cap on memory.
    Frugal,
}

impl Access {
    /// The quickest that no other program can make fatal.
    pub(crate) const SAFE: Self = if sys::MAPS_ARE_SAFE { Self::Mapped } else { Self::Read };

    pub(super) fn open(self, path: &Path) -> io::Result<Box<dyn ReadAt>> {
        let file = sys::open_regular(path)?;
        // A table may be larger than the address space that is left.
        if matches!(self, Self::Mapped)
            && let Ok(map) = Mapped::new(&file, path)
        {
            return Ok(Box::new(map));
        }
        let kept_bytes = if matches!(self, Self::Frugal) { 16 * CHUNK_BYTES } else { 4 << 20 };
        Ok(Box::new(Unmapped::new(file, path, kept_bytes)?))
    }
}

/// Where the seal lies in a file of `length` bytes, which may be too short to have a header.
fn seal_place(length: u64) -> Range<usize> {
    let end = length.min(HEADER_BYTES as u64) as usize;
    end.saturating_sub(CHECKSUM_BYTES)..end
}

fn overwritten(path: &Path) -> Error {
    Fault::Overwritten.in_table(&path.display().to_string())
}

/// Until a scan is expected, the system reads only the pages that are touched, since a probe needs
/// a block here and there.
struct Mapped {
    map: Mmap,
    path: PathBuf,
    seal: Vec<u8>,
    scanned: Once,
}

impl Mapped {
    fn new(file: &File, path: &Path) -> io::Result<Self> {
        let map = sys::map(file)?;
        sys::set_read_ahead(&map, false);
        let seal = map[seal_place(map.length())].to_vec();
        Ok(Self { map, path: path.to_owned(), seal, scanned: Once::new() })
    }
}

impl ReadAt for Mapped {
    fn length(&self) -> u64 {
        self.map.length()
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        if self.map[seal_place(self.length())] != self.seal {
            return Err(overwritten(&self.path));
        }
        self.map.read_at(offset, length)
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn expect_scan(&self) {
        self.scanned.call_once(|| sys::set_read_ahead(&self.map, true));
    }
}

/// A probe costs two system calls, for its block and the seal. A scan costs two for many blocks.
struct Unmapped {
    file: KeptFile,
    path: PathBuf,
    length: u64,
    seal: Vec<u8>,
    kept_bytes: u64,
    chunks: OnceLock<Cache<Vec<u8>>>,
    /// Set when a scan is expected, to a number that no other open table has.
    scan: OnceLock<u64>,
}

/// The bytes that this thread last read in a scan.
#[derive(Default)]
struct Window {
    scan: Option<u64>,
    start: u64,
    bytes: Vec<u8>,
}

thread_local! {
    static WINDOW: RefCell<Window> = RefCell::default();
}

impl Unmapped {
    fn new(file: File, path: &Path, kept_bytes: u64) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let mut seal = vec![0; seal_place(length).len()];
        sys::read_at(&file, seal_place(length).start as u64, &mut seal)?;
        let (file, chunks, scan) = (KeptFile::new(file, path)?, OnceLock::new(), OnceLock::new());
        Ok(Self { file, path: path.to_owned(), length, seal, kept_bytes, chunks, scan })
    }

    /// Replaces `bytes` by so many from `offset` on, or by as many as the table has.
    fn fill(&self, bytes: &mut Vec<u8>, offset: u64, length: u64) -> Result<()> {
        use io::ErrorKind::{NotFound, UnexpectedEof};
        bytes.resize(length.min(self.length - offset) as usize, 0);
        let is_unchanged = self.file.with(|file| {
            let seal = &mut [0; CHECKSUM_BYTES][..self.seal.len()];
            sys::read_at(file, offset, bytes)?;
            sys::read_at(file, seal_place(self.length).start as u64, seal)?;
            Ok(*seal == *self.seal)
        });
        match is_unchanged {
            Ok(true) => Ok(()),
            Err(cause) if !matches!(cause.kind(), NotFound | UnexpectedEof) => {
                Err(Error::io("read", &self.path, cause))
            }
            _ => Err(overwritten(&self.path)),
        }
    }

    fn read_in_scan(&self, scan: u64, offset: u64, length: u64) -> Result<Vec<u8>> {
        WINDOW.with_borrow_mut(|window| {
            let end = window.start + window.bytes.len() as u64;
            let reads_on =
                window.scan == Some(scan) && window.start < offset && offset <= end + LONGEST_SKIP;
            if !reads_on || offset + length > end {
                window.scan = None;
                self.fill(&mut window.bytes, offset, if reads_on { AHEAD_BYTES } else { length })?;
                (window.scan, window.start) = (Some(scan), offset);
            }
            Ok(window.bytes[(offset - window.start) as usize..][..length as usize].to_vec())
        })
    }
}

impl ReadAt for Unmapped {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        if let Some(&scan) = self.scan.get().filter(|_| length as u64 <= AHEAD_BYTES) {
            return self.read_in_scan(scan, offset, length as u64).map(Cow::Owned);
        }
        let mut bytes = vec![0; length];
        self.fill(&mut bytes, offset, length as u64)?;
        Ok(Cow::Owned(bytes))
    }

    fn read_often(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let (chunk, within) = (offset / CHUNK_BYTES, (offset % CHUNK_BYTES) as usize);
        if within + length > CHUNK_BYTES as usize {
            return self.read_at(offset, length);
        }
        let new = || Cache::new(self.length.div_ceil(CHUNK_BYTES), CHUNK_BYTES, self.kept_bytes);
        let load = |bytes: &mut Vec<u8>| self.fill(bytes, chunk * CHUNK_BYTES, CHUNK_BYTES);
        let copy = |bytes: &Vec<u8>| Cow::Owned(bytes[within..][..length].to_vec());
        self.chunks.get_or_init(new).with(chunk, load, copy)
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn expect_scan(&self) {
        static SCANS: AtomicU64 = AtomicU64::new(0);
        self.scan.get_or_init(|| SCANS.fetch_add(1, Relaxed));
    }
}
