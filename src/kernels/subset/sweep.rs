//! The moves that stay within a slab, taken in one sweep from the smaller sets to the larger.
//!
//! The sweep goes by *runs*: all the sets of the lowest cells, beside one set of the other local
//! cells. Before a run is finished, the runs that lack its lowest other cell are, and the moves whose
//! highest cell that is carry them over in one block. As a rule no move lies within a run, which then
//! only needs negating. A knight's move may, but it leads to a plane that is finished first. Where
//! moves are too dense or too small for that, a run is one vector, which is settled by repetition.

use std::ops::Range;

use super::adding::{Adding, or_moves};
use super::index::SubsetIndex;
use super::rules::{Move, Play};
use crate::bits::{Simd, VECTOR_BITS, Vector};

/// The moves from one plane to another, ready to be taken.
struct Step {
    from: usize,
    to: usize,
    moves: Vec<Adding>,
}

/// Groups moves by their planes.
fn steps(moves: impl Iterator<Item = Move>) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for Move { from, to, uses } in moves {
        match steps.iter_mut().find(|step| (step.from, step.to) == (from, to)) {
            Some(step) => step.moves.push(Adding::new(uses)),
            None => steps.push(Step { from, to, moves: vec![Adding::new(uses)] }),
        }
    }
    steps
}

pub(super) struct Sweep<'a> {
    index: &'a SubsetIndex,
    /// For each local bit above the run's, the moves whose highest bit it is, with that taken out.
    between_runs: Vec<Vec<Step>>,
    /// Each plane with its moves within a run, those with none first.
    within_runs: Vec<(usize, Vec<Step>)>,
    /// Whether one move within a run can follow another.
    repeats: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(index: &'a SubsetIndex) -> Self {
        let with_highest = |bit: usize| {
            let moves = index.moves.iter().filter(|it| it.uses >> bit == 1);
            steps(moves.map(|&it| Move { uses: it.uses ^ 1 << bit, ..it }))
        };
        let within_run = |plane: usize| -> (usize, Vec<Step>) {
            let moves =
                index.moves.iter().filter(|it| it.from == plane && it.uses >> index.run_bits == 0);
            (plane, steps(moves.copied()))
        };
        let mut within_runs: Vec<_> = (0..index.rules.planes()).map(within_run).collect();
        within_runs.sort_by_key(|(_, steps)| !steps.is_empty());
        Self {
            index,
            between_runs: (index.run_bits..index.local_bits).map(with_highest).collect(),
            repeats: !index.rules.has_knight() && within_runs.iter().any(|it| !it.1.is_empty()),
            within_runs,
        }
    }

    /// `found` comes with the positions that are ruled out already, and is left with the others
    /// that have no marked child. `marks` is `None` if they are `found` itself.
    #[inline(always)]
    pub(super) fn run(
        &self,
        simd: impl Simd,
        pattern: u64,
        found: &mut [Vector],
        marks: Option<&[Vector]>,
    ) {
        let (index, run) = (self.index, (1 << self.index.run_bits) / VECTOR_BITS);
        let flip = if index.rules.play == Play::Tour { Vector::ZEROS } else { Vector::ONES };
        for number in 0..index.plane_vectors() / run {
            let first = number * run;
            if number > 0 {
                let bit = number.trailing_zeros() as usize;
                for step in &self.between_runs[bit] {
                    self.carry(simd, step, found, marks, first..first + (run << bit), run << bit);
                }
            }
            if self.repeats {
                self.settle_vector(simd, first, found, marks);
                continue;
            }
            for (plane, steps) in &self.within_runs {
                for step in steps {
                    self.carry(simd, step, found, marks, first..first + run, 0);
                }
                let bits = &mut found[plane * index.plane_vectors() + first..][..run];
                for bits in bits.iter_mut() {
                    *bits = simd.xor(*bits, flip);
                }
                index.clear_knightless(simd, *plane, bits, pattern | (first * VECTOR_BITS) as u64);
            }
        }
    }

    /// Takes a step for some `vectors` of its plane, whose children lie `back` before them.
    #[inline(always)]
    fn carry(
        &self,
        simd: impl Simd,
        step: &Step,
        found: &mut [Vector],
        marks: Option<&[Vector]>,
        vectors: Range<usize>,
        back: usize,
    ) {
        let within = |plane: usize, back| {
            let start = plane * self.index.plane_vectors();
            start + vectors.start - back..start + vectors.end - back
        };
        let (parents, children) = (within(step.from, 0), within(step.to, back));
        let (parents, children) = match marks {
            Some(marks) => (&mut found[parents], &marks[children]),
            None => {
                let [parents, children] = found
                    .get_disjoint_mut([parents, children])
                    .expect("a move changes the position");
                (parents, &*children)
            }
        };
        or_moves(simd, &step.moves, (parents, false), children);
    }

    /// Finishes vector `at` of each of one or two planes. Each round is right for sets one cell
    /// larger than the round before, and only the right answer is left unchanged by a round.
    #[inline(always)]
    fn settle_vector(
        &self,
        simd: impl Simd,
        at: usize,
        found: &mut [Vector],
        marks: Option<&[Vector]>,
    ) {
        let place = |plane: usize| plane * self.index.plane_vectors() + at;
        let mut ruled_out = [Vector::ZEROS; 2];
        for &(plane, _) in &self.within_runs {
            ruled_out[plane] = found[place(plane)];
            found[place(plane)] = simd.not(ruled_out[plane]);
        }
        loop {
            let mut changes = 0;
            for (plane, steps) in &self.within_runs {
                let mut out = ruled_out[*plane];
                for step in steps {
                    let children = marks.unwrap_or(found)[place(step.to)];
                    for adding in &step.moves {
                        out = simd.or(out, adding.within(simd, children));
                    }
                }
                changes |= simd.differing_words(found[place(*plane)], simd.not(out));
                found[place(*plane)] = simd.not(out);
            }
            if changes == 0 || marks.is_some() {
                return;
            }
        }
    }
}
