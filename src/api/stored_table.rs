//! A table's file, whatever game it holds.

use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::game::Metric;
use crate::progress::Cancel;
use crate::store::{Info, Store, check_bytes, file_name};
use crate::table::TableFile;

/// A table that is there. Its header has been checked; it needs no knowledge of the game.
#[derive(Clone)]
pub struct StoredTable {
    pub(super) info: Info,
    pub(super) file: Arc<TableFile>,
}

impl StoredTable {
    /// The counts, size and digest.
    pub fn info(&self) -> &Info {
        &self.info
    }

    pub(super) fn metric(&self) -> Metric {
        Metric::named(&self.info.metric).unwrap_or_default()
    }

    /// The name that a folder would keep it under, whatever its file is called.
    pub(super) fn proper_name(&self) -> String {
        file_name(&self.file.header().identity.game, self.metric())
    }

    /// Checks every checksum.
    pub fn check(&self) -> Result<()> {
        check_bytes(&self.file, &Cancel::default())
    }

    /// Writes out the file's bytes.
    pub fn copy_to(&self, mut out: impl Write) -> Result<()> {
        self.file.stream(|piece| Ok(out.write_all(piece)?))
    }

    /// Calls `visit` on the file's bytes within `range`, piece by piece.
    pub fn read(&self, range: Range<u64>, visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.file.stream_part(range, visit)
    }
}

/// A store of this table alone.
impl Store for StoredTable {
    fn place(&self) -> String {
        self.info.file.clone()
    }

    fn file_names(&self) -> Result<Vec<String>> {
        Ok(vec![self.proper_name()])
    }

    fn open(&self, file_name: &str) -> Result<Option<Arc<TableFile>>> {
        Ok((file_name == self.proper_name()).then(|| self.file.clone()))
    }
}

impl fmt::Debug for StoredTable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.info.fmt(out)
    }
}
