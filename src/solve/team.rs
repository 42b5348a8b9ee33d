//! The processes that share a run. They exchange only word of where each solved slab lies; the
//! slabs themselves travel through the shared folder.

use super::journal::Entry;

pub(crate) trait Team {
    /// This process's number, from 0. Process 0 assembles the table.
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// Whether the processes see each other's writes without waiting for the disk.
    fn is_on_one_machine(&self) -> bool;
    /// Waits for every process, and returns whether all of them passed `true`.
    fn all_agree(&self, yes: bool) -> bool;
    /// Tells the others of `solved`, and returns what they have told since the last call.
    fn exchange(&self, solved: &[Entry]) -> Vec<Entry>;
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

    fn is_on_one_machine(&self) -> bool {
        true
    }

    fn all_agree(&self, yes: bool) -> bool {
        yes
    }

    fn exchange(&self, _solved: &[Entry]) -> Vec<Entry> {
        Vec::new()
    }
}
