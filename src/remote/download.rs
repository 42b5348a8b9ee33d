//! Downloading a table. It grows in `NAME.tb.download`, where a later run finds it and goes on, and
//! gets its own name only once its digest is right.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::client::{Client, Wanted};
use super::site::Site;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::progress::Event;
use crate::store::{Entry, Folder, Store, unlike_manifest};
use crate::sys::{self, Lock};
use crate::table::TableFile;
use crate::text::Sha256;

impl Site {
    /// Only with `force` does it replace a table that holds other values. Returns `false` if the
    /// same file was there. `wanted` names the table in an error, and `report` may stop the work.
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
        if Sha256::of_file(&path).as_ref() == Some(&entry.sha256) {
            return Ok(false);
        }
        if !force
            && TableFile::open_unmapped(&path)
                .ok()
                .flatten()
                .is_some_and(|it| !entry.describes(&it))
        {
            let message = format!("{} holds other values than the site's table", path.display());
            return Err(Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force));
        }
        let _lock = Lock::acquire(&path.with_extension("tb.download-lock"), || Ok(()))?;
        let draft = path.with_extension("tb.download");
        let file = File::options().write(true).create(true).truncate(false).open(&draft);
        let file = file.map_err(|cause| Error::io("write", &draft, cause))?;
        Download { client: &self.client, entry, file, draft, report }.finish_as(&path)?;
        Ok(true)
    }
}

struct Download<'a> {
    client: &'a Client,
    entry: &'a Entry,
    file: File,
    draft: PathBuf,
    report: &'a dyn Fn(Event) -> Result<()>,
}

impl Download<'_> {
    fn finish_as(self, path: &Path) -> Result<()> {
        let is_resumed = self.length()? > 0;
        let mut is_right = self.complete()?;
        // What an earlier run left may be damaged, or from an older copy of the site.
        if !is_right && is_resumed {
            self.local(self.file.set_len(0))?;
            is_right = self.complete()?;
        }
        if !is_right {
            self.local(fs::remove_file(&self.draft))?;
            let url = self.client.site.join(&self.entry.file).to_string();
            return Err(unlike_manifest(&url, "its digest differs, so it was not kept"));
        }
        self.local(self.file.sync_data())?;
        sys::rename_durably(&self.draft, path).map_err(|cause| Error::io("write", path, cause))
    }

    /// Gets the missing bytes, and tells if all are right.
    fn complete(&self) -> Result<bool> {
        while let length = self.length()?
            && length < self.entry.bytes
        {
            self.append_rest_of_part(length)?;
        }
        Ok(Sha256::of_file(&self.draft).as_ref() == Some(&self.entry.sha256)
            && TableFile::open_unmapped(&self.draft)
                .ok()
                .flatten()
                .is_some_and(|it| self.entry.describes(&it)))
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
        result.map_err(|cause| Error::io("write", &self.draft, cause))
    }
}
