//! The public interface, on which every front end is built.

mod cluster;
mod options;
mod own_game;
mod place;
mod prober;
mod stored_table;
mod table;
mod tablebase;

pub use cluster::Cluster;
pub use own_game::self_test;
pub use prober::{Position, Prober};
pub use stored_table::StoredTable;
pub use table::Table;
pub use tablebase::Tablebase;
