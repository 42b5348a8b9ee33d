//! Checking a table of balanced sets in bulk. It takes the moves from the game's plain rules and the
//! slots from the index, and nothing from the kernel.
//!
//! A part is one tier of one class: a bit matrix, with a row for each set of even local cells and a
//! column for each set of odd ones. A move or a symmetry maps rows to rows and columns to columns,
//! or swaps the two. Only rows are ever moved here, so the matrix is transposed in between.

use std::collections::BTreeSet;

use super::index::BalancedIndex;
use super::matrix::Matrix;
use super::tiers::{Tier, rank};
use crate::bits::VECTOR_BITS;
use crate::error::Result;
use crate::game::{AnyPosition, Game, Outcome};
use crate::kernels::subset::Field;
use crate::model::{
    BulkBackup, Finding, FullCheck, Holder, add_codes, first_difference, with_code,
};
use crate::table::Table;

struct BalancedCheck<'a> {
    index: &'a BalancedIndex,
    codes: &'a Table,
    /// The bits that each uses, in order.
    moves: Vec<u64>,
    backup: BulkBackup,
    /// The first part of each class, and then the end.
    first_parts: Vec<u64>,
    /// The even local cells, and the odd.
    colours: [Colour; 2],
}

struct Colour {
    /// Its sets by their size, in order.
    sets: Vec<Vec<usize>>,
    /// By a symmetry and a set: the rank of the image.
    image_ranks: Vec<Vec<u16>>,
}

impl Colour {
    /// For so many `cells`, from bit `shift` up.
    fn new(index: &BalancedIndex, shift: usize, cells: usize) -> Self {
        let (mut sets, mut image_ranks) = (vec![Vec::new(); cells + 1], vec![Vec::new(); 8]);
        for set in 0..1_usize << cells {
            sets[set.count_ones() as usize].push(set);
            for (ranks, image) in
                image_ranks.iter_mut().zip(index.numbering.images((set as u64) << shift))
            {
                let (even, odd) = index.split(image);
                ranks.push(rank(even | odd) as u16);
            }
        }
        Self { sets, image_ranks }
    }

    /// Pairs the rank of each set of this `size` that has the `used` cells, with the rank of what is
    /// left of it under a symmetry.
    fn ranks_after(
        &self,
        size: usize,
        used: u64,
        symmetry: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let holding =
            self.sets[size].iter().enumerate().filter(move |(_, set)| used as usize & !**set == 0);
        holding
            .map(move |(rank, set)| (rank, self.image_ranks[symmetry][set ^ used as usize].into()))
    }
}

/// Fails unless the index's symmetries are the game's.
pub(crate) fn bulk_check(table: Holder<'_>) -> Result<Box<dyn FullCheck + '_>> {
    let Holder { metric, rules: game, codes, .. } = table;
    let (index, start): (&BalancedIndex, _) = (table.index.get(), game.start());
    let set = |field: &AnyPosition| index.numbering.set_of(&field.get::<Field>().free);
    let mut moves = Vec::from_iter(game.options(&start).iter().map(|it| set(&start) ^ set(&it.1)));
    moves.sort_unstable();
    if !moves.iter().flat_map(|&used| index.numbering.images(used)).all(|it| moves.contains(&it)) {
        return Err(codes.wrong("its index folds unlike positions together"));
    }
    let mut first_parts = vec![0];
    for class in 0..index.classes.len() {
        first_parts.push(first_parts[class] + index.stack(class).0.len() as u64);
    }
    let backup =
        BulkBackup { metric, keeps_turn: false, ending: Outcome::without_move(game.is_misere()) };
    let colours = [(index.odd_cells, index.even_cells), (0, index.odd_cells)];
    let colours = colours.map(|(shift, cells)| Colour::new(index, shift, cells));
    Ok(Box::new(BalancedCheck { index, codes, moves, backup, first_parts, colours }))
}

/// A tier that moves lead to: its pattern before any symmetry, and its even and odd local cells.
type Reached = (u64, usize, usize);

impl BalancedCheck<'_> {
    fn locate(&self, part: u64) -> (usize, Tier) {
        let class = self.first_parts.partition_point(|&first| first <= part) - 1;
        (class, self.index.stack(class).0[(part - self.first_parts[class]) as usize])
    }

    fn stored(&self, class: usize, tier: Tier) -> Result<Vec<Matrix>> {
        let [first, end] = [tier.vectors().start, tier.vectors().end]
            .map(|vector| self.index.starts[class] + (vector * VECTOR_BITS) as u64);
        let planes = self.codes.planes(first..end)?;
        Ok(planes
            .into_iter()
            .map(|words| Matrix::of_words(tier.rows, tier.columns, words))
            .collect())
    }

    /// The planes of its image, with a row for the image of each set of even cells.
    fn reached(&self, (pattern, evens, odds): Reached) -> Result<Vec<Matrix>> {
        let (index, (least, symmetry)) = (self.index, self.index.numbering.least_image(pattern));
        let (still_even, _) = index.split(index.numbering.images(1 << index.odd_cells)[symmetry]);
        let swaps_colours = index.even_cells * index.odd_cells > 0 && still_even == 0;
        let class = index.class_of(least);
        let tier = index.stack(class).with_odds(if swaps_colours { evens } else { odds });
        let planes = self.stored(class, *tier.expect("a move keeps a set balanced"))?;
        Ok(if swaps_colours { planes.iter().map(Matrix::transposed).collect() } else { planes })
    }

    /// The planes of the codes that the moves give a tier.
    fn expected(&self, pattern: u64, tier: Tier) -> Result<Vec<Vec<u64>>> {
        let (index, [even, odd]) = (self.index, &self.colours);
        let local: u64 = (1 << index.local_bits()) - 1;
        // Each move as its symmetry, its odd cell, the place of its child, and its even cell.
        let (mut moves, mut tiers) = (Vec::new(), Vec::new());
        for &used in self.moves.iter().filter(|&&used| used & !(pattern | local) == 0) {
            let (used_even, used_odd) = index.split(used);
            let left = |size: usize, used: u64| size.checked_sub(used.count_ones() as usize);
            if let Some((evens, odds)) = left(tier.evens, used_even).zip(left(tier.odds, used_odd))
            {
                let reached = (pattern & !used, evens, odds);
                let (_, symmetry) = index.numbering.least_image(reached.0);
                let child = tiers.iter().position(|&it| it == reached).unwrap_or(tiers.len());
                tiers.extend((child == tiers.len()).then_some(reached));
                moves.push((symmetry, used_odd, child, used_even));
            }
        }
        moves.sort_unstable();
        let children = tiers.into_iter().map(|it| self.reached(it)).collect::<Result<Vec<_>>>()?;
        let mut codes = BTreeSet::new();
        children.iter().for_each(|planes| add_codes(planes, &mut codes));
        let reaching = |code: Option<u64>| {
            let marked = |planes: &Vec<Matrix>| {
                planes[0].with_words(match code {
                    Some(code) => with_code(planes, code),
                    None => vec![!0; planes[0].as_ref().len()],
                })
            };
            let marks = Vec::from_iter(children.iter().map(marked));
            let mut by_odd = Matrix::empty(tier.columns, tier.rows);
            // Moves with one symmetry and one odd cell map columns alike, and share a transposition.
            for group in moves.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
                let (symmetry, used_odd, child, _) = group[0];
                let mut by_even = Matrix::empty(tier.rows, marks[child].columns);
                for &(_, _, child, used_even) in group {
                    let rows = even.ranks_after(tier.evens, used_even, symmetry);
                    by_even.add_rows(&marks[child], rows);
                }
                let columns = odd.ranks_after(tier.odds, used_odd, symmetry);
                by_odd.add_rows(&by_even.transposed(), columns);
            }
            by_odd.transposed().into_words()
        };
        Ok(self.backup.planes(tier.vectors().len() * VECTOR_BITS / 64, &codes, reaching))
    }
}

impl FullCheck for BalancedCheck<'_> {
    fn parts(&self) -> u64 {
        self.first_parts[self.index.classes.len()]
    }

    fn first_slot(&self, part: u64) -> u64 {
        let (class, tier) = self.locate(part);
        self.index.starts[class] + (tier.first_vector * VECTOR_BITS) as u64
    }

    /// The planes and the marks of every tier that a move leads to, and a few more.
    fn part_bytes(&self) -> u64 {
        let side = |colour: &Colour| {
            colour.sets[colour.sets.len() / 2].len().next_multiple_of(VECTOR_BITS)
        };
        let patterns = self.moves.chunk_by(|a, b| (a ^ b) >> self.index.local_bits() == 0).count();
        let planes = (patterns + 4) * (usize::from(self.codes.file().header().width) + 1);
        (planes * side(&self.colours[0]) * side(&self.colours[1]) / 8) as u64
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let (class, tier) = self.locate(part);
        let (pattern, stored) = (self.index.classes[class], self.stored(class, tier)?);
        let positions = Matrix::full(tier.rows, tier.columns).into_words();
        if let Some(place) = first_difference(&stored, &self.expected(pattern, tier)?, &positions) {
            return Ok(Finding::Wrong { slot: self.first_slot(part) + place });
        }
        let counts =
            self.backup.count(&stored, &positions, self.index.copies_of(pattern).len() as u64);
        Ok(Finding::Sound { stored: (tier.rows * tier.columns) as u64, counts })
    }
}
