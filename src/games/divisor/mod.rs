//! The divisor game: its kernel, and what that takes.

mod kernel;
mod rules;

use std::sync::Arc;

use self::kernel::DivisorKernel;
pub(crate) use self::rules::Divisor;
use crate::error::Result;
use crate::game::Metric;
use crate::model::{AnyIndex, Goal, IndexOf, Tabulation, Tuned, any_index};
use crate::slabs::{Estimate, Solver};
use crate::table::{Layout, STRIPE_SLOTS};

/// No number up to the highest limit has more divisors.
const MOST_DIVISORS: u64 = 1344;

impl Divisor {
    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(match metric {
            Metric::Nimber => MOST_DIVISORS,
            _ => self.limit.into(),
        })
    }
}

impl Tuned for Divisor {
    fn spec(&self) -> String {
        format!("divisor:{}", self.limit)
    }
}

impl Tabulation for Divisor {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let (slots, small_divisors) = (self.slots(), f64::from(self.limit).ln() / 2.0 + 1.0);
        let general = Estimate::general(slots, slots, 0.0, self.largest_code(metric));
        let (table_bytes, moves) = match metric {
            Metric::Outcome => (slots / 800, 1.0),
            Metric::Nimber => (slots / 32, 3.0),
            _ => (slots / 5 * 2, 3.0),
        };
        Ok(Estimate {
            table_bytes,
            seconds: slots as f64 * small_divisors * moves * 10e-9,
            thread_bytes: (slots.min(STRIPE_SLOTS as u64) as f64 * (2.0 * small_divisors + 4.0))
                as u64
                + general.thread_bytes,
            ..general
        })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        Box::new(DivisorKernel::new(self, metric, self.largest_code(metric)))
    }
}
