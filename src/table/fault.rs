//! What can be wrong with a table's bytes.

use crate::error::{Error, ErrorKind, Remedy};

#[derive(Debug)]
pub(crate) enum Fault {
    Foreign,
    Newer(u32),
    NoHeader,
    Length { found: u64, expected: u64 },
    Overwritten,
    Header,
    OtherTable { holds: String, asked: String },
    OtherIndex,
    OtherRules { then: u32, now: u32 },
    Checksum { part: &'static str, number: u64 },
    Malformed { part: &'static str, number: u64 },
    Missing { part: &'static str, number: u64 },
}

impl Fault {
    fn words(&self) -> String {
        match self {
            Self::Foreign => "it is not a tablebase table".to_owned(),
            Self::Newer(version) => {
                format!("it has format version {version}, which this release cannot read")
            }
            Self::NoHeader => "it is cut off within its header".to_owned(),
            Self::Length { found, expected } => {
                format!("it has {found} bytes where its header says {expected}")
            }
            Self::Overwritten => {
                "it has been overwritten or cut short since it was opened".to_owned()
            }
            Self::Header => "its header is damaged".to_owned(),
            Self::OtherTable { holds, asked } => {
                format!("it holds {holds}, not {asked}, so it has been renamed")
            }
            Self::OtherIndex => {
                "its slots are not numbered as this release numbers them".to_owned()
            }
            Self::OtherRules { then, now } => format!(
                "it was made under version {then} of the game's rules, and they are now at {now}"
            ),
            Self::Checksum { part, number } => format!("{part} {number} fails its checksum"),
            Self::Malformed { part, number } => format!("{part} {number} is malformed"),
            Self::Missing { part, number } => format!("it has no {part} {number}"),
        }
    }

    /// The error for this fault in the table called `name`.
    pub(crate) fn in_table(self, name: &str) -> Error {
        let error = Error::new(ErrorKind::Damaged, format!("cannot use {name}: {}", self.words()));
        match self {
            Self::Overwritten => {
                error.reworded(|reason| format!("{reason}; try again once it is whole"))
            }
            Self::Newer(_) => error.with_remedy(Remedy::Upgrade),
            Self::OtherRules { .. } => error.with_remedy(Remedy::Regenerate),
            _ => error.with_remedy(Remedy::Replace),
        }
    }
}
