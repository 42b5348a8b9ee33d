//! Multiply: from 1, each move multiplies the number by 2 to 9. Reaching the target or more wins.
//!
//! The number `n` has slot `n - 1`. From the target on the game is over, and nothing is stored.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use crate::error::Result;
use crate::game::numbers::{plain_size, within};
use crate::game::{About, Game, Index, Listed, Metric, Notation, Rules, Spec};
use crate::slabs::Estimate;
use crate::table::{Layout, TableFile};
use crate::text::{normalise, number};

const FACTORS: RangeInclusive<u64> = 2..=9;
const LARGEST_TARGET: u64 = 1_000_000_000;

#[derive(Clone)]
pub(crate) struct Multiply {
    target: u64,
}

impl Listed for Multiply {
    const ABOUT: &'static [About] = &[About {
        name: "multiply",
        aliases: &["multiplication"],
        spec: "multiply:TARGET",
        rules: "The number starts at 1, and a move multiplies it by 2 to 9. Whoever reaches the \
                target or more wins.",
        notation: "A position is the number. A move is the factor, such as *4.",
        limits: "Targets from 2 to 1,000,000,000.",
        example_spec: "multiply:1000",
        example_position: "56",
    }];

    fn from_spec(spec: &Spec) -> Result<Self> {
        Ok(Self { target: plain_size(spec, "the target", 2, LARGEST_TARGET)? })
    }
}

impl Rules for Multiply {
    type Position = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        1
    }

    fn moves(
        &self,
        &number: &u64,
        mut visit: impl FnMut(u64, &u64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if number >= self.target {
            return ControlFlow::Continue(());
        }
        FACTORS.rev().try_for_each(|factor| visit(factor, &(number * factor)))
    }
}

impl Notation for Multiply {
    fn parse(&self, text: &str) -> Result<u64> {
        within("the number", number(&normalise(text))?, 1, (self.target - 1) * FACTORS.end())
    }

    fn write(&self, number: &u64) -> String {
        number.to_string()
    }

    fn write_move(&self, factor: &u64) -> String {
        format!("*{factor}")
    }
}

impl Layout for Multiply {
    fn slots(&self) -> u64 {
        self.target - 1
    }
}

impl Index for Multiply {
    type Position = u64;
    const MOVES_GO_UP: bool = true;

    fn slot(&self, &number: &u64) -> Result<Option<u64>> {
        Ok((number < self.target).then(|| number - 1))
    }

    fn position(&self, slot: u64) -> Result<Option<u64>> {
        Ok(Some(slot + 1))
    }
}

impl Game for Multiply {
    type Index = Self;

    fn spec(&self) -> String {
        format!("multiply:{}", self.target)
    }

    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let estimate =
            Estimate::general(self.slots(), self.slots(), 2.0, self.largest_code(metric));
        // The values come in a few long runs, so little is stored beyond the directory.
        Ok(Estimate { table_bytes: self.slots() / 256, ..estimate })
    }

    fn index(&self, _stored: Option<&Arc<TableFile>>) -> Result<Self> {
        Ok(self.clone())
    }

    fn largest_code(&self, metric: Metric) -> u64 {
        metric.largest_code(u64::from(self.target.ilog2()) + 1)
    }
}
