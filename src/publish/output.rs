//! Bringing a site's folder up to date without harming what else is in it.
//!
//! Only files in the ledger are ever replaced, and they are removed only while they still hold what
//! was written.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::ledger::{LEDGER, Ledger};
use super::manifest::Entry;
use crate::sys::rename_durably;
use crate::text::{MANIFEST, Sha256};
use crate::{Error, ErrorKind, Result, StoredTable};

/// Each file is written under this name and then renamed, so a visitor never gets half of one.
const DRAFT: &str = ".tablebase-draft";

pub(super) struct File {
    name: String,
    sha256: String,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    /// All of a table, or a part.
    Table(StoredTable, Range<u64>),
    /// So many bytes that are on the site, and stay as they are.
    Kept(u64),
}

/// How many files an update wrote, left as they were, and removed.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// New, or changed.
    pub written: usize,
    /// Left as they were.
    pub unchanged: usize,
    /// Of tables that were pruned, or are now stored in other files.
    pub removed: usize,
}

impl File {
    pub(super) fn text(name: impl Into<String>, text: String) -> Self {
        Self::of_bytes(name, text.into_bytes())
    }

    pub(super) fn of_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), sha256: Sha256::of_bytes(&bytes), content: Content::Bytes(bytes) }
    }

    /// A table, or its parts.
    pub(super) fn of_table(entry: &Entry, table: &StoredTable) -> Result<Vec<Self>> {
        let file = |(name, span): (&String, Range<u64>)| {
            let is_whole = span == (0..entry.bytes);
            let sha256 =
                if is_whole { entry.sha256.clone() } else { copy(table, &span, io::sink())? };
            Ok(Self { name: name.clone(), sha256, content: Content::Table(table.clone(), span) })
        };
        entry.files().iter().zip(entry.layout.spans(entry.bytes)).map(file).collect()
    }

    /// A file of the site that is to stay. Its bytes are written to `out`.
    pub(super) fn kept(name: &str, file: fs::File, out: impl Write) -> io::Result<Self> {
        let content = Content::Kept(file.metadata()?.len());
        Ok(Self { name: name.to_owned(), sha256: Sha256::of_copy(file, out)?, content })
    }

    fn is_kept(&self) -> bool {
        matches!(self.content, Content::Kept(_))
    }

    fn bytes(&self) -> u64 {
        match &self.content {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Table(_, span) => span.end - span.start,
            Content::Kept(bytes) => *bytes,
        }
    }

    fn write_in(&self, folder: &Path) -> Result<()> {
        let (draft, path) = (folder.join(DRAFT), folder.join(&self.name));
        let failed = |cause| Error::io("write", &path, cause);
        let _ = fs::remove_file(&draft);
        let mut file = fs::File::create_new(&draft).map_err(failed)?;
        match &self.content {
            Content::Bytes(bytes) => file.write_all(bytes).map_err(failed)?,
            Content::Table(table, span) => {
                if copy(table, span, &file).map_err(|it| it.at(path.display()))? != self.sha256 {
                    let message = format!("the table of {} has changed; publish again", self.name);
                    return Err(Error::new(ErrorKind::Io, message));
                }
            }
            Content::Kept(_) => unreachable!("a kept file is current"),
        }
        // Another copy of a table may be removed next, so this one must survive a power cut.
        if matches!(self.content, Content::Table(..)) || self.name == MANIFEST {
            return file.sync_data().and_then(|()| rename_durably(&draft, &path)).map_err(failed);
        }
        fs::rename(&draft, &path).map_err(failed)
    }
}

/// Copies some of a table to `out`, and gives the digest of what was copied.
fn copy(table: &StoredTable, span: &Range<u64>, mut out: impl Write) -> Result<String> {
    let mut digest = Sha256::default();
    table.read(span.clone(), |piece| {
        digest.add(piece);
        Ok(out.write_all(piece)?)
    })?;
    Ok(digest.finish())
}

/// The list of `files` with their digests.
pub(super) fn sums(files: &[File]) -> File {
    let mut sums = Ledger::default();
    files.iter().for_each(|file| sums.add(&file.name, &file.sha256));
    File::text("SHA256SUMS", sums.text())
}

fn save(ledger: &Ledger, folder: &Path) -> Result<()> {
    let file = File::text(LEDGER, ledger.text());
    if is_current(folder, &file) { Ok(()) } else { file.write_in(folder) }
}

fn is_current(folder: &Path, file: &File) -> bool {
    file.is_kept()
        || Sha256::of_file(&folder.join(&file.name)).is_some_and(|found| found == file.sha256)
}

/// Fails if a file has more than `most` bytes.
pub(super) fn check_sizes(files: &[File], most: u64) -> Result<()> {
    match files.iter().max_by_key(|file| file.bytes()).filter(|file| file.bytes() > most) {
        None => Ok(()),
        Some(file) => Err(Error::bad_input(format!(
            "only tables are cut into parts, and {} has {} bytes; raise the part size to that",
            file.name,
            file.bytes()
        ))),
    }
}

/// Makes `folder` hold `files`, writing those that differ in the order given. Then it removes what
/// else it once wrote there, as far as `may_remove` allows.
pub(super) fn update(
    folder: &Path,
    files: &[File],
    may_remove: impl Fn(&str) -> bool,
) -> Result<Changes> {
    let mut ledger = Ledger::read(folder);
    let due: Vec<&File> = files.iter().filter(|file| !is_current(folder, file)).collect();
    let mut unclaimed =
        due.iter().filter(|it| !ledger.has(&it.name)).map(|it| folder.join(&it.name));
    if let Some(path) = unclaimed.find(|path| path.symlink_metadata().is_ok()) {
        let message = format!(
            "{} is in the way, and publish did not write it; move it, or choose another folder",
            path.display()
        );
        return Err(Error::new(ErrorKind::Io, message));
    }

    // Entered first, so that a run that is cut short leaves no file of unknown origin.
    due.iter().for_each(|file| ledger.add(&file.name, &file.sha256));
    save(&ledger, folder)?;
    due.iter().try_for_each(|file| file.write_in(folder))?;

    let wanted: HashMap<&str, &File> = files.iter().map(|file| (&*file.name, file)).collect();
    let (mut left, mut removed) = (Ledger::default(), 0);
    for (name, sha256) in &ledger.written {
        let path = folder.join(name);
        let stays = match wanted.get(&**name) {
            Some(file) => file.is_kept() || file.sha256 == *sha256,
            None => !may_remove(name) && path.exists(),
        };
        if stays {
            left.add(name, sha256);
        } else if Sha256::of_file(&path).as_ref() == Some(sha256) {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            removed += 1;
        }
    }
    save(&left, folder)?;
    Ok(Changes { written: due.len(), unchanged: files.len() - due.len(), removed })
}
