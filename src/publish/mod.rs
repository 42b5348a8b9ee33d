//! A folder of tables as a static site.
//!
//! The site is flat, and its tables keep their names, so a copy of it is a folder of tables too.
//! Its bytes depend on the tables and the release alone.

mod figure;
mod manifest;
mod output;
mod pages;
mod picture;
mod sizes;
mod stages;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::manifest::{Entry, MANIFEST, Manifest, link};
use self::output::File;
pub(crate) use self::output::{Changes, sha256_of};
use crate::catalogue::Catalogue;
use crate::error::{Error, ErrorKind, Result};
use crate::store::{Info, Store};
use crate::table::TableFile;
use crate::verify::check_bytes;

/// Writes the site of the tables on `store` to `out`, which is not touched unless all are sound.
pub(crate) fn publish(
    store: &dyn Store,
    catalogue: &Catalogue,
    out: &Path,
    on_table: impl Fn(&Info),
) -> Result<Changes> {
    let mut catalogue = catalogue.clone();
    // A spec in a header may come from anyone.
    catalogue.may_read_files = false;
    let (mut files, mut entries) = (Vec::new(), Vec::new());
    for info in Info::list(store)?.collect::<Result<Vec<_>>>()? {
        on_table(&info);
        let name = info.file_name();
        let Some(table) = store.open(&name)? else { continue };
        check_bytes(&table)?;
        let entry = Entry::new(&table)?;
        let alone = Arc::new(Alone { name, table: table.clone() });
        files.push(File::table(&entry, table));
        files.extend(pages::of_table(&entry, &catalogue, alone)?);
        entries.push(entry);
    }
    if entries.is_empty() {
        let place = store.place();
        let message =
            format!("there are no tables in {place}; try: tablebase generate chomp:12x12");
        return Err(Error::new(ErrorKind::NoTable, message));
    }
    // The lists go last, so that a visitor is never sent to a file that is not there yet.
    files.extend(pages::of_site(&entries)?);
    files.push(File::text(MANIFEST, Manifest::new(entries).to_json()));
    files.push(File::text("SHA256SUMS", files.iter().map(File::digest_line).collect()));
    output::update(out, &files)
}

/// A store of one table, which keeps a table's page from depending on its neighbours.
struct Alone {
    name: String,
    table: Arc<TableFile>,
}

impl Store for Alone {
    fn place(&self) -> String {
        self.table.name().to_owned()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        Ok(vec![self.name.clone()])
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        Ok((file_name == self.name).then(|| self.table.clone()))
    }
}
