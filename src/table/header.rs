//! The header: which table this is, what it counts, and where its parts lie.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::checksum::Checksums;
use super::directory;
use super::fault::Fault;
use super::sizes::{
    CHECKSUM_BYTES, HEADER_BYTES, JOINED_SLOTS, MOST_SLOTS, STRIPE_SLOTS, section_bytes,
};
use crate::error::Result;
use crate::metric::Counts;

pub(crate) const NEWEST_FORMAT: u32 = 2;
const MAGIC: &[u8; 8] = b"\x89TBL\r\n\x1a\n";
const BLOCK_SLOTS: RangeInclusive<u64> = 512..=STRIPE_SLOTS as u64;

/// What makes two tables the same table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) game: String,
    pub(crate) metric: String,
    /// The version of the game's numbering of positions.
    pub(crate) index_version: u32,
    /// As the game's author gives it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) rules_version: u32,
    /// For a game that is not built in: hashes of what its rules say of some positions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) rules_fingerprint: Vec<String>,
}

fn is_zero(version: &u32) -> bool {
    *version == 0
}

/// Stored as JSON, after the magic bytes and the format version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    /// The version, which stands before the JSON.
    #[serde(skip)]
    pub(crate) format: u32,
    #[serde(flatten)]
    pub(crate) identity: Identity,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) slots: u64,
    pub(crate) block_slots: u64,
    /// See [`Storage::lookahead`](super::Storage::lookahead).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lookahead: Option<u64>,
    /// The bits of the widest value.
    pub(crate) width: u8,
    /// The length of each section's content.
    pub(crate) sections: Vec<u64>,
    /// The length of the file.
    pub(crate) bytes: u64,
    pub(crate) values_digest: String,
}

impl Header {
    pub(crate) fn blocks(&self) -> u64 {
        self.slots.div_ceil(self.block_slots)
    }

    pub(super) fn is_joined(&self) -> bool {
        self.block_slots == JOINED_SLOTS as u64
    }

    /// Where section `number` starts. The blocks start where one section more would.
    pub(super) fn section_offset(&self, number: usize) -> u64 {
        let earlier: u64 = self.sections[..number].iter().map(|&n| section_bytes(n)).sum();
        HEADER_BYTES as u64 + directory::stored_bytes(self.blocks()) + earlier
    }

    pub(super) fn checksums(&self) -> Checksums {
        let Identity { game, metric, index_version, .. } = &self.identity;
        let name = format!("{game} {metric} {index_version} {}", self.block_slots);
        Checksums { key: xxh3_64(name.as_bytes()) }
    }

    /// `None` if the header does not fit its space.
    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = [MAGIC.as_slice(), &self.format.to_le_bytes()].concat();
        serde_json::to_writer(&mut bytes, self).ok()?;
        (bytes.len() <= HEADER_BYTES - CHECKSUM_BYTES).then(|| {
            bytes.resize(HEADER_BYTES - CHECKSUM_BYTES, b' ');
            Checksums::OF_HEADER.append(&mut bytes, 0, 0);
            bytes
        })
    }

    /// Reads the first bytes of a file of `length` bytes.
    pub(super) fn from_bytes(bytes: &[u8], length: u64) -> Result<Self, Fault> {
        if !bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
            return Err(Fault::Foreign);
        }
        let (version, _) =
            bytes.get(8..).and_then(<[u8]>::split_first_chunk).ok_or(Fault::NoHeader)?;
        let version = u32::from_le_bytes(*version);
        if version > NEWEST_FORMAT {
            return Err(Fault::Newer(version));
        }
        let whole = bytes.get(..HEADER_BYTES).ok_or(Fault::NoHeader)?;
        let content = Checksums::OF_HEADER.check(whole, 0).ok_or(Fault::Header)?;
        let header: Self = serde_json::from_slice(&content[12..]).map_err(|_| Fault::Header)?;
        if header.bytes != length {
            return Err(Fault::Length { found: length, expected: header.bytes });
        }
        header.is_consistent().then_some(Self { format: version, ..header }).ok_or(Fault::Header)
    }

    /// Whether every part lies within the file, no sum of sizes can overflow, and the text is safe
    /// to print.
    fn is_consistent(&self) -> bool {
        self.block_slots.is_power_of_two()
            && (BLOCK_SLOTS.contains(&self.block_slots) || self.is_joined() && self.blocks() == 1)
            && self.slots <= MOST_SLOTS
            && self.width <= 64
            && self.sections.len() <= 16
            && self.sections.iter().all(|&length| length <= self.bytes.min(MOST_SLOTS))
            && self.section_offset(self.sections.len()) <= self.bytes
            && self.values_digest.bytes().all(|digit| digit.is_ascii_hexdigit())
            && !(self.identity.game.clone() + &self.identity.metric).contains(char::is_control)
    }
}
