//! Whether a distance or a score is above a bar: alpha-beta search with a window of no width.
//!
//! The answer is a bound that settles the question, and often says more. A win is worth less with
//! each move that it takes, so the question whether it comes within so many moves looks no deeper.
//! That is how a game with cycles is searched: what is proved holds whatever repeats.

use std::ops::ControlFlow;

use super::scale::{Known, Scale};
use super::space::{Child, Space};
use super::transpositions::Key;
use super::walk::{MOST_MOVES_HELD, Stop, Stopped, Walk};
use crate::bits::{Simd, vectorised};
use crate::error::Error;
use crate::game::{Bounds, Metric, has_no};
use crate::metric::{MOST_POINTS, OUT_OF_RANGE};

/// Below this, searching a child costs less than waiting for all their lookups.
const WORK_WORTH_A_LOOKUP: u64 = 6;

/// A move that is still to be tried.
#[derive(Clone)]
struct Waiting<P> {
    child: Child<P>,
    key: Key,
    /// Among all the moves, from 1.
    place: u8,
}

pub(super) struct Ordered<'a, S: Space> {
    pub(super) walk: Walk<'a, S>,
    is_scored: bool,
    /// Those of all the positions of the path, end to end.
    waiting: Vec<Waiting<S::Position>>,
}

/// How a child's value becomes that of the move to it.
#[derive(Clone, Copy)]
struct Step {
    sign: i32,
    points: i32,
    /// 1 for distances, where a move brings any value nearer to a draw, though never to one.
    decay: i32,
}

impl Step {
    #[inline(always)]
    fn of<P>(child: &Child<P>, is_scored: bool) -> Self {
        Self {
            sign: 2 * i32::from(child.keeps_turn) - 1,
            points: child.points as i32,
            decay: (!is_scored).into(),
        }
    }

    #[inline(always)]
    fn value(self, of_child: i32) -> i32 {
        let value = self.sign * of_child;
        value + self.points - self.decay * (i32::from(value > 1) - i32::from(value < -1))
    }

    #[inline(always)]
    fn bounds(self, Bounds { low, high }: Bounds) -> Bounds {
        let (one, other) = (self.value(low), self.value(high));
        Bounds { low: one.min(other), high: one.max(other) }
    }

    /// The child's bar, whose answer settles whether the move is above this one.
    #[inline(always)]
    fn bar(self, bar: i32) -> i32 {
        let bar = bar - self.points + self.decay * (i32::from(bar > 0) - i32::from(bar < -1));
        if self.sign > 0 { bar } else { -bar - 1 }
    }
}

impl<'a, S: Space> Ordered<'a, S> {
    pub(super) fn new(walk: Walk<'a, S>) -> Self {
        Self { is_scored: walk.shared.scale == Scale::Score, walk, waiting: Vec::new() }
    }

    /// For a position whose `bounds` do not settle it: a lower bound above `bar`, or else an upper
    /// bound that is not.
    pub(super) fn above(
        &mut self,
        position: &S::Position,
        key: Key,
        bounds: Bounds,
        bar: i32,
    ) -> Result<i32, Stopped> {
        vectorised!(self.walk.width, |simd| self.visit(simd, position, (key, bounds), bar))
    }

    #[inline(always)]
    fn visit(
        &mut self,
        simd: impl Simd,
        position: &S::Position,
        (key, mut bounds): (Key, Bounds),
        bar: i32,
    ) -> Result<i32, Stopped> {
        loop {
            let entry = self.walk.entry(key);
            bounds = bounds.and(entry.known.bounds());
            if bounds.settling(bar).is_none()
                && let Some(value) = self.walk.leaf(position)
            {
                bounds = bounds.and(Bounds::of(value));
            }
            if let Some(bound) = bounds.settling(bar) {
                return Ok(bound);
            }
            let (entered, first) = (self.walk.enter(key, bar), self.waiting.len());
            let found = self.try_moves(simd, position, bar, entry.best);
            self.waiting.truncate(first);
            let proved = found.map(|(bound, best)| {
                if bound > bar {
                    bounds.low = bound
                } else {
                    bounds.high = bound
                }
                (Known::of_bounds(bounds), best)
            });
            if self.walk.leave(position, entered, proved)? {
                return Ok(if bounds.low > bar { bounds.low } else { bounds.high });
            }
        }
    }

    /// The answer, with the place of any move that is above the bar. The ways to stop early come
    /// cheapest first.
    #[inline(always)]
    fn try_moves(
        &mut self,
        simd: impl Simd,
        position: &S::Position,
        bar: i32,
        favourite: u8,
    ) -> Result<(i32, u8), Stopped> {
        let Self { ref mut walk, is_scored, ref mut waiting } = *self;
        let (first, mut best, mut count, mut most_points) = (waiting.len(), i32::MIN, 0_usize, 0);

        // A move may be settled at a glance.
        let _ = walk.space.moves(
            position,
            false,
            #[inline(always)]
            |mut child| {
                (count, most_points) = (count + 1, child.points.unsigned_abs().max(most_points));
                match Step::of(&child, is_scored).bounds(child.bounds).settling(bar) {
                    Some(bound) => best = best.max(bound),
                    None => {
                        let place = count.try_into().unwrap_or(u8::MAX);
                        child.rank =
                            if place == favourite { i32::MAX } else { child.rank.max(-i32::MAX) };
                        waiting.push(Waiting { child, key: Key::default(), place });
                    }
                }
                let is_done = best > bar || waiting.len() >= MOST_MOVES_HELD;
                if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        if count == 0 || most_points > MOST_POINTS as u64 {
            return Err(walk.stopped(Stop::Failed(fault(count))));
        }
        if best > bar {
            walk.look_about(count, 0)?;
            return Ok((best, 0));
        }

        // Or by what is proved already. All the lookups are under way at once.
        for Waiting { child, key, .. } in &mut waiting[first..] {
            *key = walk.key(&child.position);
            simd.prefetch(walk.table().bucket(*key));
        }
        walk.look_about(count, waiting.len())?;
        let looked_up =
            if walk.usual_work() >= WORK_WORTH_A_LOOKUP { first } else { waiting.len() };
        for Waiting { child, key, place } in &mut waiting[looked_up..] {
            child.bounds = child.bounds.and(walk.entry(*key).known.bounds());
            let low = Step::of(child, is_scored).bounds(child.bounds).low;
            if low > bar {
                return Ok((low, *place));
            }
        }

        // Or else by search. A move that is put off goes to the end of the list.
        let (mut next, end) = (first, waiting.len());
        while next < self.waiting.len() {
            let mut chosen = next;
            if next < end {
                // The first of the highest rank, which is then marked as tried.
                let all = &mut self.waiting[first..end];
                let order =
                    |nth: usize| i64::from(all[nth].child.rank) << 32 | i64::from(!(nth as u32));
                let highest = !((0..all.len()).map(order).fold(i64::MIN, i64::max) as u32) as usize;
                (all[highest].child.rank, chosen) = (i32::MIN, first + highest);
            }
            let tried @ Waiting { key, place, .. } = self.waiting[chosen].clone();
            let step = Step::of(&tried.child, is_scored);
            let mark = self.walk.mark(key, step.bar(bar)).filter(|_| next > first && next < end);
            next += 1;
            if mark.as_ref().is_some_and(|mark| !mark.take()) {
                self.waiting.push(tried);
                continue;
            }
            let bound = self.above(&tried.child.position, key, tried.child.bounds, step.bar(bar));
            mark.inspect(|mark| mark.clear());
            best = best.max(step.value(bound?));
            if best > bar {
                return Ok((best, place));
            }
        }
        Ok((best, 0))
    }
}

#[cold]
fn fault(moves: usize) -> Error {
    match moves {
        0 => Error::bad_input(
            "`search_moves` has left out every move of a position; keep a best one",
        ),
        _ => has_no("this game", Metric::Score, OUT_OF_RANGE),
    }
}
