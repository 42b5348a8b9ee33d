//! Solves bounded games exhaustively and answers lookups from compressed tables.

mod bits;
mod error;
mod input;
mod solve;
mod table;

pub use error::{Error, ErrorKind, Result};
