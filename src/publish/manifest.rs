//! `manifest.json`: the tables of a site, with their counts and digests.

use std::ops::Deref;
use std::path::Path;
use std::{fs, io, slice};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::parts::{self, Layout};
use crate::text::MANIFEST;
use crate::{Error, Info, Mirror, Result, StoredTable};

/// The fields of `info --json`, with the file's name in place of its path.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) info: Info,
    pub(super) sha256: String,
    #[serde(flatten)]
    pub(super) layout: Layout,
    /// What a later release wrote of a table that stays on the site.
    #[serde(flatten)]
    pub(super) other_fields: Map<String, Value>,
}

impl Entry {
    /// `old` is the site's entry of the same name.
    pub(super) fn new(table: &StoredTable, most: Option<u64>, old: Option<&Self>) -> Result<Self> {
        let mut info = table.info().clone();
        info.file = info.file_name();
        let (sha256, old) = (table.sha256()?, old.map(|old| &old.layout));
        let layout = most.map(|most| Layout::within(most, &info, &sha256, old)).unwrap_or_default();
        Ok(Self { info, sha256, layout, other_fields: Map::new() })
    }

    /// The files that hold its bytes, in order.
    pub(super) fn files(&self) -> &[String] {
        if self.layout.parts.is_empty() { slice::from_ref(&self.file) } else { &self.layout.parts }
    }

    /// What the names of its pages start with.
    pub(super) fn stem(&self) -> String {
        let own = self.file.trim_end_matches(".tb");
        if self.layout.parts.is_empty() { own.to_owned() } else { parts::safe_name(own) }
    }

    /// What the names of its parts start with, whatever their size.
    pub(super) fn part_prefix(&self) -> String {
        parts::prefix(&self.info, &self.sha256)
    }
}

impl Deref for Entry {
    type Target = Info;

    fn deref(&self) -> &Info {
        &self.info
    }
}

/// One table a line, which is both small to download and easy to compare.
pub(super) fn to_json(tables: &[Entry]) -> String {
    let lines: Vec<_> = tables.iter().map(|entry| json!(entry).to_string()).collect();
    // The lowest version that will do, so that earlier releases read all that they can.
    let version = if tables.iter().all(|entry| entry.layout.parts.is_empty()) { 1 } else { 2 };
    format!("{{\"manifest_version\":{version},\"tables\":[\n{}\n]}}\n", lines.join(",\n"))
}

/// The entries of the site in `folder`.
pub(super) fn read(folder: &Path) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Manifest {
        tables: Vec<Entry>,
    }

    let path = folder.join(MANIFEST);
    let failed = |cause: io::Error| Error::io("read", &path, cause);
    let text = fs::read_to_string(&path).map_err(failed)?;
    // This refuses a later version, and any name that could lead out of the folder.
    Mirror::new(&folder.display().to_string(), text.as_bytes())?;
    let manifest =
        serde_json::from_slice::<Manifest>(text.trim_start_matches('\u{feff}').as_bytes());
    Ok(manifest.map_err(|cause| failed(cause.into()))?.tables)
}
