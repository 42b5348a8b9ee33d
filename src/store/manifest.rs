//! Reads `manifest.json`: the tables of a site, with their counts and digests.

use std::ops::Range;

use serde::Deserialize;

use super::file_names::file_name;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::table::TableFile;
use crate::text::quote;

/// Version 2 added parts.
const VERSION: u32 = 2;

#[derive(Deserialize)]
pub(super) struct Manifest {
    manifest_version: u32,
    pub(super) tables: Vec<Entry>,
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
    /// The files that hold its bytes, in order. None, if `file` itself does.
    #[serde(default)]
    parts: Vec<String>,
    /// The length of every part but the last.
    part_bytes: Option<u64>,
}

impl Entry {
    /// Whether the file is the table that this entry promises, as far as its header tells.
    pub(crate) fn describes(&self, table: &TableFile) -> bool {
        let header = table.header();
        (&header.identity.game, &header.identity.metric, &header.values_digest)
            == (&self.game, &self.metric, &self.values_digest)
    }

    /// A table that is not cut counts as one part.
    pub(crate) fn part_count(&self) -> usize {
        self.parts.len().max(1)
    }

    pub(crate) fn part_at(&self, offset: u64) -> usize {
        self.part_bytes.map_or(0, |part_bytes| (offset / part_bytes) as usize)
    }

    pub(crate) fn part_name(&self, part: usize) -> &str {
        self.parts.get(part).unwrap_or(&self.file)
    }

    pub(super) fn part_named(&self, name: &str) -> Option<usize> {
        (0..self.part_count()).find(|&part| self.part_name(part) == name)
    }

    /// Where a part lies in the table.
    pub(crate) fn part_span(&self, part: usize) -> Range<u64> {
        let part_bytes = self.part_bytes.unwrap_or(self.bytes);
        let start = part as u64 * part_bytes;
        start..self.bytes.min(start.saturating_add(part_bytes))
    }

    fn is_covered_by_its_parts(&self) -> bool {
        match self.part_bytes {
            None => self.parts.is_empty(),
            Some(each) => each > 0 && self.bytes.div_ceil(each) == self.parts.len() as u64,
        }
    }

    /// The first name that may lead out of the site's folder.
    fn doubtful_name(&self) -> Option<&String> {
        let is_safe = |name: &str| {
            name.starts_with(|first| first != '.')
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
        };
        let own = (!self.has_its_own_name()).then_some(&self.file);
        own.or_else(|| self.parts.iter().find(|name| !is_safe(name)))
    }

    /// A table has only one possible name, which cannot lead out of a folder.
    fn has_its_own_name(&self) -> bool {
        Metric::named(&self.metric).is_some_and(|metric| self.file == file_name(&self.game, metric))
    }
}

impl Manifest {
    /// Reads the manifest found at `url`, trusting none of its names.
    pub(super) fn from_json(bytes: &[u8], url: &str) -> Result<Self> {
        let refuse =
            |fault: String| Error::new(ErrorKind::Damaged, format!("cannot use {url}: {fault}"));
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let manifest: Self = serde_json::from_slice(bytes).map_err(|cause| {
            refuse(format!("it is not a manifest that `tablebase publish` wrote ({cause})"))
        })?;
        if manifest.manifest_version > VERSION {
            return Err(refuse("it comes from a later release; upgrade tablebase".to_owned()));
        }
        for entry in &manifest.tables {
            let game = quote(&entry.game);
            let fault = match entry.doubtful_name() {
                Some(name) => format!(
                    "it lists {}, which is not the file name of {game} and may lead outside the \
                     site's folder",
                    quote(name)
                ),
                None if entry.is_covered_by_its_parts() => continue,
                None => format!("the parts of {game} do not add up to its length"),
            };
            return Err(refuse(format!("{fault}; ask the site's owner to publish it again")));
        }
        Ok(manifest)
    }
}

/// The error for a file that is not what the manifest says.
pub(crate) fn unlike_manifest(file: &str, fault: &str) -> Error {
    let message = format!(
        "{file} does not match the site's manifest: {fault}; try again later, or ask the site's \
         owner to publish it again"
    );
    Error::new(ErrorKind::Damaged, message)
}
