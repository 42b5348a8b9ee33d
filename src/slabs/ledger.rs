//! The ledger: which parts are in the draft of the table, and so need no journal any more.
//!
//! For each such part, from the first on, it holds the wins, losses and draws of its slabs, and a
//! checksum: 8 bytes each.

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::Result;
use crate::metric::Counts;
use crate::table::Medium;

type Line = [u64; 4];
const LINE_BYTES: u64 = size_of::<Line>() as u64;

pub(super) struct Ledger {
    medium: Medium,
    fingerprint: u64,
}

impl Ledger {
    pub(super) fn open(folder: &Path, fingerprint: u64) -> Result<Self> {
        Ok(Self { medium: Medium::open(&folder.join("ledger"))?, fingerprint })
    }

    fn line(&self, part: usize, Counts { wins, losses, draws }: Counts) -> Line {
        let mut line = [wins, losses, draws, part as u64];
        line[3] = xxh3_64_with_seed(bytemuck::bytes_of(&line), self.fingerprint);
        line
    }

    /// The counts of the parts, up to the first line that is damaged.
    pub(super) fn read(&self) -> Result<Vec<Counts>> {
        let mut lines = vec![Line::default(); (self.medium.length()? / LINE_BYTES) as usize];
        self.medium.read_at(0, bytemuck::cast_slice_mut(&mut lines))?;
        let sound = |(part, line @ [wins, losses, draws, _]): (usize, Line)| {
            Some(Counts { wins, losses, draws }).filter(|&counts| self.line(part, counts) == line)
        };
        Ok(lines.into_iter().enumerate().map_while(sound).collect())
    }

    /// Forgets all but the first `parts`.
    pub(super) fn keep(&self, parts: usize) -> Result<()> {
        if self.medium.length()? == parts as u64 * LINE_BYTES {
            return Ok(());
        }
        // Those lines must not come back after a power cut, when the draft holds other bytes.
        self.medium.truncate(parts as u64 * LINE_BYTES).and_then(|()| self.sync())
    }

    pub(super) fn add(&self, part: usize, counts: Counts) -> Result<()> {
        self.medium.write_at(part as u64 * LINE_BYTES, bytemuck::bytes_of(&self.line(part, counts)))
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.medium.sync()
    }
}
