//! The processes that share a run. They exchange only word of where each solved slab lies; the
//! slabs themselves travel through the shared folder.

use std::env;

use super::journal::Entry;
use crate::error::{Error, Result};

pub(crate) trait Team {
    /// This process's number, from 0. Process 0 assembles the table.
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// The processes that share this one's memory, and see its writes before the disk has them.
    fn size_on_this_machine(&self) -> usize;
    /// The memory that the library which carries the messages takes in this process.
    fn library_bytes(&self) -> u64 {
        0
    }
    /// Waits for every process, and returns whether all of them passed `true`.
    fn all_agree(&self, yes: bool) -> bool;
    /// Tells the others of `solved`, and returns what they have told since the last call.
    fn exchange(&self, solved: &[Entry]) -> Vec<Entry>;
    /// Ends the other processes, which would otherwise wait for this one for ever.
    fn abandon(&self, _status: u8) {}
}

/// The team that this process was launched in.
pub(crate) fn join_team() -> Result<Box<dyn Team>> {
    let ranks = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].into_iter().find_map(env::var_os);
    #[cfg(feature = "mpi")]
    if ranks.is_some() || env::var_os("PMIX_RANK").is_some() {
        return Ok(Box::new(super::cluster::Cluster::join()?));
    }
    if ranks.is_some_and(|ranks| ranks != "1") {
        return Err(Error::bad_input(
            "this program was built without MPI; install it with `--features mpi`, or run it without mpirun",
        ));
    }
    Ok(Box::new(Alone))
}

/// The team of one.
pub(crate) struct Alone;

impl Team for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn size_on_this_machine(&self) -> usize {
        1
    }

    fn all_agree(&self, yes: bool) -> bool {
        yes
    }

    fn exchange(&self, _solved: &[Entry]) -> Vec<Entry> {
        Vec::new()
    }
}
