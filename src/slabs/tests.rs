//! The scheduler on a kernel whose every slab depends on an earlier one: the disk that a run takes,
//! and what the next makes of its files.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;

use super::parts::journal_path;
use super::*;
use crate::bits::set_bits;
use crate::error::{Error, Result};
use crate::metric::Counts;
use crate::sys::thread_pool;
use crate::table::{Identity, Layout, Medium, STRIPE_SLOTS};

/// Most slabs share a stripe at each end, and some lie across two parts.
const SLAB_SLOTS: u64 = 300_007;
const ONES_A_SLAB: usize = 1500;

/// Slab `n` has ones at random, from a seed that is the sum of the places of those in slab `n / 2`.
struct Chain<'a> {
    slabs: Vec<Range<u64>>,
    before: &'a (dyn Fn(usize) -> Result<()> + Sync),
}

impl Layout for Chain<'_> {
    fn slots(&self) -> u64 {
        self.slabs.len() as u64 * SLAB_SLOTS
    }

    fn block_slots(&self) -> usize {
        STRIPE_SLOTS / 4
    }
}

impl Kernel for Chain<'_> {
    type Slab = ();
    type Scratch = ();

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(&self, slab: usize, (): &mut (), worker: &mut Worker<Self>) -> Result<((), Counts)> {
        (self.before)(slab)?;
        let mut seed = slab as u64;
        if slab > 0 {
            worker.read_back(slab / 2)?.ones(&self.slabs[slab / 2], |first, places| {
                seed += places.iter().map(|&place| first + u64::from(place)).sum::<u64>();
            })?;
        }
        let mut random = fastrand::Rng::with_seed(seed);
        worker.emit(|slots, values| {
            let count = ONES_A_SLAB * (slots.end - slots.start) as usize / SLAB_SLOTS as usize;
            let place = |_| (random.u64(slots.clone()) % STRIPE_SLOTS as u64) as u32;
            set_bits(values.plane_mut(0), &Vec::from_iter((0..count).map(place)), 0);
            Ok(())
        })?;
        Ok(((), Counts::decided(SLAB_SLOTS, seed % SLAB_SLOTS)))
    }

    fn restore(&self, _slab: usize, _stored: &mut StoredSlab, (): ()) -> Result<()> {
        Ok(())
    }
}

struct Attempt<'a> {
    slabs: u64,
    folder: Option<&'a Path>,
    processes: &'a dyn Processes,
    before: &'a (dyn Fn(usize) -> Result<()> + Sync),
    report: &'a dyn Fn(Stage, f64),
}

impl<'a> Attempt<'a> {
    /// Five parts, of about seven slabs each.
    fn at(folder: Option<&'a Path>) -> Self {
        Self { slabs: 32, folder, processes: &OneProcess, before: &|_| Ok(()), report: &|_, _| () }
    }

    /// The table, and the slabs that this run solved.
    fn run(self) -> Result<(Vec<u8>, Vec<usize>)> {
        let Self { folder, processes, report, before, .. } = self;
        let solved = Mutex::new(Vec::new());
        let slabs = (0..self.slabs).map(|it| it * SLAB_SLOTS..(it + 1) * SLAB_SLOTS).collect();
        let chain = Chain { slabs, before: &|it| before(it).map(|()| solved.lock().push(it)) };
        let (game, metric) = ("chain".into(), "outcome".into());
        let identity = Identity { game, metric, index_version: 1, ..Identity::default() };
        let output = folder.map_or(Ok(Medium::memory()), |it| Medium::open(&draft_path(it)))?;
        let pool = thread_pool(1)?;
        let job = Job { folder, ..Job::in_memory(&identity, &chain, Vec::new(), &output, &pool) };
        chain.run(&Run { job, processes, report })?;
        let on_disk = || fs::read(draft_path(folder.unwrap())).unwrap();
        Ok((output.into_bytes().unwrap_or_else(on_disk), solved.lock().clone()))
    }
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path())
}

/// Stops a run before slab 24, once the first three parts have left the journals.
fn interrupt(folder: &Path) {
    let before = |slab| {
        while slab == 24 && journal_path(folder, 2, 0).exists() {
            std::thread::sleep(Duration::from_millis(1));
        }
        if slab == 24 { Err(Error::bad_input("stopped")) } else { Ok(()) }
    };
    assert!(Attempt { before: &before, ..Attempt::at(Some(folder)) }.run().is_err());
}

#[test]
fn a_run_goes_on_from_the_draft_and_solves_again_only_what_is_damaged() {
    let (whole, _) = Attempt::at(None).run().unwrap();
    let all_but = |kept: Range<usize>| Vec::from_iter((0..32).filter(|it| !kept.contains(it)));
    // Slabs 0 to 5 are of the first part, 6 to 12 of the second, and 13 to 18 of the third.
    for (damaged, expected) in [
        (None, all_but(0..24)),
        (Some(("journal-3-0", 0)), all_but(0..19)),
        (Some(("ledger", 40)), all_but(19..24)[6..].to_vec()),
        (Some(("draft", 1024)), all_but(19..24)),
        (Some(("draft", whole.len() / 2)), all_but(19..24)[13..].to_vec()),
    ] {
        let folder = tempfile::tempdir().unwrap();
        interrupt(folder.path());
        if let Some((name, place)) = damaged {
            let mut bytes = fs::read(folder.path().join(name)).unwrap();
            bytes[place] ^= 1;
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        let (table, solved) = Attempt::at(Some(folder.path())).run().unwrap();
        assert_eq!(solved, expected, "{damaged:?}");
        assert!(table == whole, "{damaged:?}");
    }
}

#[test]
fn the_disk_holds_at_most_a_fifth_more_than_the_table() {
    let (folder, peak) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
    let look = || {
        // The draft comes first, or a part could be seen both before and after it has moved.
        let (draft, others) = (draft_path(folder.path()), files(folder.path()));
        let files = [draft.clone()].into_iter().chain(others.filter(|it| *it != draft));
        peak.fetch_max(files.filter_map(|it| Some(it.metadata().ok()?.len())).sum(), Relaxed);
    };
    let report = |_, _| look();
    let attempt = Attempt { slabs: 200, report: &report, ..Attempt::at(Some(folder.path())) };
    let table = attempt.run().unwrap().0.len() as u64;
    assert!((table..=table * 6 / 5).contains(&peak.into_inner()));
}

/// A process that takes its folder for one on a network.
struct OnNetwork;

impl Processes for OnNetwork {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn size_on_this_machine(&self) -> usize {
        0
    }

    fn all_agree(&self, yes: bool) -> bool {
        yes
    }
}

#[test]
fn the_journal_of_another_run_is_never_written_to_and_may_show_late() {
    let folder = tempfile::tempdir().unwrap();
    let attempt = |before| Attempt { slabs: 6, before, ..Attempt::at(Some(folder.path())) };
    let stop = |slab| if slab == 3 { Err(Error::bad_input("stopped")) } else { Ok(()) };
    assert!(attempt(&stop).run().is_err());
    let path = journal_path(folder.path(), 0, 0);
    let torn = [fs::read(&path).unwrap(), vec![1; 99]].concat();
    let hide_for_a_while = |slab| {
        if slab == 3 {
            fs::write(&path, vec![0; torn.len()]).unwrap();
            let (path, torn) = (path.clone(), torn.clone());
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(30));
                Medium::open(&path).and_then(|it| it.write_at(0, &torn)).unwrap();
            });
        }
        Ok(())
    };
    let resumed = Attempt { processes: &OnNetwork, ..attempt(&hide_for_a_while) }.run().unwrap();
    let (whole, _) = Attempt { slabs: 6, ..Attempt::at(None) }.run().unwrap();
    assert!(resumed == (whole, vec![3, 4, 5]));
    assert!(fs::read(&path).unwrap() == torn);
}
