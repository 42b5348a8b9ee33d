//! A site's table, of which only some bytes are at hand.
//!
//! Within [`noting_lacks`], a read of other bytes notes them and fails, so that they can be fetched
//! together. Outside it, the read waits for the table's [`Origin`], if it has one.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::manifest::{Entry, unlike_manifest};
use super::pieces::Pieces;
use crate::error::{Error, ErrorKind, Result};
use crate::table::{ReadAt, TableFile};

/// A table this small comes in one request, which is quicker than several.
const LONGEST_ASKED_WHOLE: u64 = 64 << 10;
/// The most that is kept of a table whose reads can wait for what has been dropped.
const MOST_KEPT_BYTES: usize = 32 << 20;

thread_local! {
    static NOTED: RefCell<Option<Vec<Lack>>> = const { RefCell::new(None) };
}

/// Where bytes come from, for a reader that can wait for them.
pub(crate) trait Origin: Send + Sync {
    /// Exactly the bytes lacked.
    fn fetch(&self, lack: &Lack) -> Result<Vec<u8>>;
    /// Whether to ask for each of a table's files whole, since that is how they would be sent.
    fn takes_whole_files(&self, table: &Entry) -> bool;
}

/// Bytes that are not at hand, all within one of the site's files.
#[derive(Clone)]
pub(crate) struct Lack {
    pub(crate) table: Arc<PartialTable>,
    pub(crate) part: usize,
    /// Counted from the start of the part.
    pub(crate) range: Range<u64>,
}

impl Lack {
    pub(crate) fn file_name(&self) -> &str {
        self.table.entry.part_name(self.part)
    }

    pub(crate) fn file_bytes(&self) -> u64 {
        let span = self.table.entry.part_span(self.part);
        span.end - span.start
    }

    /// Waits for the bytes, and keeps them.
    pub(super) fn fetch(&self) -> Result<()> {
        let origin = self.table.origin.as_ref().ok_or_else(|| self.table.lacking())?;
        self.table.supply(self.part, self.range.start, origin.fetch(self)?)
    }
}

/// Runs `work`, and gives what its reads on this thread lacked.
pub(super) fn noting_lacks<T>(work: impl FnOnce() -> T) -> (T, Vec<Lack>) {
    /// Puts back the list of any enclosing call, even after a panic.
    struct Enclosing(Option<Vec<Lack>>);

    impl Drop for Enclosing {
        fn drop(&mut self) {
            NOTED.set(self.0.take());
        }
    }

    let _enclosing = Enclosing(NOTED.replace(Some(Vec::new())));
    (work(), NOTED.take().unwrap_or_default())
}

pub(crate) struct PartialTable {
    pub(crate) entry: Entry,
    /// The URL that it has, or would have if it were in one part.
    name: String,
    origin: Option<Arc<dyn Origin>>,
    pieces: Mutex<Pieces>,
}

impl PartialTable {
    pub(super) fn new(entry: Entry, name: String, origin: Option<Arc<dyn Origin>>) -> Self {
        Self { entry, name, origin, pieces: Mutex::default() }
    }

    pub(super) fn open(self: &Arc<Self>) -> Result<Arc<TableFile>> {
        let table = TableFile::new(Box::new(Reader(self.clone())), self.name.clone())?;
        if !self.entry.describes(&table) {
            return Err(unlike_manifest(&self.name, "it holds other values"));
        }
        Ok(table)
    }

    /// Keeps bytes from `start` on in a part.
    pub(super) fn supply(&self, part: usize, start: u64, bytes: Vec<u8>) -> Result<()> {
        let span = self.entry.part_span(part);
        if start.saturating_add(bytes.len() as u64) > span.end - span.start {
            return Err(unlike_manifest(&self.name, "it is longer"));
        }
        let mut pieces = self.pieces.lock();
        if self.origin.is_some() && !self.takes_whole_files() && pieces.bytes() > MOST_KEPT_BYTES {
            *pieces = Pieces::default();
        }
        pieces.insert(span.start + start, bytes);
        Ok(())
    }

    pub(super) fn forget(&self) {
        *self.pieces.lock() = Pieces::default();
    }

    /// What to ask for, of the first part that `range` lies in.
    fn lack(self: &Arc<Self>, range: Range<u64>) -> Lack {
        let part = self.entry.part_at(range.start);
        let span = self.entry.part_span(part);
        let is_first_of_small = range.start == 0 && self.entry.bytes <= LONGEST_ASKED_WHOLE;
        let range =
            if is_first_of_small || self.takes_whole_files() { span.clone() } else { range };
        let range = range.start - span.start..range.end.min(span.end) - span.start;
        Lack { table: self.clone(), part, range }
    }

    fn takes_whole_files(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.takes_whole_files(&self.entry))
    }

    fn lacking(&self) -> Error {
        Error::new(
            ErrorKind::Lacking,
            format!("some bytes of {} have yet to be fetched", self.name),
        )
    }
}

struct Reader(Arc<PartialTable>);

impl ReadAt for Reader {
    fn length(&self) -> u64 {
        self.0.entry.bytes
    }

    fn read_at(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        let (table, end) = (&self.0, offset + length as u64);
        let (mut bytes, mut at, mut is_lacking) = (Vec::with_capacity(length), offset, false);
        while at < end {
            let pieces = table.pieces.lock();
            let held = pieces.starting_at(at);
            if !held.is_empty() {
                let count = held.len().min((end - at) as usize);
                bytes.extend_from_slice(&held[..count]);
                at += count as u64;
                continue;
            }
            drop(pieces);
            let lack = table.lack(at..end);
            let is_noted = NOTED
                .with_borrow_mut(|noted| noted.as_mut().map(|it| it.push(lack.clone())).is_some());
            if is_noted || table.origin.is_none() {
                (at, is_lacking) = (table.entry.part_span(lack.part).end, true);
            } else {
                lack.fetch()?;
            }
        }
        if is_lacking {
            return Err(table.lacking());
        }
        Ok(bytes.into())
    }
}
