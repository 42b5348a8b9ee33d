//! Checking a table in bulk, for a game whose moves each use up a set of cells. It takes the moves
//! from the game's plain rules and the slots from the index, and nothing from the kernel.
//!
//! A part is one plane of one class: a pattern of the slab's cells, with every set of the local ones.
//! A move clears the same cells in all those sets, so it shifts the codes of one other part onto
//! this one. The sets that are not stored are given their values, and checked too, so it does not
//! matter how those are found.
//!
//! Sets here are in the index's numbering by bits.

use std::collections::BTreeSet;

use super::field::Field;
use super::index::SubsetIndex;
use crate::bits::{Pattern, VECTOR_BITS, Vector, VectorWidth, words};
use crate::error::Result;
use crate::game::sets::members;
use crate::game::{AnyPosition, Game, Outcome};
use crate::metric::Counts;
use crate::model::{BulkBackup, Family, Finding, FullCheck, Holder, add_codes, first_difference};
use crate::table::{Layout, Table};

/// The cells that a move uses up, and the plane that it leads to.
type Move = (u64, usize);

struct SubsetCheck<'a> {
    index: &'a SubsetIndex,
    codes: &'a Table,
    /// By plane, and sorted.
    moves: Vec<Vec<Move>>,
    backup: BulkBackup,
    /// Whether a knight with no square left wins, where one that is stuck does not.
    is_tour: bool,
    /// The outcome of the board with no knight yet, which has no plane.
    opening: Counts,
    /// The local bits, in order.
    local: Vec<usize>,
    /// For each part, how many patterns and planes it answers for.
    copies: Vec<u64>,
}

pub(crate) fn bulk_check(table: Holder<'_>) -> Result<Box<dyn FullCheck + '_>> {
    let Holder { metric, rules: game, codes, .. } = table;
    let index: &SubsetIndex = table.index.get();
    let field = |set, plane| AnyPosition::new(index.field(set, Some(plane)));
    let every_cell = ((1 << index.numbering.bits()) - 1) & !index.padding;
    let moves_from = |plane: usize| {
        let mut moves = Vec::new();
        for (_, after) in game.options(&field(every_cell, plane)) {
            let Field { free, plane } = after.get();
            moves.push((every_cell ^ index.numbering.set_of(free), plane.unwrap_or(0)));
        }
        moves.sort_unstable();
        moves
    };
    let (start, ending) = (game.start(), Outcome::without_move(game.is_misere()));
    let keeps_turn = game.options(&start).iter().any(|(step, _)| game.keeps_turn(&start, step));
    let has_opening = start.get::<Field>().plane.is_none();
    let opening = table.code(&start, &|slot| codes.get(slot))?;
    let mut check = SubsetCheck {
        index,
        codes,
        moves: (0..(index.slab_slots() >> index.local_bits) as usize).map(moves_from).collect(),
        backup: BulkBackup { metric, keeps_turn, ending },
        is_tour: game.ending(&field(index.own_bit(0), 0)) != ending,
        opening: metric.decode(opening).outcome.counted(has_opening.into()),
        local: (0..index.local_bits).collect(),
        copies: Vec::new(),
    };
    check.copies = check.count_copies()?;
    Ok(Box::new(check))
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
        self.moves[plane].iter().copied().filter(move |&step| self.needed(step) & !free == 0)
    }

    /// The cells that must be free for a move.
    fn needed(&self, (used, next): Move) -> u64 {
        used | self.index.own_bit(next)
    }

    /// What a move does to the pattern and the plane, and so which part it leads to.
    fn exit(&self, (used, next): Move) -> Move {
        (used & !self.local_set(), next)
    }

    /// Fails unless each pattern's home is the same game: the symmetry that leads there must take
    /// its moves to the home's.
    fn count_copies(&self) -> Result<Vec<u64>> {
        let (index, bits) = (self.index, self.local.len());
        let mut copies = vec![0; (index.slots() >> bits) as usize];
        for pattern in (0..1 << (index.numbering.bits() - bits)).map(|it: u64| it << bits) {
            let has_knight =
                |&plane: &usize| index.own_bit(plane) & !(pattern | self.local_set()) == 0;
            for plane in (0..self.moves.len()).filter(has_knight) {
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

    /// The planes of the codes that a part stores.
    fn stored_codes(&self, part: u64) -> Result<Vec<Family>> {
        Family::stored(&self.local, self.codes, self.first_slot(part))
    }

    /// The planes of the codes of all the sets of a part. The `stored` ones may be at hand.
    fn all_codes(&self, part: u64, stored: Option<Vec<Family>>) -> Result<Vec<Family>> {
        if self.index.sums.is_some() {
            let mut values = self.index.values(self.codes, self.first_slot(part))?;
            let planes = 0..values.width().max(1);
            let family = |bit| Family::of_words(&self.local, words(values.plane_mut(bit)).to_vec());
            return Ok(planes.map(family).collect());
        }
        let mut codes = stored.map_or_else(|| self.stored_codes(part), Ok)?;
        codes.iter_mut().for_each(|sets| self.borrow(part, sets));
        Ok(codes)
    }

    /// Gives each set with a twin or an idle cell the value of the set without it.
    fn borrow(&self, part: u64, sets: &mut Family) {
        let (pattern, plane) = self.index.spelled_by(part << self.local.len());
        for &(bit, Pattern { with, without }) in &self.index.twins {
            if pattern & (with | without) == with & !self.local_set() {
                sets.add_with(bit, with, without);
            }
        }
        for bit in members(self.index.may_idle & self.local_set() & !self.index.own_bit(plane)) {
            let neighbours = self.index.numbering.neighbours[bit];
            if neighbours & pattern == 0 {
                sets.add_with(bit, 0, neighbours);
            }
        }
    }

    /// The planes of the local sets' codes, with any pattern.
    fn codes(&self, pattern: u64, plane: usize) -> Result<Vec<Family>> {
        let (part, symmetry) = self.home(pattern, plane);
        // The home's bits, in order, are the images of these.
        let mut origins = self.local.clone();
        origins.sort_by_cached_key(|&bit| self.image(1 << bit, symmetry));
        let turned = |mut sets: Family| {
            sets = sets.renamed(&origins);
            sets.arrange(&self.local);
            sets
        };
        Ok(self.all_codes(part, None)?.into_iter().map(turned).collect())
    }

    /// The planes of the codes that the moves give the local sets.
    fn expected_codes(&self, pattern: u64, plane: usize) -> Result<Vec<Vec<u64>>> {
        // The moves are sorted, so those that lead to one part stand together.
        let moves = Vec::from_iter(self.moves_within(pattern, plane));
        let by_child = || moves.chunk_by(|&a, &b| self.exit(a) == self.exit(b));
        let children = by_child().map(|moves| self.codes(pattern & !moves[0].0, moves[0].1));
        let (children, mut codes) = (children.collect::<Result<Vec<_>>>()?, BTreeSet::new());
        children.iter().for_each(|child| add_codes(child, &mut codes));
        let reaching = |code: Option<u64>| {
            let mut parents = Family::empty(&self.local);
            for (moves, child) in by_child().zip(&children) {
                let reached = code.map(|code| Family::with_code(child, code));
                for &(used, next) in moves {
                    match &reached {
                        Some(reached) => {
                            parents.add_moves_to(reached, used, self.index.own_bit(next))
                        }
                        None => parents.add_all(self.needed((used, next)), 0),
                    }
                }
            }
            parents.into_words()
        };
        let mut planes = self.backup.planes((self.local_set() / 64 + 1) as usize, &codes, reaching);
        let own = self.index.own_bit(plane);
        if self.is_tour && pattern & !own == 0 {
            let place = (own & self.local_set()) as usize;
            planes[0][place / 64] &= !(1 << (place % 64));
        }
        Ok(planes)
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

    /// The planes of some parts, one for each move out of the slab at most.
    fn part_bytes(&self) -> u64 {
        let mut exits = Vec::from_iter(self.moves.iter().flatten().map(|&step| self.exit(step)));
        exits.sort_unstable();
        exits.dedup();
        let children = exits.len().min(self.moves.iter().map(Vec::len).max().unwrap_or(0));
        let planes = (children as u64 + 4) * u64::from(self.codes.file().header().width) + 6;
        planes << self.local.len() >> 3
    }

    fn check(&self, part: u64) -> Result<Finding> {
        let (first, copies) = (part << self.local.len(), self.copies[part as usize]);
        let (pattern, plane) = self.index.spelled_by(first);
        let (stored_sets, own) = (self.stored_sets(part)?, self.index.own_bit(plane));
        let opening = if part == 0 { self.opening } else { Counts::default() };
        let has_positions = copies > 0 && own & !(pattern | self.local_set()) == 0;
        if !has_positions && stored_sets.first_place().is_none() {
            return Ok(Finding::Sound { stored: 0, counts: opening });
        }
        let (expected, codes) = (self.expected_codes(pattern, plane)?, self.stored_codes(part)?);
        let mut positions = Family::empty(&self.local);
        positions.add_all(own, self.index.padding);
        let wrong = first_difference(&codes, &expected, stored_sets.as_ref());
        let codes = self.all_codes(part, Some(codes))?;
        if let Some(place) =
            wrong.or_else(|| first_difference(&codes, &expected, positions.as_ref()))
        {
            return Ok(Finding::Wrong { slot: first + place });
        }
        let counts = self.backup.count(&codes, positions.as_ref(), copies) + opening;
        Ok(Finding::Sound { stored: stored_sets.count(), counts })
    }
}
