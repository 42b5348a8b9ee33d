//! What the machine has, what a table needs, and how the one is shared out to the other.

use std::fs;
use std::path::Path;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use super::run::Settings;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Game;
use crate::slabs::{Budget, resident_bytes};
use crate::text::{bytes, rounded};

/// The program's code and libraries, and the buffers that write the table.
const PROGRAM_BYTES: u64 = 10 << 20;
/// What a cap must allow beyond the expected peak, since the small slabs that are dropped and read
/// back leave holes in the heap.
const SLACK_BYTES: u64 = 8 << 20;
/// A thread's stack, coder and share of the assembly.
const THREAD_BYTES: u64 = 2 << 20;
const MOST_THREADS: usize = 4096;

/// What generating a table will take on this machine.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Plan {
    pub(crate) game: String,
    pub(crate) metric: &'static str,
    pub(crate) positions: u64,
    /// The expected peak.
    pub(crate) memory_bytes: u64,
    /// The smallest cap that would do.
    pub(crate) least_memory_bytes: u64,
    /// At the peak, when journal and table are both on disk.
    pub(crate) disk_bytes: u64,
    pub(crate) seconds: f64,
    pub(crate) threads: usize,
    #[serde(rename = "lower_bound", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_lower_bound: bool,
    #[serde(skip)]
    pub(crate) budget: Budget,
    #[serde(skip)]
    pub(crate) spreadable: bool,
    #[serde(skip)]
    cap: Cap,
}

#[derive(Clone, Copy, Debug)]
enum Cap {
    Asked(u64),
    Machine(u64),
}

impl Plan {
    pub(crate) fn new(game: &impl Game, settings: &Settings) -> Result<Self> {
        game.check_metric(settings.metric)?;
        let estimate = game.estimate(settings.metric)?;
        let held = resident_bytes().unwrap_or(0);
        let usable = usable_memory(held) / settings.team.size_on_this_machine() as u64;
        let cap = settings
            .memory
            .filter(|&asked| asked <= usable)
            .map_or(Cap::Machine(usable), Cap::Asked);
        let (Cap::Asked(limit) | Cap::Machine(limit)) = cap;
        let (fixed, each) = (
            estimate.fixed_bytes.saturating_add(PROGRAM_BYTES + settings.team.library_bytes()),
            estimate.thread_bytes + THREAD_BYTES,
        );
        let threads = match settings.threads {
            0 => cores()
                .min((limit.saturating_sub(fixed).saturating_sub(SLACK_BYTES) / each).max(1)
                    as usize),
            asked => checked_threads(asked)?,
        };
        let in_use = fixed.saturating_add(each * threads as u64);
        let least = in_use.saturating_add(SLACK_BYTES);
        // Both leave room for what the threads allocate between two looks at the budget.
        let budget = Budget {
            kept_bytes: limit.saturating_sub(least) / 8 * 7,
            resident_bytes: (limit / 16 * 15).saturating_sub(each * threads as u64 / 2),
        };
        Ok(Self {
            game: game.spec(),
            metric: settings.metric.name(),
            positions: estimate.positions,
            memory_bytes: in_use.saturating_add(estimate.kept_bytes.min(budget.kept_bytes)),
            least_memory_bytes: least,
            disk_bytes: estimate.table_bytes.saturating_add(1300).saturating_mul(2),
            seconds: estimate.seconds
                / if estimate.spreadable { threads.min(cores()) as f64 } else { 1.0 },
            threads,
            is_lower_bound: estimate.is_lower_bound,
            budget,
            spreadable: estimate.spreadable,
            cap,
        })
    }

    /// Fails, with the figures, unless the memory and the disk under `folder` will do. An earlier
    /// run has already taken `written` bytes of that disk.
    pub(crate) fn check(&self, folder: &Path, written: u64) -> Result<()> {
        let (least, mut faults) = (self.least_memory_bytes, Vec::new());
        match self.cap {
            Cap::Asked(cap) if cap < least => faults.push(format!(
                "at least {} of memory, and the cap is {} (the least that would do is --memory {}M)",
                bytes(least),
                bytes(cap),
                least.div_ceil(1 << 20)
            )),
            Cap::Machine(usable) if usable < least => faults.push(format!(
                "at least {} of memory, and {} can be used here",
                bytes(least),
                bytes(usable)
            )),
            _ => {}
        }
        let free =
            folder.ancestors().chain([Path::new(".")]).find_map(|it| fs4::available_space(it).ok());
        if let Some(free) = free.filter(|free| free.saturating_add(written) < self.disk_bytes) {
            let (needed, folder) = (bytes(self.disk_bytes), folder.display());
            faults.push(format!("about {needed} of disk, and {folder} has {} free", bytes(free)));
        }
        if faults.is_empty() {
            return Ok(());
        }
        let (game, positions, faults) =
            (&self.game, rounded(self.positions as f64), faults.join("; and "));
        let message = format!(
            "{game} has {positions} positions and needs {faults}. Give it more room, or choose a smaller game"
        );
        Err(Error::new(ErrorKind::TooLarge, message))
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn checked_threads(threads: usize) -> Result<usize> {
    if threads > MOST_THREADS {
        return Err(Error::bad_input(format!(
            "--threads is limited to {MOST_THREADS}; 0 takes all cores"
        )));
    }
    Ok(threads)
}

/// A pool of `threads` threads, or of one for each core if that is 0.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let threads = if threads == 0 { cores() } else { checked_threads(threads)? };
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
        Error::new(
            ErrorKind::TooLarge,
            format!("cannot start {threads} threads: {cause}; try fewer"),
        )
    })
}

/// A safe share of what is `held` already and what is free on the machine, within the limit of
/// this container or batch job.
pub(crate) fn usable_memory(held: u64) -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let free = if system.total_memory() == 0 { u64::MAX } else { system.available_memory() };
    let machine = free.saturating_add(held);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    machine.min(control_group_limit(&groups, Path::new("/sys/fs/cgroup"))) / 10 * 8
}

/// The tightest memory limit on the control groups in `groups` and on those above them. sysinfo
/// looks at the top group only, which misses the limits of Slurm and systemd.
fn control_group_limit(groups: &str, root: &Path) -> u64 {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let limit = |group: &Path| {
            fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.min().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory.max", "9000\n"),
            ("job/memory.max", "5000\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, limit).unwrap();
        }
        for (groups, limit) in [
            ("0::/job/step\n", 5000),
            ("0::/\n", 9000),
            ("5:cpu:/job\n4:memory:/docker/abc\n", 7000),
            ("", u64::MAX),
        ] {
            assert_eq!(control_group_limit(groups, root.path()), limit, "{groups}");
        }
    }
}
