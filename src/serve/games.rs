//! The games that requests name, kept open between requests.

use crate::{Error, Info, Metric, Prober, Probers, Result, Table, Tablebase};

const MOST_OPEN: usize = 32;
const LONGEST_SPEC: usize = 1000;

pub(super) struct Games {
    pub(super) tables: Tablebase,
    /// Named by whoever started the server, and so allowed to come from files.
    offered: Vec<Table>,
    probers: Probers,
}

impl Games {
    pub(super) fn new(tables: Tablebase, offered: Vec<Table>) -> Self {
        Self { tables: tables.read_files(false), offered, probers: Probers::new(MOST_OPEN) }
    }

    /// The spec under which a stored table is served, if it is.
    pub(super) fn spec_of(&self, info: &Info) -> Option<String> {
        let is_it = |table: &&Table| {
            Metric::ALL.iter().any(|&it| table.with_metric(it).file_name() == info.file_name())
        };
        self.offered
            .iter()
            .find(is_it)
            .cloned()
            .or_else(|| self.find(&info.game).ok())
            .map(|it| it.spec())
    }

    /// The game that `spec` names, if it is one that may be served.
    pub(super) fn find(&self, spec: &str) -> Result<Table> {
        if spec.len() > LONGEST_SPEC {
            return Err(Error::bad_input(format!(
                "the server takes specs of up to {LONGEST_SPEC} bytes; use `tablebase probe` for more"
            )));
        }
        let offered = self.offered.iter().find(|table| table.spec() == spec);
        offered.cloned().map_or_else(|| self.tables.table(spec), Ok)
    }

    /// Without a `metric`, the server's own is taken.
    pub(super) fn open(&self, spec: &str, metric: Option<Metric>) -> Result<Prober> {
        let table = self.find(spec)?;
        self.probers.of(&table.with_metric(metric.unwrap_or(table.metric())))
    }
}
