//! Where tables are kept, and how one is opened.

mod candidates;
mod checksums;
mod citation;
mod file_names;
mod folder;
mod game_table;
mod gathering;
mod info;
mod interface;
mod manifest;
mod merging;
mod mirror;
mod missing;
mod opening;
mod partial_table;
mod pieces;

pub(crate) use candidates::Candidate;
pub(crate) use checksums::check_bytes;
pub use citation::Credit;
pub(crate) use file_names::file_name;
pub(crate) use folder::Folder;
pub(crate) use game_table::{GameTable, identity};
pub(crate) use gathering::{CONNECTIONS, gathered};
pub use info::Info;
pub(crate) use info::list_tables;
pub(crate) use interface::Store;
pub(crate) use manifest::{Entry, unlike_manifest};
pub use mirror::{Attempt, FileRange, Mirror};
pub(crate) use missing::missing_table;
pub(crate) use opening::rules_fingerprint;
pub(crate) use partial_table::{Lack, Origin};
