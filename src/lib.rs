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

// Some helpers in the lower layers serve the optional parts alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The front ends, which use the public interface alone.
#[cfg(feature = "cli")]
mod cli;
#[cfg(any(feature = "publish", feature = "serve"))]
mod explorer;
#[cfg(feature = "publish")]
mod publish;
#[cfg(feature = "serve")]
mod serve;

mod api;
mod bits;
mod catalogue;
mod draw;
mod error;
pub mod game;
mod games;
mod generate;
#[doc(hidden)]
pub mod internals;
mod kernels;
mod metric;
mod model;
mod probe;
mod progress;
#[cfg(feature = "verify")]
mod prove;
#[cfg(feature = "verify")]
mod puzzles;
mod query;
#[cfg(feature = "remote")]
mod remote;
mod search;
mod slabs;
mod solve;
mod store;
mod sys;
mod table;
mod text;
pub mod values;
#[cfg(feature = "verify")]
mod verify;

#[cfg(feature = "verify")]
pub use api::self_test;
pub use api::{
    Boards, Cluster, MoveGraph, Position, Prober, Probers, SolvedGraph, StoredTable, Table,
    Tablebase,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as program;
#[cfg(feature = "cli")]
pub use cli::{run, run_with_arguments};
pub use draw::Picture;
pub use error::{Error, ErrorKind, Remedy, Result};
// `Game` is not among these, since its methods would clash with those of `Rules` under `use *`.
pub use game::Rectangle;
pub use game::{
    About, Answer, Defence, Index, Metric, Move, Outcome, Request, Rules, Source, Step, Why,
};
pub use generate::{Generated, Plan};
pub use metric::Counts;
pub use probe::Query;
pub use progress::Event;
#[cfg(feature = "verify")]
pub use prove::{Claim, Verdict};
#[cfg(feature = "publish")]
pub use publish::{Changes, Publishing};
#[cfg(feature = "verify")]
pub use puzzles::{Puzzle, Solution};
pub use query::{Column, Opening, Row, Rows, Selection, StageCounts, Stats, ValueCount};
pub use store::{Attempt, Credit, FileRange, Info, Mirror};
#[cfg(feature = "verify")]
pub use verify::{Receipt, Sampling};
