//! Reading and writing files at given offsets, mapping and renaming them, and the room for them.

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::Path;

use memmap2::Mmap;

pub(crate) use self::positional::{read_at, write_at};

/// In WebAssembly no file can be opened.
pub(crate) const HAS_FILES: bool = cfg!(not(target_family = "wasm"));

/// Windows lets no program cut a mapped file short. Unix does, and ends whoever then reads the map.
pub(crate) const MAPS_ARE_SAFE: bool = cfg!(windows);

/// Opens a file to read. Anything else is refused, since a named pipe would wait for a writer.
pub(crate) fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(path)
}

/// Maps a table. The map outlives the file's descriptor, so any number of tables can be open.
#[allow(unsafe_code, reason = "a memory map")]
pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the bytes must not change while they are mapped. This crate never writes to a
    // finished table; it replaces one by renaming, which leaves the mapped file as it was. A table is
    // mapped only where no program can copy over it, or the caller has said that none will.
    unsafe { Mmap::map(file) }
}

/// Whether a page of the map that must come from the disk brings its neighbours along. This is
/// only advice, and only Unix takes it.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(crate) fn set_read_ahead(map: &Mmap, reads_ahead: bool) {
    #[cfg(unix)]
    let _ = map.advise(if reads_ahead { memmap2::Advice::Normal } else { memmap2::Advice::Random });
}

/// Renames a file, and waits until the new name would survive a power cut.
pub(crate) fn rename_durably(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // Only Unix has a way to flush a folder.
    if cfg!(unix) {
        let folder = to.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

/// Starts to write part of a file to the disk, and does not wait. Only Linux can.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn begin_sync(file: &File, place: Range<u64>) {
    #[cfg(target_os = "linux")]
    if !place.is_empty() {
        let (file, length) = (std::os::fd::AsRawFd::as_raw_fd(file), place.end - place.start);
        #[allow(unsafe_code, reason = "no safe wrapper has this call")]
        // SAFETY: the call takes only integers, and the file is open.
        unsafe {
            libc::sync_file_range(file, place.start as _, length as _, libc::SYNC_FILE_RANGE_WRITE)
        };
    }
}

/// The room on the disk that holds `folder`, or will hold it once it is made.
#[cfg(any(unix, windows))]
pub(crate) fn free_disk_bytes(folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    let room = |path| rustix::fs::statvfs(path).ok().map(|disk| disk.f_bavail * disk.f_frsize);
    #[cfg(windows)]
    let room = |path| fs4::available_space(path).ok();
    folder.ancestors().chain([Path::new(".")]).find_map(room)
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn free_disk_bytes(_folder: &Path) -> Option<u64> {
    None
}

/// Reads and writes of a whole buffer at an offset, which many threads may make at once.
#[cfg(unix)]
mod positional {
    use std::fs::File;
    use std::io;
    use std::os::unix::fs::FileExt;

    pub(crate) fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }

    pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }
}

/// Windows also moves the file's cursor, which nothing here relies on.
#[cfg(windows)]
mod positional {
    use std::fs::File;
    use std::io;
    use std::os::windows::fs::FileExt;

    pub(crate) fn read_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            match file.seek_read(&mut buffer[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                length => done += length,
            }
        }
        Ok(())
    }

    pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match file.seek_write(&bytes[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                length => done += length,
            }
        }
        Ok(())
    }
}

#[cfg(not(any(unix, windows)))]
mod positional {
    use std::fs::File;
    use std::io;

    pub(crate) fn read_at(_file: &File, _offset: u64, _buffer: &mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn write_at(_file: &File, _offset: u64, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
