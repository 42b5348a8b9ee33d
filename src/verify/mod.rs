//! Checking a stored table. To follow a check, start at `check.rs`.

mod check;
mod findings;
mod plain;
mod receipt;
mod room;
#[cfg(test)]
pub(crate) mod tests;
mod witness;

pub(crate) use check::{Checks, sha256, verify};
pub use receipt::{Receipt, Sampling};
pub(crate) use witness::Witness;
