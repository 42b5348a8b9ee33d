//! Reads `manifest.json`: the tables of a site, with their counts and digests.

use serde::Deserialize;

use super::folder::file_name;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;

use crate::table::TableFile;
use crate::text::quote;

pub(crate) const MANIFEST: &str = "manifest.json";
const VERSION: u32 = 1;

#[derive(Deserialize)]
pub(crate) struct Manifest {
    manifest_version: u32,
    pub(crate) tables: Vec<Entry>,
}

/// What a reader needs of one table's fields.
#[derive(Deserialize)]
pub(crate) struct Entry {
    pub(crate) game: String,
    pub(crate) metric: String,
    pub(crate) file: String,
    pub(crate) bytes: u64,
    pub(crate) values_digest: String,
    pub(crate) sha256: String,
}

impl Entry {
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

impl Manifest {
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
