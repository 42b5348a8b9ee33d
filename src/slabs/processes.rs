//! The processes that share a run. They exchange word of where each solved slab lies. The slabs
//! themselves travel through the shared folder, unless a few processes share one machine.

use super::record::Entry;
use crate::bits::Planes;

/// Takes word of a slab. If the slab came with it, it must call the function that receives it.
pub(crate) type Hear<'a> = dyn FnMut(Entry, Option<&dyn Fn(&mut Planes)>) + 'a;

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
    /// Waits for every process, and replaces their `words` by those of process 0.
    fn broadcast(&self, _words: &mut Vec<u64>) {}
    /// Tells the others of `solved`, and passes to `hear` what they have told since the last call.
    /// `kept` has each of those slabs as later ones read it, if that is at hand.
    fn exchange(&self, _solved: &[Entry], _kept: &[Option<&Planes>], _hear: &mut Hear) {}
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
}
