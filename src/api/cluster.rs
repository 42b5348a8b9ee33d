//! Sharing the work on a table between the processes of an MPI job.

use std::fmt;

use crate::error::Result;
use crate::slabs::{Processes, join_processes};

/// This process, and any others that a launcher such as `mpirun` started with it. All of them must
/// generate the same tables, in one shared folder.
///
/// They are taken to do nothing else, so a cap on memory covers the whole of each.
pub struct Cluster(pub(super) Box<dyn Processes>);

impl Cluster {
    /// Call it once. Without a launcher the cluster is this process alone; with one, the crate
    /// needs its feature `mpi`.
    pub fn join() -> Result<Self> {
        join_processes().map(Self)
    }

    /// This process's number. Process 0 stores the tables.
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// How many processes there are.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Ends every process with this exit status, if there are others. After an error they would
    /// wait for this one for ever.
    pub fn abandon(&self, status: u8) {
        self.0.abandon(status);
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Cluster(rank {} of {})", self.rank(), self.size())
    }
}
