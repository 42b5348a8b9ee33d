//! Checking a stored table.

mod check;
#[cfg(test)]
mod tests;

pub use check::Receipt;
pub(crate) use check::{Checks, check_bytes, check_bytes_until, verify};
