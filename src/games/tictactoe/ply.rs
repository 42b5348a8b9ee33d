//! The values of one ply of a class: all its sets of O with one side to move.
//!
//! The caller says which positions have a child of some kind. Those with a lost child are won, those
//! left with a drawn child are drawn, and the rest are lost. Distances then come from the
//! [`Ladder`], which is shown only the positions that are not drawn.

use super::folded::Folded;
use crate::bits::{
    Buffer, Planes, Simd, VECTOR_BITS, Vector, VectorWidth, count_ones, vectorised, words,
};
use crate::error::Result;
use crate::game::Metric;
use crate::kernels::{Ladder, Rung};
use crate::metric::Counts;

/// The bit of a code that is set for a draw, by either metric.
const DRAW_PLANE: usize = 1;

/// The children that one pass looks for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Drawn,
    /// Every rung wants a game that is over and lost, and none wants one that is over and won.
    Marked(Rung),
}

impl Wanted {
    /// Those among `length` vectors of `values` from `first` on, unless there are none.
    #[inline(always)]
    pub(super) fn among<'a>(
        self,
        width: VectorWidth,
        values: &'a Planes,
        (first, length): (usize, usize),
        buffer: &'a mut Buffer,
    ) -> Option<&'a [Vector]> {
        let marks = match self {
            Self::Drawn if values.width() <= DRAW_PLANE => return None,
            Self::Drawn => &values.plane(DRAW_PLANE)[first..first + length],
            Self::Marked(rung) => rung.marks(width, values, (first, length), buffer),
        };
        words(marks).iter().any(|&word| word != 0).then_some(marks)
    }
}

/// Marks the positions that have a wanted child, in a folded array.
pub(super) type Gather<'a> = &'a mut dyn FnMut(Wanted, &mut Parents);

/// The array that a [`Gather`] fills in. It is cleared on first use, as many passes find nothing.
pub(super) struct Parents<'a> {
    bits: &'a mut [Vector],
    is_cleared: bool,
}

impl Parents<'_> {
    #[inline(always)]
    pub(super) fn bits(&mut self) -> &mut [Vector] {
        if !std::mem::replace(&mut self.is_cleared, true) {
            self.bits.fill(Vector::ZEROS);
        }
        self.bits
    }
}

/// What a ply is, and what is asked of it.
pub(super) struct Ply<'a> {
    pub(super) metric: Metric,
    pub(super) misere: bool,
    pub(super) sets: Folded,
    /// Not folded: the sets of O that hold a line.
    pub(super) lined: &'a [Vector],
}

impl Ply<'_> {
    /// Turns the positions with a lost child into the `lost` ones, and those with a drawn child into
    /// the `drawn` ones. That array is empty if there are none.
    #[inline(always)]
    fn sort_outcomes(&self, simd: impl Simd, lost: &mut [Vector], drawn: &mut [Vector]) -> Counts {
        let (mut all, mut losses, mut draws) = (0, 0, 0);
        for (vector, lost) in lost.iter_mut().enumerate() {
            if vector.count_ones() > self.sets.size && drawn.is_empty() {
                *lost = Vector::ZEROS;
                continue;
            }
            let positions = self.sets.all_but(simd, self.lined, vector);
            *lost = simd.and_not(positions, *lost);
            if let Some(drawn) = drawn.get_mut(vector) {
                (*lost, *drawn) = (simd.and_not(*lost, *drawn), simd.and(*lost, *drawn));
                draws += count_ones(&drawn.0);
            }
            all += count_ones(&positions.0);
            losses += count_ones(&lost.0);
        }
        Counts { wins: all - losses - draws, losses, draws }
    }
}

/// One thread's memory for solving plies.
#[derive(Default)]
pub(super) struct PlySolver {
    /// The codes of the last ply solved, folded.
    pub(super) values: Planes,
    drawn: Buffer,
    ladder: Ladder,
}

impl PlySolver {
    /// Fills in [`PlySolver::values`], and counts them without symmetric copies.
    pub(super) fn solve(
        &mut self,
        width: VectorWidth,
        ply: &Ply,
        gather: Gather,
    ) -> Result<Counts> {
        let (Self { values, drawn, ladder }, vectors) = (self, ply.sets.vectors());
        values.reset(vectors * VECTOR_BITS);
        let mut lost = Parents { bits: values.plane_mut(0), is_cleared: true };
        let mut drawn = Parents { bits: drawn.room(vectors), is_cleared: false };
        if ply.sets.size as usize == ply.sets.cells {
            drawn.bits().fill(Vector::ONES);
        } else {
            gather(Wanted::Marked(Rung::Lost), &mut lost);
            gather(Wanted::Drawn, &mut drawn);
        }
        let drawn = if drawn.is_cleared { drawn.bits } else { &mut [] };
        let counts = vectorised!(width, |simd| ply.sort_outcomes(simd, lost.bits, drawn));
        if ply.metric == Metric::Distance {
            values.reset(vectors * VECTOR_BITS);
            let mark_positions = |unsettled: &mut [Vector]| {
                vectorised!(width, |simd| for (vector, unsettled) in
                    unsettled.iter_mut().enumerate()
                {
                    let drawn = *drawn.get(vector).unwrap_or(&Vector::ZEROS);
                    *unsettled = simd.xor(ply.sets.all_but(simd, ply.lined, vector), drawn);
                })
            };
            ladder.climb(
                width,
                (ply.metric, ply.misere),
                (values, vectors),
                mark_positions,
                |rung, found, _| {
                    gather(Wanted::Marked(rung), &mut Parents { bits: found, is_cleared: true });
                    vectorised!(width, |simd| found
                        .iter_mut()
                        .for_each(|found| *found = simd.not(*found)));
                    Ok(())
                },
            )?;
        }
        if counts.draws > 0 {
            values.plane_mut(DRAW_PLANE).copy_from_slice(drawn);
        }
        Ok(counts)
    }
}
