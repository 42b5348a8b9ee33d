//! Quixo: a move takes a border tile that is blank or the mover's, makes it the mover's, and pushes
//! it back in from another end of its row or column. A full line ends the game.
//!
//! Tiles are sets of cells, a bit each, row by row. No move makes a tile blank, and one that takes
//! the mover's own only swaps the two counts of tiles. So a pair of counts with its swap is a tier,
//! and play can go round within it for ever.

mod index;
mod tiles;

use std::ops::ControlFlow;

use self::index::Ranks;
use self::tiles::Tiles;
use crate::game::sets::members;
use crate::game::{About, Board, Diagram, Game, Index, Outcome, Spec, Square, Visit, cells_with};
use crate::{Error, Result};

/// Takes the tile at `from`, closes the gap, and puts the tile back at `to`. Each is a single bit.
#[derive(Clone, Copy)]
pub(crate) struct Push {
    from: u32,
    to: u32,
    /// Those two cells and all between.
    span: u32,
    /// How far each of the other tiles moves, as a rotation of the bits.
    step: u32,
}

pub(crate) struct Quixo {
    board: Board,
    pushes: Vec<Push>,
    /// The pushes that take a tile of a set, and those that put one back there, a bit each.
    taking: ByBytes,
    putting: ByBytes,
    images: [ByBytes; 8],
    /// Some are listed twice, to fill a vector.
    lines: [u32; 16],
    /// Of the sets of the first 16 cells. For the others, working them out is quicker than memory.
    facts: Vec<Facts>,
}

/// What is known of a set of tiles.
#[derive(Clone, Copy)]
struct Facts {
    least_image: u32,
    /// Those that give that image, a bit each.
    symmetries: u8,
}

/// A map of sets that takes unions to unions, as a table for each byte.
struct ByBytes([[u64; 256]; 4]);

impl ByBytes {
    fn new(cells: usize, of_cell: impl Fn(usize) -> u64) -> Self {
        let union =
            |set| members(set).filter(|&it| it < cells).fold(0, |all, it| all | of_cell(it));
        Self([0, 8, 16, 24].map(|shift| std::array::from_fn(|byte| union((byte as u64) << shift))))
    }

    #[inline(always)]
    fn of(&self, set: u32) -> u64 {
        let [a, b, c, d] = set.to_le_bytes().map(usize::from);
        self.0[0][a] | self.0[1][b] | self.0[2][c] | self.0[3][d]
    }
}

fn set_of(cells: impl Iterator<Item = usize>) -> u32 {
    cells.map(|cell| 1 << cell).sum()
}

impl Quixo {
    fn new(board: Board) -> Self {
        let (side, cells, mut pushes) = (board.rows, board.cells(), Vec::new());
        let straight = |nth| [(nth * side, 1), (nth, side)];
        for (first, step) in (0..side).flat_map(straight) {
            let is_border = |cell: &usize| {
                let Square { row, column } = board.square(*cell);
                row % (side - 1) == 0 || column % (side - 1) == 0
            };
            let last = first + step * (side - 1);
            for from in (first..=last).step_by(step).filter(is_border) {
                for (to, shift) in [(first, step), (last, 32 - step)] {
                    let span = set_of((from.min(to)..=from.max(to)).step_by(step));
                    let push = Push { from: 1 << from, to: 1 << to, span, step: shift as u32 };
                    pushes.extend((to != from).then_some(push));
                }
            }
        }
        let lines = (0..side).flat_map(straight).chain([(0, side + 1), (side - 1, side - 1)]);
        let lines: Vec<_> =
            lines.map(|(first, step)| set_of((first..).step_by(step).take(side))).collect();
        let images: [_; 8] = std::array::from_fn(|symmetry| {
            ByBytes::new(cells, |cell| 1 << board.image(symmetry, cell))
        });
        let at = |end: fn(&Push) -> u32| {
            ByBytes::new(cells, |cell| {
                (0..).zip(&pushes).map(|(nth, it)| u64::from(end(it) == 1 << cell) << nth).sum()
            })
        };
        let (taking, putting) = (at(|push| push.from), at(|push| push.to));
        let lines = std::array::from_fn(|nth| lines[nth % lines.len()]);
        let mut game = Self { board, taking, putting, pushes, images, lines, facts: Vec::new() };
        game.facts = (0..1 << cells.min(16)).map(|set| game.work_out(set)).collect();
        game
    }

    #[inline(never)]
    fn work_out(&self, set: u32) -> Facts {
        let images = self.images.each_ref().map(|image| image.of(set) as u32);
        let least_image = images.into_iter().fold(set, u32::min);
        let symmetries = (0..8).map(|nth| u8::from(images[nth] == least_image) << nth).sum();
        Facts { least_image, symmetries }
    }

    #[inline(always)]
    fn facts(&self, set: u32) -> Facts {
        self.facts.get(set as usize).copied().unwrap_or_else(|| self.work_out(set))
    }

    #[inline(always)]
    fn has_line(&self, set: u32) -> bool {
        self.lines.iter().fold(false, |any, line| any | (line & !set == 0))
    }

    /// The moves that take one of these tiles.
    #[inline(always)]
    fn moves_taking(
        &self,
        taken: u32,
        tiles: &Tiles,
        mut visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        let Tiles { o_to_move, mine, theirs } = *tiles;
        for nth in members(if self.is_finished(tiles) { 0 } else { self.taking.of(taken) }) {
            let push @ Push { from, to, span, step } = self.pushes[nth];
            let pushed = |set: u32| set & !span | (set & span & !from).rotate_left(step);
            let (mine, theirs) = (pushed(theirs), pushed(mine) | to);
            visit(push, &Tiles { o_to_move: !o_to_move, mine, theirs })?;
        }
        ControlFlow::Continue(())
    }

    fn letter(&self, &Tiles { o_to_move, mine, theirs }: &Tiles, cell: usize) -> char {
        let (x, o) = if o_to_move { (theirs, mine) } else { (mine, theirs) };
        ['.', 'X', 'O'][((x >> cell & 1) + 2 * (o >> cell & 1)) as usize]
    }
}

impl Game for Quixo {
    type Position = Tiles;
    type Move = Push;

    const ABOUT: About = About::new("quixo:3x3", "X.O/.../..X:o")
        .spec("quixo:NxN")
        .rules(
            "A move takes a border tile that is blank or the mover's, makes it the mover's, and \
             pushes it back in from another end of its row or column. If the player now to move \
             has a full row, column or long diagonal, that player has won; otherwise, if the other \
             has one, lost. X starts. Endless play is a draw.",
        )
        .notation(
            "Rows joined by /, with X, O and . for a blank, then :x or :o for the side to move. A \
             move is the tile taken and where it goes back in, such as r1c2-r3c2.",
        )
        .limits("2x2 to 5x5.")
        .stage("blank tiles");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        match spec.board(5)? {
            board if board.rows == board.columns && board.rows > 1 => Ok(Self::new(board)),
            _ => Err(Error::bad_input("the board must be a square from 2x2 to 5x5")),
        }
    }

    fn start(&self) -> Tiles {
        Tiles::of(0, 0, false)
    }

    #[inline(always)]
    fn moves(&self, tiles: &Tiles, visit: impl Visit<Self>) -> ControlFlow<()> {
        self.moves_taking(!tiles.theirs, tiles, visit)
    }

    /// Only those that take the mover's own tile stay within the tier.
    #[inline(always)]
    fn split_moves(
        &self,
        tiles: &Tiles,
        are_inner: bool,
        visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        let taken = if are_inner { tiles.mine } else { !(tiles.mine | tiles.theirs) };
        self.moves_taking(taken, tiles, visit)
    }

    #[inline(always)]
    fn unmoves(&self, tiles: &Tiles, mut visit: impl FnMut(&Tiles)) {
        let Tiles { o_to_move, mine, theirs } = *tiles;
        for nth in members(self.putting.of(theirs)) {
            let Push { from, to, span, step } = self.pushes[nth];
            let pulled = |set: u32| set & !span | (set & span & !to).rotate_right(step);
            visit(&Tiles {
                o_to_move: !o_to_move,
                mine: pulled(theirs) | from,
                theirs: pulled(mine),
            });
        }
    }

    #[inline(always)]
    fn is_finished(&self, tiles: &Tiles) -> bool {
        self.has_line(tiles.mine) | self.has_line(tiles.theirs)
    }

    #[inline]
    fn ending(&self, tiles: &Tiles) -> Outcome {
        if self.has_line(tiles.mine) { Outcome::Win } else { Outcome::Loss }
    }

    /// All have X to move, so the table counts each board once.
    fn symmetries(&self, tiles: &Tiles, mut visit: impl FnMut(&Tiles)) {
        for image in &self.images {
            visit(&Tiles::of(image.of(tiles.mine) as u32, image.of(tiles.theirs) as u32, false));
        }
    }

    #[inline(always)]
    fn canonical(&self, tiles: &Tiles) -> Tiles {
        let Facts { least_image, symmetries } = self.facts(tiles.mine);
        let image = |nth: usize| self.images[nth % 8].of(tiles.theirs);
        let first = image(symmetries.trailing_zeros() as usize);
        let others = members(u64::from(symmetries & symmetries.wrapping_sub(1)));
        Tiles::of(least_image, others.map(image).fold(first, u64::min) as u32, false)
    }

    #[inline(always)]
    fn class_size(&self, tiles: &Tiles) -> u64 {
        let Tiles { theirs, .. } = self.canonical(tiles);
        let symmetries = members(self.facts(tiles.mine).symmetries.into());
        let alike =
            symmetries.filter(|nth| self.images[nth % 8].of(tiles.theirs) == u64::from(theirs));
        8 / alike.count() as u64 + u64::from(tiles.o_to_move)
    }

    fn index(&self) -> Option<impl Index<Tiles> + 'static> {
        let is_least = |set: u32| self.images.iter().all(|image| image.of(set) >= set.into());
        Some(Ranks::new(self.board.cells(), is_least))
    }

    fn parse(&self, text: &str) -> Result<Tiles> {
        let (rows, side) = text.rsplit_once(':').unwrap_or((text, "x"));
        let codes = self.board.read_marks(rows)?;
        match side.trim_matches([' ', '"', '\'']) {
            "x" | "X" => self.parse_cells(&codes, 0),
            "o" | "O" => self.parse_cells(&codes, 1),
            _ => Err(Error::bad_input("the side to move must be :x or :o")),
        }
    }

    fn parse_numbers(&self, numbers: &[u64]) -> Result<Tiles> {
        match *numbers {
            [x, o, side @ (0 | 1)] if x & o == 0 && (x | o) >> self.board.cells() == 0 => {
                Ok(Tiles::of(x as u32, o as u32, side == 1))
            }
            _ => Err(Error::bad_input(
                "it must be X's tiles and O's, a bit a cell row by row, then 0 if X is to move or 1",
            )),
        }
    }

    fn parse_cells(&self, codes: &[u8], side: usize) -> Result<Tiles> {
        Ok(Tiles::of(cells_with(1, codes) as u32, cells_with(2, codes) as u32, side == 1))
    }

    fn action_count(&self) -> Option<usize> {
        Some(self.pushes.len())
    }

    fn action(&self, _: &Tiles, push: &Push) -> Option<usize> {
        self.pushes.iter().position(|it| (it.from, it.to) == (push.from, push.to))
    }

    fn write(&self, tiles: &Tiles) -> String {
        self.board.write(|cell| self.letter(tiles, cell))
            + if tiles.o_to_move { ":o" } else { ":x" }
    }

    fn write_move(&self, push: &Push, _: &Tiles) -> String {
        let [from, to] = [push.from, push.to].map(|bit| self.board.square(bit.ilog2() as usize));
        format!("{from}-{to}")
    }

    fn sides(&self, tiles: &Tiles) -> Option<[&'static str; 2]> {
        Some(if tiles.o_to_move { ["O", "X"] } else { ["X", "O"] })
    }

    fn diagram(&self, tiles: &Tiles) -> Option<Diagram> {
        Some(Diagram::new(self.board, |cell| self.letter(tiles, cell)))
    }

    fn cells_touched(&self, _: &Tiles, push: &Push) -> Vec<usize> {
        vec![push.from.ilog2() as usize, push.to.ilog2() as usize]
    }

    fn stage(&self, tiles: &Tiles) -> u64 {
        self.board.cells() as u64 - u64::from((tiles.mine | tiles.theirs).count_ones())
    }
}
