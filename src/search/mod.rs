//! Finding one position's value by an exact search, which ends in whatever tables are at hand.
//!
//! Each search asks a row of questions with the answer yes or no: whether the value is above a bar,
//! or whether the nimber is some number. All threads work on the same question, and share what they
//! prove.
//!
//! | Part | Job |
//! |---|---|
//! | `space.rs` | A game as the search sees it |
//! | `ordered.rs`, `nimbers.rs` | The two kinds of question. With `walk.rs`, all that is compiled for each game |
//! | `transpositions.rs` | What has been proved, by position: in one large table, and in a small one for each thread |
//! | `driver.rs` | Chooses the questions |
//! | `memory.rs` | Answers one within the limits of time and memory, on all threads |
//! | `log.rs` | Keeps costly results on disk |
//! | `check.rs` | Holds a game's hints against its plain rules |

mod check;
mod driver;
mod limits;
mod log;
mod memory;
mod names;
mod nimbers;
mod ordered;
mod scale;
mod space;
#[cfg(test)]
mod tests;
mod transpositions;
mod tree;
mod walk;

pub(crate) use check::check_hints;
pub(crate) use limits::{Allowance, Leaves, Limits};
pub(crate) use memory::Search;
pub(crate) use names::Names;
pub(crate) use scale::Scale;
pub(crate) use space::{Child, Space};
pub(crate) use transpositions::Key;
pub(crate) use tree::{Tree, plain_tree, tree_of};
