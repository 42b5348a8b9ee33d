//! A published site as far as its bytes have been supplied, for a caller that does its own fetching.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::interface::Store;
use super::manifest::{Manifest, unlike_manifest};
use super::merging::merged;
use super::partial_table::{Lack, Origin, PartialTable, noting_lacks};
use crate::error::{Error, ErrorKind, Result};
use crate::table::TableFile;
use crate::text::{MANIFEST, quote};

/// A published site whose bytes you fetch yourself, as a page in a browser must. A probe runs
/// against the bytes at hand and names the ranges that it lacks; fetch them together, and run it
/// again. Every checksum is checked. Clones share their bytes.
///
/// ```no_run
/// use tablebase::{Attempt, Mirror, Tablebase};
///
/// let mirror = Mirror::new("site", &std::fs::read("site/manifest.json")?)?;
/// let chomp = Tablebase::mirrored(&mirror).open("chomp:8x10")?;
/// let answer = loop {
///     match mirror.attempt(6, || chomp.probe("start"))? {
///         Attempt::Done(answer) => break answer,
///         Attempt::Lacks(ranges) => for range in ranges {
///             let file = std::fs::read(format!("site/{}", range.file))?;
///             let bytes = file[range.start as usize..range.end as usize].to_vec();
///             mirror.supply(&range.file, range.start, bytes)?;
///         },
///     }
/// };
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Mirror {
    place: String,
    /// By the names that they have in a folder.
    tables: Arc<BTreeMap<String, Arc<PartialTable>>>,
}

/// How far [`Mirror::attempt`] got.
#[derive(Clone, Debug)]
pub enum Attempt<T> {
    /// All that was read was at hand.
    Done(T),
    /// These are needed first. There is at least one.
    Lacks(Vec<FileRange>),
}

/// Some bytes of one of a site's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileRange {
    /// The name of the file in the site's folder, not escaped for a URL.
    pub file: String,
    /// The offset of the first byte.
    pub start: u64,
    /// The offset after the last byte.
    pub end: u64,
    /// The length of the whole file.
    pub file_bytes: u64,
}

impl Mirror {
    /// Takes the bytes of the site's `manifest.json`. Messages call the site `place`.
    pub fn new(place: &str, manifest: &[u8]) -> Result<Self> {
        Self::with_origin(place, manifest, None)
    }

    pub(crate) fn with_origin(
        place: &str,
        manifest: &[u8],
        origin: Option<Arc<dyn Origin>>,
    ) -> Result<Self> {
        let place = place.trim_end_matches('/').to_owned();
        let manifest = Manifest::from_json(manifest, &format!("{place}/{MANIFEST}"))?;
        let mut tables = BTreeMap::new();
        for entry in manifest.tables {
            let (file, name) = (entry.file.clone(), format!("{place}/{}", entry.file));
            tables.insert(file, Arc::new(PartialTable::new(entry, name, origin.clone())));
        }
        Ok(Self { tables: tables.into(), place })
    }

    /// Runs `work`, which probes this mirror on this thread. If it read any byte that is not at
    /// hand, its result is dropped, whatever that is. Near ranges are merged, the more so the fewer
    /// `connections` you have to fetch them on.
    ///
    /// Once damage has been reported, the bytes at hand are asked for again.
    pub fn attempt<T>(
        &self,
        connections: usize,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Attempt<T>> {
        let (result, lacks) = noting_lacks(work);
        if lacks.is_empty() {
            if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Damaged) {
                self.forget();
            }
            return result.map(Attempt::Done);
        }
        let range = |lack: &Lack| FileRange {
            file: lack.file_name().to_owned(),
            start: lack.range.start,
            end: lack.range.end,
            file_bytes: lack.file_bytes(),
        };
        Ok(Attempt::Lacks(merged(lacks, connections).iter().map(range).collect()))
    }

    /// Keeps bytes of a file from `start` on. If they are fewer than were lacked, the next attempt
    /// names the rest.
    pub fn supply(&self, file: &str, start: u64, bytes: Vec<u8>) -> Result<()> {
        let (table, part) = self.part_named(file)?;
        if bytes.is_empty() {
            return Err(unlike_manifest(&format!("{}/{file}", self.place), "it is shorter"));
        }
        table.supply(part, start, bytes)
    }

    /// Keeps a whole file, as a host that ignores ranges sends it, if its length is right.
    pub fn supply_whole(&self, file: &str, bytes: Vec<u8>) -> Result<()> {
        let (table, part) = self.part_named(file)?;
        let (span, sent) = (table.entry.part_span(part), bytes.len() as u64);
        if sent != span.end - span.start {
            let fault = format!("the host sent {sent} bytes in place of {}", span.end - span.start);
            return Err(unlike_manifest(&format!("{}/{file}", self.place), &fault));
        }
        table.supply(part, 0, bytes)
    }

    pub(crate) fn table(&self, file_name: &str) -> Option<&Arc<PartialTable>> {
        self.tables.get(file_name)
    }

    /// Drops every byte at hand.
    pub(crate) fn forget(&self) {
        self.tables.values().for_each(|table| table.forget());
    }

    fn part_named(&self, file: &str) -> Result<(&PartialTable, usize)> {
        let mut tables = self.tables.values();
        tables.find_map(|table| Some((&**table, table.entry.part_named(file)?))).ok_or_else(|| {
            Error::bad_input(format!("{} is not a file of any table in the manifest", quote(file)))
        })
    }
}

impl Store for Mirror {
    fn place(&self) -> String {
        self.place.clone()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        Ok(self.tables.keys().cloned().collect())
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        self.table(file_name).map(PartialTable::open).transpose()
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Mirror").field("place", &self.place).finish_non_exhaustive()
    }
}
