//! The general solver, for any game without cycles. It needs only rules and an index.
//!
//! Threads take slabs from the end of the game backward. A position whose children are not all
//! known yet waits on a stack while they are solved, so any index will do, and two threads that
//! meet merely find the same value twice.

use std::ops::Range;

use super::memo::Memo;
use crate::error::{Error, Result};
use crate::game::{Game, Metric, at_position, has_no};
use crate::metric::{Counts, OUT_OF_RANGE};
use crate::model::TableIndex;
use crate::progress::Cancel;
use crate::slabs::{Estimate, Kernel, StoredSlab, Worker};
use crate::table::STRIPE_SLOTS;
use crate::text::quote;

pub(crate) struct General<'a, R, I> {
    rules: &'a R,
    index: &'a I,
    metric: Metric,
    largest_code: u64,
    memo: Memo,
    slabs: Vec<Range<u64>>,
    moves_go_up: bool,
}

/// A position on the stack, and whether its unknown children have been stacked above it.
pub(crate) struct Waiting<Position> {
    position: Position,
    slot: u64,
    expanded: bool,
}

impl Estimate {
    /// For the general solver, on a game with about `moves` moves to try in each position and no
    /// code above `largest_code`.
    pub(crate) fn general(positions: u64, slots: u64, moves: f64, largest_code: u64) -> Self {
        const SECONDS_A_MOVE: f64 = 15e-9;
        let bits = largest_code.max(2).ilog2();
        Self {
            positions,
            table_bytes: slots / 16 * u64::from(bits),
            seconds: slots as f64 * (moves + 2.0) * SECONDS_A_MOVE,
            fixed_bytes: slots.saturating_mul(Memo::bytes_a_slot(largest_code)),
            // A stripe's values and their code, and five coded stripes while the table is assembled.
            thread_bytes: 7 * STRIPE_SLOTS as u64 / 8 * u64::from(bits),
            ..Self::default()
        }
    }
}

impl<'a, R: Game, I: TableIndex<Position = R::Position>> General<'a, R, I> {
    pub(crate) fn new(rules: &'a R, index: &'a I, metric: Metric, largest_code: u64) -> Self {
        let slots = index.slots();
        let size = (slots / 16).next_power_of_two().clamp(1 << 10, STRIPE_SLOTS as u64);
        let mut slabs: Vec<_> =
            (0..slots).step_by(size as usize).map(|at| at..slots.min(at + size)).collect();
        let (memo, moves_go_up) = (Memo::new(slots, largest_code), index.moves_go_up());
        if moves_go_up {
            slabs.reverse();
        }
        Self { rules, index, metric, largest_code, memo, slabs, moves_go_up }
    }

    /// Solves the position in `slot`, and whatever it needs.
    fn settle(
        &self,
        position: &R::Position,
        slot: u64,
        stack: &mut Vec<Waiting<R::Position>>,
        cancel: &Cancel,
    ) -> Result<u64> {
        if self.memo.get(slot).is_none() {
            stack.push(Waiting { position: position.clone(), slot, expanded: false });
        }
        let mut depth = 0;
        while let Some(Waiting { position, slot, expanded }) = stack.pop() {
            depth -= u64::from(expanded);
            if self.memo.get(slot).is_some() {
                continue;
            }
            let below = stack.len();
            let code = at_position(self.rules, &position, || self.back_up(&position, stack))?;
            if stack.len() == below {
                if code > self.largest_code && self.metric == Metric::Score {
                    return Err(has_no("this game", self.metric, OUT_OF_RANGE));
                }
                if code > self.largest_code {
                    let position = quote(&self.rules.write(&position));
                    return Err(Error::bad_input(format!(
                        "play from {position} can outlast the game's `longest_play`; raise that"
                    )));
                }
                self.memo.set(slot, code);
                continue;
            }
            stack.insert(below, Waiting { position, slot, expanded: true });
            // One position can need most of the table.
            cancel.check()?;
            depth += 1;
            if depth > self.index.slots() {
                return Err(Error::bad_input(
                    "the game can repeat a position, which its solver does not allow",
                ));
            }
        }
        Ok(self.memo.solved(slot))
    }

    /// The position's code, which means nothing if unknown children were added to `stack`.
    fn back_up(
        &self,
        position: &R::Position,
        stack: &mut Vec<Waiting<R::Position>>,
    ) -> Result<u64> {
        self.index.back_up(self.rules, self.metric, position, |child| {
            match self.index.slot(child)? {
                None => self.back_up(child, stack),
                Some(slot) => Ok(self.memo.get(slot).unwrap_or_else(|| {
                    stack.push(Waiting { position: child.clone(), slot, expanded: false });
                    0
                })),
            }
        })
    }
}

impl<R: Game, I: TableIndex<Position = R::Position>> Kernel for General<'_, R, I> {
    type Slab = ();
    type Scratch = Vec<Waiting<R::Position>>;
    const HOLDS_EVERYTHING: bool = true;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        stack: &mut Self::Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        let (slots, mut counts) = (&self.slabs[slab], Counts::default());
        for step in 0..slots.end - slots.start {
            let slot = if self.moves_go_up { slots.end - 1 - step } else { slots.start + step };
            let Some(position) = self.index.position(slot)? else { continue };
            let class = self.index.slot(&position)?.unwrap_or(slot);
            let code = self.settle(&position, class, stack, worker.cancel())?;
            if class == slot {
                let outcome = self.index.decode(self.metric, &position, code).outcome;
                counts = counts + outcome.counted(self.index.copy_count(&position));
            } else {
                self.memo.set(slot, code);
            }
        }
        self.memo.emit(worker)?;
        Ok(((), counts))
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, (): ()) -> Result<()> {
        self.memo.restore(stored, |slot| match self.index.position(slot)? {
            Some(position) => Ok(self.index.stored_slot(&position)? == Some(slot)),
            None => Ok(false),
        })
    }
}
