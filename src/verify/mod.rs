//! Checking a stored table.

mod check;
#[cfg(test)]
mod tests;

pub(crate) use check::{Checks, check_bytes, check_bytes_until, verify};
pub use check::{Receipt, Sampling};
