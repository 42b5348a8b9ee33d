//! Checking a table of outcomes in bulk, for a game whose moves each use up a set of cells. It takes
//! the moves from the game's plain rules and the slots from the index, and nothing from the kernel.
//!
//! A part is one plane of one class: a pattern of the slab's cells, with every set of the local ones.
//! A move clears the same cells in all those sets, so it shifts the losses of one other part onto
//! wins of this one. The sets that are not stored are given their borrowed values, and checked too.
//!
//! Sets here are in the index's numbering by bits.

use std::collections::BTreeMap;

use super::field::Field;
use super::index::SubsetIndex;
use crate::bits::{Pattern, VECTOR_BITS, Vector, VectorWidth, words};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{Game, Metric, Outcome};
use crate::metric::Counts;
use crate::model::{Family, Finding, FullCheck};
use crate::table::{Layout, Table};

/// The cells that a move uses up, and the plane that it leads to.
type Move = (u64, usize);

struct SubsetCheck<'a> {
    index: &'a SubsetIndex,
    codes: &'a Table,
    /// By plane, and sorted.
    moves: Vec<Vec<Move>>,
    /// Whether a player with no move has won.
    is_misere: bool,
    /// The local bits, in order.
    local: Vec<usize>,
    /// For each part, how many patterns and planes it answers for.
    copies: Vec<u64>,
}

/// `None` unless the table holds wins and losses alone. The game must have no knight.
pub(crate) fn bulk_check<'a>(
    game: &impl Game<Position = Field>,
    index: &'a SubsetIndex,
    (codes, metric): (&'a Table, Metric),
) -> Result<Option<Box<dyn FullCheck + 'a>>> {
    if metric != Metric::Outcome || codes.file().header().width > 1 {
        return Ok(None);
    }
    let field = |set, plane| Field { free: index.numbering.cells_of(set), plane: Some(plane) };
    let every_cell = ((1 << index.numbering.bits()) - 1) & !index.padding;
    let moves_from = |plane: usize| {
        let as_move = |(_, after): (_, Field)| {
            (every_cell ^ index.numbering.set_of(&after.free), after.plane.unwrap_or(0))
        };
        let mut moves =
            Vec::from_iter(game.options(&field(every_cell, plane)).into_iter().map(as_move));
        moves.sort_unstable();
        moves
    };
    let mut check = SubsetCheck {
        index,
        codes,
        moves: (0..(index.slab_slots() >> index.local_bits) as usize).map(moves_from).collect(),
        is_misere: game.ending(&field(0, 0)) == Outcome::Win,
        local: (0..index.local_bits).collect(),
        copies: Vec::new(),
    };
    check.copies = check.count_copies()?;
    Ok(Some(Box::new(check)))
}

impl SubsetCheck<'_> {
    fn image(&self, set: u64, symmetry: usize) -> u64 {
        self.index.numbering.images(set)[symmetry]
    }

    fn local_set(&self) -> u64 {
        (1 << self.local.len()) - 1
    }

    /// The part that answers for a pattern and a plane, and the symmetry that leads there.
    fn home(&self, pattern: u64, plane: usize) -> (u64, usize) {
        let (class, symmetry) = self.index.home(pattern);
        ((class * self.moves.len() + self.index.plane_image(symmetry, plane)) as u64, symmetry)
    }

    /// The moves that a pattern allows with some set of the local cells.
    fn moves_within(&self, pattern: u64, plane: usize) -> impl Iterator<Item = Move> {
        let free = pattern | self.local_set();
        self.moves[plane].iter().copied().filter(move |&(used, _)| used & !free == 0)
    }

    /// Fails unless each pattern's home is the same game: the symmetry that leads there must take
    /// its moves to the home's.
    fn count_copies(&self) -> Result<Vec<u64>> {
        let (index, bits) = (self.index, self.local.len());
        let mut copies = vec![0; (index.slots() >> bits) as usize];
        for pattern in (0..1 << (index.numbering.bits() - bits)).map(|it: u64| it << bits) {
            for plane in 0..self.moves.len() {
                let (part, symmetry) = self.home(pattern, plane);
                let turned =
                    |(used, next)| (self.image(used, symmetry), index.plane_image(symmetry, next));
                let mut moves = Vec::from_iter(self.moves_within(pattern, plane).map(turned));
                moves.sort_unstable();
                let (home, home_plane) = index.spelled_by(part << bits);
                if !self.moves_within(home, home_plane).eq(moves) {
                    return Err(self.codes.wrong("its index folds unlike positions together"));
                }
                copies[part as usize] += 1;
            }
        }
        Ok(copies)
    }

    /// The losses that a part stores.
    fn stored_losses(&self, part: u64) -> Result<Family> {
        Family::stored(&self.local, self.codes, part << self.local.len(), 0)
    }

    /// Gives each set with a twin or an idle cell the value of the set without it.
    fn with_borrowed(&self, part: u64, mut losses: Family) -> Family {
        let (pattern, _) = self.index.spelled_by(part << self.local.len());
        for &(bit, Pattern { with, without }) in &self.index.twins {
            if pattern & (with | without) == with & !self.local_set() {
                losses.add_with(bit, with, without);
            }
        }
        for bit in members(self.index.may_idle & self.local_set()) {
            let neighbours = self.index.numbering.neighbours[bit];
            if neighbours & pattern == 0 {
                losses.add_with(bit, 0, neighbours);
            }
        }
        losses
    }

    /// The local sets that are lost with any pattern.
    fn losses(&self, pattern: u64, plane: usize) -> Result<Family> {
        let (part, symmetry) = self.home(pattern, plane);
        // The home's bits, in order, are the images of these.
        let mut origins = self.local.clone();
        origins.sort_by_cached_key(|&bit| self.image(1 << bit, symmetry));
        let mut losses = self.with_borrowed(part, self.stored_losses(part)?).renamed(&origins);
        losses.arrange(&self.local);
        Ok(losses)
    }

    /// The local sets that the moves make losses.
    fn expected_losses(&self, pattern: u64, plane: usize) -> Result<Family> {
        let mut by_child: BTreeMap<(u64, usize), Vec<u64>> = BTreeMap::new();
        for (used, next) in self.moves_within(pattern, plane) {
            by_child.entry((pattern & !used, next)).or_default().push(used);
        }
        let mut wins = Family::empty(&self.local);
        if self.is_misere {
            self.moves_within(pattern, plane).for_each(|(used, _)| wins.add_all(used, 0));
            wins = wins.complement();
        }
        for ((child, next), moves) in by_child {
            let losses = self.losses(child, next)?;
            moves.into_iter().for_each(|used| wins.add_changed(&losses, 0, used));
        }
        Ok(wins.complement())
    }

    /// The local sets that have a slot of their own.
    fn stored_sets(&self, part: u64) -> Result<Family> {
        let size = self.index.block_slots();
        let (mut mask, mut sets) = (vec![Vector::ZEROS; size / VECTOR_BITS], Vec::new());
        for first in (part << self.local.len()..(part + 1) << self.local.len()).step_by(size) {
            self.index.mark_stored(VectorWidth::widest(), first, &mut mask)?;
            sets.extend(words(&mask));
        }
        Ok(Family::of_words(&self.local, sets))
    }
}

impl FullCheck for SubsetCheck<'_> {
    fn parts(&self) -> u64 {
        self.copies.len() as u64
    }

    fn first_slot(&self, part: u64) -> u64 {
        part << self.local.len()
    }

    /// Six families.
    fn part_bytes(&self) -> u64 {
        6 << self.local.len() >> 3
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let (first, copies) = (part << self.local.len(), self.copies[part as usize]);
        let (pattern, plane) = self.index.spelled_by(first);
        let stored_sets = self.stored_sets(part)?;
        if copies == 0 && stored_sets.first_place().is_none() {
            return Ok(Finding::Sound { stored: 0, counts: Counts::default() });
        }
        let (expected, stored) = (self.expected_losses(pattern, plane)?, self.stored_losses(part)?);
        let mut positions = Family::empty(&self.local);
        positions.add_all(0, self.index.padding);
        let wrong = stored.clone().xor(&expected).and(&stored_sets).first_place();
        let borrowed = || self.with_borrowed(part, stored).xor(&expected).and(&positions);
        if let Some(place) = wrong.or_else(|| borrowed().first_place()) {
            return Ok(Finding::Wrong { slot: first + place });
        }
        let losses = expected.and(&positions).count();
        let counts = Counts::decided(copies * positions.count(), copies * losses);
        Ok(Finding::Sound { stored: stored_sets.count(), counts })
    }
}
