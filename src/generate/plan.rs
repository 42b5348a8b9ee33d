//! What the machine has, what a table needs, and how the one is shared out to the other.

use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::settings::Settings;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::model::Model;
use crate::slabs::Budget;
use crate::sys;
use crate::text::{bytes, rounded};

/// The program's code and libraries, and the buffers that write the table.
const PROGRAM_BYTES: u64 = 10 << 20;
/// What a cap must allow beyond the memory in use, since the small slabs that are dropped and read
/// back leave holes in the heap.
const SLACK_BYTES: u64 = 8 << 20;
/// A thread's stack, coder and share of the assembly.
const THREAD_BYTES: u64 = 2 << 20;

/// What generating a table will take on this machine. It serializes to the object that
/// `generate --dry-run --json` prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The spec.
    pub game: String,
    /// The name of the metric.
    pub metric: &'static str,
    /// Symmetric copies included.
    pub positions: u64,
    /// The expected peak, rounded up to a cap that would do.
    pub memory_bytes: u64,
    /// The smallest cap that would do.
    pub least_memory_bytes: u64,
    /// At the peak, when the work in progress lies beside the table.
    pub disk_bytes: u64,
    /// The size of the finished file.
    pub table_bytes: u64,
    /// The time, roughly.
    pub seconds: f64,
    /// The threads that would be used.
    pub threads: usize,
    /// Whether the positions are estimated, from a sample of play or by the game, and not counted.
    pub is_estimated: bool,
    /// Whether the game is larger than this, by an amount that only solving will tell. The JSON then
    /// has `null` for what is unknown, and the bounds as `least_positions` and `least_disk_bytes`.
    pub is_lower_bound: bool,
    /// Signs of a slip in the game's file that leave no value in doubt.
    pub warnings: Vec<String>,
    /// The error that generating would end with at once, for want of memory or disk.
    pub refusal: Option<Error>,
    pub(crate) budget: Budget,
    pub(crate) spreadable: bool,
    /// Whether the index takes a search, whose files other processes can read.
    pub(crate) searches: bool,
    /// The cap that was asked for, and the highest that the machine allows.
    asked_bytes: Option<u64>,
    usable_bytes: u64,
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_known = !self.is_lower_bound;
        let mut object = json!({
            "game": self.game,
            "metric": self.metric,
            "positions": is_known.then_some(self.positions),
            "memory_bytes": is_known.then_some(self.memory_bytes),
            "least_memory_bytes": self.least_memory_bytes,
            "disk_bytes": is_known.then_some(self.disk_bytes),
            "table_bytes": is_known.then_some(self.table_bytes),
            "seconds": is_known.then_some(self.seconds),
            "threads": self.threads,
        });
        if self.is_lower_bound {
            object["lower_bound"] = true.into();
            object["least_positions"] = self.positions.into();
            object["least_disk_bytes"] = self.disk_bytes.into();
        } else if self.is_estimated {
            object["estimated"] = true.into();
        }
        if !self.warnings.is_empty() {
            object["warnings"] = json!(self.warnings);
        }
        object.serialize(serializer)
    }
}

impl Plan {
    pub(crate) fn new(game: &Model, settings: &Settings) -> Result<Self> {
        game.check_metric(settings.metric)?;
        let estimate = game.estimate(settings.metric)?;
        let held_outside_cap =
            if settings.caps_whole_process { 0 } else { sys::resident_bytes().unwrap_or(0) };
        let usable = settings.usable_bytes();
        let limit = settings.memory.map_or(usable, |asked| asked.min(usable));
        let (fixed, each) = (
            estimate.fixed_bytes.saturating_add(PROGRAM_BYTES + settings.processes.library_bytes()),
            estimate.thread_bytes + THREAD_BYTES + sys::idle_stack_bytes(),
        );
        let room = limit.saturating_sub(fixed).saturating_sub(SLACK_BYTES);
        let threads = settings.threads_within(room, each)?;
        let in_use = fixed.saturating_add(each * threads as u64);
        let least = in_use.saturating_add(SLACK_BYTES);
        // Both leave room for what the threads allocate between two looks at the budget.
        let budget = Budget {
            cache_bytes: limit.saturating_sub(least) / 8 * 7,
            resident_bytes: (limit / 16 * 15)
                .saturating_sub(each * threads as u64 / 2)
                .saturating_add(held_outside_cap),
        };
        Ok(Self {
            game: game.spec.clone(),
            metric: settings.metric.name(),
            positions: estimate.positions,
            memory_bytes: in_use
                .saturating_add(estimate.cache_bytes.min(budget.cache_bytes))
                .max(least),
            least_memory_bytes: least,
            disk_bytes: estimate.disk_bytes(limit.saturating_sub(in_use)),
            table_bytes: estimate.file_bytes(),
            seconds: estimate.seconds
                / if estimate.spreadable { threads.min(sys::cores()) as f64 } else { 1.0 },
            threads,
            is_estimated: estimate.is_rough,
            is_lower_bound: estimate.is_lower_bound,
            warnings: Vec::new(),
            refusal: None,
            budget,
            spreadable: estimate.spreadable,
            searches: estimate.stores_keys,
            asked_bytes: settings.memory,
            usable_bytes: usable,
        })
    }

    /// Fails, with the figures, unless the memory and the disk under `folder` will do. An earlier
    /// run has already taken `written` bytes of that disk.
    pub(crate) fn check(&self, folder: &Path, written: u64) -> Result<()> {
        let (least, mut faults, mut remedy) = (self.least_memory_bytes, Vec::new(), None);
        if self.usable_bytes < least {
            let [least, usable] = [least, self.usable_bytes].map(bytes);
            faults.push(format!("at least {least} of memory, and {usable} can be used here"));
        } else if let Some(cap) = self.asked_bytes.filter(|&cap| cap < least) {
            faults.push(format!(
                "at least {} of memory, and the cap is {}",
                bytes(least),
                bytes(cap)
            ));
            remedy = (!self.is_lower_bound).then_some(Remedy::AllowMemory(least));
        }
        let roughly = if self.is_lower_bound { "more than " } else { "about " };
        let free = sys::free_disk_bytes(folder);
        if let Some(free) = free.filter(|free| free.saturating_add(written) < self.disk_bytes) {
            let ([needed, free], folder) = ([self.disk_bytes, free].map(bytes), folder.display());
            faults.push(format!("{roughly}{needed} of disk, and {folder} has {free} free"));
            // No cap would do.
            remedy = None;
        }
        if faults.is_empty() {
            return Ok(());
        }
        let (game, positions, faults) =
            (&self.game, rounded(self.positions as f64), faults.join("; and "));
        let roughly = if self.is_estimated { roughly } else { "" };
        let message = format!(
            "{game} has {roughly}{positions} positions and needs {faults}. Give it more room, or \
             choose a smaller game"
        );
        Err(remedy.into_iter().fold(Error::new(ErrorKind::TooLarge, message), Error::with_remedy))
    }
}
