//! The kernel of the balanced sets.
//!
//! A slab is a [stack of bit matrices](super::tiers), and a position is lost when no move leads to
//! a loss. Taking an even cell leads to another row, and taking an odd one to
//! [another column](super::columns).
//!
//! 1. **Exits**, the moves that use a slab cell, read earlier slabs. Those stored under the same
//!    symmetry are ORed together first, so that they are [turned](super::turn) only once.
//! 2. **Local moves** take a cell of each colour, and so lead to the tier before. For each odd cell,
//!    the rows that its even neighbours lead to are ORed, so that their columns move only once.

use std::ops::Range;

use super::columns::{Bands, Columns};
use super::index::BalancedIndex;
use super::plan::Plan;
use super::tiers::{Ranks, Stack, Tier};
use super::turn::{TurnBack, TurnBuffers};
use crate::bits::{
    Buffer, Planes, Simd, VECTOR_BITS, Vector, count_ones, or_adding, vectorised, words,
};
use crate::error::Result;
use crate::game::Metric;
use crate::game::grid::members;
use crate::kernels::ladder::{Ladder, Rung};
use crate::kernels::subset::Kind;
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::table::Counts;

pub(crate) struct BalancedKernel<'a> {
    index: &'a BalancedIndex,
    metric: Metric,
    plan: Plan,
    ranks: Ranks,
    columns: Columns,
    /// For each odd local cell, the even local cells that it touches.
    even_neighbours: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    ladder: Ladder,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    bands: Bands,
    marks: Buffer,
    unturned: Buffer,
    turn: TurnBuffers,
}

impl<'a> BalancedKernel<'a> {
    pub(crate) fn new(index: &'a BalancedIndex, metric: Metric) -> Self {
        let ranks = Ranks::new(index.even_cells.max(index.odd_cells));
        let neighbours = &index.numbering.neighbours[..index.odd_cells];
        Self {
            index,
            metric,
            plan: Plan::new(index),
            columns: Columns::new(&ranks, index.odd_cells),
            even_neighbours: neighbours.iter().map(|&bits| index.split(bits).0).collect(),
            ranks,
        }
    }

    fn stack(&self, slab: usize) -> &Stack {
        self.index.stack(self.plan.classes[slab])
    }

    fn pattern(&self, slab: usize) -> u64 {
        self.index.classes[self.plan.classes[slab]]
    }

    /// The set of even cells of each row.
    #[inline(always)]
    fn rows(&self, tier: &Tier) -> &[u16] {
        &self.ranks.sets(tier.evens)[..tier.rows]
    }

    #[inline(always)]
    fn solve_slab(
        &self,
        simd: impl Simd,
        slab: usize,
        values: &mut Planes,
        Scratch { ladder, buffers }: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let (stack, misere) = (self.stack(slab), self.index.scheme.kind == Kind::MisereCram);
        ladder.climb(
            simd,
            (self.metric, misere),
            (values, stack.vectors()),
            #[inline(always)]
            |positions| {
                for tier in &stack.0 {
                    tier.clear_padding(simd, positions);
                }
            },
            #[inline(always)]
            |rung, found, marks| {
                if misere && rung.rules_out_won_endings() {
                    self.mark_endings(slab, found);
                }
                self.take_exits(simd, slab, rung, found, buffers, worker)?;
                self.sweep(simd, stack, found, marks, &mut buffers.bands);
                Ok(())
            },
        )
    }

    /// Marks the positions that have no move.
    #[inline(always)]
    fn mark_endings(&self, slab: usize, found: &mut [Vector]) {
        for tier in &self.stack(slab).0 {
            for (row, &even) in self.rows(tier).iter().enumerate() {
                let free = self.pattern(slab) | u64::from(even) << self.index.odd_cells;
                let (touched, row) =
                    (self.index.numbering.touched(free), &mut found[tier.row(row)]);
                if touched & free == 0 {
                    row.fill(Vector::ONES);
                    for cell in members(self.index.split(touched).1) {
                        self.columns.clear(tier, cell, row);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn take_exits(
        &self,
        simd: impl Simd,
        slab: usize,
        rung: Rung,
        found: &mut [Vector],
        Buffers { bands, marks, unturned, turn }: &mut Buffers,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let (index, exits) = (self.index, self.plan.exits(self.index, slab));
        for group in exits.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let symmetry = group[0].symmetry;
            let image = index.numbering.images(self.pattern(slab))[symmetry];
            let stack = index.stack_of(image).expect("symmetries keep the balance");
            let unturned = unturned.zeros(if symmetry == 0 { 0 } else { stack.vectors() });
            let target = if symmetry == 0 { &mut *found } else { &mut *unturned };
            for exits in group.chunk_by(|a, b| a.slab == b.slab) {
                let (values, reached) = (worker.input(exits[0].slab)?, self.stack(exits[0].slab));
                let marks = rung.marks(simd, &values, (0, reached.vectors()), marks);
                for exit in exits {
                    self.take_exit(simd, exit.uses, (stack, target), (reached, marks), bands);
                }
            }
            if symmetry != 0 {
                TurnBack { index, ranks: &self.ranks, symmetry }.or_into(
                    simd,
                    (self.stack(slab), found),
                    (stack, unturned),
                    turn,
                );
            }
        }
        Ok(())
    }

    /// ORs in the `marks` of another slab, at their sets with the local bit `uses`, if any.
    #[inline(always)]
    fn take_exit(
        &self,
        simd: impl Simd,
        uses: u64,
        (stack, found): (&Stack, &mut [Vector]),
        (reached, marks): (&Stack, &[Vector]),
        bands: &mut Bands,
    ) {
        let (even, odd) = self.index.split(uses);
        for tier in &stack.0 {
            let odds = tier.odds.checked_sub(odd.count_ones() as usize);
            let Some(children) = odds.and_then(|odds| reached.with_odds(odds)) else { continue };
            if odd == 0 {
                for (row, &set) in self.rows(tier).iter().enumerate() {
                    if u64::from(set) & even == even {
                        let child = children.row(self.ranks.of(u64::from(set) ^ even));
                        or_adding(simd, &mut found[tier.row(row)], &marks[child], 0);
                    }
                }
            } else {
                self.columns.or_adding(
                    simd,
                    (tier, &mut found[tier.vectors()]),
                    (&[odd.ilog2() as usize], children.row_vectors),
                    bands,
                    #[inline(always)]
                    |_, row, bits| {
                        bits.copy_from_slice(&marks[children.row(row)]);
                        true
                    },
                );
            }
        }
    }

    /// Takes the local moves and finishes each tier in turn.
    #[inline(always)]
    fn sweep(
        &self,
        simd: impl Simd,
        stack: &Stack,
        found: &mut [Vector],
        marks: Option<&[Vector]>,
        bands: &mut Bands,
    ) {
        let cells: Vec<usize> = (0..self.index.odd_cells).collect();
        for (number, tier) in stack.0.iter().enumerate() {
            let (finished, rest) = found.split_at_mut(tier.first_vector);
            let (marks, bits) = (marks.unwrap_or(finished), &mut rest[..tier.vectors().len()]);
            if let Some(children) = stack.0[..number].last() {
                let rows = self.rows(tier);
                self.columns.or_adding(
                    simd,
                    (tier, bits),
                    (&cells, children.row_vectors),
                    bands,
                    #[inline(always)]
                    |cell, row, gathered| {
                        let set = u64::from(rows[row]);
                        let partners = set & self.even_neighbours[cell];
                        gathered.fill(Vector::ZEROS);
                        for partner in members(partners) {
                            let child = children.row(self.ranks.of(set ^ 1 << partner));
                            or_adding(simd, gathered, &marks[child], 0);
                        }
                        partners != 0
                    },
                );
            }
            for bits in bits.iter_mut() {
                *bits = simd.not(*bits);
            }
            tier.clear_padding(simd, found);
        }
    }

    #[inline(always)]
    fn count(&self, simd: impl Simd, slab: usize, values: &Planes, buffer: &mut Buffer) -> Counts {
        let (vectors, positions) = (self.stack(slab).vectors(), self.stack(slab).positions());
        let marks = Rung::losses(self.metric).marks(simd, values, (0, vectors), buffer);
        // The padding holds zeros, which as nimbers are losses.
        let padding = (vectors * VECTOR_BITS) as u64 - positions;
        let losses = count_ones(words(marks)) - u64::from(self.metric == Metric::Nimber) * padding;
        let copies = self.index.copies_of(self.pattern(slab)).len() as u64;
        Counts::decided(copies * positions, copies * losses)
    }
}

impl Kernel for BalancedKernel<'_> {
    type Slab = Planes;
    type Scratch = Scratch;

    fn slabs(&self) -> &[Range<u64>] {
        &self.plan.slots
    }

    fn last_reader(&self, slab: usize) -> usize {
        self.plan.last_readers[slab]
    }

    fn solve(
        &self,
        slab: usize,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let mut values = worker.spare();
        values.reset(self.stack(slab).vectors() * VECTOR_BITS);
        let counts = vectorised!(worker.width(), |simd| {
            self.solve_slab(simd, slab, &mut values, scratch, worker)?;
            Result::<_>::Ok(self.count(simd, slab, &values, &mut scratch.buffers.marks))
        })?;
        worker.emit_planes(&values)?;
        Ok((values, counts))
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, mut values: Planes) -> Result<Planes> {
        stored.planes(&mut values)?;
        Ok(values)
    }
}
