//! Where bytes are read from and written to.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use parking_lot::RwLock;

use crate::error::{Error, Result};

/// The bytes of a finished table: a memory map, a file, a buffer, or ranges of a remote file.
pub(crate) trait ReadAt: Send + Sync {
    fn length(&self) -> u64;
    /// Exactly `length` bytes, which the caller has checked to lie within [`ReadAt::length`].
    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>>;
}

impl<Bytes: AsRef<[u8]> + Send + Sync> ReadAt for Bytes {
    fn length(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(&self.as_ref()[offset as usize..][..length]))
    }
}

/// A file read piece by piece. That is slower than a map, whose pages count as resident memory.
pub(super) struct Unmapped {
    medium: Medium,
    length: u64,
}

impl Unmapped {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = open_regular(path)?;
        let length = file.metadata()?.len();
        Ok(Self { medium: Medium::Disk { file, path: path.to_owned() }, length })
    }
}

impl ReadAt for Unmapped {
    fn length(&self) -> u64 {
        self.length
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let mut bytes = vec![0; length];
        self.medium.read_at(offset, &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }
}

fn open_regular(path: &Path) -> io::Result<File> {
    // Opening a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// Maps a file. The map holds no file descriptor, so any number of tables can be open.
#[allow(unsafe_code, reason = "a memory map")]
pub(super) fn map(path: &Path) -> io::Result<Mmap> {
    let file = open_regular(path)?;
    // SAFETY: the bytes must not change while they are mapped. This crate never writes to a
    // finished table; it replaces one by renaming, which leaves the mapped file as it was.
    unsafe { Mmap::map(&file) }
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
                file.read_exact_at(buffer, offset).map_err(|cause| Error::io("read", path, cause))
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
            |file| file.write_all_at(content, offset),
            |bytes| {
                let end = offset as usize + content.len();
                bytes.resize(end.max(bytes.len()), 0);
                bytes[offset as usize..end].copy_from_slice(content);
            },
        )
    }

    pub(crate) fn truncate(&self, length: u64) -> Result<()> {
        self.write(|file| file.set_len(length), |bytes| bytes.truncate(length as usize))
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
