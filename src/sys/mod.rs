//! All that differs between operating systems: Linux and other Unix systems, Windows, and
//! WebAssembly, which has no files and tells nothing of its memory.
//!
//! No other module has code for one system.

mod allocation;
mod files;
mod folder_lock;
mod kept_file;
mod lock;
mod memory;
mod per_process;
mod threads;

pub(crate) use allocation::{Atomics, Pages, catch_out_of_memory, collect_large, reserve_large};
pub(crate) use files::{
    HAS_FILES, MAPS_ARE_SAFE, begin_sync, free_disk_bytes, map, open_regular, read_at,
    rename_durably, set_read_ahead, write_at,
};
pub(crate) use folder_lock::FolderLock;
pub(crate) use kept_file::KeptFile;
pub(crate) use lock::Lock;
pub(crate) use memory::{fit_allocator_to_limits, idle_stack_bytes, resident_bytes, usable_memory};
pub(crate) use per_process::PerProcess;
pub(crate) use threads::{
    HAS_THREADS, ThreadPool, Work, cores, each_on_threads, in_parallel, on_a_pool,
    on_so_many_threads, on_threads, run_by, thread_count, thread_pool, thread_seconds,
    try_in_parallel, within_pool,
};
