//! Where tables are kept, and how one is opened.

mod checksums;
mod citation;
mod folder;
mod game_table;
mod gathering;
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
pub(crate) use gathering::{CONNECTIONS, gathered};
pub use info::Info;
pub(crate) use info::list_tables;
pub(crate) use manifest::{Entry, MANIFEST, unlike_manifest};
pub use mirror::{Attempt, FileRange, Mirror};
pub(crate) use partial_table::{Lack, Origin};
