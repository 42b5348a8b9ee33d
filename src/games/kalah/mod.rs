//! Kalah, the mancala game that is won by the larger store.

mod index;
mod kernel;
mod rules;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::index::KalahIndex;
use self::kernel::{KalahKernel, Rows};
pub(crate) use self::rules::Kalah;
use crate::error::{Error, Result};
use crate::game::Metric;
use crate::model::{AnyIndex, Goal, IndexOf, Parts, Tabulation, Tuned, any_index};
use crate::search::tree_of;
use crate::slabs::{Estimate, Solver};
use crate::table::{Layout, MOST_SLOTS, STRIPE_SLOTS};

const SECONDS_A_POSITION: f64 = 25e-9;

impl Tuned for Kalah {
    fn spec(&self) -> String {
        self.standard_spec()
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.tree(|game| Some(tree_of(game)))
    }
}

impl Tabulation for Kalah {
    fn estimate(&self, _: Metric) -> Result<Estimate> {
        let (index, seeds) = (KalahIndex::new(*self), self.table_seeds());
        let slots = index.slots();
        if slots > MOST_SLOTS {
            return Err(Error::bad_input(format!(
                "the positions of up to {seeds} seeds are too many for any table; choose an \
                 endgame, such as endgame=12"
            )));
        }
        let [few, many] = [seeds / 2, seeds.div_ceil(2)].map(|seeds| index.rows_with(seeds));
        Ok(Estimate {
            positions: slots,
            table_bytes: slots / 2,
            seconds: slots as f64 * SECONDS_A_POSITION,
            fixed_bytes: slots,
            // The largest slab when coded, in a buffer that may have doubled.
            thread_bytes: 2 * few * many + few * Rows::BYTES_A_ROW + 8 * STRIPE_SLOTS as u64,
            ..Estimate::default()
        })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        let index = KalahIndex::new(*self);
        any_index(self, Arc::new(index))
    }

    fn solver<'a>(&'a self, Goal { index, smaller, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(KalahKernel::new(index.get(), smaller))
    }
}
