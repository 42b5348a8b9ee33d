//! The processes that share a run. They exchange only word of where each solved slab lies; the
//! slabs themselves travel through the shared folder.

use super::journal::Entry;

pub(crate) trait Processes {
    /// This process's number, from 0. Process 0 assembles the table.
    fn rank(&self) -> usize;
    /// How many processes there are.
    fn size(&self) -> usize;
    /// How many share this one's memory, and see its writes before the disk has them.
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

/// A run without MPI.
pub(crate) struct OneProcess;

impl Processes for OneProcess {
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
