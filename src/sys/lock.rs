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
            match fs::create_dir_all(folder) {
                // The last holder deleted the folder between its being met and being looked at.
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && !is_taken(folder) => {
                }
                made => made.map_err(|cause| Error::io("create", folder, cause))?,
            }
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

/// Whether a file, or a link that leads nowhere, stands where this folder or one above it would.
fn is_taken(folder: &Path) -> bool {
    let is_no_folder = |it: &Path| it.symlink_metadata().is_ok_and(|it| !it.is_dir());
    folder.ancestors().any(|it| is_no_folder(it) && !it.is_dir())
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

    #[test]
    fn a_folder_that_comes_and_goes_is_no_fault_and_a_file_in_its_place_is() {
        let top = tempfile::tempdir().unwrap();
        let (folder, is_over) = (top.path().join("new"), AtomicBool::new(false));
        let acquire = || Lock::acquire(&folder.join("lock"), || Err(Error::bad_input("given up")));
        let faults = std::thread::scope(|threads| {
            threads.spawn(|| {
                while !is_over.load(SeqCst) {
                    let _ = (fs::create_dir(&folder), fs::remove_dir(&folder));
                }
            });
            let errors = (0..3000).filter_map(|_| acquire().err().map(|it| it.to_string()));
            let faults = Vec::from_iter(errors.filter(|it| it != "given up"));
            is_over.store(true, SeqCst);
            faults
        });
        assert_eq!(faults, [""; 0]);
        let _ = fs::remove_dir(&folder);
        fs::write(&folder, "").unwrap();
        assert!(acquire().is_err_and(|it| it.to_string().contains("cannot create")));
    }
}
