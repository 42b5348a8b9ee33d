//! A lock between processes, in a file of its own.
//!
//! The file that is being worked on is not itself locked, because Windows would then refuse other
//! reads of it, even by the same process.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use same_file::Handle;

use super::files::write_at;
use crate::error::{Error, Result};

const RETRY_EVERY: Duration = Duration::from_millis(20);
/// Windows refuses to open a file in the moment between its deletion and its closing.
const MOST_REFUSALS: u32 = if cfg!(windows) { 10 } else { 0 };

/// Dropping it deletes its file. The system releases it if the process dies.
pub(crate) struct Lock {
    path: PathBuf,
    locked: Handle,
}

impl Lock {
    /// Takes the lock at `path`, making its folder if need be. While another holds it, `waiting` is
    /// called again and again, and may give up by failing.
    pub(crate) fn acquire(path: &Path, mut waiting: impl FnMut() -> Result<()>) -> Result<Self> {
        let (folder, mut refusals) = (path.parent().unwrap_or(Path::new("")), 0);
        loop {
            fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
            match Self::attempt(path) {
                Ok(Some(lock)) => return Ok(lock),
                Ok(None) => waiting()?,
                // The last holder has just deleted the file, or its folder.
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => waiting()?,
                Err(cause) if refusals == MOST_REFUSALS => {
                    return Err(Error::io("lock", path, cause));
                }
                Err(_) => refusals += 1,
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }

    fn attempt(path: &Path) -> io::Result<Option<Self>> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            locked => locked?,
        }
        // The last holder may have deleted this file since it was opened, and a third made another.
        let locked = Handle::from_file(file)?;
        let is_current = locked == Handle::from_path(path)?;
        Ok(is_current.then(|| Self { path: path.to_owned(), locked }))
    }

    /// Whether nobody has deleted its file.
    pub(super) fn is_current(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|now| now == self.locked)
    }

    /// Changes the file, and returns the time that the file system gave it.
    pub(super) fn touch(&self) -> io::Result<SystemTime> {
        write_at(self.locked.as_file(), 0, b"\n")?;
        // Asking makes NFS send the change to the server.
        self.locked.as_file().metadata()?.modified()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays behind does no harm.
        if self.is_current() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    #[test]
    fn one_holder_at_a_time_and_nothing_left_behind() {
        let folder = tempfile::tempdir().unwrap();
        let (path, is_held) = (folder.path().join("new/lock"), AtomicBool::new(false));
        let hold = || {
            let _lock = Lock::acquire(&path, || Ok(())).unwrap();
            assert!(!is_held.swap(true, SeqCst));
            assert!(Lock::acquire(&path, || Err(Error::bad_input("given up"))).is_err());
            is_held.store(false, SeqCst);
        };
        std::thread::scope(|threads| {
            for _ in 0..4 {
                threads.spawn(|| (0..50).for_each(|_| hold()));
            }
        });
        assert!(!path.exists());
    }
}
