//! The header: which table this is, what it counts, and where its parts lie.

use std::ops::{Add, RangeInclusive};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::fault::Fault;
use super::stripe::STRIPE_SLOTS;
use super::{directory, section};
use crate::error::Result;

pub(crate) const FORMAT_VERSION: u32 = 1;
const MAGIC: &[u8; 8] = b"\x89TBL\r\n\x1a\n";
/// The header is padded to this size, so that it can be written last and read at one go.
pub(super) const HEADER_BYTES: usize = 1024;
pub(super) const CHECKSUM_BYTES: usize = 8;
const BLOCK_SLOTS: RangeInclusive<u64> = 512..=STRIPE_SLOTS as u64;
pub(crate) const MOST_SLOTS: u64 = 1 << 56;

/// What makes two tables the same table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) game: String,
    pub(crate) metric: String,
    pub(crate) index_version: u32,
}

/// Positions by outcome, symmetric copies included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub(crate) wins: u64,
    pub(crate) losses: u64,
    pub(crate) draws: u64,
}

impl Counts {
    /// The counts of a game without draws.
    pub(crate) fn decided(positions: u64, losses: u64) -> Self {
        Self { wins: positions - losses, losses, draws: 0 }
    }

    pub(crate) fn positions(self) -> u64 {
        self.wins.saturating_add(self.losses).saturating_add(self.draws)
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(flatten)]
    pub(crate) identity: Identity,
    #[serde(flatten)]
    pub(crate) counts: Counts,
    pub(crate) slots: u64,
    pub(crate) block_slots: u64,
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

    /// Where section `number` starts. The blocks start where one section more would.
    pub(super) fn section_offset(&self, number: usize) -> u64 {
        let earlier: u64 = self.sections[..number].iter().map(|&n| section::stored_bytes(n)).sum();
        HEADER_BYTES as u64 + directory::stored_bytes(self.blocks()) + earlier
    }

    pub(super) fn seal(&self) -> Seal {
        let Identity { game, metric, index_version } = &self.identity;
        Seal(xxh3_64(format!("{game} {metric} {index_version} {}", self.block_slots).as_bytes()))
    }

    /// `None` if the header does not fit its space.
    pub(super) fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = [MAGIC.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat();
        serde_json::to_writer(&mut bytes, self).ok()?;
        (bytes.len() <= HEADER_BYTES - CHECKSUM_BYTES).then(|| {
            bytes.resize(HEADER_BYTES - CHECKSUM_BYTES, b' ');
            Seal(0).append(&mut bytes, 0, 0);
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
        if version > FORMAT_VERSION {
            return Err(Fault::Newer(version));
        }
        let sealed = bytes.get(..HEADER_BYTES).ok_or(Fault::NoHeader)?;
        let content = Seal(0).open(sealed, 0).ok_or(Fault::Header)?;
        let header: Self = serde_json::from_slice(&content[12..]).map_err(|_| Fault::Header)?;
        if header.bytes != length {
            return Err(Fault::Length { found: length, expected: header.bytes });
        }
        header.is_consistent().then_some(header).ok_or(Fault::Header)
    }

    /// Whether the sizes can be computed with and trusted to lie within the file.
    fn is_consistent(&self) -> bool {
        self.block_slots.is_power_of_two()
            && BLOCK_SLOTS.contains(&self.block_slots)
            && self.slots <= MOST_SLOTS
            && self.width <= 64
            && self.sections.len() <= 16
            && self.sections.iter().all(|&length| length <= self.bytes.min(MOST_SLOTS))
            && self.section_offset(self.sections.len()) <= self.bytes
            && self.values_digest.bytes().all(|digit| digit.is_ascii_hexdigit())
            && !(self.identity.game.clone() + &self.identity.metric).contains(char::is_control)
    }
}

/// Checksums that also fail when sound bytes lie in the wrong place or the wrong table.
#[derive(Clone, Copy)]
pub(super) struct Seal(u64);

impl Seal {
    /// Appends the checksum of `bytes[from..]`, which will lie at `offset` in the file.
    pub(super) fn append(self, bytes: &mut Vec<u8>, from: usize, offset: u64) {
        let checksum = xxh3_64_with_seed(&bytes[from..], self.0 ^ offset);
        bytes.extend(checksum.to_le_bytes());
    }

    /// The content of `sealed`, found at `offset`, if its checksum is right.
    pub(super) fn open(self, sealed: &[u8], offset: u64) -> Option<&[u8]> {
        let (content, checksum) = sealed.split_last_chunk()?;
        let is_right = xxh3_64_with_seed(content, self.0 ^ offset).to_le_bytes() == *checksum;
        // A fuzzer cannot guess checksums, and should reach the code behind them.
        (is_right || cfg!(fuzzing)).then_some(content)
    }
}
