//! The table file: integers of 1 to 64 bits by slot number. It knows no game.
//!
//! ```text
//! header | directory pages | section pages | blocks
//! ```
//!
//! Every part carries a checksum, which is checked before the part is used. A probe reads one
//! directory page and one block, however large the table. `docs/format.md` gives every byte.
//!
//! | Word | Meaning |
//! |---|---|
//! | slot | The number of a position, and so its place in the array of values |
//! | block | A run of slots that is compressed by itself |
//! | plane | One bit of every value in a run: all the lowest bits, say |
//! | stripe | A run of 2^17 slots: whole blocks, hashed and written together |
//! | section | Other bytes, which a game needs to number its positions |

mod block;
mod cache;
mod checksum;
mod coding;
mod decoded;
mod directory;
mod draft;
mod fault;
mod file;
mod gaps;
mod header;
mod joiner;
mod key_pages;
mod keys;
mod on_disk;
mod reader;
mod section;
mod sizes;
mod source;
mod stripe;
mod writer;

pub(crate) use block::{Coder, Layout, Storage, USUAL_BLOCK_SLOTS};
pub(crate) use decoded::Decoded;
pub(crate) use draft::Draft;
pub(crate) use file::TableFile;
pub(crate) use header::{Identity, NEWEST_FORMAT};
pub(crate) use joiner::Joiner;
pub(crate) use key_pages::{
    Address, FRAME_KEYS, KEY_CACHE_BYTES, KeyPages, PAGE_KEYS, PageHead, decode_pages, encode_frame,
};
pub(crate) use keys::Keys;
pub(crate) use on_disk::Access;
pub(crate) use reader::Table;
pub(crate) use section::{Section, SectionBytes};
pub(crate) use sizes::{MOST_SLOTS, STRIPE_SLOTS};
pub(crate) use source::{Medium, ReadAt};
pub(crate) use stripe::{Stripe, Stripes, ValuesDigest, WholeStripes};
pub(crate) use writer::TableWriter;

#[cfg(test)]
mod tests;
