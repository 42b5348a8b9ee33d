//! Solves bounded games exhaustively, stores every position in a compressed table, and answers
//! lookups at once.
//!
//! ```
//! use tablebase::{Outcome, Tablebase};
//!
//! # let folder = tempfile::tempdir()?;
//! let tables = Tablebase::new(folder.path());
//! let info = tables.generate("chomp:8x10")?;
//! assert_eq!((info.positions, info.losses), (43_757, 1_000));
//!
//! let chomp = tables.open("chomp:8x10")?;
//! let answer = chomp.probe("3,3")?;
//! assert_eq!(answer.outcome, Outcome::Win);
//! assert_eq!(answer.moves[0].name, "r2c3");
//! assert_eq!(chomp.position("3,2")?.outcome()?, Outcome::Loss);
//!
//! tables.verify("chomp:8x10")?;
//! tables.export("chomp:8x10", std::io::sink())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Much serves only the front ends, which WebAssembly leaves out.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod api;
mod bits;
mod catalogue;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod error;
pub mod game;
mod games;
mod generate;
#[doc(hidden)]
pub mod internals;
mod kernels;
mod metric;
mod probe;
mod progress;
#[cfg(not(target_family = "wasm"))]
mod prove;
#[cfg(not(target_family = "wasm"))]
mod publish;
#[cfg(not(target_family = "wasm"))]
mod puzzles;
mod query;
#[cfg(not(target_family = "wasm"))]
mod remote;
#[cfg(not(target_family = "wasm"))]
mod serve;
mod slabs;
mod solve;
mod store;
mod sys;
mod table;
mod text;
pub mod values;
mod verify;

pub use api::{Position, Prober, Tablebase, self_test};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as program;
#[cfg(not(target_family = "wasm"))]
pub use cli::run;
pub use error::{Error, ErrorKind, Remedy, Result};
pub use game::{About, Answer, Index, Metric, Move, Outcome, Request, Rules, Source, Step};
pub use store::Info;
pub use verify::Receipt;
