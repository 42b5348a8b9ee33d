//! Fetching the bytes that a table lacks.

use super::client::{Client, Wanted};
use crate::error::Result;
use crate::store::{Entry, Lack, Origin};

/// The longest table that is read in place from a host that ignores ranges.
const LONGEST_TAKEN_WHOLE: u64 = 25 << 20;
/// The same for a table in parts, of which only those needed are taken.
const LONGEST_TAKEN_IN_PARTS: u64 = 256 << 20;

fn may_take_whole_files(table: &Entry) -> bool {
    table.bytes <= if table.part_count() > 1 { LONGEST_TAKEN_IN_PARTS } else { LONGEST_TAKEN_WHOLE }
}

impl Origin for Client {
    fn fetch(&self, lack: &Lack) -> Result<Vec<u8>> {
        let wanted = Wanted {
            file: lack.file_name(),
            file_bytes: lack.file_bytes(),
            range: lack.range.clone(),
            may_skip: may_take_whole_files(&lack.table.entry),
        };
        let mut bytes = Vec::new();
        self.range(wanted, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(bytes)
    }

    fn takes_whole_files(&self, table: &Entry) -> bool {
        self.ignores_ranges() && may_take_whole_files(table)
    }
}
