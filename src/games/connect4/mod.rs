//! Connect Four: its rules, and a search that knows its threats.

mod rules;
mod search;

pub(crate) use self::rules::ConnectFour;
pub(super) use self::search::tree;
