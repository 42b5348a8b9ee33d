//! Writes `manifest.json`: the tables of a site, with their counts and digests.

use std::ops::Deref;

use serde::Serialize;
use serde_json::json;

use super::parts::Layout;
use crate::{Info, Result, StoredTable};

/// The fields of `info --json`, with the file's name in place of its path.
#[derive(Serialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub(super) info: Info,
    pub(super) sha256: String,
    #[serde(flatten)]
    pub(super) layout: Layout,
}

impl Entry {
    pub(super) fn new(table: &StoredTable, part_bytes: Option<u64>) -> Result<Self> {
        let mut info = table.info().clone();
        info.file = info.file_name();
        let sha256 = table.sha256()?;
        let layout =
            part_bytes.map(|most| Layout::within(most, &info, &sha256)).unwrap_or_default();
        Ok(Self { info, sha256, layout })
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
