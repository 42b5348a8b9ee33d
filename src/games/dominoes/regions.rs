//! The search for the exact value of a Domineering position, region by region.
//!
//! Free cells that no domino can join are separate games, so a position is the sum of its connected
//! regions. A region keeps its value when moved or mirrored, and each is solved once.
//!
//! Cells are kept row by row with a covered cell after each row, so that a shift by one never joins
//! two rows. On 2 x 3:
//!
//! ```text
//! 0 1 2 (3)
//! 4 5 6 (7)
//! ```

use foldhash::HashMap;

use super::rules::Dominoes;
use crate::error::{Error, Result};
use crate::game::grid::{Cells, Square};
use crate::game::sets::members;
use crate::values::{Arena, Bounded, Id, Side};

/// A set of cells, with the spare one after each row.
type Spaced = u128;

/// Any board of this size fits in [`Spaced`].
pub(super) const MOST_CELLS: usize = 64;

pub(super) struct Regions {
    pub(super) arena: Arena,
    columns: usize,
    known: HashMap<Spaced, Id>,
    /// What is known of regions that were laid out with other numbers of columns.
    known_by_columns: HashMap<usize, HashMap<Spaced, Id>>,
}

impl Regions {
    pub(super) fn new(columns: usize) -> Self {
        let (known, known_by_columns) = Default::default();
        Self { arena: Arena::new(), columns, known, known_by_columns }
    }

    /// On a board too large for `Spaced`, each region is cut out and laid out by itself.
    pub(super) fn value_on_board(&mut self, game: &Dominoes, free: &Cells) -> Result<Id> {
        let board = game.board();
        if board.cells() <= MOST_CELLS {
            return Ok(self.value(free.bits())?);
        }
        let mut sum = Id::ZERO;
        for region in game.parts(free) {
            let (corner, size) = board.bounds(&region);
            if region.count() > MOST_CELLS || size.cells() + size.rows > Spaced::BITS as usize {
                return Err(Error::bad_input(format!(
                    "exact values are limited to regions of {MOST_CELLS} cells in a compact box, and one \
                     has {} within {size}; probe a later position",
                    region.count()
                )));
            }
            self.set_columns(size.columns);
            let place = |Square { row, column }| {
                (row - corner.row) * self.row_step() + column - corner.column
            };
            let cells = region.iter().fold(0, |cells, cell| cells | 1 << place(board.square(cell)));
            let value = self.sum_of_regions(cells)?;
            sum = self.arena.add(sum, value)?;
        }
        Ok(sum)
    }

    fn set_columns(&mut self, columns: usize) {
        self.known_by_columns.insert(self.columns, std::mem::take(&mut self.known));
        (self.columns, self.known) =
            (columns, self.known_by_columns.remove(&columns).unwrap_or_default());
    }

    /// The value of the position whose free cells are these bits, row by row with no gaps.
    pub(super) fn value(&mut self, free: u64) -> Bounded<Id> {
        let cells = members(free);
        self.sum_of_regions(
            cells.fold(0, |spaced, cell| spaced | 1 << (cell + cell / self.columns)),
        )
    }

    fn row_step(&self) -> usize {
        self.columns + 1
    }

    fn sum_of_regions(&mut self, mut free: Spaced) -> Bounded<Id> {
        self.arena.charge(8)?;
        let mut sum = Id::ZERO;
        while free != 0 {
            let region = self.first_region(free);
            free ^= region;
            if !region.is_power_of_two() {
                let value = self.region_value(region)?;
                sum = self.arena.add(sum, value)?;
            }
        }
        Ok(sum)
    }

    fn first_region(&self, free: Spaced) -> Spaced {
        let (mut region, step) = (free & free.wrapping_neg(), self.row_step());
        loop {
            let grown =
                free & (region | region << 1 | region >> 1 | region << step | region >> step);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    fn region_value(&mut self, region: Spaced) -> Bounded<Id> {
        if let Some(&known) = self.known.get(&shape(region)) {
            return Ok(known);
        }
        let mut options = [Vec::new(), Vec::new()];
        for (side, step) in [(Side::Left, self.row_step()), (Side::Right, 1)] {
            let mut starts = region & region >> step;
            while starts != 0 {
                let start = starts & starts.wrapping_neg();
                starts ^= start;
                options[side as usize].push(self.sum_of_regions(region ^ start ^ start << step)?);
            }
        }
        let value = self.arena.game(options)?;
        for image in self.mirror_images(region) {
            self.known.insert(shape(image), value);
        }
        Ok(value)
    }

    fn mirror_images(&self, region: Spaced) -> [Spaced; 4] {
        let (mut upside_down, mut rows) = (0, region);
        while rows != 0 {
            upside_down = upside_down << self.row_step() | rows & ((1 << self.columns) - 1);
            rows >>= self.row_step();
        }
        [region, upside_down, region.reverse_bits(), upside_down.reverse_bits()]
    }
}

/// A region wherever it lies: shifted down to bit 0, which keeps every cell's neighbours.
fn shape(region: Spaced) -> Spaced {
    region >> region.trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the rules alone: no regions and no symmetry.
    fn plain_value(
        arena: &mut Arena,
        known: &mut HashMap<u64, Id>,
        columns: usize,
        free: u64,
    ) -> Id {
        if let Some(&value) = known.get(&free) {
            return value;
        }
        let options = [(columns, columns), (1, columns - 1)].map(|(step, first_columns)| {
            let starts = (0..MOST_CELLS - step).filter(|cell| cell % columns < first_columns);
            let dominoes = starts.map(|cell| (1 | 1 << step) << cell);
            let fitting = dominoes.filter(|domino| free & domino == *domino);
            fitting.map(|domino| plain_value(arena, known, columns, free ^ domino)).collect()
        });
        let value = arena.game(options).unwrap();
        known.insert(free, value);
        value
    }

    #[test]
    fn empty_boards_have_their_published_values() {
        for (rows, columns, expected) in [
            (2, 2, "{1|-1}"),
            (2, 3, "{2|-1/2}"),
            (3, 4, "-3/2"),
            (5, 5, "0"),
            (64, 1, "32"),
            (1, 64, "-32"),
        ] {
            let mut regions = Regions::new(columns);
            let free = u64::MAX >> (MOST_CELLS - rows * columns);
            let value = regions.value(free).and_then(|value| regions.arena.value(value));
            assert_eq!(value.unwrap().to_string(), expected, "{rows}x{columns}");
        }
    }

    #[test]
    fn regions_and_mirrors_change_no_value() {
        let mut random = fastrand::Rng::with_seed(5);
        for (rows, columns) in [(4, 4), (3, 6), (9, 2), (5, 5)] {
            let (mut regions, mut known) = (Regions::new(columns), HashMap::default());
            let mut positions = || random.u64(..) >> (MOST_CELLS - rows * columns);
            let positions: Vec<u64> = (0..500).map(|_| positions()).collect();
            let values: Vec<Id> =
                positions.iter().map(|&free| regions.value(free).unwrap()).collect();
            for (free, value) in positions.into_iter().zip(values) {
                let plain = plain_value(&mut regions.arena, &mut known, columns, free);
                assert_eq!(value, plain, "{free:b}");
            }
        }
    }
}
