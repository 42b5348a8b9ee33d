//! The checksum that follows each part of a table.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Writes and checks the checksums of one table. They are seeded with the table's key and the
/// part's offset, so they also fail when sound bytes lie in the wrong table or the wrong place.
#[derive(Clone, Copy)]
pub(super) struct Checksums {
    pub(super) key: u64,
}

impl Checksums {
    /// The header has no key, since the key is made from what the header says.
    pub(super) const OF_HEADER: Self = Self { key: 0 };

    /// Appends the checksum of `bytes[from..]`, which will lie at `offset` in the file.
    pub(super) fn append(self, bytes: &mut Vec<u8>, from: usize, offset: u64) {
        let checksum = xxh3_64_with_seed(&bytes[from..], self.key ^ offset);
        bytes.extend(checksum.to_le_bytes());
    }

    /// The `part` found at `offset`, without its checksum, if that is right.
    pub(super) fn check(self, part: &[u8], offset: u64) -> Option<&[u8]> {
        let (content, checksum) = part.split_last_chunk()?;
        let is_right = xxh3_64_with_seed(content, self.key ^ offset).to_le_bytes() == *checksum;
        // A fuzzer cannot guess checksums, and should reach the code behind them.
        (is_right || cfg!(fuzzing)).then_some(content)
    }
}
