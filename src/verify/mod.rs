//! Checking a stored table.

mod check;
#[cfg(test)]
mod tests;

pub(crate) use check::{Checks, sha256, verify};
pub use check::{Receipt, Sampling};
