//! A folder of tables as a static site.
//!
//! The site is flat. Unless cut into parts, its tables keep their names, so a copy of it is a folder
//! of tables too. A new site's bytes depend on the tables and the release alone.

mod figure;
mod ledger;
mod licences;
mod lookups;
mod manifest;
mod output;
mod pages;
mod parts;
mod settings;
mod site;
mod sizes;
mod stages;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use self::manifest::Entry;
pub use self::output::Changes;
use self::output::File;
pub use self::settings::Publishing;
use self::site::Site;
use self::summary::Summary;
use crate::sys::Lock;
use crate::text::{MANIFEST, url_in};
use crate::{Credit, Error, ErrorKind, Info, Result, StoredTable, Tablebase};

/// All that a site has of one table.
type Published = (Entry, Summary, Vec<File>);

impl Tablebase {
    /// Writes the folder's tables as a static site in `out`, which is not touched unless all are
    /// sound. The site's other tables stay, and only what has changed is written. `on_table` hears
    /// of each table as it is read. `credit` goes into the BibTeX entry on each table's page.
    pub fn publish(
        &self,
        out: &Path,
        credit: &Credit,
        on_table: impl Fn(&Info),
    ) -> Result<Changes> {
        let how = Publishing { credit: credit.clone(), ..Publishing::default() };
        self.publish_with(out, &how, on_table)
    }

    /// Like [`Tablebase::publish`], with [`Publishing::part_bytes`].
    pub fn publish_in_parts(
        &self,
        out: &Path,
        part_bytes: u64,
        credit: &Credit,
        on_table: impl Fn(&Info),
    ) -> Result<Changes> {
        let (credit, part_bytes) = (credit.clone(), Some(part_bytes));
        let how = Publishing { credit, part_bytes, ..Publishing::default() };
        self.publish_with(out, &how, on_table)
    }

    /// Like [`Tablebase::publish`], with every choice.
    pub fn publish_with(
        &self,
        out: &Path,
        how: &Publishing,
        on_table: impl Fn(&Info),
    ) -> Result<Changes> {
        how.part_bytes.map_or(Ok(()), parts::check_part_size)?;
        if url_in(out).is_some() {
            return Err(Error::bad_input(
                "publish writes to a folder; copy that to your host afterwards",
            ));
        }
        let is_new = !out.exists();
        fs::create_dir_all(out).map_err(|cause| Error::io("create", out, cause))?;
        // Some network file systems cannot lock, which matters only if two runs overlap.
        let lock = Lock::acquire(&out.join(".publish-lock"), || Ok(())).ok();
        let changes = self.write_site(out, how, &on_table);
        drop(lock);
        if is_new && changes.is_err() {
            let _ = fs::remove_dir(out);
        }
        changes
    }

    fn write_site(
        &self,
        out: &Path,
        how: &Publishing,
        on_table: &dyn Fn(&Info),
    ) -> Result<Changes> {
        let (folder, site) = (self.folder()?, Site::read(out, how.force)?);
        // A site that is published from itself has all its tables at hand, even those in parts.
        let is_in_place = same_file::is_same_file(folder, out).unwrap_or(false);
        let prunes = how.prune && !is_in_place;
        let mut due = self.list()?.collect::<Result<Vec<_>>>()?;
        if due.is_empty() && (!is_in_place || site.listed.is_empty()) {
            let message =
                format!("there are no tables in {}; generate one first", folder.display());
            return Err(Error::new(ErrorKind::NoTable, message));
        }
        let at_hand: HashSet<_> = due.iter().map(|table| table.info().file_name()).collect();
        let mut tables = BTreeMap::new();
        if !prunes {
            for entry in site.listed.values().filter(|entry| !at_hand.contains(&entry.file)) {
                match self.carry_over(&site, entry, how)? {
                    Some(published) => {
                        on_table(entry);
                        tables.insert(entry.file.clone(), published);
                    }
                    None => due.push(site.open_sound(entry)?),
                }
            }
            let is_other = |table: &StoredTable| !at_hand.contains(&table.info().file_name());
            due.extend(site.unlisted().into_iter().filter(is_other));
        }
        let mut spare = HashSet::new();
        for table in &due {
            on_table(table.info());
            let (entry, summary, files) = self.prepare(&site, table, how)?;
            spare.extend(site.superseded_by(&entry));
            tables.insert(entry.file.clone(), (entry, summary, files));
        }

        let (entries, summaries, files): (Vec<_>, Vec<_>, Vec<_>) = tables.into_values().collect();
        let mut files: Vec<File> = files.into_iter().flatten().collect();
        files.extend(lookups::files(&summaries, how.part_bytes));
        // The lists go last, so that a visitor is never sent to a file that is not there yet.
        files.extend(pages::of_site(&entries, &summaries, &how.credit)?);
        files.push(File::text(MANIFEST, manifest::to_json(&entries)));
        files.push(output::sums(&files));
        how.part_bytes.map_or(Ok(()), |most| output::check_sizes(&files, most))?;

        // The folder may be the site, or have links into it.
        let real = |folder: &Path, name: &str| folder.join(name).canonicalize().ok();
        let inputs: HashSet<_> = at_hand.iter().map(|name| real(folder, name)).collect();
        output::update(out, &files, |name| {
            let is_wanted_gone = prunes || spare.contains(name) || !parts::holds_a_table(name);
            is_wanted_gone && !inputs.contains(&real(out, name))
        })
    }

    /// A table with new pages.
    fn prepare(&self, site: &Site, table: &StoredTable, how: &Publishing) -> Result<Published> {
        table.check()?;
        let entry = Entry::new(table, how.part_bytes, site.listed.get(&table.info().file_name()))?;
        site.check_replacing(&entry, how)?;
        let mut files = File::of_table(&entry, table)?;
        // On its own, so that a table's page does not depend on its neighbours.
        let (pages, summary) = pages::of_table(&entry, self, self.table_in(table), &how.credit)?;
        files.extend(pages);
        Ok((entry, summary, files))
    }

    /// A table of the site with the pages that it has, if all can stay as they are. It need not be
    /// one that this program can read.
    fn carry_over(
        &self,
        site: &Site,
        entry: &Entry,
        how: &Publishing,
    ) -> Result<Option<Published>> {
        let fits = how.part_bytes.is_none_or(|most| entry.layout.is_within(most, entry));
        let Some(files) = fits.then(|| site.files_of(entry)).flatten() else { return Ok(None) };
        let about = self.about(&entry.game).ok();
        let table = site.open(entry).ok().and_then(|stored| self.table_in(&stored));
        let summary = Summary::new(entry, about, table.as_ref())
            .or_else(|_| Summary::new(entry, about, None))?;
        Ok(Some((entry.clone(), summary, files)))
    }
}
