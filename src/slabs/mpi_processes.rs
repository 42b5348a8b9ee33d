//! The processes of a run under MPI, which calls them ranks.

use std::thread;
use std::time::Duration;

use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::request::{Request, Scope, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{
    Communicator, CommunicatorCollectives, Destination, MatchedReceiveVec, Root, Source,
};

use super::processes::{Hear, Processes};
use super::record::Entry;
use crate::bits::{Planes, VECTOR_BITS, words, words_mut};
use crate::error::{Error, ErrorKind, Result};
use crate::sys::resident_bytes;

/// The tags of a list of [`Notice`]s, and of the planes that follow it, one in each message.
const NOTICES: i32 = 0;
const PLANE: i32 = 1;
/// A slab has about this many readers. Among more ranks, most would have no use for it.
const MOST_RANKS_SENT_PLANES: usize = 8;
/// Each look at a request interrupts a solving thread, so shorter pauses make a run slower.
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// More than Open MPI takes on one machine, so that the least cap is the same in every run there.
const LEAST_LIBRARY_BYTES: u64 = 16 << 20;

/// Word of a solved slab, and the size of its planes if they follow.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Notice {
    entry: Entry,
    planes: u64,
    vectors: u64,
}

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

    fn receive(&self, hear: &mut Hear) {
        while let Some(found) = self.world.any_process().immediate_matched_probe_with_tag(NOTICES) {
            let (notices, status) = found.matched_receive_vec::<u64>();
            let sender = self.world.process_at_rank(status.source_rank());
            for &Notice { entry, planes, vectors } in bytemuck::cast_slice(&notices) {
                let fill = |slab: &mut Planes| {
                    slab.reset(vectors as usize * VECTOR_BITS);
                    for _ in 0..planes {
                        sender.receive_into_with_tag(words_mut(slab.push_plane()), PLANE);
                    }
                };
                hear(entry, (vectors > 0).then_some(&fill));
            }
        }
    }
}

/// Sleeps until a request is done, since MPI's own waits keep a core busy.
fn wait<'a, D: ?Sized>(mut request: Request<'a, D, impl Scope<'a>>, mut meanwhile: impl FnMut()) {
    let mut pause = FIRST_PAUSE;
    // One test may only move a request on by a step.
    while let Err(unfinished) = request.test().or_else(Request::test) {
        request = unfinished;
        meanwhile();
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 5 / 4);
    }
}

impl Drop for MpiProcesses {
    /// A launcher may kill ranks that wait long in `MPI_Finalize`, as all would while the first
    /// writes the table. So they meet before it.
    fn drop(&mut self) {
        if thread::panicking() {
            self.abandon(101);
        }
        wait(self.world.immediate_barrier(), || ());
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
        let (own, mut all, least) = (u8::from(yes), 0, SystemOperation::min());
        scope(|it| wait(self.world.immediate_all_reduce_into(it, &own, &mut all, least), || ()));
        all == 1
    }

    fn broadcast(&self, words: &mut Vec<u64>) {
        let (first, mut length) = (self.world.process_at_rank(0), words.len());
        scope(|it| wait(first.immediate_broadcast_into(it, &mut length), || ()));
        words.resize(length, 0);
        first.broadcast_into(&mut words[..]);
    }

    fn exchange(&self, solved: &[Entry], kept: &[Option<&Planes>], hear: &mut Hear) {
        // A network is better used for the coded slabs, which are a tenth of the size.
        let sends_planes = self.ranks_here == self.size() && self.size() <= MOST_RANKS_SENT_PLANES;
        let (mut notices, mut planes) = (Vec::new(), Vec::new());
        for (&entry, kept) in solved.iter().zip(kept) {
            let mut notice = Notice { entry, planes: 0, vectors: 0 };
            if let Some(kept) = kept.filter(|kept| sends_planes && kept.vectors() > 0) {
                (notice.planes, notice.vectors) = (kept.width() as u64, kept.vectors() as u64);
                planes.extend((0..kept.width()).map(|plane| (PLANE, words(kept.plane(plane)))));
            }
            notices.push(notice);
        }
        let notices = (!notices.is_empty()).then(|| (NOTICES, bytemuck::cast_slice(&notices)));
        scope(|scope| {
            // All are begun before any is waited for, since the other rank may be sending too.
            let mut sending = Vec::new();
            for other in (0..self.world.size()).filter(|&it| it != self.world.rank()) {
                let other = self.world.process_at_rank(other);
                let send = |&(tag, message)| other.immediate_send_with_tag(scope, message, tag);
                sending.extend(notices.iter().chain(&planes).map(send));
            }
            sending.into_iter().for_each(|request| wait(request, || self.receive(hear)));
        });
        self.receive(hear);
    }

    fn abandon(&self, status: u8) {
        self.world.abort(status.into());
    }
}
