//! Coins: the first move takes some but not all of a heap, and each later move at most as many as
//! the last. Taking the last coin wins.
//!
//! Allowing one coin more adds one move, so each value follows from its neighbour's in one step.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::Result;
use crate::game::numbers::{pair, triangular_cell, triangular_slot, within};
use crate::game::{About, AnyPosition, Diagram, Game, Metric, Spec, Visit};
use crate::metric::Backup;
use crate::model::{
    AnyIndex, Census, Goal, IndexOf, Parts, TableIndex, Tabulation, Tuned, any_index,
};
use crate::slabs::{Estimate, Solver, Task};
use crate::solve::Whole;
use crate::sys::reserve_large;
use crate::table::Layout;

/// Keeps the code of any distance within 16 bits.
const MOST_COINS: u64 = 10_000;

pub(crate) struct Coins {
    heap: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Turn {
    left: u64,
    most: u64,
}

impl Turn {
    fn after_taking(self, taken: u64) -> Self {
        Self { left: self.left - taken, most: taken }
    }

    /// Being allowed more coins than there are changes nothing.
    fn slot(self) -> u64 {
        triangular_slot(self.left, self.most.min(self.left))
    }
}

impl Game for Coins {
    type Position = Turn;
    type Move = u64;

    const ABOUT: About = About::new("coins:20", "12,4")
        .spec("coins:N")
        .rules(
            "From a heap of N coins, the first move takes 1 to N-1, and each later move 1 up to \
             what the last move took. Taking the last coin wins.",
        )
        .notation(
            "A position is left,most: the coins left and the most that may be taken. A move is \
             the number taken.",
        )
        .limits("Up to 10,000 coins.")
        .stage("size of the heap")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { heap: spec.number("the number of coins", 1..=MOST_COINS)? })
    }

    fn start(&self) -> Turn {
        Turn { left: self.heap, most: self.heap - 1 }
    }

    fn moves(&self, turn: &Turn, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        (1..=turn.most.min(turn.left)).try_for_each(|taken| visit(taken, &turn.after_taking(taken)))
    }

    fn parse(&self, text: &str) -> Result<Turn> {
        let (left, most) = pair(text, "left,most")?;
        Ok(Turn { left: within("the coins left", left, 0, self.heap)?, most })
    }

    fn write(&self, turn: &Turn) -> String {
        format!("{},{}", turn.left, turn.most)
    }

    fn write_move(&self, taken: &u64, _: &Self::Position) -> String {
        taken.to_string()
    }

    fn diagram(&self, turn: &Turn) -> Option<Diagram> {
        Some(Diagram::heaps([turn.left]))
    }

    fn cells_touched(&self, _: &Turn, _: &u64) -> Vec<usize> {
        vec![0]
    }

    fn stage(&self, turn: &Turn) -> u64 {
        turn.left
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.heap)
    }

    fn fit(&self, turn: &Turn, host: &Self) -> Option<Turn> {
        (turn.left <= host.heap).then_some(*turn)
    }

    fn smallest_table(&self, turn: &Turn) -> Option<String> {
        Some(Self { heap: turn.left.max(1) }.spec())
    }
}

impl Layout for Coins {
    fn slots(&self) -> u64 {
        triangular_slot(self.heap + 1, 0)
    }

    fn block_slots(&self) -> usize {
        1 << 16
    }
}

impl TableIndex for Coins {
    type Position = Turn;

    fn slot(&self, turn: &Turn) -> Result<Option<u64>> {
        Ok(Some(turn.slot()))
    }

    fn position(&self, slot: u64) -> Result<Option<Turn>> {
        let (left, most) = triangular_cell(slot);
        Ok(Some(Turn { left, most }))
    }
}

impl Coins {
    fn codes(&self, metric: Metric, task: &Task) -> Result<Vec<u16>> {
        let mut codes: Vec<u16> = Vec::new();
        reserve_large(&mut codes, self.slots() as usize);
        for left in 0..=self.heap {
            let (mut backup, mut is_settled) = (Backup::new(metric), false);
            for most in 0..=left {
                if most > 0 && !is_settled {
                    let child = Turn { left, most }.after_taking(most).slot();
                    is_settled = backup.add_move(codes[child as usize].into(), false, 0).is_break();
                }
                codes.push(backup.normal_code(metric) as u16);
            }
            task.advance(left + 1)?;
        }
        Ok(codes)
    }
}

impl Tuned for Coins {
    fn spec(&self) -> String {
        format!("coins:{}", self.heap)
    }

    fn add_parts(parts: Parts<Self>) -> Parts<Self> {
        parts.census()
    }
}

impl Tabulation for Coins {
    fn estimate(&self, metric: Metric) -> Result<Estimate> {
        let slots = self.slots();
        let is_outcome = metric == Metric::Outcome;
        Ok(Estimate {
            positions: slots,
            table_bytes: self.heap * if is_outcome { 4 } else { 40 },
            seconds: slots as f64 * if is_outcome { 12e-9 } else { 25e-9 },
            fixed_bytes: 2 * slots,
            ..Estimate::default()
        })
    }

    fn table_index(self: Arc<Self>, _: IndexOf) -> Result<Arc<dyn AnyIndex>> {
        any_index(self.clone(), self)
    }

    fn solver<'a>(&'a self, Goal { metric, .. }: Goal<'a>) -> Box<dyn Solver + 'a> {
        let solve = move |task: &Task| self.codes(metric, task);
        Box::new(Whole { index: self, metric, solve })
    }
}

impl Census for Coins {
    /// Takes never grow, so the last was the only one, or followed others that were no smaller. A
    /// turn that may take every coin stands for all with a higher limit too.
    fn is_reachable(&self, turn: &AnyPosition) -> Option<bool> {
        let &Turn { left, most } = turn.get();
        Some(match self.heap - left {
            0 => most == self.heap - 1,
            taken if most >= left => taken >= left,
            taken => most > 0 && (taken == most || taken >= 2 * most),
        })
    }
}
