//! Nimbers and distances from a kernel that only knows how to find losses.
//!
//! Such a kernel computes, for many positions at once, `found = no child is marked`. Each metric
//! is a ladder of these passes that differ in what *marked* means:
//!
//! - **Outcome**, one rung: a child is marked if it is found.
//! - **Nimber** `n`: the same, among the positions that no lower rung found.
//! - **Distance** `d`: a child is marked if rung `d - 1` found it. By turns, a rung finds the
//!   positions lost within `d` moves, or those not won within `d` moves.
//!
//! The marks of earlier slabs are read off their finished values.

use smallvec::SmallVec;

use crate::bits::{Buffer, Planes, Simd, Vector, VectorWidth, vectorised};
use crate::error::Result;
use crate::game::{Metric, Outcome, Value};

/// How many vectors ahead a plane is asked for from memory.
const AHEAD: usize = 16;

/// Which positions a pass takes as marked.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rung {
    Lost,
    Nimber(u64),
    /// Lost in fewer moves than this.
    LostBefore(u64),
    /// Not won in fewer moves than this.
    NotWonBefore(u64),
}

impl Rung {
    /// The rung that marks the losses in values of this metric.
    pub(crate) fn losses(metric: Metric) -> Self {
        if metric == Metric::Nimber { Self::Nimber(0) } else { Self::Lost }
    }

    /// Whether a position that is won without a move must be ruled out of this pass. Its misère
    /// nimber is 1, which that rung finds by itself.
    pub(crate) fn rules_out_won_endings(self) -> bool {
        !matches!(self, Self::Nimber(1..))
    }

    /// The marks of the positions in `length` vectors of `values` from `first` on.
    #[inline(always)]
    pub(crate) fn marks<'a>(
        self,
        width: VectorWidth,
        values: &'a Planes,
        (first, length): (usize, usize),
        buffer: &'a mut Buffer,
    ) -> &'a [Vector] {
        if matches!(self, Self::Lost) && values.width() > 0 {
            return &values.plane(0)[first..first + length];
        }
        let marks = buffer.room(length);
        self.mark(width, values, first, marks);
        marks
    }

    #[inline(never)]
    fn mark(self, width: VectorWidth, values: &Planes, first: usize, marks: &mut [Vector]) {
        let plane = |plane: usize| &values.plane(plane)[first..first + marks.len()];
        let planes = SmallVec::<[_; 8]>::from_iter((0..values.width()).map(plane));
        let (planes, distances) = (&planes[..], planes.get(2..).unwrap_or(&[]));
        vectorised!(width, |simd| for (at, marks) in marks.iter_mut().enumerate() {
            let lost = planes.first().map_or(Vector::ZEROS, |plane| plane[at]);
            *marks = match self {
                Self::Lost => lost,
                Self::Nimber(nimber) => compare(simd, planes, at, nimber).1,
                Self::LostBefore(moves) => simd.and(lost, compare(simd, distances, at, moves).0),
                Self::NotWonBefore(moves) => {
                    simd.or(lost, simd.not(compare(simd, distances, at, moves + 1).0))
                }
            };
        });
    }
}

/// Which numbers, held in one vector of some planes, are less than `other` and which equal it.
#[inline(always)]
fn compare(simd: impl Simd, planes: &[&[Vector]], at: usize, other: u64) -> (Vector, Vector) {
    let (mut less, mut equal) = (Vector::ZEROS, Vector::ONES);
    if other >> planes.len() != 0 {
        return (equal, less);
    }
    for plane in (0..planes.len()).rev() {
        simd.prefetch(planes[plane].as_ptr().wrapping_add(at + AHEAD));
        let (bits, wanted) = (planes[plane][at], Vector([(other >> plane & 1).wrapping_neg(); 8]));
        less = simd.or(less, simd.and(equal, simd.and_not(wanted, bits)));
        equal = simd.and_not(equal, simd.xor(wanted, bits));
    }
    (less, equal)
}

/// The buffers for climbing a ladder.
#[derive(Default)]
pub(crate) struct Ladder {
    unsettled: Buffer,
    found: Buffer,
    previous: Buffer,
}

impl Ladder {
    /// Fills `values`, which are zero, with the codes of `length` vectors of positions.
    ///
    /// `mark_positions` clears the bits that are no positions. `pass(rung, found, marks)` gets in
    /// `found` the positions ruled out already and leaves there those it finds. `marks` holds the
    /// marks of these same positions, or is `None` if they are `found` itself.
    pub(crate) fn climb(
        &mut self,
        width: VectorWidth,
        (metric, misere): (Metric, bool),
        (values, length): (&mut Planes, usize),
        mark_positions: impl FnOnce(&mut [Vector]),
        mut pass: impl FnMut(Rung, &mut [Vector], Option<&[Vector]>) -> Result<()>,
    ) -> Result<()> {
        // Outcomes take one pass, straight into the values.
        let length = if metric == Metric::Outcome { 0 } else { length };
        let (unsettled, mut found) = (self.unsettled.room(length), self.found.room(length));
        if length > 0 {
            unsettled.fill(Vector::ONES);
            mark_positions(unsettled);
        }
        // Before the first rung, no position is lost and none is won.
        let mut previous = self.previous.zeros(if metric == Metric::Distance { length } else { 0 });
        if metric == Metric::Distance && !misere {
            previous.copy_from_slice(unsettled);
        }
        for height in 0.. {
            let seeks_losses = metric != Metric::Distance || (height % 2 == 0) != misere;
            let (rung, target, marks) = if metric == Metric::Outcome {
                (Rung::Lost, values.plane_mut(0), None)
            } else if metric == Metric::Nimber {
                vectorised!(width, |simd| for (found, &unsettled) in
                    found.iter_mut().zip(&*unsettled)
                {
                    *found = simd.not(unsettled);
                });
                (Rung::Nimber(height), &mut *found, None)
            } else {
                found.fill(Vector::ZEROS);
                let rung = if seeks_losses { Rung::NotWonBefore } else { Rung::LostBefore };
                (rung(height), &mut *found, Some(&*previous))
            };
            pass(rung, target, marks)?;
            let (outcome, flip) = if seeks_losses {
                (Outcome::Loss, Vector::ZEROS)
            } else {
                (Outcome::Win, Vector::ONES)
            };
            let code = metric.encode(Value { nimber: Some(height), ..outcome.after(height) });
            settle(width, values, unsettled, found, flip, code);
            if unsettled.iter().all(|&positions| positions == Vector::ZEROS) {
                break;
            }
            if metric == Metric::Distance {
                std::mem::swap(&mut found, &mut previous);
            }
        }
        Ok(())
    }
}

/// Gives `code` to the unsettled positions among `found ^ flip`.
fn settle(
    width: VectorWidth,
    values: &mut Planes,
    unsettled: &mut [Vector],
    found: &[Vector],
    flip: Vector,
    code: u64,
) {
    vectorised!(width, |simd| for (at, (unsettled, &found)) in
        unsettled.iter_mut().zip(found).enumerate()
    {
        let settled = simd.and(*unsettled, simd.xor(found, flip));
        if simd.differing_words(settled, Vector::ZEROS) == 0 {
            continue;
        }
        *unsettled = simd.xor(*unsettled, settled);
        let mut planes = code;
        while planes != 0 {
            let bits = &mut values.plane_mut(planes.trailing_zeros() as usize)[at];
            *bits = simd.or(*bits, settled);
            planes &= planes - 1;
        }
    });
}

/// For estimates: roughly what a metric's [`Ladder`] takes, in passes and in bit planes.
pub(super) struct Climb {
    pub(super) rungs: u64,
    pub(super) planes: u64,
    /// The table's size over that of the outcomes.
    pub(super) coded_planes: f64,
    pub(super) scratch_planes: u64,
}

impl Climb {
    /// On a rectangle nimbers stay far below the `longest` game, and distances rather below it.
    pub(super) fn on_rectangle(metric: Metric, longest: u64) -> Self {
        Self::new(metric, longest, if metric == Metric::Nimber { 15 } else { longest * 3 / 4 })
    }

    /// For a game that lasts up to `longest` moves, and whose values are up to `highest`.
    pub(super) fn new(metric: Metric, longest: u64, highest: u64) -> Self {
        let width = |code: u64| u64::from(code.max(1).ilog2()) + 1;
        let (rungs, planes, coded_planes, scratch_planes) = match metric {
            Metric::Outcome => (1, 1, 1.0, 0),
            Metric::Nimber => (longest / 2 + 1, width(highest), 3.2, 3),
            _ => (longest, width(metric.largest_code(highest)), 3.2, 4),
        };
        Self { rungs, planes, coded_planes, scratch_planes }
    }
}
