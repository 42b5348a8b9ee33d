//! The slab scheduler, which runs every solver. It knows slots, and nothing of games.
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
mod journal;
mod kept;
mod kernel;
mod resident;
mod schedule;
mod team;

pub(crate) use bench::{ReadBack, Workbench};
pub(crate) use kept::Budget;
pub(crate) use kernel::{Estimate, Kept, Kernel, Solver, peak_kept_bytes};
pub(crate) use resident::resident_bytes;
pub(crate) use schedule::{Job, Run, Stage};
pub(crate) use team::{Alone, Team, join_team};
