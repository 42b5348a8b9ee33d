//! Generating a table, and opening and closing a prober.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tablebase::{Error, Event, Prober, Tablebase};

use crate::arguments::{self, Text, required};
use crate::status::{Message, Out, Status, guarded};

const NO_MEMORY_MAP: u32 = 1;
const MEMORY_MAP: u32 = 2;

/// `tablebase_budget`.
#[repr(C)]
struct Budget {
    seconds: f64,
    memory_bytes: u64,
    threads: u32,
}

impl Budget {
    fn apply(&self, tables: Tablebase) -> tablebase::Result<Tablebase> {
        if self.seconds.is_nan() || self.seconds < 0.0 {
            return Err(Error::bad_input("a budget's `seconds` must be 0 or more, or INFINITY"));
        }
        let time = Duration::try_from_secs_f64(self.seconds).unwrap_or(Duration::MAX);
        let tables = tables.time(time).threads(self.threads as usize);
        Ok(if self.memory_bytes == 0 { tables } else { tables.memory(self.memory_bytes) })
    }
}

type Progress = extern "C" fn(*mut c_void, *const c_char, u64, u64) -> bool;

#[unsafe(no_mangle)]
extern "C" fn tablebase_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_generate(
    folder: Text,
    spec: Text,
    metric: i32,
    threads: u32,
    progress: Option<Progress>,
    context: *mut c_void,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let tables = Tablebase::new(folder.read("folder")?)
            .metric(arguments::metric(metric)?)
            .threads(threads as usize)
            .cancel_on(is_cancelled.clone());
        let report = |event| {
            let (stage, done, total) = match event {
                Event::Progress { stage, done, total, .. } => (stage, done, total),
                Event::Waiting => ("waiting", 0, 0),
                _ => return,
            };
            let stage = CString::new(stage).unwrap_or_default();
            if progress.is_some_and(|progress| !progress(context, stage.as_ptr(), done, total)) {
                is_cancelled.store(true, Relaxed);
            }
        };
        tables.table(spec.read("spec")?)?.generate(None, report).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_open(
    folder_or_url: Text,
    spec: Text,
    metric: i32,
    flags: u32,
    prober: Out<Option<Box<Prober>>>,
    error: Out<Message>,
) -> Status {
    tablebase_open_within(folder_or_url, spec, metric, flags, None, prober, error)
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_open_within(
    folder_or_url: Text,
    spec: Text,
    metric: i32,
    flags: u32,
    budget: Option<&Budget>,
    prober: Out<Option<Box<Prober>>>,
    error: Out<Message>,
) -> Status {
    guarded(error, || {
        let prober = required(prober, "prober")?.write(None);
        let tables =
            Tablebase::new(folder_or_url.read("folder_or_url")?).metric(arguments::metric(metric)?);
        let tables = match flags {
            0 => tables,
            MEMORY_MAP | NO_MEMORY_MAP => tables.memory_map(flags == MEMORY_MAP),
            _ => {
                let fault = "`flags` must be 0, TABLEBASE_MEMORY_MAP or TABLEBASE_NO_MEMORY_MAP";
                return Err(Error::bad_input(fault));
            }
        };
        let tables = budget.into_iter().try_fold(tables, |tables, budget| budget.apply(tables))?;
        *prober = Some(Box::new(tables.open(spec.read("spec")?)?));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn tablebase_close(prober: Option<Box<Prober>>) {
    guarded(None, || {
        drop(prober);
        Ok(())
    });
}
