//! The public interface, on which every front end is built.

mod boards;
#[cfg(feature = "verify")]
mod checking;
mod cluster;
mod error_json;
mod move_graph;
mod options;
#[cfg(feature = "verify")]
mod own_game;
mod place;
mod prober;
mod probers;
mod stored_table;
mod table;
mod tablebase;

pub use boards::Boards;
pub use cluster::Cluster;
pub use move_graph::{MoveGraph, SolvedGraph};
#[cfg(feature = "verify")]
pub use own_game::self_test;
pub use prober::{Position, Prober};
pub use probers::Probers;
pub use stored_table::StoredTable;
pub use table::Table;
pub use tablebase::Tablebase;
