//! Checking a table against the plain rules. Nothing here, or in what it calls, is kernel code.
//!
//! In a game without cycles, a table in which every value follows from its children's is right.
//! With cycles that holds for distances, so outcomes are compared with those, and those checked.
//! That argument trusts the index to fold only equal positions together, so random positions are
//! also checked as a user would type them: unfolded, and reached by play.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::findings::Findings;
use super::plain::PlainCheck;
use super::receipt::{Receipt, Sampling};
use super::room::{LEAST_DECODED_BYTES, Room};
use crate::error::Result;
use crate::generate::Settings;
use crate::metric::Counts;
use crate::model::{FullCheck, Holder};
use crate::progress::{Cancel, Event};
use crate::store::{GameTable, Info, check_bytes};
use crate::sys::{ThreadPool, catch_out_of_memory, in_parallel, thread_pool, within_pool};
use crate::table::{Table, TableFile};
use crate::text::Sha256;

/// The random positions that follow a check of every value.
const UNFOLDED_AFTER_ALL: u64 = 20_000;
/// Random positions that one thread takes at a time.
const SAMPLES_A_TASK: u64 = 256;
/// Random positions seldom read a stripe twice, so they gain nothing from more decoded values.
const DECODED_FOR_SAMPLES_BYTES: u64 = 16 << 20;
/// A smaller table is checked within seconds, so one process keeps no journal for it.
const FEWEST_SLOTS_RESUMED: u64 = 1 << 24;

pub(crate) struct Checks<'a> {
    pub(crate) sampling: Sampling,
    pub(crate) settings: Settings<'a>,
    /// The game's table of distances, for a full check of one that lacks them.
    pub(crate) witness: Option<&'a GameTable>,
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

/// Of several processes, the first gets the receipt.
pub(crate) fn verify(
    table: &GameTable,
    checks: &Checks,
    report: &dyn Fn(Event),
) -> Result<Option<Receipt>> {
    catch_out_of_memory(|| {
        let (codes, is_full) = (&table.codes, checks.sampling.positions.is_none());
        let bulk = table.game.bulk_check.as_ref().filter(|_| is_full);
        let holder = Holder { codes: &codes.with_cache(LEAST_DECODED_BYTES), ..table.holder() };
        let mut bulk = bulk.map(|bulk| bulk.check(holder)).transpose()?;
        let part_bytes = bulk.as_ref().map_or(0, |bulk| bulk.part_bytes());
        let tables = 1 + u64::from(checks.witness.is_some());
        let Room { threads, decoded_bytes } =
            Room::new((codes.file(), tables), part_bytes, &checks.settings)?;
        let is_plain = is_full && bulk.is_none();
        let shared = bulk.as_mut().and_then(|bulk| bulk.decoded());
        let own = match checks.witness {
            // The witness is read at random, and the table then only in order.
            Some(_) => decoded_bytes / 8,
            None if is_plain || shared.is_some() => decoded_bytes,
            None => decoded_bytes.min(DECODED_FOR_SAMPLES_BYTES),
        };
        let witness = checks.witness.map(|witness| PlainCheck::new(witness, decoded_bytes - own));
        let mut plain = PlainCheck::new(table, own);
        shared.into_iter().for_each(|it| it.clone_from(&plain.decoded));
        plain.witness = witness.as_ref();
        let checker = Checker { codes, plain: &plain, checks, pool: thread_pool(threads)?, report };
        checker.run(bulk.as_deref().unwrap_or(&plain), table.game.spec.clone())
    })
}

struct Checker<'a> {
    codes: &'a Table,
    plain: &'a PlainCheck<'a>,
    checks: &'a Checks<'a>,
    pool: ThreadPool,
    report: &'a dyn Fn(Event),
}

impl Checker<'_> {
    fn run(&self, full: &dyn FullCheck, spec: String) -> Result<Option<Receipt>> {
        let Checks { sampling: Sampling { positions: sample, seed }, ref settings, .. } =
            *self.checks;
        let (file, cancel) = (self.codes.file(), &settings.cancel);
        if sample.is_some() && !settings.leads() {
            return Ok(None);
        }
        let (sound, sha256) = within_pool(&self.pool, || {
            rayon::join(|| check_bytes(file, cancel), || sha256(file, cancel))
        });
        let (sha256, slots) = (sound.and(sha256)?, file.header().slots);
        let (mut checked, mut stored_values) = (vec!["checksums"], 0);
        if sample.is_none() {
            let needs_journal = slots >= FEWEST_SLOTS_RESUMED || settings.processes.size() > 1;
            // The journals of `NAME.tb` then lie in `NAME.check.tb.partial`.
            let path =
                file.path().filter(|_| needs_journal).map(|it| it.with_extension("check.tb"));
            let findings = Findings::new(self.codes, full, self.plain);
            match findings.gather((&sha256, path), settings, &self.pool, self.report)? {
                Some(stored) => stored_values = stored,
                None => return Ok(None),
            }
            checked.extend(["values_digest", "all_values", "counts"]);
        }
        let sampled = self.check_random(sample.unwrap_or(UNFOLDED_AFTER_ALL.min(4 * slots)))?;
        checked.push("random_positions");
        Ok(Some(Receipt {
            table: Info::new(file, spec),
            sha256,
            version: env!("CARGO_PKG_VERSION"),
            checked,
            stored_values,
            random_positions: sampled.positions(),
            random_losses: sampled.losses,
            seed,
        }))
    }

    /// The positions, and the fault that is reported, depend on the seed and not on the threads.
    fn check_random(&self, total: u64) -> Result<Counts> {
        let (plain, seed, cancel) =
            (self.plain, self.checks.sampling.seed, &self.checks.settings.cancel);
        let check = |task: u64| {
            cancel.check()?;
            let first = task * SAMPLES_A_TASK;
            let mut random = Rng::with_seed(xxh3_64_with_seed(&first.to_le_bytes(), seed));
            plain.check_random(SAMPLES_A_TASK.min(total - first), &mut random)
        };
        let (tasks, batch) = (total.div_ceil(SAMPLES_A_TASK), 16 * self.pool.current_num_threads());
        let mut counts = Counts::default();
        for first in (0..tasks).step_by(batch) {
            let done = first * SAMPLES_A_TASK;
            (self.report)(Event::Progress { stage: "sampling", unit: "positions", done, total });
            let count = (tasks - first).min(batch as u64) as usize;
            for found in
                within_pool(&self.pool, || in_parallel(count, &|it| check(first + it as u64)))
            {
                counts = counts + found?;
            }
        }
        Ok(counts)
    }
}
