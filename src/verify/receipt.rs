//! What a check is asked to cover, and the receipt that says what it did.

use serde::Serialize;

use crate::store::Info;

/// The random positions of a check. By default they follow a check of every value, from a new seed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampling {
    /// How many to check in place of every value.
    pub positions: Option<u64>,
    /// The same seed gives the same positions.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        // Small enough for any reader of JSON to hold exactly.
        Self { positions: None, seed: fastrand::u32(..).into() }
    }
}

impl Sampling {
    /// So many random positions, in place of every value.
    pub fn random(positions: u64, seed: u64) -> Self {
        Self { positions: Some(positions), seed }
    }
}

/// What a successful check covered. It serializes to the object that `verify --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The table.
    #[serde(flatten)]
    pub table: Info,
    /// The digest of the file.
    pub sha256: String,
    /// The version of the program that checked it.
    pub version: &'static str,
    /// What was checked: `checksums`, then `values_digest`, `all_values` and `counts` unless only
    /// a sample was asked for, then `random_positions`.
    pub checked: Vec<&'static str>,
    /// The stored values checked in slot order, which is 0 for a sample.
    pub stored_values: u64,
    /// The random positions checked.
    pub random_positions: u64,
    /// How many of those were losses.
    pub random_losses: u64,
    /// The seed that repeats the choice of random positions.
    pub seed: u64,
}
