//! The tables that a site holds before it is published again. It may have the only copy of each.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::ledger::Ledger;
use super::manifest::{self, Entry};
use super::output::File;
use super::parts::holds_a_table;
use super::settings::Publishing;
use crate::text::{MANIFEST, Sha256};
use crate::{Error, ErrorKind, Remedy, Result, StoredTable, Tablebase};

pub(super) struct Site<'a> {
    folder: &'a Path,
    ledger: Ledger,
    /// By the names that they have in a folder. One whose files have all been deleted is left out.
    pub(super) listed: BTreeMap<String, Entry>,
}

impl<'a> Site<'a> {
    /// With `force`, a manifest that cannot be read lists nothing.
    pub(super) fn read(folder: &'a Path, force: bool) -> Result<Self> {
        let ledger = Ledger::read(folder);
        let is_there = ledger.has(MANIFEST) && folder.join(MANIFEST).exists();
        let mut entries = match is_there.then(|| manifest::read(folder)) {
            Some(Err(error)) if !force => return Err(error.with_remedy(Remedy::Force)),
            Some(Ok(entries)) => entries,
            _ => Vec::new(),
        };
        entries.retain(|entry| entry.files().iter().any(|name| folder.join(name).exists()));
        let mut listed = BTreeMap::new();
        listed.extend(entries.into_iter().map(|entry| (entry.file.clone(), entry)));
        Ok(Self { folder, ledger, listed })
    }

    pub(super) fn open(&self, entry: &Entry) -> Result<StoredTable> {
        Tablebase::new(self.folder).file_in_parts(&entry.file, entry.files())
    }

    /// The same, after checking every checksum.
    pub(super) fn open_sound(&self, entry: &Entry) -> Result<StoredTable> {
        self.open(entry).and_then(|table| table.check().map(|()| table)).map_err(|error| {
            let message = format!(
                "{}; publish that table again from its folder, or delete its files from the site",
                error.reason()
            );
            Error::new(error.kind(), message)
        })
    }

    /// The whole tables that a run wrote, and was cut short before it could list.
    pub(super) fn unlisted(&self) -> Vec<StoredTable> {
        let names = self.ledger.names("").into_iter();
        let names = names.filter(|&name| name.ends_with(".tb") && !self.listed.contains_key(name));
        names
            .filter_map(|name| self.open_whole(name).ok().filter(|it| it.check().is_ok()))
            .collect()
    }

    fn open_whole(&self, name: &str) -> Result<StoredTable> {
        Tablebase::new(self.folder).file_in_parts(name, &[name.to_owned()])
    }

    /// The files of a listed table, and then its pages, unless any is missing or the table differs
    /// from its entry.
    pub(super) fn files_of(&self, entry: &Entry) -> Option<Vec<File>> {
        let mut whole = Sha256::default();
        let keep = |name: &str, whole: &mut Sha256| {
            File::kept(name, fs::File::open(self.folder.join(name)).ok()?, whole).ok()
        };
        let parts = entry.files().iter().map(|name| keep(name, &mut whole));
        let mut files = parts.collect::<Option<Vec<_>>>()?;
        let pages = self.ledger.names(&format!("{}.", entry.stem()));
        for name in pages.iter().filter(|name| !holds_a_table(name)) {
            files.push(keep(name, &mut Sha256::default())?);
        }
        let has_page = pages.contains(&&*format!("{}.html", entry.stem()));
        (has_page && whole.finish() == entry.sha256).then_some(files)
    }

    /// Fails if `new` would take the place of a table that it is no copy of, unless that is asked.
    pub(super) fn check_replacing(&self, new: &Entry, how: &Publishing) -> Result<()> {
        let whole = self.ledger.has(&new.file).then(|| match self.open_whole(&new.file) {
            Ok(old) => Ok((false, old.info().values_digest != new.values_digest)),
            Err(error) if error.kind() == ErrorKind::Io => Err(error),
            Err(error) => Ok((error.remedy() == Some(&Remedy::Upgrade), false)),
        });
        let in_parts = self.listed.get(&new.file).filter(|old| !old.layout.parts.is_empty());
        let in_parts = in_parts.map(|old| {
            (
                old.format_version > crate::Info::NEWEST_FORMAT,
                old.values_digest != new.values_digest,
            )
        });
        for (is_newer, has_other_values) in whole.transpose()?.into_iter().chain(in_parts) {
            let fault = match () {
                () if is_newer && !how.force => "a newer format than this release reads",
                () if has_other_values && !how.force && !how.prune => "other values",
                () => continue,
            };
            let (site, game, metric) = (self.folder.display(), &new.game, &new.metric);
            let message = format!("the table of {game} by {metric} in {site} has {fault}");
            return Err(Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force));
        }
        Ok(())
    }

    /// The files that publishing `new` makes spare: its earlier parts, and its whole file.
    pub(super) fn superseded_by(&self, new: &Entry) -> Vec<String> {
        let listed = self.listed.get(&new.file).into_iter().flat_map(|old| &old.layout.parts);
        let of_same_bytes = self.ledger.names(&new.part_prefix()).into_iter().map(String::from);
        listed.chain([&new.file]).cloned().chain(of_same_bytes).collect()
    }
}
