//! The folder in which a table is made: `NAME.tb.partial`, with a lock, the journals and the file
//! being assembled. Only a whole table leaves it, by a rename, so no crash can leave a part of one
//! under a table's name or harm the table it replaces.

use std::fs;
use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Cancel, Event};
use crate::slabs::draft_path;
use crate::sys::{self, FolderLock};

pub(super) struct Workspace {
    table: PathBuf,
    pub(super) folder: PathBuf,
}

impl Workspace {
    pub(super) fn of(table: PathBuf) -> Self {
        Self { folder: table.with_extension("tb.partial"), table }
    }

    pub(super) fn draft(&self) -> PathBuf {
        draft_path(&self.folder)
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(&self.folder).into_iter().flatten().flatten()
    }

    /// What earlier runs left here.
    pub(super) fn bytes(&self) -> u64 {
        self.files().filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    /// Takes the lock that lets one run work on the table. If another has it, reports that once.
    pub(super) fn lock(&self, cancel: &Cancel, report: &dyn Fn(Event)) -> Result<FolderLock> {
        let mut unreported = Some(Event::Waiting);
        FolderLock::acquire(&self.folder, || {
            unreported.take().into_iter().for_each(report);
            cancel.check()
        })
    }

    /// Makes the draft the table. It must have been synced.
    pub(super) fn install(&self, lock: &FolderLock) -> Result<()> {
        lock.check()?;
        sys::rename_durably(&self.draft(), &self.table)
            .map_err(|cause| Error::io("write", &self.table, cause))
    }

    /// After a fault in the game's rules: deletes the work so far, since they are about to change.
    pub(super) fn forget_if_at_fault(&self, error: &Error) {
        if error.kind() == ErrorKind::BadInput {
            self.delete_work();
        }
    }

    fn delete_work(&self) {
        for file in self.files().map(|file| file.path()).filter(|it| !FolderLock::is_lock_file(it))
        {
            let _ = fs::remove_file(file);
        }
    }

    /// Deletes the folder, the lock last. What cannot be deleted does no harm.
    pub(super) fn clear(&self, lock: FolderLock) {
        if lock.check().is_ok() {
            self.delete_work();
        }
        drop(lock);
        let _ = fs::remove_dir(&self.folder);
    }
}
