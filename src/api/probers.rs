//! Keeping games open between requests.

use parking_lot::Mutex;

use super::prober::Prober;
use super::table::Table;
use crate::error::Result;
use crate::metric::Metric;

/// The probers of the games that were last asked about, for a server or the like. They keep their
/// tables open, and what they have solved on the spot. Use one for each
/// [`Tablebase`](crate::Tablebase).
#[derive(Debug)]
pub struct Probers {
    most: usize,
    /// By their specs, the latest used last.
    open: Mutex<Vec<(String, Prober)>>,
}

impl Probers {
    /// It keeps at most so many.
    pub fn new(most: usize) -> Self {
        Self { most, open: Mutex::default() }
    }

    /// The same as [`Table::prober`], but for sharing the one that is kept.
    pub fn of(&self, table: &Table) -> Result<Prober> {
        let (spec, mut open) = (table.spec(), self.open.lock());
        let prober = match open.iter().rposition(|(open, _)| *open == spec) {
            Some(place) => open.remove(place).1,
            None => table.with_metric(Metric::Outcome).prober()?,
        };
        open.push((spec, prober.clone()));
        if open.len() > self.most {
            open.remove(0);
        }
        prober.with_metric(table.metric())
    }
}
