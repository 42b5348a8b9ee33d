//! The folder in which a table is made: `NAME.tb.partial`, with a lock, the journals and the file
//! being assembled. Only a whole table leaves it, by a rename, so no crash can leave a part of one
//! under a table's name or harm the table it replaces.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Cancel, Event};
use crate::slabs::{Origin, draft_path, work_files};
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

    /// What earlier runs left here.
    pub(super) fn bytes(&self) -> u64 {
        work_files(&self.folder).filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    /// Takes the lock that lets one run work on the table. If another has it, reports that once.
    pub(super) fn lock(&self, cancel: &Cancel, report: &dyn Fn(Event)) -> Result<FolderLock> {
        let unreported = Cell::new(Some(Event::Waiting));
        FolderLock::acquire(&self.folder, &|| {
            unreported.take().into_iter().for_each(report);
            cancel.check()
        })
    }

    /// Refuses what another release has left here, or with `force` deletes it.
    pub(super) fn take_over(&self, force: bool) -> Result<()> {
        Origin::Release.note(&self.folder, env!("CARGO_PKG_VERSION"), force)
    }

    /// Makes the draft the table. It must have been synced.
    pub(super) fn install(&self, lock: &FolderLock) -> Result<()> {
        lock.check()?;
        sys::rename_durably(&self.draft(), &self.table)
            .map_err(|cause| Error::io("write", &self.table, cause))
    }

    /// Deletes what a run left that was killed after it had installed its table. Any other has a
    /// draft from its start, and may be one that is to replace that table.
    pub(super) fn clear_if_finished(&self) {
        let give_up = || Err(Error::new(ErrorKind::Cancelled, "another run is at work"));
        if self.folder.exists()
            && let Ok(lock) = FolderLock::acquire(&self.folder, &give_up)
            && !self.draft().exists()
        {
            self.clear(lock);
        }
    }

    /// Deletes the folder, the lock last. What cannot be deleted does no harm.
    pub(super) fn clear(&self, lock: FolderLock) {
        if lock.check().is_ok() {
            work_files(&self.folder).for_each(|file| _ = fs::remove_file(file));
        }
        drop(lock);
        let _ = fs::remove_dir(&self.folder);
    }
}
