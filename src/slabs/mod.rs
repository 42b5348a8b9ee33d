//! The slab scheduler, which runs every solver. It knows slots, and nothing of games.
//!
//! A [`Kernel`] cuts a table into *slabs*, runs of slots in an order that puts each after those it
//! reads. The scheduler hands slabs to threads, and to other machines if there are any. Each
//! finished slab is coded at once and appended to a journal, and the journals are copied
//! into a draft of the table in slot order, so the order of finishing leaves no trace.
//!
//! Those files are all that must survive. A slab that is not in memory, because of a memory cap, a
//! restart or another machine having solved it, is read back from them.
//!
//! To write a kernel, read `kernel.rs` and `worker.rs`. To follow a run, start at `schedule.rs`.

mod assemble;
mod cache;
mod earlier;
mod estimate;
mod job;
mod journal;
mod kernel;
mod launcher;
mod ledger;
#[cfg(feature = "mpi")]
mod mpi_processes;
mod origin;
mod parts;
mod pieces;
mod processes;
mod record;
mod schedule;
mod shared;
mod status;
mod stored;
mod task;
#[cfg(test)]
mod tests;
mod trace;
mod worker;

pub(crate) use cache::{Budget, Cacheable};
pub(crate) use estimate::{Estimate, peak_cache_bytes};
pub(crate) use job::{Job, Run, SolveWith, Solver, Stage};
pub(crate) use kernel::{Kernel, Worker};
pub(crate) use launcher::join_processes;
pub(crate) use origin::{Origin, work_files};
pub(crate) use parts::draft_path;
pub(crate) use processes::{OneProcess, Processes};
pub(crate) use stored::StoredSlab;
pub(crate) use task::Task;
