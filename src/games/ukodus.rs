//! Ukodus: a move writes a number into a Sudoku grid that repeats in no row, column or box.
//!
//! On 4x4, renaming the numbers and moving rows and columns so that boxes stay boxes gives 24 times
//! 128 symmetries. The canonical image has its numbers named in order of first appearance.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use crate::error::{Error, Result};
use crate::game::grid::{Board, Square};
use crate::game::{About, Diagram, Game, Spec, Visit};
use crate::text::dimensions;

const BOARD: Board = Board { rows: 4, columns: 4 };

/// Row by row, with 0 for an empty cell.
type Grid = [u8; 16];

/// For each way to move the cells, the cell that each is filled from.
static SHUFFLES: LazyLock<Vec<[u8; 16]>> = LazyLock::new(|| {
    // Bits 0 and 1 swap the two lines of either half, and bit 2 swaps the halves.
    let line = |swaps: usize, line: usize| line ^ (swaps >> (line / 2) & 1) ^ (swaps >> 1 & 2);
    let source = |way: usize, cell: usize| {
        let (row, column) = (line(way & 7, cell / 4), line(way >> 3 & 7, cell % 4));
        (if way < 64 { 4 * row + column } else { 4 * column + row }) as u8
    };
    (0..128).map(|way| std::array::from_fn(|cell| source(way, cell))).collect()
});

pub(crate) struct Ukodus;

fn can_write(grid: &Grid, cell: usize, number: u8) -> bool {
    let units = |cell: usize| [cell / 4, cell % 4, cell / 8 * 2 + cell % 4 / 2];
    let meets = |other: usize| units(cell).iter().zip(units(other)).any(|(&a, b)| a == b);
    grid[cell] == 0 && !(0..16).any(|other| grid[other] == number && meets(other))
}

/// The shuffled grid with its numbers renamed in order of first appearance, unless that comes after `most`.
fn renamed(grid: &Grid, shuffle: &[u8; 16], most: &Grid) -> Option<Grid> {
    let (mut image, mut names, mut named, mut is_less) = ([0; 16], [0; 5], 0, false);
    for cell in 0..16 {
        let number = usize::from(grid[usize::from(shuffle[cell])]);
        if number != 0 && names[number] == 0 {
            named += 1;
            names[number] = named;
        }
        image[cell] = names[number];
        is_less |= image[cell] < most[cell];
        if !is_less && image[cell] > most[cell] {
            return None;
        }
    }
    Some(image)
}

impl Game for Ukodus {
    type Position = Grid;
    type Move = (Square, u8);

    const ABOUT: About = About::new("ukodus:4", "12../..../..3./....")
        .spec("ukodus:4")
        .rules(
            "A move writes a number into a Sudoku grid that repeats in no row, column or box. \
             Whoever cannot move loses.",
        )
        .notation(
            "A position is its rows joined by /, with . for an empty cell. A move is a cell and \
             a number, such as r1c2=3.",
        )
        .limits("Only 4x4 has a table. For 16x16, see `tablebase prove ukodus-mirror:16`.")
        .stage("free cells");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        spec.sized(|size| match dimensions(size)?[..] {
            [4] | [4, 4] => Ok(BOARD.rows),
            _ => Err(Error::bad_input(
                "only the grid of side 4 has a table; the claim ukodus-mirror:16 settles side 16, \
                 and side 9 is out of reach",
            )),
        })?;
        Ok(Self)
    }

    fn start(&self) -> Grid {
        [0; 16]
    }

    fn moves(&self, grid: &Grid, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        for cell in 0..16 {
            for number in (1..=4).filter(|&number| can_write(grid, cell, number)) {
                let mut after = *grid;
                after[cell] = number;
                visit((BOARD.square(cell), number), &after)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn parse(&self, text: &str) -> Result<Grid> {
        let letters = BOARD.read(text, ".01234", "use 1 to 4, and . for an empty cell")?;
        let number = |letter: &char| letter.to_digit(10).unwrap_or(0) as u8;
        self.parse_cells(&Vec::from_iter(letters.iter().map(number)), 0)
    }

    fn parse_cells(&self, numbers: &[u8], _: usize) -> Result<Grid> {
        let mut grid = self.start();
        for (cell, &number) in numbers.iter().enumerate() {
            if number != 0 && !can_write(&grid, cell, number) {
                return Err(Error::bad_input(format!(
                    "the {number} in {} repeats one in its row, column or box",
                    BOARD.square(cell)
                )));
            }
            grid[cell] = number;
        }
        Ok(grid)
    }

    fn legend(&self) -> &'static str {
        ".1234"
    }

    fn action_count(&self) -> Option<usize> {
        Some(4 * BOARD.cells())
    }

    fn action(&self, _: &Grid, &(square, number): &(Square, u8)) -> Option<usize> {
        Some(4 * BOARD.cell(square) + usize::from(number - 1))
    }

    fn write(&self, grid: &Grid) -> String {
        BOARD.write(|cell| letter(grid[cell]))
    }

    fn write_move(&self, (square, number): &(Square, u8), _: &Self::Position) -> String {
        format!("{square}={number}")
    }

    fn diagram(&self, grid: &Grid) -> Option<Diagram> {
        Some(Diagram::new(BOARD, |cell| letter(grid[cell])).boxed(Board { rows: 2, columns: 2 }))
    }

    fn cells_touched(&self, _: &Grid, &(square, _): &(Square, u8)) -> Vec<usize> {
        vec![BOARD.cell(square)]
    }

    fn stage(&self, grid: &Grid) -> u64 {
        grid.iter().filter(|&&number| number == 0).count() as u64
    }

    fn symmetries(&self, grid: &Grid, mut visit: impl FnMut(&Grid)) {
        let namings =
            (0..=255_u8).map(|digits| [0, 2, 4, 6].map(|shift| (digits >> shift & 3) + 1));
        let namings = namings.filter(|names| (1..=4).all(|name| names.contains(&name)));
        for [a, b, c, d] in namings {
            let (named, mut image) =
                (grid.map(|number| [0, a, b, c, d][usize::from(number)]), *grid);
            for shuffle in &*SHUFFLES {
                (0..16).for_each(|cell| image[cell] = named[usize::from(shuffle[cell])]);
                visit(&image);
            }
        }
    }

    fn canonical(&self, grid: &Grid) -> Grid {
        SHUFFLES
            .iter()
            .fold(*grid, |least, shuffle| renamed(grid, shuffle, &least).unwrap_or(least))
    }

    fn class_size(&self, grid: &Grid) -> u64 {
        let least = self.canonical(grid);
        let keeping_it = SHUFFLES.iter().filter_map(|it| renamed(&least, it, &least)).count();
        let numbers_used = least.into_iter().max().unwrap_or(0);
        let namings: u64 = (0..numbers_used).map(|named| u64::from(4 - named)).product();
        (SHUFFLES.len() / keeping_it) as u64 * namings
    }

    fn longest_play(&self) -> Option<u64> {
        Some(BOARD.cells() as u64)
    }
}

fn letter(number: u8) -> char {
    if number == 0 { '.' } else { char::from(b'0' + number) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_the_list_of_images() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..8 {
            let mut next = Some(Ukodus.start());
            while let Some(grid) = next {
                let (images, options) = (Ukodus.class(&grid), Ukodus.options(&grid));
                assert_eq!(Ukodus.canonical(&grid), images[0]);
                assert_eq!(Ukodus.class_size(&grid), images.len() as u64);
                assert_eq!(Ukodus.options(&random.choice(images).unwrap()).len(), options.len());
                next = random.choice(options).map(|(_, child)| child);
            }
        }
    }
}
