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

mod api;
mod bits;
mod cli;
mod engine;
mod error;
mod games;
mod input;
#[doc(hidden)]
pub mod internals;
mod own_game;
mod prove;
mod publish;
mod puzzles;
mod remote;
mod serve;
mod solve;
mod table;
pub mod values;

pub use api::{Position, Prober, Tablebase};
#[doc(hidden)]
pub use cli::main as program;
pub use engine::{Info, Receipt};
pub use error::{Error, ErrorKind, Result};
pub use games::{About, Answer, Move, Source, Step};
pub use games::{Index, Rules};
pub use own_game::{run, self_test};
pub use solve::{Metric, Outcome};
