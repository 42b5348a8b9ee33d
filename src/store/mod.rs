//! Where tables are kept, and how one is opened.

mod checksums;
mod citation;
mod folder;
mod game_table;
mod info;
mod manifest;
mod merging;
mod mirror;
mod partial_table;
mod pieces;

pub(crate) use checksums::check_bytes;
pub use citation::Credit;
pub(crate) use folder::{Folder, Store, file_name, missing_table, table_of};
pub(crate) use game_table::{GameTable, identity};
pub use info::Info;
pub(crate) use info::list_tables;
pub(crate) use manifest::{Entry, MANIFEST, Manifest};
pub use mirror::{Attempt, FileRange, Mirror};
