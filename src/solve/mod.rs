//! Solving, for any game that implements the traits here.
//!
//! A [`Kernel`] cuts a table into *slabs*, runs of slots in an order that puts each after those it
//! reads. The scheduler hands slabs to threads, and to other machines if there are any. Each
//! finished slab is coded at once and appended to a journal, and the journals are at last
//! assembled in slot order, so the order of finishing leaves no trace.
//!
//! The journal is all that must survive. A slab that is not in memory, because of a memory cap, a
//! restart or another machine having solved it, is read back from there.

mod assemble;
mod bench;
#[cfg(feature = "mpi")]
mod cluster;
mod descent;
mod discover;
mod general;
mod journal;
mod kept;
mod kernel;
mod ladder;
mod memo;
mod network;
mod parents;
mod resident;
mod retrograde;
mod rules;
mod schedule;
mod team;
mod value;
mod whole;

pub(crate) use bench::{ReadBack, Workbench};
pub(crate) use discover::{discover, locate};
pub(crate) use general::General;
pub(crate) use kept::Budget;
pub(crate) use kernel::{Estimate, Kept, Kernel, Solver, peak_kept_bytes};
pub(crate) use ladder::{Ladder, Rung};
pub(crate) use memo::Memo;
pub(crate) use network::{MOST_POSITIONS, Network, has_cycle, solve_network, with_distances};
pub(crate) use resident::resident_bytes;
pub(crate) use rules::{Index, Rules};
pub(crate) use schedule::{Job, Run, Stage};
pub(crate) use team::{Alone, Team, join_team};
pub(crate) use value::{Backup, Value};
pub use value::{Metric, Outcome};
pub(crate) use whole::{Task, Whole};
