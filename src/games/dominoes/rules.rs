//! Cram: each move covers two adjacent free cells, and a player with no move loses, or in misère
//! play wins. In Domineering one side lays only vertical dominoes, the other only horizontal.
//!
//! A position is its set of free cells, written row by row:
//!
//! ```text
//! 1  . . #
//! 2  . . .        ..x/.../xx.     r1c1-r2c1 leaves x.x/x../xx.
//! 3  # # .
//! ```

use std::ops::ControlFlow;
use std::sync::Arc;

use super::parts::PartValues;
use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{Notation, Outcome, Rules};
use crate::kernels::balanced::excess;
use crate::kernels::subset::{Field, Kind, Scheme};
use crate::text::{normalise, quote};

/// Domineering's planes.
pub(crate) const VERTICAL: usize = 0;
pub(crate) const HORIZONTAL: usize = 1;
pub(super) const SIDE_NAMES: [&str; 2] = ["vertical", "horizontal"];

/// Its two cells, the lower first.
pub(crate) type Domino = [usize; 2];

#[derive(Clone)]
pub(crate) struct Dominoes {
    pub(crate) scheme: Scheme,
    /// Whether the positions are only those with the balance of colours that play keeps.
    pub(super) is_reachable_only: bool,
    pub(super) dominoes: Arc<[Domino]>,
    pub(super) parts: Arc<PartValues>,
}

impl Dominoes {
    pub(crate) fn new(kind: Kind, board: Board) -> Self {
        let lying = |cell| {
            [(0, 1), (1, 0)].into_iter().filter_map(move |it| Some([cell, board.step(cell, it)?]))
        };
        let dominoes = (0..board.cells()).flat_map(lying).collect();
        let scheme = Scheme { kind, board };
        Self { scheme, is_reachable_only: false, dominoes, parts: Arc::default() }
    }

    pub(crate) fn board(&self) -> Board {
        self.scheme.board
    }

    pub(super) fn has_sides(&self) -> bool {
        self.scheme.kind == Kind::Domineering
    }

    /// Whether as many cells of each colour are covered, as they are in play.
    pub(super) fn is_balanced(&self, free: &Cells) -> bool {
        excess(self.board(), free.iter()) == excess(self.board(), 0..self.board().cells())
    }

    fn unreachable(&self, free: &Cells) -> Error {
        let covered = (0..self.board().cells()).filter(|&cell| !free.has(cell));
        let (black, white): (Vec<_>, Vec<_>) = covered.partition(|&it| self.board().is_even(it));
        Error::bad_input(format!(
            "play cannot reach it, since every domino covers one black cell and one white, and it \
             has {} black and {} white covered (r1c1 is black); leave `,reachable` out of the spec \
             to probe it",
            black.len(),
            white.len()
        ))
    }
}

impl Rules for Dominoes {
    type Position = Field;
    type Move = Domino;

    fn start(&self) -> Field {
        Field { free: Cells::of(self.board(), 0..self.board().cells()), plane: Some(VERTICAL) }
    }

    #[inline]
    fn moves(
        &self,
        field: &Field,
        mut visit: impl FnMut(Domino, &Field) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut after = field.clone();
        after.plane = field.plane.map(|side| if self.has_sides() { 1 - side } else { side });
        for &[first, second] in self.dominoes.iter() {
            let side = if second - first == self.board().columns { VERTICAL } else { HORIZONTAL };
            if field.free.has(first)
                & field.free.has(second)
                & (!self.has_sides() | (field.plane == Some(side)))
            {
                [first, second].into_iter().for_each(|cell| after.free.toggle(cell));
                visit([first, second], &after)?;
                [first, second].into_iter().for_each(|cell| after.free.toggle(cell));
            }
        }
        ControlFlow::Continue(())
    }

    fn ending(&self, _field: &Field) -> Outcome {
        if self.scheme.kind == Kind::MisereCram { Outcome::Win } else { Outcome::Loss }
    }
}

impl Notation for Dominoes {
    fn parse(&self, text: &str) -> Result<Field> {
        let text = normalise(text);
        let (board, side) = text.split_once(':').unwrap_or((&text, ""));
        let side = match side.trim_matches([' ', '\n', ',', ';']) {
            "" => VERTICAL,
            _ if !self.has_sides() => {
                return Err(Error::bad_input(
                    "both sides have the same moves in Cram, so none is named",
                ));
            }
            "v" | "vertical" => VERTICAL,
            "h" | "horizontal" => HORIZONTAL,
            other => {
                return Err(Error::bad_input(format!(
                    "the side to move is :v or :h, not {}",
                    quote(other)
                )));
            }
        };
        if board.trim() == "start" {
            return Ok(Field { plane: Some(side), ..self.start() });
        }
        let letters = self.board().read(board, ".x#", "`.` is free, and `x` or `#` is covered")?;
        let free = Cells::of(self.board(), (0..letters.len()).filter(|&cell| letters[cell] == '.'));
        if self.is_reachable_only && !self.is_balanced(&free) {
            return Err(self.unreachable(&free));
        }
        Ok(Field { free, plane: Some(side) })
    }

    fn write(&self, field: &Field) -> String {
        let board = self.board().write(|cell| if field.free.has(cell) { '.' } else { 'x' });
        match self.sides(field) {
            Some([mover, _]) => board + ":" + &mover[..1],
            None => board,
        }
    }

    fn write_move(&self, &[first, second]: &Domino) -> String {
        format!("{}-{}", self.board().square(first), self.board().square(second))
    }

    fn draw(&self, field: &Field) -> String {
        self.board().draw(|cell| if field.free.has(cell) { '.' } else { '#' })
    }

    fn sides(&self, field: &Field) -> Option<[&'static str; 2]> {
        field
            .plane
            .filter(|_| self.has_sides())
            .map(|side| [SIDE_NAMES[side], SIDE_NAMES[1 - side]])
    }
}
