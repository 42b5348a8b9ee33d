//! What every place that keeps tables can do, whether it is a folder, a site or a single file.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::table::TableFile;

pub(crate) trait Store: Send + Sync {
    /// The folder or URL, as `--dir` takes it.
    fn place(&self) -> String;
    /// The names of the table files, sorted.
    fn file_names(&self) -> Result<Vec<String>>;
    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>>;

    /// A number that changes when a table is added, replaced or removed.
    fn revision(&self) -> u64 {
        0
    }

    /// Whether it fetches the bytes that are read, so that reads are best gathered.
    fn fetches(&self) -> bool {
        false
    }

    /// Where more can be kept, if it is a folder on this machine.
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// Drops what it has fetched, some of which has proved damaged.
    fn distrust_copies(&self) {}
}
