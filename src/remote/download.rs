//! Downloading a table. It grows in `NAME.tb.download`, where a later run finds it and goes on, and
//! gets its own name only once its digest is right.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::client::{Client, Wanted};
use super::site::Site;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::progress::{Cancel, Event};
use crate::store::{Entry, Folder, Store, check_bytes, unlike_manifest};
use crate::sys::{self, Lock};
use crate::table::TableFile;
use crate::text::Sha256;

impl Site {
    /// Without `force` it replaces only a damaged table. Returns `false` if the same table was there.
    /// `wanted` names the table in an error, and `report` may stop the work.
    pub(crate) fn fetch(
        &self,
        (file_name, wanted): (&str, &str),
        folder: &Folder,
        force: bool,
        report: &dyn Fn(Event) -> Result<()>,
    ) -> Result<bool> {
        let mirror = self.mirror()?;
        let entry = mirror.table(file_name).map(|table| &table.entry).ok_or_else(|| {
            Error::new(ErrorKind::NoTable, format!("{} has no table of {wanted}", self.place()))
                .with_remedy(Remedy::ListTables(self.place()))
        })?;
        let path = folder.path().join(&entry.file);
        let is_here = || -> Result<bool> {
            let is_same = Sha256::of_file(&path).as_ref() == Some(&entry.sha256);
            Ok(is_same || !force && holds_the_values(&path, entry)?)
        };
        if is_here()? {
            return Ok(false);
        }
        let _lock = Lock::acquire(&path.with_extension("tb.download-lock"), || Ok(()))?;
        let draft = path.with_extension("tb.download");
        let file = File::options().write(true).create(true).truncate(false).open(&draft);
        let file = file.map_err(|cause| Error::io("write", &draft, cause))?;
        Download { client: &self.client, entry, file, draft: &draft, report }.finish()?;
        // A table may have been generated here in the meantime.
        if is_here()? {
            let _ = fs::remove_file(&draft);
            return Ok(false);
        }
        sys::rename_durably(&draft, &path).map_err(|cause| Error::io("write", &path, cause))?;
        Ok(true)
    }
}

/// Whether a sound table at `path` has the values of `entry`. Fails if replacing what is there
/// could lose a table.
fn holds_the_values(path: &Path, entry: &Entry) -> Result<bool> {
    let refuse = |fault: &str| {
        let message = format!("{} {fault}", path.display());
        Err(Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force))
    };
    let checked = match TableFile::open_unmapped(path) {
        Ok(None) => return Ok(false),
        Ok(Some(table)) if entry.describes(&table) => check_bytes(&table, &Cancel::default()),
        Ok(Some(_)) => return refuse("holds other values than the site's table"),
        Err(error) => Err(error),
    };
    match checked {
        Err(error) if is_of_a_newer_format(&error) => {
            refuse("has a newer format than this release reads")
        }
        Err(error) if error.kind() == ErrorKind::Damaged => Ok(false),
        checked => checked.map(|()| true),
    }
}

fn is_of_a_newer_format(error: &Error) -> bool {
    error.remedy() == Some(&Remedy::Upgrade)
}

struct Download<'a> {
    client: &'a Client,
    entry: &'a Entry,
    file: File,
    draft: &'a Path,
    report: &'a dyn Fn(Event) -> Result<()>,
}

impl Download<'_> {
    fn finish(self) -> Result<()> {
        let is_resumed = self.length()? > 0;
        let mut is_right = self.complete()?;
        // What an earlier run left may be damaged, or from an older copy of the site.
        if !is_right && is_resumed {
            self.local(self.file.set_len(0))?;
            is_right = self.complete()?;
        }
        if !is_right {
            self.local(fs::remove_file(self.draft))?;
            let url = self.client.site.join(&self.entry.file).to_string();
            return Err(unlike_manifest(&url, "its digest differs, so it was not kept"));
        }
        self.local(self.file.sync_data())
    }

    /// Gets the missing bytes, and tells if all are right.
    fn complete(&self) -> Result<bool> {
        while let length = self.length()?
            && length < self.entry.bytes
        {
            self.append_rest_of_part(length)?;
        }
        if Sha256::of_file(self.draft).as_ref() != Some(&self.entry.sha256) {
            return Ok(false);
        }
        match TableFile::open_unmapped(self.draft) {
            Err(error) if is_of_a_newer_format(&error) => Err(error),
            opened => Ok(opened.ok().flatten().is_some_and(|it| self.entry.describes(&it))),
        }
    }

    fn append_rest_of_part(&self, mut done: u64) -> Result<()> {
        let (part, total) = (self.entry.part_at(done), self.entry.bytes);
        let (file, span) = (self.entry.part_name(part), self.entry.part_span(part));
        let file_bytes = span.end - span.start;
        let range = done - span.start..file_bytes;
        self.client.range(Wanted { file, file_bytes, range, may_skip: true }, &mut |piece| {
            (self.report)(Event::Progress { stage: "fetching", unit: "bytes", done, total })?;
            self.local(sys::write_at(&self.file, done, piece))?;
            done += piece.len() as u64;
            Ok(())
        })
    }

    fn length(&self) -> Result<u64> {
        Ok(self.local(self.file.metadata())?.len())
    }

    fn local<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|cause| Error::io("write", self.draft, cause))
    }
}
