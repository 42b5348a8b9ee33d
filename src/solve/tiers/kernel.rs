//! Solves the slabs of a [`TierPlan`] for the scheduler.
//!
//! A slab whose moves all leave its tier needs only slabs that are solved. The first thread to meet
//! an inner move has the whole tier solved, and the tier's slabs then take their codes from that.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;

use super::free_slots::TierLayout;
use super::links::Valuation;
use super::network::Network;
use super::open::{Codes, OPEN_BYTES_A_SLOT, solve_open};
use super::plan::TierPlan;
use super::reader::{Reader, Source};
use super::solved::Solved;
use super::spot_checks::check_symmetries;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::game::{AnyPosition, Game, Metric, wins_at_once};
use crate::metric::{Counts, DRAW, DRAWN_EXIT, at_most};
use crate::model::{Goal, Holder, Smaller};
use crate::slabs::{Budget, Job, Kernel, Run, Solver, StoredSlab, Task, Worker};
use crate::sys::{thread_pool, within_pool};
use crate::table::STRIPE_SLOTS;

/// An open tier gets a thread for so many slots.
const SLOTS_A_THREAD: u64 = 1 << 14;
const FEWEST_SLOTS_RESUMED: u64 = 1 << 22;
/// Positions that are tried to guess whether a tier of an index is open.
const POSITIONS_SAMPLED: u64 = 256;

/// Of a table of outcomes, later slabs need to know no more of a distance than that it is this long.
const FAR: u32 = 2;

/// The memory of each thread, for a table of so many slots: a slab's keys and codes, and a batch of
/// moves.
pub(crate) fn thread_bytes(slots: u64) -> u64 {
    32 * slots.min(STRIPE_SLOTS as u64)
}

/// Generates the table of a network.
///
/// As it is never inlined, a user's crate links to this crate's copy and compiles none.
#[inline(never)]
pub(crate) fn solve<'a, K: Unsigned>(
    network: &dyn Network<K>,
    plan: &TierPlan<K>,
    Goal { metric, asked, smaller, .. }: Goal<'a>,
    run: &Run,
) -> Result<()> {
    let Job { budget, ref cancel, pool, identity, layout, .. } = run.job;
    // A small tier leaves nothing to resume, so the journal of a game that is no more stays in memory.
    let is_long = plan.tiers.len() > 1 || layout.slots() >= FEWEST_SLOTS_RESUMED;
    let folder = run.job.folder.filter(|_| is_long || run.processes.size() > 1);
    let mut task = Task::new(budget.resident_bytes, cancel.clone());
    task.folder = folder.map(Into::into);
    task.table = format!("{} {}", env!("CARGO_PKG_VERSION"), serde_json::json!(identity));
    let is_outcomes =
        asked == Metric::Outcome && matches!(metric, Metric::Outcome | Metric::Distance);
    // A table in memory need not be small, and keeps any distances for a line.
    let stored = run
        .job
        .folder
        .map(|_| TierLayout::new(network, plan, layout.slots(), is_outcomes))
        .transpose()?;
    let lookahead = stored.as_ref().and_then(|it| it.lookahead);
    let kernel = Tiers {
        network,
        plan,
        reduced: stored
            .as_ref()
            .filter(|_| is_outcomes && (lookahead.is_some() || metric == Metric::Distance)),
        valuation: Valuation {
            // Distances tell which slots are free.
            metric: if lookahead.is_some() { Metric::Distance } else { metric },
            is_misere: network.is_misere(),
            must_end: metric == Metric::Outcome,
            ends_at_exits: false,
        },
        smaller,
        threads: pool.current_num_threads(),
        task,
        wholes: plan.tiers.iter().map(|_| Mutex::default()).collect(),
    };
    // No estimate could allow for the open tiers that a search has found.
    let open = plan.tiers.iter().filter(|tier| tier.is_open == Some(true));
    let largest = open.map(|tier| tier.slots.end - tier.slots.start).max().unwrap_or(0);
    let held = largest * (OPEN_BYTES_A_SLOT + plan.key_bytes());
    let budget = Budget { cache_bytes: budget.cache_bytes.saturating_sub(held), ..budget };
    let layout = stored.as_ref().map_or(layout, |it| it);
    let job = Job { folder, layout, ..run.job.within(budget) };
    kernel.run(&Run { job, ..*run })
}

/// The codes of a whole open tier, once they are known.
type Whole = OnceLock<Result<Codes>>;

struct Tiers<'a, 'b, K> {
    network: &'a dyn Network<K>,
    plan: &'a TierPlan<'a, K>,
    /// For a table that has only the outcomes of the distances that are worked out.
    reduced: Option<&'a TierLayout>,
    valuation: Valuation,
    smaller: Smaller<'b>,
    threads: usize,
    task: Task,
    /// Each lives for as long as some thread is at work on its tier.
    wholes: Vec<Mutex<Weak<Whole>>>,
}

#[derive(Default)]
struct Scratch<K> {
    keys: Vec<K>,
    codes: Vec<u32>,
    reader: Reader<K>,
    whole: Arc<Whole>,
}

impl<K: Unsigned> Tiers<'_, '_, K> {
    fn source(&self, tier: usize) -> Source<'_, K> {
        let lookahead = self.reduced.and_then(|layout| layout.lookahead);
        let ends_at_exits = lookahead == Some(self.plan.tiers[tier].slots.end);
        let valuation = Valuation { ends_at_exits, ..self.valuation };
        Source { network: self.network, plan: self.plan, tier, valuation }
    }

    /// From any other table at hand that holds the position.
    fn stored_code(&self, position: &AnyPosition) -> Option<u32> {
        let (table @ Holder { rules, codes, .. }, position) = (self.smaller)(position)?;
        let code = table.code(&position, &|slot| codes.get(slot)).ok()?;
        if self.reduced.is_none() {
            return Some(code as u32);
        }
        let unfinished = || if wins_at_once(rules, &position) { 1 } else { FAR };
        let distance = if rules.is_finished(&position) { 0 } else { unfinished() };
        let outcome = table.stored_metric.decode(code).outcome;
        Some(Metric::Distance.encode(outcome.after(distance.into())) as u32)
    }

    fn whole(&self, tier: usize) -> Arc<Whole> {
        let mut shared = self.wholes[tier].lock();
        let whole = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&whole);
        whole
    }

    /// Works out the codes of the slab's keys. Gives up at an inner move, and returns its two ends.
    fn sweep(
        &self,
        source: Source<K>,
        Scratch { keys, codes, reader, .. }: &mut Scratch<K>,
        worker: &mut Worker<Self>,
    ) -> Result<Option<[K; 2]>> {
        while codes.len() < keys.len() {
            reader.make_moves(
                source,
                &keys[codes.len()..],
                source.valuation.metric.follows_best_move(),
            )?;
            if let Some((nth, child)) = reader.inner_move() {
                return Ok(Some([keys[codes.len() + nth], child]));
            }
            let mut inputs = |slab| worker.input(slab);
            let links = reader.look_up(self.network, None, Some(&mut inputs))?;
            for (known, links) in links.iter() {
                codes.push(source.valuation.back_up(known, links)?);
            }
        }
        Ok(None)
    }

    /// The scheduler's threads that have slabs of this tier wait meanwhile, so others take their
    /// place. In the scheduler's own pool, a thread could take on work that waits for it.
    fn solve_whole(&self, source: Source<K>, ends: [K; 2], worker: &Worker<Self>) -> Result<Codes> {
        let spawn = worker.spawner();
        let inputs = || {
            let mut worker = spawn();
            Box::new(move |slab| worker.input(slab)) as _
        };
        // An exit adds one to a distance.
        let last_early_win = self.reduced.map(|_| FAR + 1);
        let solve = || solve_open(source, &inputs, ends, last_early_win, &self.task);
        if self.threads == 1 {
            return solve();
        }
        let Range { start, end } = self.plan.tiers[source.tier].slots;
        on_new_pool(self.threads.min((end - start).div_ceil(SLOTS_A_THREAD) as usize), &solve)
    }

    /// Whether a tier has inner moves, or a guess at that.
    fn seems_open(&self, tier: usize) -> bool {
        let (source, Range { start, end }) = (self.source(tier), &self.plan.tiers[tier].slots);
        self.plan.tiers[tier].is_open.unwrap_or_else(|| {
            let mut random = fastrand::Rng::with_seed(0);
            let keys = (0..POSITIONS_SAMPLED).map(|_| K::widen(random.u64(start..end)));
            let mut reader = Reader::default();
            reader.make_moves(source, &Vec::from_iter(keys), false).is_ok()
                && reader.inner_move().is_some()
        })
    }
}

fn on_new_pool(threads: usize, solve: &(dyn Fn() -> Result<Codes> + Sync)) -> Result<Codes> {
    let pool = thread_pool(threads)?;
    std::thread::scope(|threads| threads.spawn(|| within_pool(&pool, solve)).join())
        .unwrap_or_else(|panic| resume_unwind(panic))
}

impl<K: Unsigned> Kernel for Tiers<'_, '_, K> {
    type Slab = Solved<K>;
    type Scratch = Scratch<K>;

    fn slabs(&self) -> &[Range<u64>] {
        &self.plan.slabs
    }

    fn last_reader(&self, slab: usize) -> usize {
        let tiers = &self.plan.tiers;
        tiers[tiers[self.plan.tier_of(slab)].last_reader].slabs.end - 1
    }

    fn is_tied_to_previous(&self, slab: usize) -> bool {
        let tier = self.plan.tier_of(slab);
        slab > self.plan.tiers[tier].slabs.start && self.seems_open(tier)
    }

    fn slots_solved_ahead(&self) -> u64 {
        self.task.solved_slots()
    }

    fn solve(
        &self,
        slab: usize,
        scratch: &mut Scratch<K>,
        worker: &mut Worker<Self>,
    ) -> Result<(Solved<K>, Counts)> {
        let (slots, source) = (&self.plan.slabs[slab], self.source(self.plan.tier_of(slab)));
        scratch.whole = self.whole(source.tier);
        self.plan.read_keys(slots, &mut scratch.keys)?;
        let key = |place| scratch.keys[place as usize];
        check_symmetries(self.network, (scratch.keys.len() as u64, &key), self.plan.slabs.len())?;
        // The sweep takes over at the first position that no other table holds.
        let stored =
            |&key: &K| self.network.position(key).map_or(Some(0), |it| self.stored_code(&it));
        // No table says which of its values an exit gives.
        let held = scratch.keys.iter().filter(|_| !source.valuation.ends_at_exits);
        scratch.codes.splice(.., held.map_while(stored));
        if let Some(ends) = self.sweep(source, scratch, worker)? {
            let whole = scratch.whole.get_or_init(|| self.solve_whole(source, ends, worker));
            let first = slots.start - self.plan.tiers[source.tier].slots.start;
            let code = whole.as_ref().map_err(Clone::clone)?;
            let drawn_exit = if source.valuation.ends_at_exits { DRAWN_EXIT } else { DRAW };
            let is_distance = source.valuation.metric == Metric::Distance;
            let codes = (first..first + scratch.keys.len() as u64).map(code);
            scratch.codes.clear();
            scratch.codes.extend(
                codes.map(|it| if is_distance && it == DRAWN_EXIT { drawn_exit } else { it }),
            );
        }
        let Scratch { keys, codes, .. } = scratch;
        let counts = self.network.count(keys, codes, self.valuation.metric);
        if self.reduced.is_some() {
            codes.iter_mut().for_each(|code| *code = at_most(*code, FAR));
        }
        let is_read = self.plan.tiers[source.tier].last_reader > source.tier;
        let solved = if is_read { Solved::new(keys, codes) } else { Solved::default() };
        self.reduced.inspect(|layout| layout.reduce(slots.start, codes));
        worker.emit(|slots, values| {
            values.insert_codes(slots.start as usize % STRIPE_SLOTS, codes);
            Ok(())
        })?;
        if self.reduced.is_some() && is_read {
            worker.emit_notes(solved.small_codes())?;
        }
        Ok((solved, counts))
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, _: Solved<K>) -> Result<Solved<K>> {
        let (mut keys, mut codes) = (Vec::new(), Vec::new());
        self.plan.read_keys(&self.plan.slabs[slab], &mut keys)?;
        if self.reduced.is_some() {
            codes.extend(stored.notes()?.into_iter().map(u32::from));
        } else {
            stored.stripes(|slots, values| {
                let first = slots.start as usize % STRIPE_SLOTS;
                codes.extend((first..first + keys.len()).map(|place| values.get(place) as u32));
                Ok(())
            })?;
        }
        Ok(Solved::new(&keys, &codes))
    }
}
