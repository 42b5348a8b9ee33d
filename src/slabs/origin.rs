//! What the work in a folder was done under, so that no run deletes another's unasked.
//!
//! Checksums keep a run from taking up the work of another release or of other rules, but to them
//! such work looks like damage. So each thing that it rests on is noted in a file of one line.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::sys::FolderLock;

/// In the order in which a run comes to know them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Release,
    /// The game, as far as it is known before any search.
    Rules,
    /// The fingerprint that seeds the journals' checksums.
    Slabs,
}

/// Every file in a run's folder but the locks.
pub(crate) fn work_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.map(|file| file.path()).filter(|path| !FolderLock::is_lock_file(path))
}

impl Origin {
    fn path(self, folder: &Path) -> PathBuf {
        folder.join(["release.origin", "rules.origin", "slabs.origin"][self as usize])
    }

    /// Notes `value` for the run that begins. Work that was done under another is refused, unless
    /// it `may_be_discarded`.
    pub(crate) fn note(self, folder: &Path, value: &str, may_be_discarded: bool) -> Result<()> {
        let (path, line) = (self.path(folder), format!("{value}\n"));
        let differs = match fs::read_to_string(&path) {
            Ok(noted) if noted == line => return Ok(()),
            // A power cut may have torn the line, and then the checksums decide.
            Ok(noted) => noted.ends_with('\n'),
            // The first releases noted nothing.
            Err(_) => self == Self::Release,
        };
        let is_work = |file: &PathBuf| file.extension().is_none_or(|it| it != "origin");
        let work = || work_files(folder).filter(is_work);
        if differs
            && !may_be_discarded
            && work().any(|it| it.metadata().is_ok_and(|it| it.len() > 0))
        {
            return Err(self.refusal(folder));
        }
        // By the time of the slabs the files are in use, and the scheduler weeds them itself.
        if differs && self != Self::Slabs {
            work().chain([Self::Slabs.path(folder)]).for_each(|file| _ = fs::remove_file(file));
        }
        fs::write(&path, line).map_err(|cause| Error::io("write", &path, cause))
    }

    fn refusal(self, folder: &Path) -> Error {
        let (folder, cause) = (
            folder.display(),
            match self {
                Self::Release => "by another release of tablebase",
                Self::Rules => "under other rules",
                Self::Slabs => "under other rules, or by another build of tablebase",
            },
        );
        let message = format!(
            "{folder} holds a run that was begun {cause}. Only the program that began it can finish it"
        );
        Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force)
    }
}
