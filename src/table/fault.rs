//! What can be wrong with a table's bytes.

use crate::error::{Error, ErrorKind, Remedy};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("it is not a tablebase table")]
    Foreign,
    #[error("it has format version {0}, which this release cannot read")]
    Newer(u32),
    #[error("it is cut off within its header")]
    NoHeader,
    #[error("it has {found} bytes where its header says {expected}")]
    Length { found: u64, expected: u64 },
    #[error("it has been overwritten or cut short since it was opened")]
    Overwritten,
    #[error("its header is damaged")]
    Header,
    #[error("it holds {holds}, not {asked}, so it has been renamed")]
    OtherTable { holds: String, asked: String },
    #[error("its slots are not numbered as this release numbers them")]
    OtherIndex,
    #[error("it was made under version {then} of the game's rules, and they are now at {now}")]
    OtherRules { then: u32, now: u32 },
    #[error("{part} {number} fails its checksum")]
    Checksum { part: &'static str, number: u64 },
    #[error("{part} {number} is malformed")]
    Malformed { part: &'static str, number: u64 },
    #[error("it has no {part} {number}")]
    Missing { part: &'static str, number: u64 },
}

impl Fault {
    /// The error for this fault in the table called `name`.
    pub(crate) fn in_table(self, name: &str) -> Error {
        let error = Error::new(ErrorKind::Damaged, format!("cannot use {name}: {self}"));
        match self {
            Self::Overwritten => {
                error.reworded(|reason| format!("{reason}; try again once it is whole"))
            }
            Self::Newer(_) => error.with_remedy(Remedy::Upgrade),
            _ => error.with_remedy(Remedy::Replace),
        }
    }
}
