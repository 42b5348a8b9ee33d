//! Bringing a site's folder up to date without harming what else is in it.
//!
//! A hidden ledger lists the files that publishing wrote, with their digests. Only those are ever
//! replaced, and they are removed only while they still hold what was written.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::manifest::Entry;
use super::parts::Part;
use crate::sys::Lock;
use crate::text::Sha256;
use crate::{Error, ErrorKind, Result, StoredTable};

const LEDGER: &str = ".tablebase-published";
/// Each file is written under this name and then renamed, so a visitor never gets half of one.
const DRAFT: &str = ".tablebase-draft";

pub(super) struct File {
    pub(super) name: String,
    sha256: String,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    Table(StoredTable),
    Part(Part),
}

/// How many files an update wrote, left as they were, and removed.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// New, or changed.
    pub written: usize,
    /// Left as they were.
    pub unchanged: usize,
    /// Of tables that are gone.
    pub removed: usize,
}

impl File {
    pub(super) fn text(name: impl Into<String>, text: String) -> Self {
        Self::of_bytes(name, text.into_bytes())
    }

    pub(super) fn of_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), sha256: Sha256::of_bytes(&bytes), content: Content::Bytes(bytes) }
    }

    /// A table of `folder`, or its parts.
    pub(super) fn of_table(entry: &Entry, table: StoredTable, folder: &Path) -> Result<Vec<Self>> {
        if entry.layout.parts.is_empty() {
            let (name, sha256) = (entry.file.clone(), entry.sha256.clone());
            return Ok(vec![Self { name, sha256, content: Content::Table(table) }]);
        }
        let path = folder.join(&entry.file);
        let file = |(name, part): (&String, Part)| {
            let sha256 =
                part.copy_to(io::sink()).map_err(|cause| Error::io("read", &path, cause))?;
            Ok(Self { name: name.clone(), sha256, content: Content::Part(part) })
        };
        entry.layout.cut(&path, entry.bytes).map(file).collect()
    }

    pub(super) fn bytes(&self) -> u64 {
        match &self.content {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Table(table) => table.info().bytes,
            Content::Part(part) => part.bytes(),
        }
    }

    /// As `sha256sum` prints it.
    pub(super) fn digest_line(&self) -> String {
        format!("{}  {}\n", self.sha256, self.name)
    }

    fn write_in(&self, folder: &Path) -> Result<()> {
        let (draft, path) = (folder.join(DRAFT), folder.join(&self.name));
        let failed = |cause| Error::io("write", &path, cause);
        let _ = fs::remove_file(&draft);
        let mut file = fs::File::create_new(&draft).map_err(failed)?;
        match &self.content {
            Content::Bytes(bytes) => file.write_all(bytes).map_err(failed)?,
            Content::Table(table) => {
                table.copy_to(&file).map_err(|error| error.at(path.display()))?
            }
            Content::Part(part) => {
                if part.copy_to(&file).map_err(failed)? != self.sha256 {
                    let message = format!("the table of {} has changed; publish again", self.name);
                    return Err(Error::new(ErrorKind::Io, message));
                }
            }
        }
        fs::rename(&draft, &path).map_err(failed)
    }
}

struct Ledger {
    folder: PathBuf,
    /// Name and digest. During an update a name may stand twice, with its old digest and its new.
    written: BTreeSet<(String, String)>,
}

impl Ledger {
    fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
        let lines = text.lines().filter_map(|line| line.split_once("  "));
        let written = lines
            .filter(|(_, name)| !name.contains('/'))
            .map(|(sha256, name)| (name.to_owned(), sha256.to_owned()));
        Self { folder: folder.to_owned(), written: written.collect() }
    }

    fn has(&self, name: &str) -> bool {
        let mut from_name = self.written.range((name.to_owned(), String::new())..);
        from_name.next().is_some_and(|(first, _)| first == name)
    }

    fn save(&self) -> Result<()> {
        let lines = self.written.iter().map(|(name, sha256)| format!("{sha256}  {name}\n"));
        let file = File::text(LEDGER, lines.collect());
        if is_current(&self.folder, &file) { Ok(()) } else { file.write_in(&self.folder) }
    }
}

fn is_current(folder: &Path, file: &File) -> bool {
    Sha256::of_file(&folder.join(&file.name)).is_some_and(|found| found == file.sha256)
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

/// Makes `folder` hold `files`, writing those that differ in the order given.
pub(super) fn update(folder: &Path, files: &[File]) -> Result<Changes> {
    fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
    // Some network file systems cannot lock, which matters only if two runs overlap.
    let _lock = Lock::acquire(&folder.join(".publish-lock"), || Ok(())).ok();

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
    let key = |file: &File| (file.name.clone(), file.sha256.clone());
    ledger.written.extend(due.iter().map(|file| key(file)));
    ledger.save()?;
    due.iter().try_for_each(|file| file.write_in(folder))?;

    let (wanted, mut removed) = (BTreeSet::from_iter(files.iter().map(key)), 0);
    for (name, sha256) in ledger.written.difference(&wanted) {
        let path = folder.join(name);
        if Sha256::of_file(&path).as_ref() == Some(sha256) {
            fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            removed += 1;
        }
    }
    ledger.written.retain(|entry| wanted.contains(entry));
    ledger.save()?;
    Ok(Changes { written: due.len(), unchanged: files.len() - due.len(), removed })
}
