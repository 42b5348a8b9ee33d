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

use super::columns::{Additions, Band};
use super::index::BalancedIndex;
use super::plan::BalancedPlan;
use super::tiers::{MOST_OF_A_COLOUR, Ranks, Stack, Tier};
use super::turn::TurnBack;
use crate::bits::{
    Buffer, Planes, Simd, VECTOR_BITS, Vector, VectorWidth, count_ones, vectorised, words,
};
use crate::error::Result;
use crate::game::Metric;
use crate::game::sets::members;
use crate::kernels::ladder::{Ladder, Rung};
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};

/// As long as any row.
static NO_MARKS: [Vector; 32] = [Vector::ZEROS; _];

pub(crate) struct BalancedKernel<'a> {
    index: &'a BalancedIndex,
    metric: Metric,
    plan: BalancedPlan,
    ranks: Ranks,
    /// By the odd cells in a tier's sets: adding each odd cell alone, and all of them at once.
    adding_one: Vec<Vec<Additions>>,
    adding_any: Vec<Additions>,
    /// By symmetry.
    turns: Vec<TurnBack>,
    /// For each odd local cell, the even local cells that it touches, filled up with one that no set has.
    even_neighbours: Vec<[usize; 4]>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    ladder: Ladder,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    band: Band,
    marks: Buffer,
    unturned: Buffer,
    transposed: Buffer,
}

impl<'a> BalancedKernel<'a> {
    pub(crate) fn new(index: &'a BalancedIndex, metric: Metric) -> Self {
        let ranks = Ranks::new(index.even_cells.max(index.odd_cells));
        let neighbours = &index.numbering.neighbours[..index.odd_cells];
        let odds = index.odd_cells;
        let adding = |size, cells| Additions::new(&ranks, (odds, size), cells);
        let even_ones = |&bits: &u64| {
            let mut cells = members(index.split(bits).0);
            std::array::from_fn(|_| cells.next().unwrap_or(MOST_OF_A_COLOUR))
        };
        Self {
            index,
            metric,
            plan: BalancedPlan::new(index),
            adding_one: (0..=odds)
                .map(|size| (0..odds).map(|cell| adding(size, cell..cell + 1)).collect())
                .collect(),
            adding_any: (0..=odds).map(|size| adding(size, 0..odds)).collect(),
            turns: (0..index.scheme.board.symmetries())
                .map(|it| TurnBack::new(index, &ranks, it))
                .collect(),
            even_neighbours: neighbours.iter().map(even_ones).collect(),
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

    /// Marks the positions that have no move.
    fn mark_endings(&self, slab: usize, found: &mut [Vector]) {
        for tier in &self.stack(slab).0 {
            for (row, &even) in self.rows(tier).iter().enumerate() {
                let free = self.pattern(slab) | u64::from(even) << self.index.odd_cells;
                let (touched, row) =
                    (self.index.numbering.touched(free), &mut found[tier.row(row)]);
                if touched & free == 0 {
                    row.fill(Vector::ONES);
                    for cell in members(self.index.split(touched).1) {
                        self.adding_one[tier.odds][cell].clear(row);
                    }
                }
            }
        }
    }

    fn take_exits(
        &self,
        slab: usize,
        rung: Rung,
        found: &mut [Vector],
        Buffers { band, marks, unturned, transposed }: &mut Buffers,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let (width, index, exits) = (worker.width(), self.index, self.plan.exits(self.index, slab));
        for group in exits.chunk_by(|a, b| a.symmetry == b.symmetry) {
            let symmetry = group[0].symmetry;
            let image = index.numbering.images(self.pattern(slab))[symmetry];
            let stack = index.stack_of(image).expect("symmetries keep the balance");
            let unturned = unturned.zeros(if symmetry == 0 { 0 } else { stack.vectors() });
            let target = if symmetry == 0 { &mut *found } else { &mut *unturned };
            for exits in group.chunk_by(|a, b| a.slab == b.slab) {
                let (values, reached) = (worker.input(exits[0].slab)?, self.stack(exits[0].slab));
                let marks = rung.marks(width, &values, (0, reached.vectors()), marks);
                vectorised!(
                    width,
                    with_pext
                        | simd
                        | for exit in exits {
                            self.take_exit(
                                simd,
                                exit.uses,
                                (stack, target),
                                (reached, marks),
                                band,
                            );
                        }
                );
            }
            if symmetry != 0 {
                self.turns[symmetry].or_into(
                    width,
                    (self.stack(slab), found),
                    (stack, unturned),
                    transposed,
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
        band: &mut Band,
    ) {
        let (even, odd) = self.index.split(uses);
        for tier in &stack.0 {
            let odds = tier.odds.checked_sub(odd.count_ones() as usize);
            let Some(children) = odds.and_then(|odds| reached.with_odds(odds)) else { continue };
            if odd == 0 {
                for (row, &set) in self.rows(tier).iter().enumerate() {
                    if u64::from(set) & even == even {
                        let child = children.row(self.ranks.of(u64::from(set) ^ even));
                        for (found, &marks) in found[tier.row(row)].iter_mut().zip(&marks[child]) {
                            *found = simd.or(*found, marks);
                        }
                    }
                }
            } else {
                self.adding_one[tier.odds][odd.ilog2() as usize].or_into(
                    simd,
                    (tier, &mut found[tier.vectors()]),
                    band,
                    #[inline(always)]
                    |row, bits| bits.copy_from_slice(&marks[children.row(row)]),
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
        band: &mut Band,
    ) {
        for (number, tier) in stack.0.iter().enumerate() {
            let (finished, rest) = found.split_at_mut(tier.first_vector);
            let (marks, bits) = (marks.unwrap_or(finished), &mut rest[..tier.vectors().len()]);
            if let Some(children) = stack.0[..number].last() {
                let rows = self.rows(tier);
                self.adding_any[tier.odds].or_into(
                    simd,
                    (tier, bits),
                    band,
                    #[inline(always)]
                    |row, gathered| {
                        self.gather(simd, rows[row].into(), (children, marks), gathered)
                    },
                );
            }
            for bits in bits.iter_mut() {
                *bits = simd.not(*bits);
            }
            tier.clear_padding(simd, found);
        }
    }

    /// For each odd cell in turn, ORs the rows that the even `set` reaches by giving up a neighbour of
    /// that cell.
    #[inline(always)]
    fn gather(
        &self,
        simd: impl Simd,
        set: u64,
        (children, marks): (&Tier, &[Vector]),
        gathered: &mut [Vector],
    ) {
        // An empty row stands in for a cell that is not free, as those are too mixed to branch on.
        let mut without = [&NO_MARKS[..children.row_vectors]; MOST_OF_A_COLOUR + 1];
        for cell in members(set) {
            without[cell] = &marks[children.row(self.ranks.of(set ^ 1 << cell))];
        }
        let rows = gathered.chunks_exact_mut(children.row_vectors);
        for (row, &[a, b, c, d]) in rows.zip(&self.even_neighbours) {
            let (a, b, c, d) = (without[a], without[b], without[c], without[d]);
            for (at, bits) in row.iter_mut().enumerate() {
                *bits = simd.or(simd.or(a[at], b[at]), simd.or(c[at], d[at]));
            }
        }
    }

    fn count(
        &self,
        width: VectorWidth,
        slab: usize,
        values: &Planes,
        buffer: &mut Buffer,
    ) -> Counts {
        let (vectors, positions) = (self.stack(slab).vectors(), self.stack(slab).positions());
        let marks = Rung::losses(self.metric).marks(width, values, (0, vectors), buffer);
        // The padding holds zeros, which as nimbers are losses.
        let padding = (vectors * VECTOR_BITS) as u64 - positions;
        let losses = vectorised!(width, |_simd| count_ones(words(marks)))
            - u64::from(self.metric == Metric::Nimber) * padding;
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
        Scratch { ladder, buffers }: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let (width, mut values) = (worker.width(), worker.spare());
        let (stack, misere) = (self.stack(slab), self.index.scheme.is_misere);
        values.reset(stack.vectors() * VECTOR_BITS);
        let mark_positions = |positions: &mut [Vector]| {
            vectorised!(width, |simd| for tier in &stack.0 {
                tier.clear_padding(simd, positions);
            })
        };
        let room = (&mut values, stack.vectors());
        ladder.climb(
            width,
            (self.metric, misere),
            room,
            mark_positions,
            |rung, found, marks| {
                if misere && rung.rules_out_won_endings() {
                    self.mark_endings(slab, found);
                }
                self.take_exits(slab, rung, found, buffers, worker)?;
                vectorised!(
                    width,
                    with_pext | simd | self.sweep(simd, stack, found, marks, &mut buffers.band)
                );
                Ok(())
            },
        )?;
        let counts = self.count(width, slab, &values, &mut buffers.marks);
        Ok((values, counts))
    }

    fn store(
        &self,
        _slab: usize,
        solved: &Planes,
        _: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        worker.emit_planes(solved)
    }

    fn restore(&self, _slab: usize, stored: &mut StoredSlab, mut values: Planes) -> Result<Planes> {
        stored.planes(&mut values)?;
        Ok(values)
    }
}
