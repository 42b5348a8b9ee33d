//! The kernel of tic-tac-toe, on any board.
//!
//! A class is one set of X with a bit for every set of O on the other cells. Classes are solved from
//! the largest down, and those of one size do not depend on each other.
//!
//! 1. **X to move.** Each of X's moves leads to one other class, for all sets of O alike. That
//!    class's array is [turned](super::turn) to this one's numbering and ORed in.
//! 2. **O to move.** Each of O's moves adds a cell to the set, which shifts the array just found.
//!
//! Both work on [folded](super::folded) arrays. The first result is unfolded and stored. The second
//! is what smaller classes read; it is cached in packed form, and can be found again from the first.

use std::ops::Range;
use std::sync::Arc;

use super::folded::{Folded, Packing, SPARE_VECTORS};
use super::index::{TURNS, TicTacToeIndex, Turns};
use super::plan::Slabs;
use super::ply::{Parents, Ply, PlySolver, Wanted};
use super::turn::{Tile, Turn};
use crate::bits::{
    Buffer, Cell, Planes, Simd, VECTOR_BITS, VECTOR_CELLS, Vector, VectorWidth, sets_of_size,
    vectorised,
};
use crate::error::Result;
use crate::game::Metric;
use crate::game::sets::members;
use crate::metric::Counts;
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::table::STRIPE_SLOTS;

pub(super) struct ClassKernel<'a> {
    index: &'a TicTacToeIndex,
    metric: Metric,
    slabs: Slabs,
    /// For each size of class, the cached form of its positions with O to move.
    packings: Vec<Packing>,
    /// For each symmetry, where each cell comes from.
    origins: Vec<[u8; 32]>,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The slab's classes one after another, folded.
    x_to_move: Planes,
    /// Not folded: the sets of O that hold a line, in the class at hand.
    lined: Buffer,
    /// For each exit of the class at hand, the slab that it leads to.
    inputs: Vec<(usize, Arc<Planes>)>,
    ply: PlySolver,
    marks: Buffer,
    marks_and_lines: Buffer,
    tile: Tile,
}

/// One of X's moves that makes no line.
struct Exit {
    slab: usize,
    /// How many classes of that slab come before the one reached.
    place: usize,
    turn: Turn,
}

impl<'a> ClassKernel<'a> {
    pub(super) fn new(index: &'a TicTacToeIndex, metric: Metric) -> Self {
        let cells = index.game.cells();
        let mut origins = vec![[0; 32]; TURNS];
        for cell in 0..cells {
            let images = index.turns.images(1 << cell);
            (0..TURNS).for_each(|turn| origins[turn][images[turn].ilog2() as usize] = cell as u8);
        }
        let packing = |size: usize| {
            Packing::new(Folded { cells: cells - size, size: size.saturating_sub(1) as u32 })
        };
        let packings = (0..index.levels.len()).map(packing).collect();
        Self { index, metric, slabs: Slabs::new(index), packings, origins }
    }

    /// The sets of O with X to move, in a class of this size.
    fn x_sets(&self, size: usize) -> Folded {
        Folded { cells: self.index.game.cells() - size, size: size as u32 }
    }

    fn ply<'b>(&self, sets: Folded, lined: &'b [Vector]) -> Ply<'b> {
        Ply { metric: self.metric, misere: self.index.game.misere, sets, lined }
    }

    #[inline(always)]
    fn exit(&self, x: u32, cell: usize) -> Result<Exit> {
        let (size, images) = (x.count_ones() as usize, self.index.turns.images(x | 1 << cell));
        let reached = Turns::least(&images);
        let origins = &self.origins[images.iter().position(|&image| image == reached).unwrap_or(0)];
        let among_others = |cell: usize| (!x & ((1 << cell) - 1)).count_ones() as u8;
        let (sets, mut to) = (self.x_sets(size), std::array::from_fn::<u8, 32, _>(|it| it as u8));
        for (at, other) in members((self.index.game.all_cells() ^ reached).into()).enumerate() {
            to[at] = among_others(origins[other].into());
        }
        to[sets.cells - 1] = among_others(cell);
        let turn = Turn::new(&to[..sets.span()], self.packings[size + 1].folded.span());
        let (slab, place) = self.slabs.locate(size + 1, self.index.class_of_set(reached)?);
        Ok(Exit { slab, place, turn })
    }

    /// X's moves that make no line, and the set of those that do, among the cells outside `x`.
    #[inline(always)]
    fn moves_of_x(&self, x: u32) -> Result<(Vec<Exit>, u64)> {
        let game = &self.index.game;
        let (mut exits, mut finishing) = (Vec::with_capacity(game.cells()), 0);
        if 2 * (x.count_ones() as usize) < game.cells() {
            for (place, cell) in members((game.all_cells() ^ x).into()).enumerate() {
                if game.has_line(x | 1 << cell) {
                    finishing |= 1 << place;
                } else {
                    exits.push(self.exit(x, cell)?);
                }
            }
        }
        Ok((exits, finishing))
    }

    /// Whether a move that makes a line leads to a wanted position.
    fn wants_lines(&self, wanted: Wanted) -> bool {
        matches!(wanted, Wanted::Marked(_)) && !self.index.game.misere
    }

    /// Makes class number `class` the one at hand, and gives its set of X.
    fn enter(
        &self,
        width: VectorWidth,
        (size, class): (usize, u64),
        scratch: &mut Scratch,
    ) -> Result<u32> {
        let x = self.index.set_of_class(size, class)?;
        let lined = scratch.lined.room(2 * self.x_sets(size).vectors());
        vectorised!(width, |simd| self.index.mark_lined(simd, x, 0, lined));
        Ok(x)
    }

    /// Solves the class at hand, which has this `place` in its slab, with X to move.
    fn solve_x_to_move(
        &self,
        (x, place): (u32, usize),
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<Counts> {
        let (width, size) = (worker.width(), x.count_ones() as usize);
        let (Scratch { x_to_move, lined, inputs, ply, marks, tile, .. }, sets) =
            (scratch, self.x_sets(size));
        let (exits, finishing) = vectorised!(width, |_simd| self.moves_of_x(x))?;
        // Neighbouring classes read the same slabs, which a tight cap would have restored each time.
        let earlier = inputs.len();
        for &Exit { slab, .. } in &exits {
            let held = inputs.iter().find(|(held, _)| *held == slab).map(|(_, it)| Ok(it.clone()));
            inputs.push((slab, held.unwrap_or_else(|| worker.input(slab))?));
        }
        inputs.drain(..earlier);
        let mut gather = |wanted: Wanted, found: &mut Parents| {
            vectorised!(
                width,
                with_pext | simd | {
                    for cell in members(if self.wants_lines(wanted) { finishing } else { 0 }) {
                        sets.mark_lacking(simd, cell, found.bits());
                    }
                    for (exit, (_, reached)) in exits.iter().zip(&*inputs) {
                        let packing = &self.packings[size + 1];
                        let class =
                            (exit.place * packing.vectors(), packing.vectors() + SPARE_VECTORS);
                        if let Some(marks) = wanted.among(width, reached, class, marks) {
                            // The turn reads in no order that the processor could foresee.
                            marks.iter().for_each(|vector| simd.prefetch(vector));
                            exit.turn.or_into(simd, found.bits(), (packing, marks), tile);
                        }
                    }
                }
            );
        };
        let vectors = sets.vectors();
        let counts = ply.solve(width, &self.ply(sets, &lined[..2 * vectors]), &mut gather)?;
        x_to_move.append(place * vectors, &ply.values);
        Ok(counts)
    }

    /// Solves the class at hand with O to move, and packs that into its `place` in `cached`.
    fn solve_o_to_move(
        &self,
        width: VectorWidth,
        (size, place): (usize, usize),
        scratch: &mut Scratch,
        cached: &mut Planes,
    ) -> Result<Counts> {
        if size == 0 {
            return Ok(Counts::default());
        }
        let (Scratch { x_to_move, lined, ply, marks, marks_and_lines, .. }, packing) =
            (scratch, &self.packings[size]);
        let vectors = packing.folded.vectors();
        let lined = &lined[..2 * vectors];
        let mut gather = |wanted: Wanted, found: &mut Parents| {
            vectorised!(width, |simd| {
                let mut marks = wanted.among(width, x_to_move, (place * vectors, vectors), marks);
                if self.wants_lines(wanted) {
                    let both = marks_and_lines.zeros(vectors);
                    marks.inspect(|marks| both.copy_from_slice(marks));
                    self.x_sets(size).mark(simd, lined, both);
                    marks = Some(both);
                }
                if let Some(marks) = marks {
                    mark_parents(simd, marks, packing.folded.size, found.bits());
                }
            });
        };
        let counts = ply.solve(width, &self.ply(packing.folded, lined), &mut gather)?;
        for plane in (0..ply.values.width()).rev() {
            let packed = &mut cached.plane_mut(plane)[place * packing.vectors()..];
            vectorised!(
                width,
                with_pext | simd | packing.pack(simd, ply.values.plane(plane), packed)
            );
        }
        Ok(counts)
    }

    /// Clears a slab's values with X to move, and gives its cached form, as yet all zeros.
    fn begin(&self, slab: usize, scratch: &mut Scratch) -> Planes {
        let (size, classes) = &self.slabs.classes[slab];
        let bits = |vectors: usize| (classes.end - classes.start) as usize * vectors * VECTOR_BITS;
        scratch.x_to_move.reset(bits(self.x_sets(*size).vectors()));
        Planes::new(bits(self.packings[*size].vectors()) + SPARE_VECTORS * VECTOR_BITS)
    }

    /// For each vector of a slab's `slots` within one stripe: its place in the stripe, its place in
    /// the slab's folded values, and which bits the two share. `None` if they share none.
    #[inline(always)]
    fn unfolding(
        &self,
        slab: usize,
        slots: &Range<u64>,
    ) -> Option<impl Iterator<Item = (usize, usize, &'static Vector)> + Clone + use<>> {
        let size = self.slabs.classes[slab].0;
        let (outer_cells, folded) =
            (self.index.levels[size].bits - VECTOR_CELLS, self.x_sets(size).vectors());
        let vectors = |slots: u64| slots as usize / VECTOR_BITS;
        let in_slab = vectors(slots.start - self.slabs.slots[slab].start);
        let in_stripe = vectors(slots.start % STRIPE_SLOTS as u64);
        let in_class = move |vector: usize| vector & ((1 << outer_cells) - 1);
        let places = (0..vectors(slots.end - slots.start)).map(
            #[inline(always)]
            move |step| {
                let (class, vector) = ((in_slab + step) >> outer_cells, in_class(in_slab + step));
                let shared = sets_of_size(size as u32, vector);
                (in_stripe + step, class * folded + (vector & (folded - 1)), shared)
            },
        );
        (in_class(in_slab).count_ones() as usize <= size).then_some(places)
    }
}

/// Marks the folded sets of `size` that are a marked set less one cell. Other bits may be set too.
#[inline(always)]
fn mark_parents(simd: impl Simd, marks: &[Vector], size: u32, found: &mut [Vector]) {
    for (vector, (found, &own)) in found.iter_mut().zip(marks).enumerate() {
        if vector.count_ones() > size {
            continue;
        }
        // A set and the same with the hidden cell have the same bit.
        let mut gathered = simd.or(*found, own);
        for cell in 0..VECTOR_CELLS {
            gathered = simd.or(gathered, Cell::new(cell).remove(simd, own));
        }
        for cell in members((marks.len() - 1 - vector) as u64) {
            gathered = simd.or(gathered, marks[vector | 1 << cell]);
        }
        *found = gathered;
    }
}

impl Kernel for ClassKernel<'_> {
    type Slab = Planes;
    type Scratch = Scratch;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs.slots
    }

    fn last_reader(&self, slab: usize) -> usize {
        self.slabs.levels[self.slabs.classes[slab].0.saturating_sub(1)].end - 1
    }

    fn solve(
        &self,
        slab: usize,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let ((size, classes), width) = (self.slabs.classes[slab].clone(), worker.width());
        let (mut cached, mut counts) = (self.begin(slab, scratch), Counts::default());
        for (place, class) in classes.enumerate() {
            let x = self.enter(width, (size, class), scratch)?;
            let Counts { wins, losses, draws } =
                self.solve_x_to_move((x, place), scratch, worker)?
                    + self.solve_o_to_move(width, (size, place), scratch, &mut cached)?;
            let copies = self.index.turns.copies(x);
            counts = counts
                + Counts { wins: copies * wins, losses: copies * losses, draws: copies * draws };
        }
        scratch.inputs.clear();
        Ok((cached, counts))
    }

    fn store(
        &self,
        slab: usize,
        _cached: &Planes,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        let width = worker.width();
        worker.emit(|slots, stripe| {
            let Some(places) = self.unfolding(slab, &slots) else { return Ok(()) };
            let is_whole = slots.end - slots.start == STRIPE_SLOTS as u64;
            for plane in 0..scratch.x_to_move.width() {
                let stripe = if is_whole { stripe.push_plane() } else { stripe.plane_mut(plane) };
                let folded = scratch.x_to_move.plane(plane);
                vectorised!(width, |simd| for (in_stripe, in_slab, &shared) in places.clone() {
                    stripe[in_stripe] = simd.and(folded[in_slab], shared);
                });
            }
            Ok(())
        })
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, _spare: Planes) -> Result<Planes> {
        let ((size, classes), width) = (self.slabs.classes[slab].clone(), stored.width());
        let scratch = &mut Scratch::default();
        let mut cached = self.begin(slab, scratch);
        stored.stripes(|slots, stripe| {
            let Some(places) = self.unfolding(slab, &slots) else { return Ok(()) };
            for plane in 0..stripe.width() {
                let (folded, stripe) = (scratch.x_to_move.plane_mut(plane), stripe.plane(plane));
                vectorised!(width, |simd| for (in_stripe, in_slab, _) in places.clone() {
                    folded[in_slab] = simd.or(folded[in_slab], stripe[in_stripe]);
                });
            }
            Ok(())
        })?;
        for (place, class) in classes.enumerate() {
            self.enter(width, (size, class), scratch)?;
            self.solve_o_to_move(width, (size, place), scratch, &mut cached)?;
        }
        Ok(cached)
    }
}
