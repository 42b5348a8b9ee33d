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
use crate::table::Counts;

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
        simd: impl Simd,
        values: &'a Planes,
        (first, length): (usize, usize),
        buffer: &'a mut Buffer,
    ) -> Option<&'a [Vector]> {
        let marks = match self {
            Self::Drawn if values.width() <= DRAW_PLANE => return None,
            Self::Drawn => &values.plane(DRAW_PLANE)[first..first + length],
            Self::Marked(rung) => rung.marks(simd, values, (first, length), buffer),
        };
        words(marks).iter().any(|&word| word != 0).then_some(marks)
    }
}

/// Marks, in a folded array, the positions that have a wanted child.
pub(super) type Gather<'a> = &'a mut dyn FnMut(Wanted, &mut [Vector]) -> Result<()>;

/// What a ply is, and what is asked of it.
pub(super) struct Ply<'a> {
    pub(super) metric: Metric,
    pub(super) misere: bool,
    pub(super) sets: Folded,
    /// Not folded: the sets of O that hold a line.
    pub(super) lined: &'a [Vector],
}

/// One thread's memory for solving plies.
#[derive(Default)]
pub(super) struct PlySolver {
    /// The codes of the last ply solved, folded.
    pub(super) values: Planes,
    positions: Buffer,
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
        let (Self { values, positions, drawn, ladder }, vectors) = (self, ply.sets.vectors());
        values.reset(vectors * VECTOR_BITS);
        let (positions, drawn) = (positions.room(vectors), drawn.zeros(vectors));
        if ply.sets.size as usize == ply.sets.cells {
            drawn.fill(Vector::ONES);
        } else {
            gather(Wanted::Marked(Rung::Lost), values.plane_mut(0))?;
            gather(Wanted::Drawn, drawn)?;
        }
        let counts = vectorised!(width, |simd| {
            ply.sets.mark_all_but(simd, ply.lined, positions);
            sort_outcomes(simd, positions, values.plane_mut(0), drawn)
        });
        if ply.metric == Metric::Distance {
            values.reset(vectors * VECTOR_BITS);
            vectorised!(width, |simd| ladder.climb(
                simd,
                (ply.metric, ply.misere),
                (values, vectors),
                |unsettled| unsettled.copy_from_slice(positions),
                #[inline(always)]
                |rung, found, _| {
                    gather(Wanted::Marked(rung), found)?;
                    found.iter_mut().for_each(|found| *found = simd.not(*found));
                    Ok(())
                },
            ))?;
        }
        if counts.draws > 0 {
            values.plane_mut(DRAW_PLANE).copy_from_slice(drawn);
        }
        Ok(counts)
    }
}

/// Turns the positions with a lost child into the `lost` ones, and those with a drawn child into
/// the `drawn` ones, which it takes out of `positions`.
#[inline(always)]
fn sort_outcomes(
    simd: impl Simd,
    positions: &mut [Vector],
    lost: &mut [Vector],
    drawn: &mut [Vector],
) -> Counts {
    let all = count_ones(words(positions));
    let mut any_drawn = Vector::ZEROS;
    for (positions, (lost, drawn)) in positions.iter_mut().zip(lost.iter_mut().zip(&mut *drawn)) {
        let not_won = simd.and_not(*positions, *lost);
        (*lost, *drawn) = (simd.and_not(not_won, *drawn), simd.and(not_won, *drawn));
        *positions = simd.xor(*positions, *drawn);
        any_drawn = simd.or(any_drawn, *drawn);
    }
    let losses = count_ones(words(lost));
    let draws = if any_drawn == Vector::ZEROS { 0 } else { count_ones(words(drawn)) };
    Counts { wins: all - losses - draws, losses, draws }
}
