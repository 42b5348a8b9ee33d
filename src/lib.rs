//! Solves bounded games exhaustively and answers lookups from compressed tables.

mod error;
mod input;

pub use error::{Error, ErrorKind, Result};
