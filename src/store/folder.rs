//! Where tables are kept, and what their files are called.
//!
//! `cram:4x5,misere` by distance is `cram_4x5,misere.distance.tb`. The name can be read back, so a
//! table that holds a position is found without opening the others.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{Metric, Tuned};
use crate::table::TableFile;

const LONGEST_PLAIN_NAME: usize = 100;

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

    /// Drops what it has fetched, some of which has proved damaged.
    fn distrust_copies(&self) {}
}

pub(crate) fn file_name(table_name: &str, metric: Metric) -> String {
    let is_plain = |letter: char| {
        letter.is_ascii_lowercase() || letter.is_ascii_digit() || ",.=+-".contains(letter)
    };
    let (game, size) = table_name.split_once(':').unwrap_or((table_name, ""));
    if table_name.len() <= LONGEST_PLAIN_NAME && game.chars().chain(size.chars()).all(is_plain) {
        return format!("{game}_{size}.{metric}.tb");
    }
    let game: String = game.chars().filter(|&letter| is_plain(letter)).take(40).collect();
    format!("{game}_~{}.{metric}.tb", &blake3::hash(table_name.as_bytes()).to_hex()[..32])
}

/// The reverse of [`file_name`], for the names that it keeps readable.
pub(crate) fn table_of(file_name: &str) -> Option<(String, Metric)> {
    let (stem, metric) = file_name.strip_suffix(".tb")?.rsplit_once('.')?;
    Some((stem.replacen('_', ":", 1), Metric::named(metric)?))
}

/// The error for a table that is not there. It names the metrics that are, or says why this size
/// can have none.
pub(crate) fn missing_table(store: &dyn Store, game: &impl Tuned, metric: Metric) -> Error {
    if let Err(too_large) = game.estimate(metric) {
        return too_large;
    }
    let (spec, place, name) = (game.spec(), store.place(), game.table_name());
    let files = store.file_names().unwrap_or_default();
    let stored = Metric::ALL.iter().filter(|&&metric| files.contains(&file_name(&name, metric)));
    let stored = stored.map(|metric| metric.name()).collect::<Vec<_>>().join(" and by ");
    let cause = match metric {
        _ if !stored.is_empty() => format!("{place} has {spec} by {stored}, but not by {metric}"),
        Metric::Outcome => format!("there is no table for {spec} in {place}"),
        _ => format!("there is no table for {spec} by {metric} in {place}"),
    };
    Error::new(ErrorKind::NoTable, cause).with_remedy(Remedy::Generate { spec, metric })
}

/// A folder on this machine. It need not exist until a table is generated.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    is_mapped: bool,
}

impl Folder {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_mapped: true }
    }

    /// Whether to map its tables. A process that runs for long should not, since it would be killed
    /// if a mapped table were overwritten.
    pub(crate) fn mapped(self, is_mapped: bool) -> Self {
        Self { is_mapped, ..self }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Store for Folder {
    fn revision(&self) -> u64 {
        let changed = fs::metadata(&self.path).and_then(|folder| folder.modified()).ok();
        changed
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .map_or(0, |it| it.as_nanos() as u64)
    }

    fn place(&self) -> String {
        self.path.display().to_string()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        let files = match fs::read_dir(&self.path) {
            Ok(files) => files,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(cause) => return Err(Error::io("read", &self.path, cause)),
        };
        let names = files.flatten().filter_map(|file| file.file_name().into_string().ok());
        let mut names: Vec<String> =
            names.filter(|name| name.ends_with(".tb") && !name.starts_with('.')).collect();
        names.sort_unstable();
        Ok(names)
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        let open = if self.is_mapped { TableFile::open } else { TableFile::open_unmapped };
        open(&self.path.join(file_name))
    }
}
