//! What the release `380e42e` promised beyond the one that `release.rs` pins: what was stored with it
//! still opens, and the programs of its manual still work.
//!
//! These files stand for users' programs. If one fails or does not compile, mend the library and
//! leave the file as it is. They use no helper of the other tests, and rely neither on the wording of
//! messages nor on the order of equally good moves. The bindings' tests pin Python and C.

mod commands;
mod dots;
mod library;
mod stored;

/// Written by that release, and never to be made again.
const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/second-release");
