//! The games that requests name, kept open between requests.

use parking_lot::Mutex;

use crate::{Error, Metric, Prober, Result, Table, Tablebase};

const MOST_OPEN: usize = 32;
const LONGEST_SPEC: usize = 1000;

pub(super) struct Games {
    pub(super) tables: Tablebase,
    /// By their specs, the latest used last.
    open: Mutex<Vec<(String, Prober)>>,
}

impl Games {
    pub(super) fn new(tables: Tablebase) -> Self {
        // Specs come from strangers, and a table may be overwritten while the server runs.
        Self { tables: tables.read_files(false).memory_map(false), open: Mutex::default() }
    }

    /// The game that `spec` names, if it is one that may be served.
    pub(super) fn find(&self, spec: &str) -> Result<Table> {
        if spec.len() > LONGEST_SPEC {
            return Err(Error::bad_input(format!(
                "the server takes specs of up to {LONGEST_SPEC} bytes; use `tablebase probe` for more"
            )));
        }
        self.tables.table(spec)
    }

    /// Without a `metric`, the server's own is taken.
    pub(super) fn open(&self, spec: &str, metric: Option<Metric>) -> Result<Prober> {
        let table = self.find(spec)?;
        let (spec, mut open) = (table.spec(), self.open.lock());
        let prober = match open.iter().rposition(|(open, _)| *open == spec) {
            Some(place) => open.remove(place).1,
            None => self.tables.clone().metric(Metric::Outcome).open(&spec)?,
        };
        if open.len() == MOST_OPEN {
            open.remove(0);
        }
        open.push((spec, prober.clone()));
        prober.with_metric(metric.unwrap_or(table.metric()))
    }
}
