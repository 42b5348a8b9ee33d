//! The folder in which a table is made: `NAME.tb.partial`, with a lock, the journals and the file
//! being assembled. Only a whole table leaves it, by a rename, so no crash can leave a part of one
//! under a table's name or harm the table it replaces.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub(super) struct Workspace {
    table: PathBuf,
    pub(super) folder: PathBuf,
}

/// Held by the one run that may work on a table. The system releases it if the process dies.
pub(super) struct Lock(#[expect(dead_code, reason = "closing the file unlocks it")] File);

impl Workspace {
    pub(super) fn of(table: PathBuf) -> Self {
        Self { folder: table.with_extension("tb.partial"), table }
    }

    pub(super) fn draft(&self) -> PathBuf {
        self.folder.join("draft")
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join("lock")
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }

    /// What earlier runs left here.
    pub(super) fn bytes(&self) -> u64 {
        self.files().filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    /// Takes the lock, calling `on_wait` first if another run has it.
    pub(super) fn lock(&self, on_wait: impl Fn()) -> Result<Lock> {
        // A run that finishes deletes the folder, so one that waited for it starts over.
        let attempt = || -> io::Result<Option<File>> {
            let file = File::create(self.lock_path())?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    on_wait();
                    file.lock()?;
                }
                locked => locked?,
            }
            Ok((self.lock_path().metadata()?.ino() == file.metadata()?.ino()).then_some(file))
        };
        loop {
            fs::create_dir_all(&self.folder)
                .map_err(|cause| Error::io("create", &self.folder, cause))?;
            match attempt() {
                Ok(Some(file)) => return Ok(Lock(file)),
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    return Err(Error::io("lock", &self.lock_path(), cause));
                }
                _ => {}
            }
        }
    }

    /// Makes the draft the table. It must have been synced.
    pub(super) fn install(&self) -> Result<()> {
        let store = self.table.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let installed =
            fs::rename(self.draft(), &self.table).and_then(|()| File::open(store)?.sync_all());
        installed.map_err(|cause| Error::io("write", &self.table, cause))
    }

    /// Deletes the folder, the lock last. What cannot be deleted does no harm.
    pub(super) fn clear(&self, _lock: Lock) {
        for file in self.files().map(|file| file.path()).filter(|it| *it != self.lock_path()) {
            let _ = fs::remove_file(file);
        }
        let _ = fs::remove_file(self.lock_path());
        let _ = fs::remove_dir(&self.folder);
    }
}
