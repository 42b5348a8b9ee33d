//! Downloading a table. It grows in `NAME.tb.download`, where a later run finds it and goes on, and
//! gets its own name only once its digest is right.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Site;
use super::client::{failure, unlike_manifest};
use super::url::Url;
use crate::catalogue::AnyGame;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::progress::Event;
use crate::publish::{Entry, sha256_of};
use crate::store::{Folder, file_name};
use crate::sys::{self, Lock};
use crate::table::TableFile;

#[derive(PartialEq)]
pub(crate) enum Fetched {
    Now,
    /// The same file was there, and was left alone.
    Before,
}

impl Site {
    /// Only with `force` does it replace a table that holds other values.
    pub(crate) fn fetch(
        &self,
        (game, metric): (&dyn AnyGame, Metric),
        folder: &Folder,
        force: bool,
        report: &dyn Fn(Event),
    ) -> Result<Fetched> {
        game.check_metric(metric)?;
        let entry = self.entry(&file_name(&game.table_name(), metric))?.ok_or_else(|| {
            let (spec, url) = (game.spec(), &self.url);
            let message = format!(
                "{url} has no table of {spec} by {metric}; list its tables with: tablebase info \
                 --dir {url}"
            );
            Error::new(ErrorKind::NoTable, message)
        })?;
        let path = folder.path().join(&entry.file);
        if sha256_of(&path).as_ref() == Some(&entry.sha256) {
            return Ok(Fetched::Before);
        }
        if !force && TableFile::open(&path).ok().flatten().is_some_and(|it| !entry.describes(&it)) {
            let message = format!(
                "{} holds other values than the site's table; add --force to replace it",
                path.display()
            );
            return Err(Error::new(ErrorKind::Io, message));
        }
        let _lock = Lock::acquire(&path.with_extension("tb.download-lock"), || Ok(()))?;
        let draft = path.with_extension("tb.download");
        let file = File::options().write(true).create(true).truncate(false).open(&draft);
        let file = file.map_err(|cause| Error::io("write", &draft, cause))?;
        let url = self.url_of(&entry.file);
        Download { site: self, entry, url, file, draft, report }.finish_as(&path)?;
        Ok(Fetched::Now)
    }
}

struct Download<'a> {
    site: &'a Site,
    entry: &'a Entry,
    url: Url,
    file: File,
    draft: PathBuf,
    report: &'a dyn Fn(Event),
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
        Ok(sha256_of(&self.draft).as_ref() == Some(&self.entry.sha256)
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
            (self.report)(Event::Progress { stage: "fetching", unit: "bytes", done, total });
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
