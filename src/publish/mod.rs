//! A folder of tables as a static site.
//!
//! The site is flat. Unless cut into parts, its tables keep their names, so a copy of it is a folder
//! of tables too. Its bytes depend on the tables and the release alone.

mod figure;
mod licences;
mod lookups;
mod manifest;
mod output;
mod pages;
mod parts;
mod sizes;
mod stages;
mod summary;

use std::path::Path;

use self::manifest::Entry;
pub use self::output::Changes;
use self::output::File;
use crate::text::{MANIFEST, url_in};
use crate::{Credit, Error, ErrorKind, Info, Result, Tablebase};

impl Tablebase {
    /// Writes the folder's tables as a static site in `out`, which is not touched unless all are
    /// sound. Only what has changed is written. `on_table` hears of each table as it is read.
    /// `credit` goes into the BibTeX entry on each table's page.
    pub fn publish(
        &self,
        out: &Path,
        credit: &Credit,
        on_table: impl Fn(&Info),
    ) -> Result<Changes> {
        self.write_site(out, None, credit, &on_table)
    }

    /// Like [`Tablebase::publish`], for a host that limits or renames files. No file has more than
    /// `part_bytes`, nor a name with other characters than letters, digits, `.`, `_` and `-`.
    pub fn publish_in_parts(
        &self,
        out: &Path,
        part_bytes: u64,
        credit: &Credit,
        on_table: impl Fn(&Info),
    ) -> Result<Changes> {
        parts::check_part_size(part_bytes)?;
        self.write_site(out, Some(part_bytes), credit, &on_table)
    }

    fn write_site(
        &self,
        out: &Path,
        part_bytes: Option<u64>,
        credit: &Credit,
        on_table: &dyn Fn(&Info),
    ) -> Result<Changes> {
        if url_in(out).is_some() {
            return Err(Error::bad_input(
                "publish writes to a folder; copy that to your host afterwards",
            ));
        }
        let folder = self.folder()?.display();
        let (mut files, mut entries, mut summaries) = (Vec::new(), Vec::new(), Vec::new());
        for table in self.list()?.collect::<Result<Vec<_>>>()? {
            on_table(table.info());
            table.check()?;
            let entry = Entry::new(&table, part_bytes)?;
            // On its own, so that a table's page does not depend on its neighbours.
            let alone = self.table_in(&table);
            files.extend(File::of_table(&entry, table, self.folder()?)?);
            let (pages, summary) = pages::of_table(&entry, self, alone, credit)?;
            files.extend(pages);
            summaries.push(summary);
            entries.push(entry);
        }
        if entries.is_empty() {
            let message = format!("there are no tables in {folder}; generate one first");
            return Err(Error::new(ErrorKind::NoTable, message));
        }
        files.extend(lookups::files(&summaries, part_bytes));
        // The lists go last, so that a visitor is never sent to a file that is not there yet.
        files.extend(pages::of_site(&entries, &summaries)?);
        files.push(File::text(MANIFEST, manifest::to_json(&entries)));
        files.push(File::text("SHA256SUMS", files.iter().map(File::digest_line).collect()));
        part_bytes.map_or(Ok(()), |most| output::check_sizes(&files, most))?;
        output::update(out, &files)
    }
}
