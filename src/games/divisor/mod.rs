//! The divisor game.

mod kernel;
mod rules;

use std::sync::Arc;

use self::kernel::DivisorKernel;
pub(crate) use self::rules::Divisor;
use self::rules::START;
use crate::error::{Error, Result};
use crate::game::{About, Game, Listed, Metric, Spec};
use crate::slabs::{Estimate, Solver};
use crate::table::{Layout, STRIPE_SLOTS, TableFile};
use crate::text::number;

const HIGHEST_LIMIT: u64 = 1_000_000_000;
/// No number up to the highest limit has more divisors.
const MOST_DIVISORS: u64 = 1344;

impl Listed for Divisor {
    const ABOUT: &'static [About] = &[About {
        name: "divisor",
        aliases: &["divisors", "divisor-game"],
        spec: "divisor:LIMIT",
        rules: "Play starts at 2. A move adds to the number one of its divisors, other than itself, \
                without going above the limit. Whoever cannot move loses.",
        notation: "A position is the number. A move is the divisor added, such as +3.",
        limits: "Limits from 2 to a billion.",
        example_spec: "divisor:12345",
        example_position: "12",
    }];

    fn from_spec(spec: &Spec) -> Result<Self> {
        spec.flags([])?;
        match number(spec.size()?)? {
            limit if (START.into()..=HIGHEST_LIMIT).contains(&limit) => {
                Ok(Self { limit: limit as u32 })
            }
            _ => {
                Err(Error::bad_input(format!("the limit must be from {START} to {HIGHEST_LIMIT}")))
            }
        }
    }
}

impl Game for Divisor {
    type Index = Self;

    fn spec(&self) -> String {
        format!("divisor:{}", self.limit)
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let (slots, small_divisors) = (self.slots(), f64::from(self.limit).ln() / 2.0 + 1.0);
        let general = Estimate::general(slots, slots, 0.0, self.largest_code(metric));
        let (table_bytes, moves) = match metric {
            Metric::Outcome => (slots / 800, 1.0),
            Metric::Nimber => (slots / 32, 3.0),
            Metric::Distance => (slots / 5 * 2, 3.0),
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

    fn index(&self, _stored: Option<&Arc<TableFile>>) -> Result<Self> {
        Ok(*self)
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(if metric == Metric::Nimber {
            MOST_DIVISORS
        } else {
            self.limit.into()
        })
    }

    fn solver<'a>(&'a self, _index: &'a Self, metric: Metric) -> Box<dyn Solver + 'a> {
        Box::new(DivisorKernel::new(self, metric, self.largest_code(metric)))
    }
}
