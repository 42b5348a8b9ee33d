//! The kernel for the cube, on which no game is drawn: 512 positions at a time.
//!
//! A class is one set of X with a bit for every set of O on the other cells. Classes are solved from
//! the largest down, and those of one size do not depend on each other.
//!
//! 1. **X to move.** Each of X's moves leads to one other class, for all sets of O alike. That
//!    class's array is turned to this one's numbering and ORed in.
//! 2. **O to move.** Each of O's moves adds a cell to the set, which shifts the array just found.
//!
//! The first result is stored. The second is what smaller classes read; it is cached with only the
//! sets of the right size, which is a tenth of the memory, and can be found again from the first.

use std::ops::Range;

use smallvec::SmallVec;

use super::index::{TURNS, TicTacToeIndex, Turns};
use crate::bits::{
    Buffer, Cell, Packer, Pattern, Permutation, Planes, Simd, Unpacker, VECTOR_BITS, VECTOR_CELLS,
    Vector, choose, count_ones, sets_of_size, vectorised, words, words_mut,
};
use crate::error::Result;
use crate::game::Metric;
use crate::game::grid::members;
use crate::kernels::{Ladder, Rung};
use crate::slabs::{Estimate, Kernel, StoredSlab, Worker, peak_cache_bytes};
use crate::table::{Counts, Layout, STRIPE_SLOTS};

const LEAST_SLAB_SLOTS: usize = 2 * STRIPE_SLOTS;

pub(super) struct CubeKernel<'a> {
    index: &'a TicTacToeIndex,
    metric: Metric,
    /// Each slab's size of class, and its classes.
    classes: Vec<(usize, Range<u64>)>,
    slots: Vec<Range<u64>>,
    /// For each size, its slabs.
    levels: Vec<Range<usize>>,
    /// For each symmetry, where each cell comes from.
    origins: Vec<[u8; 27]>,
}

#[derive(Default)]
pub(super) struct Scratch {
    class: ClassBuffers,
    x_to_move: Planes,
}

#[derive(Default)]
struct ClassBuffers {
    ladder: Ladder,
    values: Planes,
    positions: Buffer,
    gathering: Gathering,
}

#[derive(Default)]
struct Gathering {
    marks: Buffer,
    spread: Buffer,
    tile: Vec<Vector>,
}

/// One of X's moves that makes no line.
struct Exit {
    slab: usize,
    /// Where the class reached starts in its slab's cached form.
    first_vector: usize,
    turn: Permutation,
}

impl<'a> CubeKernel<'a> {
    pub(super) fn new(index: &'a TicTacToeIndex, metric: Metric) -> Self {
        let (mut classes, mut slots, mut levels) =
            (Vec::new(), Vec::new(), vec![0..0; index.levels.len()]);
        for (size, level) in index.levels.iter().enumerate().rev() {
            let (first_slab, step) = (slots.len(), (LEAST_SLAB_SLOTS >> level.bits).max(1));
            let mut first = level.classes.start;
            while first < level.classes.end {
                // Ending on a stripe saves coding it twice.
                let ahead = (level.slot_of(first) >> level.bits) as usize % step;
                let end = level.classes.end.min(first + (step - ahead) as u64);
                classes.push((size, first..end));
                slots.push(level.slot_of(first)..level.slot_of(end));
                first = end;
            }
            levels[size] = first_slab..slots.len();
        }
        let mut origins = vec![[0; 27]; TURNS];
        for cell in 0..index.game.cells() {
            let images = index.turns.images(1 << cell);
            (0..TURNS).for_each(|turn| origins[turn][images[turn].ilog2() as usize] = cell as u8);
        }
        Self { index, metric, classes, slots, levels, origins }
    }

    pub(super) fn estimate(&self, positions: u64) -> Estimate {
        // A thread's arrays for a class of one X, and those in which it restores a class of two.
        let (planes, rungs, arrays) =
            if self.metric == Metric::Outcome { (1, 1.0, 5) } else { (7, 12.0, 29) };
        let cached = |(slab, (size, classes)): (usize, &(usize, Range<u64>))| {
            (
                (classes.end - classes.start) * self.cached_vectors(*size) as u64 * 64 * planes,
                self.last_reader(slab),
            )
        };
        // In normal play nearly every position is won at once, which packs very well.
        let slots_a_byte = if self.index.game.misere { 410 } else { 10_000 };
        let (slots, array) = (self.index.slots(), 1 << (self.index.levels[1].bits - 3));
        Estimate {
            positions,
            table_bytes: slots / slots_a_byte * (planes / 2).max(1),
            seconds: slots as f64 * rungs * 0.35e-9,
            // The empty board's arrays are twice as long, but its last are made when all else is done.
            fixed_bytes: (arrays - 2 * planes) * array + 400 * self.slots.len() as u64,
            thread_bytes: arrays * array,
            cache_bytes: peak_cache_bytes(self.classes.iter().enumerate().map(cached)),
            spreadable: true,
            is_lower_bound: false,
        }
    }

    fn class_vectors(&self, size: usize) -> usize {
        (1 << self.index.levels[size].bits) / VECTOR_BITS
    }

    /// The vectors of a class's cached form: its sets of one O fewer than X, and one to spare.
    fn cached_vectors(&self, size: usize) -> usize {
        let sets = choose(self.index.game.cells() - size, size.saturating_sub(1));
        (sets as usize).div_ceil(VECTOR_BITS) + 1
    }

    #[inline(always)]
    fn exit(&self, x: u32, cell: usize) -> Result<Exit> {
        let (size, images) = (x.count_ones() as usize + 1, self.index.turns.images(x | 1 << cell));
        let reached = Turns::least(&images);
        let origins = &self.origins[images.iter().position(|&image| image == reached).unwrap_or(0)];
        let among_others = |cell: usize| (!x & ((1 << cell) - 1)).count_ones() as u8;
        let others =
            members((self.index.game.all_cells() ^ reached).into()).map(|it| origins[it].into());
        let to: SmallVec<[u8; 32]> = others.chain([cell]).map(among_others).collect();

        let (class, slabs) = (self.index.class_of_set(reached)?, self.levels[size].clone());
        let slab =
            slabs.start + self.classes[slabs].partition_point(|(_, classes)| classes.end <= class);
        let first_vector =
            (class - self.classes[slab].1.start) as usize * self.cached_vectors(size);
        Ok(Exit { slab, first_vector, turn: Permutation::new(&to) })
    }

    /// Finds the values of the class of `x` with so many O. `gather(rung, found, ..)` marks the
    /// positions that have a marked child.
    #[inline(always)]
    fn solve_ply(
        &self,
        simd: impl Simd,
        (x, os): (u32, u32),
        buffers: &mut ClassBuffers,
        mut gather: impl FnMut(Rung, &mut [Vector], &mut Gathering) -> Result<()>,
    ) -> Result<Counts> {
        let ClassBuffers { ladder, values, positions, gathering } = buffers;
        let vectors = self.class_vectors(x.count_ones() as usize);
        let positions = positions.room(vectors);
        self.index.mark_positions(simd, x, os, 0, positions);
        values.reset(vectors * VECTOR_BITS);
        ladder.climb(
            simd,
            (self.metric, self.index.game.misere),
            (values, vectors),
            |unsettled| unsettled.copy_from_slice(positions),
            #[inline(always)]
            |rung, found, _| {
                gather(rung, found, gathering)?;
                for (found, &positions) in found.iter_mut().zip(&*positions) {
                    *found = simd.and_not(positions, *found);
                }
                Ok(())
            },
        )?;
        let copies = self.index.turns.copies(x);
        let lost = Rung::Lost.marks(simd, values, (0, vectors), &mut gathering.marks);
        let losses = count_ones(words(lost));
        Ok(Counts::decided(copies * count_ones(words(positions)), copies * losses))
    }

    #[inline(always)]
    fn solve_x_to_move(
        &self,
        simd: impl Simd,
        x: u32,
        buffers: &mut ClassBuffers,
        worker: &mut Worker<Self>,
    ) -> Result<Counts> {
        let (game, size) = (&self.index.game, x.count_ones() as usize);
        let (mut exits, mut finishing) = (Vec::with_capacity(game.cells()), 0);
        for (place, cell) in members((game.all_cells() ^ x).into()).enumerate() {
            if game.has_line(x | 1 << cell) {
                finishing |= u64::from(!game.misere) << place;
            } else if size + 1 < self.levels.len() {
                exits.push(self.exit(x, cell)?);
            }
        }
        self.solve_ply(
            simd,
            (x, size as u32),
            buffers,
            #[inline(always)]
            |rung, found, Gathering { marks, spread, tile }| {
                for place in members(finishing) {
                    Pattern::lacking(1 << place).set(simd, found, 0);
                }
                let spread = spread.room(found.len() / 2);
                for exit in &exits {
                    let reached = worker.input(exit.slab)?;
                    let marks = rung.marks(
                        simd,
                        &reached,
                        (exit.first_vector, self.cached_vectors(size + 1)),
                        marks,
                    );
                    let mut unpacker = Unpacker::new(words(marks));
                    for (vector, bits) in spread.iter_mut().enumerate() {
                        unpacker.pop_masked(simd, sets_of_size(size as u32, vector), bits);
                    }
                    exit.turn.or_into(simd, found, spread, tile);
                }
                Ok(())
            },
        )
    }

    /// `x_to_move` holds the same class from `first_vector` on.
    #[inline(always)]
    fn solve_o_to_move(
        &self,
        simd: impl Simd,
        x: u32,
        (x_to_move, first_vector): (&Planes, usize),
        buffers: &mut ClassBuffers,
    ) -> Result<Counts> {
        let os = x.count_ones() - 1;
        self.solve_ply(
            simd,
            (x, os),
            buffers,
            #[inline(always)]
            |rung, found, Gathering { marks, .. }| {
                for line in self.index.open_lines(simd, x).filter(|_| !self.index.game.misere) {
                    for last in members(line) {
                        Pattern::holding(line ^ 1 << last).set(simd, found, 0);
                    }
                }
                let marks = rung.marks(simd, x_to_move, (first_vector, found.len()), marks);
                for (vector, found) in
                    found.iter_mut().enumerate().filter(|(it, _)| it.count_ones() <= os)
                {
                    let mut gathered = *found;
                    for cell in 0..VECTOR_CELLS {
                        gathered = simd.or(gathered, Cell::new(cell).remove(simd, marks[vector]));
                    }
                    for cell in members((marks.len() - 1 - vector) as u64) {
                        gathered = simd.or(gathered, marks[vector | 1 << cell]);
                    }
                    *found = gathered;
                }
                Ok(())
            },
        )
    }

    /// Fills in a slab's cached form, from its positions with X to move.
    #[inline(always)]
    fn keep(
        &self,
        simd: impl Simd,
        slab: usize,
        x_to_move: &Planes,
        buffers: &mut ClassBuffers,
        cached: &mut Planes,
    ) -> Result<Counts> {
        let ((size, classes), mut counts) = (self.classes[slab].clone(), Counts::default());
        let (vectors, cached_vectors) = (self.class_vectors(size), self.cached_vectors(size));
        *cached =
            Planes::new((classes.end - classes.start) as usize * cached_vectors * VECTOR_BITS);
        for (number, class) in classes.enumerate().filter(|_| size > 0) {
            let x = self.index.set_of_class(size, class)?;
            counts =
                counts + self.solve_o_to_move(simd, x, (x_to_move, number * vectors), buffers)?;
            for plane in (0..buffers.values.width()).rev() {
                let mut packer =
                    Packer::new(words_mut(&mut cached.plane_mut(plane)[number * cached_vectors..]));
                for (vector, bits) in buffers.values.plane(plane).iter().enumerate() {
                    packer.push_masked(simd, bits, sets_of_size(size as u32 - 1, vector));
                }
                packer.finish();
            }
        }
        Ok(counts)
    }
}

impl Kernel for CubeKernel<'_> {
    type Slab = Planes;
    type Scratch = Scratch;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slots
    }

    fn last_reader(&self, slab: usize) -> usize {
        self.levels[self.classes[slab].0.saturating_sub(1)].end - 1
    }

    fn solve(
        &self,
        slab: usize,
        scratch: &mut Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<(Planes, Counts)> {
        let ((size, classes), Scratch { class: buffers, x_to_move }) =
            (self.classes[slab].clone(), scratch);
        let (vectors, mut counts, mut cached) =
            (self.class_vectors(size), Counts::default(), Planes::default());
        x_to_move.reset((classes.end - classes.start) as usize * vectors * VECTOR_BITS);
        vectorised!(worker.width(), |simd| {
            for (number, class) in classes.enumerate() {
                counts = counts
                    + self.solve_x_to_move(
                        simd,
                        self.index.set_of_class(size, class)?,
                        buffers,
                        worker,
                    )?;
                x_to_move.merge(number * vectors, &buffers.values, 0, vectors);
            }
            counts = counts + self.keep(simd, slab, x_to_move, buffers, &mut cached)?;
            worker.emit_planes(x_to_move)
        })?;
        Ok((cached, counts))
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, mut cached: Planes) -> Result<Planes> {
        let Scratch { class: buffers, x_to_move } = &mut Scratch::default();
        stored.planes(x_to_move)?;
        vectorised!(stored.width(), |simd| self.keep(simd, slab, x_to_move, buffers, &mut cached))?;
        Ok(cached)
    }
}
