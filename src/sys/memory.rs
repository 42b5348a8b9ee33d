//! The memory that this process holds, and how much more it may take.
//!
//! Three things limit that: what is free on the machine, the control group of a container or batch
//! job, and `ulimit`.

use std::fs;
use std::path::Path;

/// The address space of a thread's stack.
const STACK_BYTES: u64 = 2 << 20;
/// The address space that the GNU C library reserves for each heap but the first.
const HEAP_BYTES: u64 = 64 << 20;

/// The memory that this process holds, if the system tells.
pub(crate) fn resident_bytes() -> Option<u64> {
    memory_stats::memory_stats().map(|held| held.physical_mem as u64)
}

/// A safe share of the memory that this process could take beyond what it holds.
pub(crate) fn usable_memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // On macOS, what is "available" includes the pages that other programs are using. Elsewhere
    // the two figures are the same.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let free =
        if system.total_memory() == 0 { u64::MAX } else { system.available_memory().min(unused) };
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let in_group =
        control_group_room(&groups, Path::new("/sys/fs/cgroup"), resident_bytes().unwrap_or(0));
    let addressable =
        address_space_left().map_or(u64::MAX, |left| left - extra_heaps(left) * HEAP_BYTES);
    free.min(in_group).min(addressable) / 10 * 8
}

/// What a thread's stack takes from [`usable_memory`] without being resident. Only `ulimit` counts that.
pub(crate) fn idle_stack_bytes() -> u64 {
    address_space_left().map_or(0, |_| STACK_BYTES)
}

/// How many heaps to allow beside the first: as many as fit in a quarter of the `address_space`.
fn extra_heaps(address_space: u64) -> u64 {
    address_space / 4 / HEAP_BYTES
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set.
#[cfg(target_os = "linux")]
fn address_space_left() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let held = memory_stats::memory_stats()?;
    let left = |resource, held| Some(getrlimit(resource).current?.saturating_sub(held as u64));
    let limits = [left(Resource::As, held.virtual_mem), left(Resource::Data, held.physical_mem)];
    limits.into_iter().flatten().min()
}

#[cfg(not(target_os = "linux"))]
fn address_space_left() -> Option<u64> {
    None
}

/// To be called before starting threads. The GNU C library gives each a heap of its own, which
/// would soon use up a `ulimit -v`. Under one, they are made to share heaps.
pub(crate) fn fit_allocator_to_limits() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(left) = address_space_left() {
        let most_by_default = 8 * std::thread::available_parallelism().map_or(1, usize::from);
        let heaps = (1 + extra_heaps(left)).min(most_by_default as u64);
        #[allow(unsafe_code, reason = "no safe wrapper sets the allocator's options")]
        // SAFETY: the call takes two integers, and only bears on heaps that are made later.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, heaps as i32)
        };
    }
}

/// The names under which one version of control groups tells of memory.
struct Controller {
    folder: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which the system drops when it needs room.
    reclaimable: [&'static str; 2],
}

const VERSION_1: Controller = Controller {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    reclaimable: ["total_active_file", "total_inactive_file"],
};

const VERSION_2: Controller = Controller {
    folder: "",
    // Past `memory.high` a process is not killed, but slowed almost to a stop.
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    reclaimable: ["active_file", "inactive_file"],
};

impl Controller {
    /// What is left under the limit of one `group`, which uses at least the bytes `held`.
    fn room(&self, group: &Path, held: u64) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let number = |file: &str| read(file).trim().parse::<u64>().ok();
        let limit = self.limits.iter().copied().filter_map(number).min()?;
        let cached = |line: &str| {
            let (name, bytes) = line.split_once(' ')?;
            bytes.parse::<u64>().ok().filter(|_| self.reclaimable.contains(&name))
        };
        let cached = read("memory.stat").lines().filter_map(cached).sum();
        let used = number(self.usage).unwrap_or(0).saturating_sub(cached);
        Some(limit.saturating_sub(used.max(held)))
    }
}

/// The least that is left in the control groups in `groups` and in those above them. sysinfo looks
/// at the top group only, which misses the limits of Slurm and systemd.
fn control_group_room(groups: &str, root: &Path, held: u64) -> u64 {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let controller = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|it| it == "memory") => VERSION_1,
            _ => return None,
        };
        let room = |group| controller.room(&root.join(controller.folder).join(group), held);
        Path::new(group).ancestors().filter_map(room).min()
    });
    rooms.min().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_room_above_the_process_counts_and_cached_files_do_not() {
        let root = tempfile::tempdir().unwrap();
        for (file, content) in [
            ("memory.max", "9000\n"),
            ("job/memory.max", "5000\n"),
            ("job/memory.high", "max\n"),
            ("job/memory.current", "4900\n"),
            (
                "job/memory.stat",
                "anon 3000\nfile 1900\nshmem 400\ninactive_file 1000\nactive_file 500\n",
            ),
            ("job/step/memory.max", "2000\n"),
            ("job/step/memory.current", "200\n"),
            ("service/memory.max", "8000\n"),
            ("service/memory.high", "3000\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
            ("memory/memory.usage_in_bytes", "6000\n"),
            (
                "memory/memory.stat",
                "inactive_file 1\ntotal_inactive_file 1500\ntotal_active_file 500\n",
            ),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, content).unwrap();
        }
        for (groups, room) in [
            ("0::/job/step\n", 1600),
            ("0::/service/worker\n", 2900),
            ("0::/\n", 8900),
            ("5:cpu:/job\n4:memory:/docker/abc\n", 3000),
            ("", u64::MAX),
        ] {
            assert_eq!(control_group_room(groups, root.path(), 100), room, "{groups}");
        }
    }
}
