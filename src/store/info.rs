//! What a table's header says of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file_names::file_name;
use super::gathering::gathered;
use super::interface::Store;
use crate::error::Result;
use crate::game::Metric;
use crate::table::{NEWEST_FORMAT, TableFile};

/// The facts of a stored table. It serializes to the object that `info --json` prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The spec.
    pub game: String,
    /// The name of the metric.
    pub metric: String,
    /// The path or URL.
    pub file: String,
    /// The length of the file.
    pub bytes: u64,
    /// The positions covered, symmetric copies included.
    pub positions: u64,
    /// The positions won by the player to move.
    pub wins: u64,
    /// The positions lost by the player to move.
    pub losses: u64,
    /// The positions drawn.
    pub draws: u64,
    /// The version of the file format.
    pub format_version: u32,
    /// A digest of the stored codes, which their compression does not alter: the one to cite.
    pub values_digest: String,
    /// Signs of a slip in the game's file that leave no value in doubt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Info {
    /// The highest [`format_version`](Info::format_version) that this release reads.
    pub const NEWEST_FORMAT: u32 = NEWEST_FORMAT;

    pub(crate) fn new(file: &TableFile, game: String) -> Self {
        let header = file.header();
        Self {
            game,
            metric: header.identity.metric.clone(),
            file: file.name().to_owned(),
            bytes: header.bytes,
            positions: header.counts.positions(),
            wins: header.counts.wins,
            losses: header.counts.losses,
            draws: header.counts.draws,
            format_version: header.format,
            values_digest: header.values_digest.clone(),
            warnings: Vec::new(),
        }
    }

    /// The name of the file, without its folder or site.
    pub fn file_name(&self) -> String {
        self.file.rsplit(std::path::is_separator).next().unwrap_or_default().to_owned()
    }

    /// The size of the file for each position.
    pub fn bits_a_position(&self) -> f64 {
        self.bytes as f64 * 8.0 / self.positions.max(1) as f64
    }
}

/// Every table in a store, or what is wrong with it.
pub(crate) fn list_tables(
    store: Arc<dyn Store>,
) -> Result<impl Iterator<Item = Result<(Info, Arc<TableFile>)>>> {
    let names = store.file_names()?;
    if store.fetches() {
        // All the headers at once. Each table's fault is reported in its turn, below.
        let open_all = || Ok(names.iter().filter(|name| store.open(name).is_ok()).count());
        let _ = gathered(&*store, &open_all);
    }
    let describe = move |name: String| {
        let Some(file) = store.open(&name)? else { return Ok(None) };
        let holds = &file.header().identity;
        if Metric::named(&holds.metric).is_none_or(|metric| file_name(&holds.game, metric) != name)
        {
            return Err(file.misnamed(name));
        }
        Ok(Some((Info::new(&file, holds.game.clone()), file)))
    };
    Ok(names.into_iter().filter_map(move |name| describe(name).transpose()))
}
