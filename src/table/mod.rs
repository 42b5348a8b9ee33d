//! The table file: integers of 1 to 64 bits by slot number. It knows no game.
//!
//! ```text
//! header | directory pages | section pages | blocks
//! ```
//!
//! Every part carries a checksum, which is checked before the part is used. A probe reads one
//! directory page and one block, however large the table. `docs/format.md` gives every byte.

mod block;
mod cache;
mod coding;
mod directory;
mod fault;
mod gaps;
mod header;
mod keys;
mod reader;
mod section;
mod source;
mod stripe;
mod writer;

pub(crate) use block::{Coder, Layout};
pub(crate) use header::{Counts, FORMAT_VERSION, Identity, MOST_SLOTS};
pub(crate) use keys::Keys;
pub(crate) use reader::{Table, TableFile};
pub(crate) use section::Section;
pub(crate) use source::{Medium, ReadAt};
pub(crate) use stripe::{STRIPE_SLOTS, Stripe, ValuesDigest};
pub(crate) use writer::TableWriter;

#[cfg(test)]
mod tests;
