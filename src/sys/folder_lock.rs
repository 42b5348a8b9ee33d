//! A lock on a folder that several machines share.
//!
//! On many clusters a file lock holds only on the machine that takes it. So each machine has a lock
//! file of its own, `lock-MACHINE`, which the holder keeps writing to. A run may begin when no other
//! machine's file is locked, as far as can be seen, or has been written to lately.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use super::lock::Lock;
use crate::error::{Error, ErrorKind, Result};

const PREFIX: &str = "lock-";
const TOUCH_EVERY: Duration = Duration::from_secs(2);
/// A run that has not touched its file for so long is taken to be dead.
const EXPIRY: Duration = Duration::from_secs(30);

pub(crate) struct FolderLock {
    lock: Arc<Lock>,
    /// The thread that touches the file, until the channel closes.
    toucher: Option<(Sender<()>, JoinHandle<()>)>,
}

impl FolderLock {
    /// While another run holds the lock, `waiting` is called again and again, and may give up by
    /// failing.
    pub(crate) fn acquire(folder: &Path, waiting: &dyn Fn() -> Result<()>) -> Result<Self> {
        let path = folder.join(format!("{PREFIX}{:016x}", xxh3_64(this_machine().as_bytes())));
        let lock = loop {
            let lock = Lock::acquire(&path, waiting)?;
            let now = lock.touch().map_err(|cause| Error::io("lock", &path, cause))?;
            if !lock_files(folder).any(|other| other != path && is_alive(&other, now)) {
                break Arc::new(lock);
            }
            // Two that start together both give way, and are unlikely to meet again.
            drop(lock);
            waiting()?;
            thread::sleep(Duration::from_millis(fastrand::u64(100..500)));
        };
        let ((sender, released), touched) = (mpsc::channel(), lock.clone());
        let toucher = thread::Builder::new().stack_size(64 << 10).spawn(move || {
            while released.recv_timeout(TOUCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                let _ = touched.touch();
            }
        });
        let toucher = toucher.map_err(|cause| Error::io("lock", &path, cause))?;
        Ok(Self { lock, toucher: Some((sender, toucher)) })
    }

    pub(crate) fn is_lock_file(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
    }

    /// Fails if another machine has taken this run for dead, as it may one that was suspended.
    pub(crate) fn check(&self) -> Result<()> {
        if self.lock.is_current() {
            return Ok(());
        }
        let message = "this run has lost its lock, since another took over or its folder was \
            deleted; give the same command again";
        Err(Error::new(ErrorKind::Io, message))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some((sender, toucher)) = self.toucher.take() {
            drop(sender);
            let _ = toucher.join();
        }
    }
}

/// A name for all the processes that see each other's locks. Containers share their host's boot.
fn this_machine() -> String {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
    boot.or_else(sysinfo::System::host_name).unwrap_or_default()
}

fn lock_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.map(|file| file.path()).filter(|path| FolderLock::is_lock_file(path))
}

/// Whether another machine's run is alive at `now`, by the file server's clock. If it is not, its
/// file is deleted, from which it can tell should it wake.
fn is_alive(path: &Path, now: SystemTime) -> bool {
    let look = || -> io::Result<bool> {
        // Opening the file makes NFS ask the server.
        let file = File::open(path)?;
        let age = now.duration_since(file.metadata()?.modified()?).unwrap_or_default();
        Ok(age < EXPIRY || matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    };
    let is_alive = look().unwrap_or(false);
    if !is_alive {
        let _ = fs::remove_file(path);
    }
    is_alive
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_machine_is_waited_for_until_it_is_both_silent_and_unlocked() {
        let folder = tempfile::tempdir().unwrap();
        let attempt = || FolderLock::acquire(folder.path(), &|| Err(Error::bad_input("given up")));
        let other = File::create(folder.path().join("lock-elsewhere")).unwrap();
        assert!(attempt().is_err());
        other.set_modified(SystemTime::now() - 2 * EXPIRY).unwrap();
        other.lock().unwrap();
        assert!(attempt().is_err());
        drop(other);
        let lock = attempt().unwrap();
        assert_eq!(lock_files(folder.path()).count(), 1);
        assert!(attempt().is_err());
        drop(lock);
        assert_eq!(lock_files(folder.path()).count(), 0);
    }

    #[test]
    #[cfg(unix)]
    fn a_run_that_was_taken_for_dead_can_tell() {
        let folder = tempfile::tempdir().unwrap();
        let lock = FolderLock::acquire(folder.path(), &|| Ok(())).unwrap();
        lock.check().unwrap();
        lock_files(folder.path()).for_each(|file| fs::remove_file(file).unwrap());
        let next = FolderLock::acquire(folder.path(), &|| Ok(())).unwrap();
        assert!(lock.check().unwrap_err().to_string().contains("another took over"));
        drop(lock);
        next.check().unwrap();
    }
}
