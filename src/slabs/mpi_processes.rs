//! The processes of a run under MPI, which calls them ranks.

use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, MatchedReceiveVec, Source};

use super::journal::Entry;
use super::processes::Processes;
use crate::error::{Error, ErrorKind, Result};
use crate::sys::resident_bytes;
use crate::table::Counts;

/// An [`Entry`] is sent as so many 64-bit words.
const ENTRY_WORDS: usize = 7;
/// More than Open MPI takes on one machine, so that the least cap is the same in every run there.
const LEAST_LIBRARY_BYTES: u64 = 16 << 20;

/// Only the thread that joins may use it.
pub(crate) struct MpiProcesses {
    world: SimpleCommunicator,
    ranks_here: usize,
    library_bytes: u64,
    /// Ends MPI when dropped.
    _universe: Universe,
}

impl MpiProcesses {
    pub(crate) fn join() -> Result<Self> {
        let unable =
            || Error::new(ErrorKind::Io, "cannot start MPI; check the launcher and the library");
        let before = resident_bytes().unwrap_or(0);
        let (universe, _) =
            mpi::initialize_with_threading(mpi::Threading::Funneled).ok_or_else(unable)?;
        let world = universe.world();
        let ranks_here = world.split_shared(world.rank()).size() as usize;
        let growth = resident_bytes().unwrap_or(0).saturating_sub(before);
        Ok(Self {
            world,
            ranks_here,
            library_bytes: growth.max(LEAST_LIBRARY_BYTES),
            _universe: universe,
        })
    }

    fn receive(&self, news: &mut Vec<Entry>) {
        while let Some(found) = self.world.any_process().immediate_matched_probe() {
            let (words, _) = found.matched_receive_vec::<u64>();
            for &[slab, journal, offset, length, wins, losses, draws] in
                words.as_chunks::<ENTRY_WORDS>().0
            {
                let (slab, journal) = (slab as usize, journal as usize);
                news.push(Entry {
                    slab,
                    journal,
                    offset,
                    length,
                    counts: Counts { wins, losses, draws },
                });
            }
        }
    }
}

impl Processes for MpiProcesses {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn size(&self) -> usize {
        self.world.size() as usize
    }

    fn size_on_this_machine(&self) -> usize {
        self.ranks_here
    }

    fn library_bytes(&self) -> u64 {
        self.library_bytes
    }

    fn all_agree(&self, yes: bool) -> bool {
        let mut all = 0;
        self.world.all_reduce_into(&u8::from(yes), &mut all, SystemOperation::min());
        all == 1
    }

    fn exchange(&self, solved: &[Entry]) -> Vec<Entry> {
        let as_words =
            |&Entry { slab, journal, offset, length, counts }: &Entry| -> [u64; ENTRY_WORDS] {
                [
                    slab as u64,
                    journal as u64,
                    offset,
                    length,
                    counts.wins,
                    counts.losses,
                    counts.draws,
                ]
            };
        let (words, mut news): (Vec<u64>, _) =
            (solved.iter().flat_map(as_words).collect(), Vec::new());
        for other in
            (0..self.world.size()).filter(|&it| it != self.world.rank() && !words.is_empty())
        {
            mpi::request::scope(|scope| {
                let mut sending =
                    self.world.process_at_rank(other).immediate_send(scope, &words[..]);
                // The other rank may be waiting to send to this one.
                while let Err(unsent) = sending.test() {
                    sending = unsent;
                    self.receive(&mut news);
                }
            });
        }
        self.receive(&mut news);
        news
    }

    fn abandon(&self, status: u8) {
        self.world.abort(status.into());
    }
}
