//! `manifest.json`: the tables of a site, with their counts and digests.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::store::file_name;
use crate::table::{FORMAT_VERSION, TableFile};
use crate::text::quote;

pub(crate) const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct Manifest {
    manifest_version: u32,
    pub(crate) tables: Vec<Entry>,
}

/// The fields of `info --json`, with the file's name in place of its path.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) game: String,
    pub(crate) metric: String,
    pub(crate) file: String,
    pub(crate) bytes: u64,
    pub(crate) positions: u64,
    pub(crate) wins: u64,
    pub(crate) losses: u64,
    pub(crate) draws: u64,
    pub(crate) format_version: u32,
    pub(crate) values_digest: String,
    pub(crate) sha256: String,
}

impl Entry {
    pub(super) fn new(table: &TableFile) -> Result<Self> {
        let header = table.header().clone();
        let (identity, counts) = (header.identity, header.counts);
        Ok(Self {
            file: file_name(&identity.game, Metric::named(&identity.metric).unwrap_or_default()),
            game: identity.game,
            metric: identity.metric,
            bytes: header.bytes,
            positions: counts.positions(),
            wins: counts.wins,
            losses: counts.losses,
            draws: counts.draws,
            format_version: FORMAT_VERSION,
            values_digest: header.values_digest,
            sha256: table.sha256()?,
        })
    }

    /// Whether the file is the table that this entry promises, as far as its header tells.
    pub(crate) fn describes(&self, table: &TableFile) -> bool {
        let header = table.header();
        (&header.identity.game, &header.identity.metric, &header.values_digest)
            == (&self.game, &self.metric, &self.values_digest)
    }

    /// A table has only one possible name, which cannot lead out of a folder.
    fn has_its_own_name(&self) -> bool {
        Metric::named(&self.metric).is_some_and(|metric| self.file == file_name(&self.game, metric))
    }
}

/// A file's name within a URL. Some hosts read a plus as a space; no other letter needs escaping.
pub(crate) fn link(file_name: &str) -> String {
    file_name.replace('+', "%2B")
}

impl Manifest {
    pub(super) fn new(tables: Vec<Entry>) -> Self {
        Self { manifest_version: VERSION, tables }
    }

    /// One table a line, which is both small to download and easy to compare.
    pub(super) fn to_json(&self) -> String {
        let lines: Vec<_> = self.tables.iter().map(|entry| json!(entry).to_string()).collect();
        let (version, tables) = (self.manifest_version, lines.join(",\n"));
        format!("{{\"manifest_version\":{version},\"tables\":[\n{tables}\n]}}\n")
    }

    /// Reads the manifest found at `url`, trusting none of its names.
    pub(crate) fn from_json(bytes: &[u8], url: &str) -> Result<Self> {
        let refuse =
            |fault: String| Error::new(ErrorKind::Damaged, format!("cannot use {url}: {fault}"));
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let manifest: Self = serde_json::from_slice(bytes).map_err(|cause| {
            refuse(format!("it is not a manifest that `tablebase publish` wrote ({cause})"))
        })?;
        if manifest.manifest_version > VERSION {
            return Err(refuse("it comes from a later release; upgrade tablebase".to_owned()));
        }
        match manifest.tables.iter().find(|entry| !entry.has_its_own_name()) {
            None => Ok(manifest),
            Some(Entry { file, game, .. }) => Err(refuse(format!(
                "it lists {}, which is not the file name of {} and may lead outside the site's \
                 folder; ask the site's owner to publish it again",
                quote(file),
                quote(game)
            ))),
        }
    }
}
