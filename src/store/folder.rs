//! Where tables are kept, and what their files are called.
//!
//! `cram:4x5,misere` by distance is `cram_4x5,misere.distance.tb`. The name can be read back, so a
//! table that holds a position is found without opening the others.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::table::TableFile;

const LONGEST_PLAIN_NAME: usize = 100;

/// How the program was called, if it is a user's own and not `tablebase`.
pub(crate) static PROGRAM: OnceLock<String> = OnceLock::new();

pub(crate) trait Store: Send + Sync {
    /// The folder or URL, as `--dir` takes it.
    fn place(&self) -> String;
    /// The names of the table files, sorted.
    fn file_names(&self) -> Result<Vec<String>>;
    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>>;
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

/// The error for a table that is not there, with the command that makes it.
pub(crate) fn missing_table(store: &dyn Store, spec: &str, metric: Metric) -> Error {
    let place = store.place();
    let mut command = format!(
        "{} generate {}",
        shell_word(PROGRAM.get().map_or("tablebase", |it| it)),
        shell_word(spec)
    );
    if metric != Metric::Outcome {
        command += &format!(" --metric {metric}");
    }
    if place != Folder::DEFAULT && !place.contains("://") {
        command += &format!(" --dir {}", shell_word(&place));
    }
    Error::new(
        ErrorKind::NoTable,
        format!("there is no table for {spec} in {place}; make it with: {command}"),
    )
}

fn shell_word(text: &str) -> String {
    if text.chars().all(|letter| letter.is_alphanumeric() || ":,.=+-_/".contains(letter)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A folder on this machine. It need not exist until a table is generated.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    is_mapped: bool,
}

impl Folder {
    pub(crate) const DEFAULT: &str = "tables";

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
