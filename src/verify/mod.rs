//! Checking a stored table, and a game's rules. To follow the check of a table, start at `check.rs`.

mod check;
mod decoded;
mod findings;
mod plain;
mod receipt;
mod room;
mod rules;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use check::{Checks, sha256, verify};
pub use receipt::{Receipt, Sampling};
pub(crate) use rules::check_rules;
