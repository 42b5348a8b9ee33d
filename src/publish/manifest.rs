//! Writes `manifest.json`: the tables of a site, with their counts and digests.

use std::ops::Deref;

use serde::Serialize;
use serde_json::json;

use crate::{Info, Result, StoredTable};

pub(super) const FILE_NAME: &str = "manifest.json";

/// The fields of `info --json`, with the file's name in place of its path.
#[derive(Serialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) info: Info,
    pub(super) sha256: String,
}

impl Entry {
    pub(super) fn new(table: &StoredTable) -> Result<Self> {
        let mut info = table.info().clone();
        info.file = info.file_name();
        Ok(Self { info, sha256: table.sha256()? })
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
    format!("{{\"manifest_version\":1,\"tables\":[\n{}\n]}}\n", lines.join(",\n"))
}
