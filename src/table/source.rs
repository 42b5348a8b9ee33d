//! Where bytes are read from and written to.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

use crate::error::{Error, Result};
use crate::sys;

/// The bytes of a finished table: a memory map, a file, a buffer, or ranges of a remote file.
pub(crate) trait ReadAt: Send + Sync {
    fn length(&self) -> u64;
    /// Exactly `length` bytes, which the caller has checked to lie within [`ReadAt::length`].
    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>>;

    /// The same, for a few bytes that many probes need, and so are worth keeping.
    fn read_often(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        self.read_at(offset, length)
    }

    /// The file on this machine that the bytes come from, if any.
    fn path(&self) -> Option<&Path> {
        None
    }

    /// Says that much of the table is about to be read, so that reading ahead will pay.
    fn expect_scan(&self) {}
}

impl<Bytes: AsRef<[u8]> + Send + Sync> ReadAt for Bytes {
    fn length(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(&self.as_ref()[offset as usize..][..length]))
    }
}

/// Sources that follow each other.
pub(super) struct Joined(pub(super) Vec<Box<dyn ReadAt>>);

impl ReadAt for Joined {
    fn length(&self) -> u64 {
        self.0.iter().map(|part| part.length()).sum()
    }

    fn read_at(&self, mut offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let mut bytes = Vec::with_capacity(length);
        for part in &self.0 {
            let count = part.length().saturating_sub(offset).min((length - bytes.len()) as u64);
            if count > 0 {
                bytes.extend_from_slice(&part.read_at(offset, count as usize)?);
            }
            offset = offset.saturating_sub(part.length());
        }
        Ok(Cow::Owned(bytes))
    }
}

/// Bytes that are being written: a file, or memory for a game solved on the spot.
pub(crate) enum Medium {
    Disk { file: File, path: PathBuf },
    Memory(RwLock<Vec<u8>>),
}

impl Medium {
    /// Opens a file to read and write, making it if need be.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|cause| Error::io("write", path, cause))?;
        Ok(Self::Disk { file, path: path.to_owned() })
    }

    pub(crate) fn open_to_read(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
        Ok(Self::Disk { file, path: path.to_owned() })
    }

    pub(crate) fn memory() -> Self {
        Self::Memory(RwLock::default())
    }

    /// The bytes, if they are in memory.
    pub(crate) fn into_bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Disk { .. } => None,
            Self::Memory(bytes) => Some(bytes.into_inner()),
        }
    }

    pub(crate) fn length(&self) -> Result<u64> {
        match self {
            Self::Disk { file, path } => {
                Ok(file.metadata().map_err(|cause| Error::io("read", path, cause))?.len())
            }
            Self::Memory(bytes) => Ok(bytes.read().len() as u64),
        }
    }

    /// Fills `buffer` from bytes that have been written.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        match self {
            Self::Disk { file, path } => {
                sys::read_at(file, offset, buffer).map_err(|cause| Error::io("read", path, cause))
            }
            Self::Memory(bytes) => {
                let bytes = bytes.read();
                buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
                Ok(())
            }
        }
    }

    pub(crate) fn write_at(&self, offset: u64, content: &[u8]) -> Result<()> {
        self.write(
            |file| sys::write_at(file, offset, content),
            |bytes| {
                let end = offset as usize + content.len();
                if end > bytes.capacity() {
                    sys::reserve_large(bytes, end.next_power_of_two() - bytes.len());
                }
                bytes.resize(end.max(bytes.len()), 0);
                bytes[offset as usize..end].copy_from_slice(content);
            },
        )
    }

    pub(crate) fn truncate(&self, length: u64) -> Result<()> {
        self.write(|file| file.set_len(length), |bytes| bytes.truncate(length as usize))
    }

    /// Sends bytes on their way to the disk, so that a later [`Medium::sync`] has less to wait for.
    pub(super) fn begin_sync(&self, place: std::ops::Range<u64>) {
        if let Self::Disk { file, .. } = self {
            sys::begin_sync(file, place);
        }
    }

    /// Waits until what has been written would survive a power cut.
    pub(crate) fn sync(&self) -> Result<()> {
        self.write(File::sync_data, |_| ())
    }

    fn write(
        &self,
        on_disk: impl FnOnce(&File) -> io::Result<()>,
        in_memory: impl FnOnce(&mut Vec<u8>),
    ) -> Result<()> {
        match self {
            Self::Disk { file, path } => {
                on_disk(file).map_err(|cause| Error::io("write", path, cause))
            }
            Self::Memory(bytes) => {
                in_memory(&mut bytes.write());
                Ok(())
            }
        }
    }
}
