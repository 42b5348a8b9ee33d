//! Downloading a table. It grows in `NAME.tb.download`, where a later run finds it and goes on, and
//! gets its own name only once its digest is right.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Site;
use super::client::{failure, unlike_manifest};
use super::url::Url;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::progress::Event;
use crate::store::{Entry, Folder};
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
        let entry = self.entry(file_name)?.ok_or_else(|| {
            Error::new(ErrorKind::NoTable, format!("{} has no table of {wanted}", self.url))
                .with_remedy(Remedy::ListTables(self.url.to_string()))
        })?;
        let path = folder.path().join(&entry.file);
        if Sha256::of_file(&path).as_ref() == Some(&entry.sha256) {
            return Ok(false);
        }
        if !force && TableFile::open(&path).ok().flatten().is_some_and(|it| !entry.describes(&it)) {
            let message = format!("{} holds other values than the site's table", path.display());
            return Err(Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force));
        }
        let _lock = Lock::acquire(&path.with_extension("tb.download-lock"), || Ok(()))?;
        let draft = path.with_extension("tb.download");
        let file = File::options().write(true).create(true).truncate(false).open(&draft);
        let file = file.map_err(|cause| Error::io("write", &draft, cause))?;
        let url = self.url_of(&entry.file);
        Download { site: self, entry, url, file, draft, report }.finish_as(&path)?;
        Ok(true)
    }
}

struct Download<'a> {
    site: &'a Site,
    entry: &'a Entry,
    url: Url,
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
            return Err(unlike_manifest(&self.url, "its digest differs, so it was not kept"));
        }
        self.local(self.file.sync_data())?;
        sys::rename_durably(&self.draft, path).map_err(|cause| Error::io("write", path, cause))
    }

    /// Gets the missing bytes, asking again as long as that gains some. Tells if all are right.
    fn complete(&self) -> Result<bool> {
        while let before = self.length()?
            && before < self.entry.bytes
        {
            match self.append(before) {
                Err(error) if self.length()? <= before => return Err(error),
                _ => {}
            }
        }
        Ok(Sha256::of_file(&self.draft).as_ref() == Some(&self.entry.sha256)
            && TableFile::open(&self.draft)
                .ok()
                .flatten()
                .is_some_and(|it| self.entry.describes(&it)))
    }

    fn append(&self, from: u64) -> Result<()> {
        let total = self.entry.bytes;
        let mut part = self.site.client.part(&self.url, from..total, total)?;
        let broken = |cause: io::Error| failure(&self.url, cause.into());
        if part.is_whole_file {
            io::copy(&mut (&mut part.body).take(from), &mut io::sink()).map_err(broken)?;
        }
        let (mut done, mut piece) = (from, vec![0; 1 << 18]);
        while done < total {
            (self.report)(Event::Progress { stage: "fetching", unit: "bytes", done, total })?;
            let length = (&mut part.body).take(total - done).read(&mut piece).map_err(broken)?;
            if length == 0 {
                return Err(broken(io::ErrorKind::UnexpectedEof.into()));
            }
            self.local(sys::write_at(&self.file, done, &piece[..length]))?;
            done += length as u64;
        }
        Ok(())
    }

    fn length(&self) -> Result<u64> {
        Ok(self.local(self.file.metadata())?.len())
    }

    fn local<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|cause| Error::io("write", &self.draft, cause))
    }
}
