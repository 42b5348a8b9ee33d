//! The tables in a folder on this machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use super::interface::Store;
use crate::error::{Error, Result};
use crate::table::{Access, TableFile};

/// It need not exist until a table is generated.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    access: Access,
}

impl Folder {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), access: Access::SAFE }
    }

    pub(crate) fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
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

    fn folder(&self) -> Option<&Path> {
        Some(&self.path)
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
        TableFile::open(&self.path.join(file_name), self.access)
    }
}
