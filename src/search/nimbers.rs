//! Whether a position has some nimber n, which is so just if it loses beside a Nim heap of n.
//!
//! Of a position in several parts, the nimbers of all but the largest are found and added to the
//! heap, and only the question is asked of that one. The method is Lemoine and Viennot's, from
//! "Nimbers are inevitable".

use std::ops::{ControlFlow, Range};

use super::scale::Known;
use super::space::Space;
use super::transpositions::Key;
use super::walk::{MOST_MOVES_HELD, Stop, Stopped, Walk};
use crate::bits::{Simd, vectorised};
use crate::game::{Bounds, Metric, has_no};
use crate::metric::Reason;

#[derive(Clone)]
struct Part<P> {
    position: P,
    key: Key,
    size: u32,
}

/// A position beside a heap.
#[derive(Clone)]
struct Sum {
    /// Those whose nimbers are not yet in the heap, among [`Nimbers::parts`]. The largest is last.
    parts: Range<usize>,
    heap: i32,
    /// The least is tried first.
    cost: (u32, i32),
}

// With closures in place of these, each search would compile its own sorts.
impl<P> Part<P> {
    fn size(&self) -> u32 {
        self.size
    }
}

impl Sum {
    fn cost(&self) -> (u32, i32) {
        self.cost
    }
}

pub(super) struct Nimbers<'a, S: Space> {
    pub(super) walk: Walk<'a, S>,
    /// The moves of all the positions of the path, end to end, and their parts.
    sums: Vec<Sum>,
    parts: Vec<Part<S::Position>>,
}

impl<'a, S: Space> Nimbers<'a, S> {
    pub(super) fn new(walk: Walk<'a, S>) -> Self {
        Self { walk, sums: Vec::new(), parts: Vec::new() }
    }

    pub(super) fn has_nimber(
        &mut self,
        position: &S::Position,
        heap: i32,
    ) -> Result<bool, Stopped> {
        Self::split(self.walk.space, position, &mut self.parts);
        for part in &mut self.parts {
            part.key = self.walk.key(&part.position);
        }
        self.walk.look_about(0, 0)?;
        self.parts.sort_unstable_by_key(Part::size);
        self.loses(Sum { parts: 0..self.parts.len(), heap, cost: (0, 0) })
    }

    #[inline(always)]
    fn split(space: &S, position: &S::Position, parts: &mut Vec<Part<S::Position>>) {
        let part = |position: &S::Position, size| Part {
            position: position.clone(),
            key: Key::default(),
            size,
        };
        if !space.parts(
            position,
            #[inline(always)]
            |it, size| parts.push(part(it, size)),
        ) {
            parts.push(part(position, 0));
        }
    }

    fn loses(&mut self, Sum { mut parts, mut heap, .. }: Sum) -> Result<bool, Stopped> {
        let Some(largest) = parts.next_back() else { return Ok(heap == 0) };
        for part in parts {
            let (part, mut nimber) = (self.parts[part].clone(), 0);
            while !self.is(&part, nimber)? {
                nimber += 1;
            }
            heap ^= nimber;
        }
        self.is(&self.parts[largest].clone(), heap)
    }

    fn is(&mut self, part: &Part<S::Position>, nimber: i32) -> Result<bool, Stopped> {
        vectorised!(self.walk.width, |simd| self.visit(simd, part, nimber))
    }

    #[inline(always)]
    fn visit(
        &mut self,
        simd: impl Simd,
        part: &Part<S::Position>,
        nimber: i32,
    ) -> Result<bool, Stopped> {
        loop {
            if let Some(is_it) = self.walk.entry(part.key).known.is_nimber(nimber) {
                return Ok(is_it);
            }
            let at_a_glance = self.at_a_glance(&part.position)?;
            let (entered, held) =
                (self.walk.enter(part.key, nimber), [self.sums.len(), self.parts.len()]);
            let known = match at_a_glance.is_nimber(nimber) {
                Some(_) => Ok(at_a_glance),
                None => self.try_moves(simd, part, nimber),
            };
            self.sums.truncate(held[0]);
            self.parts.truncate(held[1]);
            let is_it = known.as_ref().is_ok_and(|known| known.nimber() == Some(nimber));
            if self.walk.leave(&part.position, entered, known.map(|it| (it, 0)))? {
                return Ok(is_it);
            }
        }
    }

    /// From the ending, a table or the game's bounds.
    #[inline(always)]
    fn at_a_glance(&mut self, position: &S::Position) -> Result<Known, Stopped> {
        if let Some(ending) = self.walk.space.ending(position) {
            let nimber = Metric::Nimber.code_of_ending(ending).map_err(|it| self.refused(it))?;
            return Ok(Known::of_nimber(nimber as i32, true));
        }
        let value = self.walk.leaf(position);
        if let Some(nimber) = value.and_then(|value| value.nimber) {
            return Ok(Known::of_nimber(nimber as i32, true));
        }
        let bounds = value.map_or_else(|| self.walk.space.bounds(position), Bounds::of);
        Ok(match (bounds.low, bounds.high) {
            (_, ..0) => Known::of_nimber(0, true),
            (1.., _) => Known::of_nimber(0, false),
            _ => Known::default(),
        })
    }

    #[cold]
    fn refused(&mut self, reason: Reason) -> Stopped {
        self.walk.stopped(Stop::Failed(has_no("this game", Metric::Nimber, reason)))
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        simd: impl Simd,
        part: &Part<S::Position>,
        nimber: i32,
    ) -> Result<Known, Stopped> {
        let Self { walk, sums, parts } = self;
        let (first, first_part, mut keeps_turn) = (sums.len(), parts.len(), false);
        let _ = walk.space.moves(
            &part.position,
            true,
            #[inline(always)]
            |child| {
                let start = parts.len();
                Self::split(walk.space, &child.position, parts);
                sums.push(Sum { parts: start..parts.len(), heap: nimber, cost: (0, !child.rank) });
                keeps_turn |= child.keeps_turn;
                if sums.len() < MOST_MOVES_HELD {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        );
        for Part { position, key, .. } in &mut parts[first_part..] {
            *key = walk.key(position);
            simd.prefetch(walk.shared.table.bucket(*key));
        }
        walk.look_about(sums.len() - first, sums.len())?;

        // What is proved already settles some moves, and rules out each nimber that one leads to.
        // All moves are looked at, since each nimber that is ruled out may answer a later question.
        let (mut ruled_out, mut kept, mut is_refuted) = (Known::default(), first, false);
        for nth in first..sums.len() {
            let (mut sum, mut last) = (sums[nth].clone(), Known::default());
            let mut open = sum.parts.start;
            for place in sum.parts.clone() {
                let known = walk.entry(parts[place].key).known;
                if let Some(nimber) = known.nimber() {
                    sum.heap ^= nimber;
                } else {
                    sum.cost.0 += 1 << (parts[place].size / 3).min(24);
                    parts.swap(open, place);
                    (open, last) = (open + 1, known);
                }
            }
            sum.parts.end = open;
            is_refuted |= sum.parts.is_empty() && sum.heap == 0;
            match sum.parts.len() {
                0 => ruled_out.0 |= Known::of_nimber(sum.heap ^ nimber, false).0,
                1 if last.is_nimber(sum.heap).is_some() => {}
                count => {
                    // The more nimbers a part does not have, the likelier is the one asked for.
                    sum.cost.0 >>= if count == 1 { last.0.count_ones() } else { 0 };
                    parts[sum.parts.clone()].sort_unstable_by_key(Part::size);
                    (sums[kept], kept) = (sum, kept + 1);
                }
            }
        }
        if keeps_turn {
            return Err(self.refused("a move can keep the turn"));
        }
        if is_refuted {
            return Ok(ruled_out);
        }
        sums.truncate(kept);
        sums[first..].sort_unstable_by_key(Sum::cost);

        // A move may be made on the board, or take from the heap. One that is put off goes last.
        let mut next = first;
        while let Some(sum) = self.sums.get(next).cloned() {
            let largest = self.parts[sum.parts.end - 1].key;
            let mark = self.walk.mark(largest, sum.heap).filter(|_| next > first && next < kept);
            next += 1;
            if mark.as_ref().is_some_and(|mark| !mark.take()) {
                self.sums.push(sum);
                continue;
            }
            let loses = self.loses(sum);
            mark.inspect(|mark| mark.clear());
            if loses? {
                return Ok(Known(ruled_out.0 | Known::of_nimber(nimber, false).0));
            }
        }
        for smaller in 0..nimber {
            if ruled_out.is_nimber(smaller).is_none() && self.is(part, smaller)? {
                return Ok(Known::of_nimber(smaller, true));
            }
        }
        Ok(Known::of_nimber(nimber, true))
    }
}
