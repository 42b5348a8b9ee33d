//! Checking a table against the plain rules. Nothing here, or in what it calls, is kernel code.
//!
//! In a game without cycles, a table in which every value follows from its children's is right.
//! That argument trusts the index to fold only equal positions together, so random positions are
//! also checked as a user would type them: unfolded, and reached by play.

use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::bits::{Planes, Vector, VectorWidth};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{Metric, Outcome, TableIndex, Tuned, Value};
use crate::progress::{Cancel, Event};
use crate::store::check_bytes;
use crate::store::{GameTable, Info};
use crate::sys::{ThreadPool, catch_out_of_memory, thread_pool, usable_memory};
use crate::table::TableFile;
use crate::table::{Counts, Layout, STRIPE_SLOTS, ValuesDigest};
use crate::text::Sha256;

/// The random positions that follow a check of every value.
const UNFOLDED_AFTER_ALL: u64 = 20_000;
/// Random positions that one thread takes at a time.
const SAMPLES_A_TASK: u64 = 256;
/// How many moves random play may go on for.
const LONGEST_PLAYOUT: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Checks {
    pub(crate) metric: Metric,
    /// How many random positions to check in place of all.
    pub(crate) sample: Option<u64>,
    pub(crate) seed: u64,
    /// 0 for all cores.
    pub(crate) threads: usize,
    pub(crate) cancel: Cancel,
}

/// The random positions of a check. By default they follow a check of every value, from a new seed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sampling {
    /// How many to check in place of every value.
    pub positions: Option<u64>,
    /// The same seed gives the same positions.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        // Small enough for any reader of JSON to hold exactly.
        Self { positions: None, seed: fastrand::u32(..).into() }
    }
}

/// What a successful check covered. It serializes to the object that `verify --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The table.
    #[serde(flatten)]
    pub table: Info,
    /// The digest of the file.
    pub sha256: String,
    /// The version of the program that checked it.
    pub version: &'static str,
    /// What was checked: `checksums`, then `values_digest`, `all_values` and `counts` unless only
    /// a sample was asked for, then `random_positions`.
    pub checked: Vec<&'static str>,
    /// The stored values checked in slot order, which is 0 for a sample.
    pub stored_values: u64,
    /// The random positions checked.
    pub random_positions: u64,
    /// How many of those were losses.
    pub random_losses: u64,
    /// The seed that repeats the choice of random positions.
    pub seed: u64,
}

/// The digest of the file, as `sha256sum` prints it.
pub(crate) fn sha256(file: &TableFile, cancel: &Cancel) -> Result<String> {
    let mut digest = Sha256::default();
    file.stream(|piece| {
        digest.add(piece);
        cancel.check()
    })?;
    Ok(digest.finish())
}

pub(crate) fn verify<G: Tuned>(
    table: &GameTable<G>,
    checks: &Checks,
    report: &dyn Fn(Event),
) -> Result<Receipt> {
    catch_out_of_memory(|| run(table, checks, report))
}

fn run<G: Tuned>(table: &GameTable<G>, checks: &Checks, report: &dyn Fn(Event)) -> Result<Receipt> {
    let cancel = &checks.cancel;
    let (file, pool) = (table.codes.file(), thread_pool(checks.threads)?);
    let (sound, sha256) =
        pool.install(|| rayon::join(|| check_bytes(file, cancel), || sha256(file, cancel)));
    sound?;
    let mut checker = Checker { table, pool, report, cancel, decoded: Vec::new() };
    let (mut checked, mut stored_values) = (vec!["checksums"], 0);
    if checks.sample.is_none() {
        checker.decode()?;
        stored_values = checker.check_all()?;
        checked.extend(["values_digest", "all_values", "counts"]);
    }
    let wanted = checks.sample.unwrap_or(UNFOLDED_AFTER_ALL.min(4 * table.index.slots()));
    let sampled = checker.check_random(wanted, checks.seed)?;
    checked.push("random_positions");
    Ok(Receipt {
        table: Info::new(file, table.game.spec()),
        sha256: sha256?,
        version: env!("CARGO_PKG_VERSION"),
        checked,
        stored_values,
        random_positions: sampled.positions(),
        random_losses: sampled.losses,
        seed: checks.seed,
    })
}

struct Checker<'a, G: Tuned> {
    table: &'a GameTable<G>,
    pool: ThreadPool,
    report: &'a dyn Fn(Event),
    cancel: &'a Cancel,
    /// Every stripe, or none if the table is read through its cache.
    decoded: Vec<Planes>,
}

impl<G: Tuned> Checker<'_, G> {
    fn values(&self) -> Values<'_, G> {
        Values { table: self.table, decoded: &self.decoded }
    }

    /// Runs `task` on each `step` of `total` units, on all cores, and passes the results to `take`
    /// in order, so that the fault reported is always the first.
    fn in_order<T: Send>(
        &self,
        (stage, unit): (&'static str, &'static str),
        (total, step): (u64, u64),
        task: impl Fn(Range<u64>) -> Result<T> + Sync,
        mut take: impl FnMut(T),
    ) -> Result<()> {
        let (tasks, batch) = (total.div_ceil(step), 16 * self.pool.current_num_threads());
        for first in (0..tasks).step_by(batch) {
            (self.report)(Event::Progress { stage, unit, done: first * step, total });
            let numbers = (first..tasks.min(first + batch as u64)).into_par_iter();
            let cancel = self.cancel;
            let run = |number: u64| {
                cancel.check()?;
                task(number * step..total.min((number + 1) * step))
            };
            let results: Vec<_> = self.pool.install(|| numbers.map(run).collect());
            results.into_iter().try_for_each(|result| result.map(&mut take))?;
        }
        Ok(())
    }

    /// Checks the digest, and keeps the decoded table if memory allows.
    fn decode(&mut self) -> Result<()> {
        let table = &self.table.codes;
        let header = table.file().header();
        let fits = header.slots / 8 * u64::from(header.width) < usable_memory();
        let (mut digest, mut decoded) = (ValuesDigest::new(header.slots), Vec::new());
        let decode = |slots: Range<u64>| {
            let mut values = table.stripe(slots.start / STRIPE_SLOTS as u64)?;
            Ok((ValuesDigest::hash_stripe(&mut values), fits.then_some(values)))
        };
        self.in_order(
            ("decoding", "slots"),
            (header.slots, STRIPE_SLOTS as u64),
            decode,
            |(hash, values)| {
                digest.push(&hash);
                decoded.extend(values);
            },
        )?;
        self.decoded = decoded;
        if digest.finish() != header.values_digest {
            return Err(self.values().wrong("its values do not match the digest in its header"));
        }
        Ok(())
    }

    /// Returns the number of stored values.
    fn check_all(&self) -> Result<u64> {
        let (values, header) = (self.values(), self.table.codes.file().header());
        let (mut stored, mut counts) = (0, Counts::default());
        let check = |slots| values.check_block(slots);
        self.in_order(("checking", "slots"), (header.slots, header.block_slots), check, |block| {
            (stored, counts) = (stored + block.0, counts + block.1);
        })?;
        if counts != header.counts {
            let [claimed, found] = [header.counts, counts]
                .map(|it| format!("{} wins, {} losses and {} draws", it.wins, it.losses, it.draws));
            return Err(values.wrong(&format!("its header counts {claimed}, and it holds {found}")));
        }
        Ok(stored)
    }

    fn check_random(&self, positions: u64, seed: u64) -> Result<Counts> {
        let (values, mut counts) = (self.values(), Counts::default());
        let check = |numbers: Range<u64>| {
            let task_seed =
                xxhash_rust::xxh3::xxh3_64_with_seed(&numbers.start.to_le_bytes(), seed);
            values.check_random(numbers.end - numbers.start, &mut Rng::with_seed(task_seed))
        };
        self.in_order(("sampling", "positions"), (positions, SAMPLES_A_TASK), check, |it| {
            counts = counts + it
        })?;
        Ok(counts)
    }
}

/// A table's values, and the checks of them that run on every thread.
struct Values<'a, G: Tuned> {
    table: &'a GameTable<G>,
    decoded: &'a [Planes],
}

impl<G: Tuned> Values<'_, G> {
    #[inline(always)]
    fn in_slot(&self, slot: u64) -> Result<u64> {
        match self.decoded.get(slot as usize / STRIPE_SLOTS) {
            Some(stripe) => Ok(stripe.get(slot as usize % STRIPE_SLOTS)),
            None => self.through_cache(slot),
        }
    }

    #[inline(never)]
    fn through_cache(&self, slot: u64) -> Result<u64> {
        self.table.codes.get(slot)
    }

    #[inline(always)]
    fn code(&self, position: &G::Position) -> Result<u64> {
        let GameTable { game, metric, index, .. } = self.table;
        game.look_up(index, *metric, position, &|slot| self.in_slot(slot))
    }

    fn read(&self, position: &G::Position, code: u64) -> Value {
        self.table.game.decode(self.table.metric, position, code)
    }

    fn wrong(&self, fault: &str) -> Error {
        let file = self.table.codes.file().name();
        Error::new(ErrorKind::Damaged, format!("{file} is wrong: {fault}"))
            .with_remedy(Remedy::Replace)
    }

    /// Fails unless `code` follows from the position's children.
    #[inline]
    fn check(&self, position: &G::Position, code: u64) -> Result<()> {
        let expected =
            self.table.game.back_up(self.table.metric, position, |child| self.code(child))?;
        if code == expected {
            return Ok(());
        }
        let [stored, expected] = [code, expected]
            .map(|code| format!("{} (code {code})", self.read(position, code).outcome));
        let position = self.table.game.write(position);
        Err(self.wrong(&format!(
            "it has position {position} as a {stored}, but the moves make that a {expected}"
        )))
    }

    /// Checks the stored values of one block. Returns their number, and counts its positions.
    fn check_block(&self, slots: Range<u64>) -> Result<(u64, Counts)> {
        let (index, mut mask) =
            (&self.table.index, Planes::new(self.table.codes.file().header().block_slots as usize));
        mask.plane_mut(0).fill(Vector::ONES);
        index.mark_stored(VectorWidth::widest(), slots.start, mask.plane_mut(0))?;
        let (mut stored, mut counts) = (0, Counts::default());
        for (slot, is_stored) in slots.zip(mask.bits(0).iter().by_vals()) {
            let Some(position) = index.position(slot)? else { continue };
            if is_stored {
                self.check(&position, self.in_slot(slot)?)?;
                stored += 1;
            }
            if index.slot(&position)? == Some(slot) {
                let outcome = self.read(&position, self.code(&position)?).outcome;
                counts = counts + outcome.counted(index.copy_count(&position));
            }
        }
        Ok((stored, counts))
    }

    /// Checks so many random positions. A win is followed by the loss that it leads to, since in
    /// some games losses are too rare to be met by chance.
    fn check_random(&self, positions: u64, random: &mut Rng) -> Result<Counts> {
        let (mut counts, mut next) = (Counts::default(), None);
        for _ in 0..positions {
            let (is_follow_up, position) = match next.take() {
                Some(position) => (true, position),
                None => (false, self.random_position(random)?),
            };
            let code = self.code(&position)?;
            self.check(&position, code)?;
            let outcome = self.read(&position, code).outcome;
            counts = counts + outcome.counted(1);
            if outcome == Outcome::Win && !is_follow_up {
                next = self.stored_loss_after(&position)?;
            }
        }
        Ok(counts)
    }

    fn stored_loss_after(&self, position: &G::Position) -> Result<Option<G::Position>> {
        for (_, child) in self.table.game.options(position) {
            if self.is_stored(&child)?
                && self.read(&child, self.code(&child)?).outcome == Outcome::Loss
            {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    /// Whether the table holds a value for the position. Checking any other would prove nothing.
    fn is_stored(&self, position: &G::Position) -> Result<bool> {
        Ok(self.table.index.stored_slot(position)?.is_some())
    }

    /// Mostly a copy of a random slot's position; now and then one reached by random play.
    fn random_position(&self, random: &mut Rng) -> Result<G::Position> {
        let GameTable { game, index, .. } = self.table;
        let attempts = if random.u8(..32) == 0 { 0 } else { 1000 };
        for _ in 0..attempts {
            if let Some(position) = index.position(random.u64(..index.slots()))?
                && self.is_stored(&position)?
            {
                return Ok(random.choice(index.copies(&position)).unwrap_or(position));
            }
        }
        let (mut position, mut stored) = (game.start(), game.start());
        for _ in 0..random.usize(..LONGEST_PLAYOUT) {
            let Some((_, child)) = random.choice(game.options(&position)) else { break };
            position = child;
            if self.is_stored(&position)? && (!game.is_finished(&position) || random.bool()) {
                stored = position.clone();
            }
        }
        Ok(stored)
    }
}
