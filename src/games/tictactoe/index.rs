//! The slots of tic-tac-toe.
//!
//! The board is turned so that the set of X is as small a number as it can be. That set is the
//! *class*, and has a run of slots to itself: one for each set of O on the other cells. The classes
//! are the line-free sets up to symmetry, by size and then by number; they are stored with the table.
//!
//! Only the positions with X to move are stored. O's moves stay within the class, so one of O's
//! positions is answered from its children, which lie in the same few blocks.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use super::rules::{Marks, TicTacToe};
use crate::bits::{
    Pattern, SetMap, Simd, VECTOR_BITS, VECTOR_CELLS, Vector, VectorWidth, count_ones,
    sets_of_size, vectorised, words,
};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Game, Metric};
use crate::model::{Read, TableIndex, back_up};
use crate::sys::in_parallel;
use crate::table::{Keys, Layout, Section, SectionBytes, TableFile};

/// The symmetries of the cube. Another board's are listed over and over.
pub(super) const TURNS: usize = 48;

/// Larger blocks make a smaller table and a slower probe.
const BLOCK_BITS: usize = 16;

/// Positions are counted in runs of two to the power of this many slots.
const COUNTED_BITS: usize = 16;

/// Classes are listed and counted in parallel, in tasks of so many.
const CLASSES_A_TASK: usize = 16;

/// A set of cells under every symmetry.
pub(super) struct Turns(SetMap<u32, TURNS>);

impl Turns {
    fn new(game: &TicTacToe) -> Self {
        let turns: Vec<_> = game.shape.placements(game.shape).cycle().take(TURNS).collect();
        Self(SetMap::new(game.cells(), |cell| from_fn(|turn| turns[turn].image(1 << cell))))
    }

    #[inline(always)]
    pub(super) fn images(&self, set: u32) -> [u32; TURNS] {
        self.0.get(set.into())
    }

    #[inline(always)]
    pub(super) fn least(images: &[u32; TURNS]) -> u32 {
        images.iter().fold(u32::MAX, |least, &image| least.min(image))
    }

    /// Sets the bit of the least image of each line-free set that is `set` and one more cell.
    #[inline(always)]
    fn mark_larger(&self, game: &TicTacToe, set: u32, found: &[AtomicU64]) {
        for cell in members((game.all_cells() ^ set).into()) {
            if !game.has_line(set | 1 << cell) {
                let least = Self::least(&self.images(set | 1 << cell));
                found[least as usize / 64].fetch_or(1 << (least % 64), Relaxed);
            }
        }
    }

    /// How many different images a set has.
    pub(super) fn copies(&self, set: u32) -> u64 {
        (TURNS / self.images(set).iter().filter(|&&image| image == set).count()) as u64
    }

    /// The least image of the marks, by X and then by O.
    #[inline(always)]
    fn fold(&self, marks: &Marks) -> Marks {
        let (xs, os) = (self.images(marks.x), self.images(marks.o));
        let x = Self::least(&xs);
        Marks {
            x,
            o: Self::least(&from_fn(|turn| if xs[turn] == x { os[turn] } else { u32::MAX })),
        }
    }
}

/// A class of `size` has two to the power of this many slots, and at least a vector of them.
pub(super) fn class_bits(cells: usize, size: usize) -> usize {
    (cells - size).max(VECTOR_CELLS)
}

/// The classes of one size.
#[derive(Clone)]
pub(super) struct Level {
    pub(super) classes: Range<u64>,
    pub(super) first_slot: u64,
    /// See [`class_bits`].
    pub(super) bits: usize,
}

impl Level {
    pub(super) fn slot_of(&self, class: u64) -> u64 {
        self.first_slot + ((class - self.classes.start) << self.bits)
    }
}

pub(crate) struct TicTacToeIndex {
    pub(super) game: TicTacToe,
    pub(super) turns: Turns,
    /// Each class as its size times 2^32 plus its set.
    keys: Keys,
    /// For each size, the classes up to and including it.
    level_ends: Keys,
    pub(super) levels: Vec<Level>,
    width: VectorWidth,
}

fn key_of(set: u32) -> u64 {
    u64::from(set.count_ones()) << 32 | u64::from(set)
}

impl TicTacToeIndex {
    pub(super) fn new(game: &TicTacToe) -> Result<Self> {
        let (turns, width) = (Turns::new(game), VectorWidth::widest());
        let (mut keys, mut level_ends, mut level) = (Vec::new(), Vec::new(), vec![0]);
        // A bit for every set, which sorts those found and drops the repeats.
        let mut found: Vec<AtomicU64> = Vec::new();
        found.resize_with((game.all_cells() / 64) as usize + 1, AtomicU64::default);
        for size in 0..=game.cells().div_ceil(2) {
            if size > 0 {
                // Every line-free set is a smaller one, up to symmetry, and one more cell.
                let tasks = Vec::from_iter(level.chunks(CLASSES_A_TASK));
                in_parallel(tasks.len(), &|task| {
                    vectorised!(width, |_simd| for &set in tasks[task] {
                        turns.mark_larger(game, set, &found);
                    });
                });
                let sets = found.iter_mut().enumerate().flat_map(|(word, bits)| {
                    members(std::mem::take(bits.get_mut())).map(move |bit| (word * 64 + bit) as u32)
                });
                level = sets.collect();
            }
            keys.extend(level.iter().copied().map(key_of));
            level_ends.push(keys.len() as u64);
        }
        Self::with_classes(game, turns, Keys::new(&keys), Keys::new(&level_ends))
    }

    pub(super) fn open(game: &TicTacToe, file: &Arc<TableFile>) -> Result<Self> {
        let keys = |number| Section::open(file, number).map(Keys::from_section);
        Self::with_classes(game, Turns::new(game), keys(0)?, keys(1)?)
    }

    fn with_classes(game: &TicTacToe, turns: Turns, keys: Keys, level_ends: Keys) -> Result<Self> {
        let (mut levels, mut first_class, mut first_slot) = (Vec::new(), 0, 0);
        for size in 0..=game.cells().div_ceil(2) {
            let end = level_ends.key(size as u64)?.clamp(first_class, keys.count());
            let level = Level {
                classes: first_class..end,
                first_slot,
                bits: class_bits(game.cells(), size),
            };
            (first_class, first_slot) = (end, level.slot_of(end));
            levels.push(level);
        }
        Ok(Self {
            game: game.clone(),
            turns,
            keys,
            level_ends,
            levels,
            width: VectorWidth::widest(),
        })
    }

    /// The set of X of a class of this size.
    pub(super) fn set_of_class(&self, size: usize, class: u64) -> Result<u32> {
        let set = self.keys.key(class)? as u32 & self.game.all_cells();
        if set.count_ones() as usize == size {
            Ok(set)
        } else {
            Err(self.keys.section().missing("sound class", class))
        }
    }

    /// The class of a line-free set that is the least of its images.
    #[inline]
    pub(super) fn class_of_set(&self, set: u32) -> Result<u64> {
        let class = self
            .keys
            .rank(key_of(set))?
            .filter(|it| self.levels[set.count_ones() as usize].classes.contains(it));
        class.ok_or_else(|| self.keys.section().missing("class", set.into()))
    }

    #[inline(always)]
    fn first_slot_of(&self, set: u32) -> Result<u64> {
        Ok(self.levels[set.count_ones() as usize].slot_of(self.class_of_set(set)?))
    }

    /// The set of X of the class that a slot lies in, the slot's place in it, and the class's length.
    fn class_at(&self, slot: u64) -> Result<(u32, u64, u64)> {
        let size = self.levels.partition_point(|level| level.first_slot <= slot) - 1;
        let Level { classes, first_slot, bits } = &self.levels[size];
        let set = self.set_of_class(size, classes.start + ((slot - first_slot) >> bits))?;
        Ok((set, (slot - first_slot) % (1 << bits), 1 << bits))
    }

    /// The positions in the table, counted without solving any.
    pub(super) fn positions(&self) -> Result<u64> {
        let mut positions = 0;
        for (size, &Level { ref classes, bits, .. }) in self.levels.iter().enumerate() {
            let firsts = Vec::from_iter(classes.clone().step_by(CLASSES_A_TASK));
            let counts = in_parallel(firsts.len(), &|task| {
                let mut mask = vec![Vector::ZEROS; (1 << bits.min(COUNTED_BITS)) / VECTOR_BITS];
                let count = |class: u64| {
                    let x = self.set_of_class(size, class)?;
                    let sets =
                        vectorised!(self.width, |simd| self.count_sets(simd, x, bits, &mut mask));
                    Ok(self.turns.copies(x) * sets)
                };
                (firsts[task]..classes.end).take(CLASSES_A_TASK).map(count).sum::<Result<u64>>()
            });
            positions += counts.into_iter().sum::<Result<u64>>()?;
        }
        Ok(positions)
    }

    /// The line-free sets of O that go with `x`, for either side to move.
    #[inline(always)]
    fn count_sets(&self, simd: impl Simd, x: u32, bits: usize, mask: &mut [Vector]) -> u64 {
        let mut sets = 0;
        for first in (0..1u64 << bits).step_by(mask.len() * VECTOR_BITS) {
            for os in x.count_ones().saturating_sub(1).max(first.count_ones())..=x.count_ones() {
                self.mark_positions(simd, x, os, first, mask);
                sets += count_ones(words(mask));
            }
        }
        sets
    }

    /// Overwrites `mask`, the slots of the class of `x` from `first` on, with a bit for each set of
    /// O that holds a line. Its length must be a power of two.
    #[inline(always)]
    pub(super) fn mark_lined(&self, simd: impl Simd, x: u32, first: u64, mask: &mut [Vector]) {
        let varying = (mask.len() * VECTOR_BITS) as u64 - 1;
        let mut lines = SmallVec::<[u64; 64]>::new();
        for &line in self.game.lines.iter().filter(|&&line| line & x == 0) {
            let line = simd.extract(line.into(), (!x).into());
            if line & !(varying | first) == 0 {
                lines.push(line & varying);
            }
        }
        lines.sort_unstable();
        // A set holds the lines that it would without its last cell, and those that end there.
        let (mut lines, mut length) = (lines.as_slice(), 1);
        mask[0] = Vector::ZEROS;
        loop {
            while let [line, rest @ ..] = lines
                && *line < (length * VECTOR_BITS) as u64
            {
                Pattern::holding(*line).set(simd, &mut mask[..length], 0);
                lines = rest;
            }
            if length == mask.len() {
                break;
            }
            mask.copy_within(..length, length);
            length *= 2;
        }
    }

    /// Overwrites `mask`, the slots of the class of `x` from `first` on, with a bit for each
    /// line-free set of `os` O.
    #[inline(always)]
    fn mark_positions(&self, simd: impl Simd, x: u32, os: u32, first: u64, mask: &mut [Vector]) {
        if first.count_ones() > os {
            return mask.fill(Vector::ZEROS);
        }
        self.mark_lined(simd, x, first, mask);
        for (vector, bits) in (first as usize / VECTOR_BITS..).zip(&mut *mask) {
            *bits = simd.and_not(*sets_of_size(os, vector), *bits);
        }
        for no_cell in self.game.cells() - x.count_ones() as usize..VECTOR_CELLS {
            Pattern::holding(1 << no_cell).clear(simd, mask, first);
        }
    }
}

impl Layout for TicTacToeIndex {
    fn slots(&self) -> u64 {
        self.levels.last().map_or(0, |last| last.slot_of(last.classes.end))
    }

    fn block_slots(&self) -> usize {
        1 << (self.game.cells() - 1).clamp(VECTOR_CELLS, BLOCK_BITS)
    }

    fn has_unstored_slots(&self) -> bool {
        true
    }

    fn mark_stored(
        &self,
        width: VectorWidth,
        mut first: u64,
        mut mask: &mut [Vector],
    ) -> Result<()> {
        while first < self.slots() && !mask.is_empty() {
            let (x, place, length) = self.class_at(first)?;
            let (class, rest) = mask.split_at_mut(mask.len().min(length as usize / VECTOR_BITS));
            vectorised!(width, |simd| self.mark_positions(simd, x, x.count_ones(), place, class));
            (first, mask) = (first + length, rest);
        }
        mask.fill(Vector::ZEROS);
        Ok(())
    }
}

impl TableIndex for TicTacToeIndex {
    type Position = Marks;

    fn moves_go_up(&self) -> bool {
        true
    }

    #[inline]
    fn slot(&self, marks: &Marks) -> Result<Option<u64>> {
        vectorised!(self.width, |simd| {
            if self.game.is_decided(marks) {
                return Ok(None);
            }
            let Marks { x, o } = self.turns.fold(marks);
            Ok(Some(self.first_slot_of(x)? + simd.extract(o.into(), (!x).into())))
        })
    }

    #[inline]
    fn stored_slot(&self, marks: &Marks) -> Result<Option<u64>> {
        if marks.is_x_to_move() { self.slot(marks) } else { Ok(None) }
    }

    fn position(&self, slot: u64) -> Result<Option<Marks>> {
        let (x, place, _) = self.class_at(slot)?;
        if x.count_ones().wrapping_sub(place.count_ones()) > 1 {
            return Ok(None);
        }
        let o = vectorised!(self.width, |simd| simd.deposit(place, (!x).into())) as u32;
        Ok((o <= self.game.all_cells() && !self.game.has_line(o)).then_some(Marks { x, o }))
    }

    fn copies(&self, marks: &Marks) -> Vec<Marks> {
        let images = self.turns.images(marks.x).into_iter().zip(self.turns.images(marks.o));
        let mut copies: Vec<Marks> = images.map(|(x, o)| Marks { x, o }).collect();
        copies.sort_unstable();
        copies.dedup();
        copies
    }

    fn copy_count(&self, marks: &Marks) -> u64 {
        let images = self.turns.images(marks.x).into_iter().zip(self.turns.images(marks.o));
        (TURNS / images.filter(|&image| image == (marks.x, marks.o)).count()) as u64
    }

    /// The code of a position that is not stored: a finished one, or one with O to move.
    /// All of O's moves stay in one class, so the board is turned and its class found only once.
    #[inline(never)]
    fn derive(
        &self,
        game: &impl Game<Position = Marks>,
        metric: Metric,
        marks: &Marks,
        read: Read,
    ) -> Result<u64> {
        let ended = |marks: &Marks| back_up(game, metric, marks, |_| Ok(0));
        vectorised!(self.width, |simd| {
            if self.game.is_decided(marks) {
                return ended(marks);
            }
            let marks = self.turns.fold(marks);
            let first = self.first_slot_of(marks.x)?;
            back_up(
                game,
                metric,
                &marks,
                #[inline(always)]
                |child| {
                    if self.game.has_line(child.o) {
                        return ended(child);
                    }
                    read(first + simd.extract(child.o.into(), (!child.x).into()))
                },
            )
        })
    }

    fn sections(&self) -> Vec<SectionBytes<'_>> {
        vec![self.keys.section().content(), self.level_ends.section().content()]
    }
}

#[cfg(test)]
impl TicTacToeIndex {
    /// The index of the last plies only: those with at least `least` X.
    pub(super) fn last_plies(game: &TicTacToe, least: usize) -> Self {
        let whole = Self::new(game).unwrap();
        let first = whole.levels[least].classes.start;
        let keys: Vec<u64> =
            (first..whole.keys.count()).map(|it| whole.keys.key(it).unwrap()).collect();
        let ends: Vec<u64> =
            whole.levels.iter().map(|it| it.classes.end.saturating_sub(first)).collect();
        Self::with_classes(game, whole.turns, Keys::new(&keys), Keys::new(&ends)).unwrap()
    }
}
