//! Checking a stored table, and a game's rules.

mod check;
mod rules;
#[cfg(test)]
mod tests;

pub(crate) use check::{Checks, sha256, verify};
pub use check::{Receipt, Sampling};
pub(crate) use rules::check_rules;
