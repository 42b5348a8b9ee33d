//! The kernel of the subset games: 512 positions at a time.
//!
//! A slab holds one bit for each plane and each set of local cells. A position is lost when no move
//! leads to a loss, and a move leads from every set that has its cells to that set without them. So
//! each move is one OR of an array, shifted, into another.
//!
//! 1. **Exits**, the moves that use a slab cell, read earlier slabs. Those stored under the same
//!    symmetry are ORed together first, so that they are turned only once.
//! 2. **Local moves** are taken in one [sweep](super::sweep).
//!
//! A tour is won when some move leads to a win. There the arrays hold wins, and are not negated.

use std::ops::Range;

use super::adding::{Adding, or_moves};
use super::index::SubsetIndex;
use super::plan::{Exit, Slab, SubsetPlan};
use super::rules::Play;
use super::sweep::Sweep;
use crate::bits::{
    Buffer, Pattern, Permutation, Planes, Simd, VECTOR_BITS, Vector, VectorWidth, count_ones,
    vectorised, words,
};
use crate::error::Result;
use crate::game::Metric;
use crate::kernels::ladder::{Ladder, Rung};
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};

pub(crate) struct SubsetKernel<'a> {
    index: &'a SubsetIndex,
    metric: Metric,
    plan: SubsetPlan<'a>,
    sweep: Sweep<'a>,
    /// For each symmetry, the turn that undoes it.
    turns_back: Vec<Permutation>,
    plane_vectors: usize,
}

#[derive(Default)]
pub(crate) struct Scratch {
    ladder: Ladder,
    exits: ExitBuffers,
}

#[derive(Default)]
struct ExitBuffers {
    moves: Vec<Adding>,
    marks: Buffer,
    unturned: Buffer,
    tile: Vec<Vector>,
}

impl<'a> SubsetKernel<'a> {
    pub(crate) fn new(index: &'a SubsetIndex, metric: Metric) -> Self {
        let turn_back = |symmetry: usize| {
            let mut back = vec![0; index.local_bits];
            for (bit, image) in (0..).zip(index.numbering.turn(symmetry, index.local_bits)) {
                back[usize::from(image)] = bit;
            }
            Permutation::new(&back)
        };
        Self {
            index,
            metric,
            plan: SubsetPlan::new(index),
            sweep: Sweep::new(index),
            turns_back: (0..8).map(turn_back).collect(),
            plane_vectors: index.plane_vectors(),
        }
    }

    fn is_tour(&self) -> bool {
        self.index.rules.play == Play::Tour
    }

    #[inline(always)]
    fn planes<'b>(
        &self,
        bits: &'b mut [Vector],
    ) -> impl Iterator<Item = (usize, &'b mut [Vector])> + use<'b> {
        bits.chunks_exact_mut(self.plane_vectors).enumerate()
    }

    /// The marks that `rung` gives to one plane of a slab.
    fn marks<'b>(
        &self,
        width: VectorWidth,
        rung: Rung,
        (slab, values, plane): (usize, &'b Planes, usize),
        buffer: &'b mut Buffer,
    ) -> &'b [Vector] {
        let place = (plane * self.plane_vectors, self.plane_vectors);
        if !matches!(rung, Rung::Nimber(0)) {
            return rung.marks(width, values, place, buffer);
        }
        // What is no position holds a zero too.
        rung.marks(width, values, place, buffer);
        let marks = buffer.room(self.plane_vectors);
        let pattern = self.plan.slabs[slab].pattern;
        vectorised!(width, |simd| self.index.clear_knightless(simd, plane, marks, pattern));
        marks
    }

    /// Marks the positions that are won without a move.
    #[inline(always)]
    fn mark_won_endings(&self, simd: impl Simd, pattern: u64, found: &mut [Vector]) {
        if self.index.rules.is_misere {
            found.fill(Vector::ONES);
            for step in &self.index.moves {
                let bits = &mut found[step.from * self.plane_vectors..][..self.plane_vectors];
                Pattern::holding(step.uses | self.index.own_bit(step.to))
                    .clear(simd, bits, pattern);
            }
        } else if self.is_tour() {
            for (plane, bits) in self.planes(found) {
                let with = self.index.own_bit(plane);
                Pattern { with, without: !(with | self.index.padding) }.set(simd, bits, pattern);
            }
        }
    }

    fn take_exits(
        &self,
        exits: &[Exit],
        rung: Rung,
        found: &mut [Vector],
        ExitBuffers { moves, marks, unturned, tile }: &mut ExitBuffers,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let width = worker.width();
        for group in exits.chunk_by(|a, b| (a.symmetry, a.from) == (b.symmetry, b.from)) {
            let (symmetry, from) = (group[0].symmetry, group[0].from);
            let plane = &mut found[from * self.plane_vectors..][..self.plane_vectors];
            let unturned = unturned.room(if symmetry == 0 { 0 } else { plane.len() });
            let target = if symmetry == 0 { &mut *plane } else { &mut *unturned };
            let mut is_stale = symmetry != 0;
            for exits in group.chunk_by(|a, b| a.slab == b.slab) {
                let reached = worker.input(exits[0].slab)?;
                for exits in exits.chunk_by(|a, b| a.to == b.to) {
                    let marks =
                        self.marks(width, rung, (exits[0].slab, &reached, exits[0].to), marks);
                    moves.clear();
                    moves.extend(exits.iter().map(|exit| Adding::new(exit.uses)));
                    let is_stale = std::mem::take(&mut is_stale);
                    vectorised!(width, |simd| or_moves(simd, moves, (target, is_stale), marks));
                }
            }
            if symmetry != 0 {
                vectorised!(width, |simd| self.turns_back[symmetry]
                    .or_into(simd, plane, unturned, tile));
            }
        }
        Ok(())
    }

    fn count(
        &self,
        width: VectorWidth,
        slab: usize,
        values: &Planes,
        buffer: &mut Buffer,
    ) -> Counts {
        let (index, Slab { pattern, weight, .. }) = (self.index, &self.plan.slabs[slab]);
        let (mut positions, mut marked, mut opening_wins) = (0, 0, false);
        for plane in 0..index.rules.planes() {
            let marks = self.marks(width, Rung::losses(self.metric), (slab, values, plane), buffer);
            marked += vectorised!(width, |_simd| count_ones(words(marks)));
            opening_wins |= marks[marks.len() - 1].0[7] >> 63 == 1;
            let own = index.own_bit(plane);
            positions += if own >> index.local_bits == 0 {
                (1 << index.local_bits) >> own.count_ones()
            } else {
                u64::from(pattern & own != 0) << index.local_bits
            };
        }
        // Bits that are no cell change nothing, so they only repeat each position.
        let [positions, marked] =
            [positions, marked].map(|it| weight * (it >> index.padding.count_ones()));
        let counts =
            Counts::decided(positions, if self.is_tour() { positions - marked } else { marked });
        let holds_openings = index.rules.has_knight() && slab + 1 == self.plan.slabs.len();
        if holds_openings { counts + Counts::decided(1, (!opening_wins).into()) } else { counts }
    }

    /// Turns a tour's wins into losses, or back.
    fn negate(&self, width: VectorWidth, pattern: u64, values: &mut Planes) {
        vectorised!(width, |simd| for (plane, bits) in self.planes(values.plane_mut(0)) {
            for bits in bits.iter_mut() {
                *bits = simd.not(*bits);
            }
            self.index.clear_knightless(simd, plane, bits, pattern);
        });
    }
}

impl Kernel for SubsetKernel<'_> {
    type Slab = Planes;
    type Scratch = Scratch;

    fn slabs(&self) -> &[Range<u64>] {
        &self.plan.slots
    }

    fn last_reader(&self, slab: usize) -> usize {
        self.plan.slabs[slab].last_reader
    }

    fn solve(
        &self,
        number: usize,
        Scratch { ladder, exits: buffers }: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let slab = &self.plan.slabs[number];
        if slab.weight == 0 {
            return Ok(Default::default());
        }
        let (width, mut values) = (worker.width(), worker.spare());
        let (index, exits) = (self.index, self.plan.exits(slab.pattern));
        values.reset(index.slab_slots() as usize);
        let mark_positions = |positions: &mut [Vector]| {
            vectorised!(width, |simd| for (plane, bits) in self.planes(positions) {
                index.clear_knightless(simd, plane, bits, slab.pattern);
            })
        };
        let (play, length) =
            ((self.metric, index.rules.is_misere), index.slab_slots() as usize / VECTOR_BITS);
        ladder.climb(
            width,
            play,
            (&mut values, length),
            mark_positions,
            |rung, found, marks| {
                if rung.rules_out_won_endings() {
                    vectorised!(width, |simd| self.mark_won_endings(simd, slab.pattern, found));
                }
                self.take_exits(&exits, rung, found, buffers, worker)?;
                vectorised!(width, |simd| self.sweep.run(simd, slab.pattern, found, marks));
                Ok(())
            },
        )?;
        let counts = self.count(width, number, &values, &mut buffers.marks);
        if self.is_tour() {
            self.negate(width, slab.pattern, &mut values);
            worker.emit_planes(&values)?;
            self.negate(width, slab.pattern, &mut values);
        }
        Ok((values, counts))
    }

    fn store(
        &self,
        slab: usize,
        solved: &Planes,
        _: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        match self.plan.slabs[slab].weight {
            0 => worker.emit(|_, _| Ok(())),
            // A tour is kept as wins, so its losses were stored while they were at hand.
            _ if self.is_tour() => Ok(()),
            _ => worker.emit_planes(solved),
        }
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, mut values: Planes) -> Result<Planes> {
        stored.planes(&mut values)?;
        self.index.fill_unstored(stored.width(), &mut values, self.plan.slots[slab].start);
        if self.is_tour() {
            self.negate(stored.width(), self.plan.slabs[slab].pattern, &mut values);
        }
        Ok(values)
    }
}
