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

use super::search::PartValues;
use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{About, Diagram, Game, Outcome, Spec, Visit};
use crate::kernels::balanced::excess;
use crate::kernels::subset::{Field, Kind, Scheme};
use crate::text::{normalise, quote};

/// A table may be one row of 36 cells.
pub(super) const LONGEST_SIDE: usize = 36;
/// A Cram board of one row or one column may be this long.
const LONGEST_STRIP: usize = 1000;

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

    /// The free cells that a domino could still cover.
    pub(super) fn playable(&self, free: &Cells) -> Cells {
        let is_playable = |&cell: &usize| self.scheme.neighbours(cell).any(|it| free.has(it));
        Cells::of(self.board(), free.iter().filter(is_playable))
    }

    pub(crate) fn domino_name(&self, &[first, second]: &Domino) -> String {
        format!("{}-{}", self.board().square(first), self.board().square(second))
    }

    #[inline]
    fn field(&self, free: Cells, side: usize) -> Result<Field> {
        if self.is_reachable_only && !self.is_balanced(&free) {
            return Err(self.unreachable(&free));
        }
        Ok(Field { free, plane: Some(side) })
    }

    #[cold]
    fn unreachable(&self, free: &Cells) -> Error {
        let covered = (0..self.board().cells()).filter(|&cell| !free.has(cell));
        let (black, white): (Vec<_>, Vec<_>) = covered.partition(|&it| self.board().is_even(it));
        let (_, bounds) = self.board().bounds(&self.playable(free));
        let remedy = if bounds.cells() <= self.scheme.most_table_cells() {
            "leave `,reachable` out of the spec to probe it"
        } else {
            "probe one that play can reach"
        };
        Error::bad_input(format!(
            "play cannot reach it, since every domino covers one black cell and one white, and it \
             has {} black and {} white covered (r1c1 is black); {remedy}",
            black.len(),
            white.len()
        ))
    }
}

impl Game for Dominoes {
    type Position = Field;
    type Move = Domino;

    const ABOUT: About = About::new("cram:3x3", "..x/.../xx.")
        .spec("cram:RxC[,misere][,reachable]")
        .aliases(&["domination"])
        .rules(
            "A move lays a domino, either way round, on two free neighbouring cells. Whoever \
             cannot move loses, or with misere wins.",
        )
        .notation(
            "Rows joined by / or |, with . for a free cell and x or # for a covered one. A move \
             is its two cells, such as r1c1-r1c2.",
        )
        .limits(
            "Tables up to 36 cells, or 49 with reachable, which keeps only the positions that \
             have as many black cells covered as white. Under normal play, endgames on boards up \
             to 36x36 are split into connected parts; each must fit a nimber table or be small \
             enough to solve on the spot. A strip may be 1x1000.",
        )
        .stage("free cells")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        if spec.name() != Self::ABOUT.name {
            return Ok(Self::new(Kind::Domineering, spec.board(LONGEST_SIDE)?));
        }
        let board = spec.board(LONGEST_STRIP)?;
        if board.rows.max(board.columns) > LONGEST_SIDE && board.rows.min(board.columns) > 1 {
            return Err(Error::bad_input(format!(
                "a side is limited to {LONGEST_SIDE}, or to {LONGEST_STRIP} on a strip one cell wide"
            )));
        }
        let kind = if spec.flag("misere") { Kind::MisereCram } else { Kind::Cram };
        Ok(Self { is_reachable_only: spec.flag("reachable"), ..Self::new(kind, board) })
    }

    fn start(&self) -> Field {
        Field { free: Cells::of(self.board(), 0..self.board().cells()), plane: Some(VERTICAL) }
    }

    #[inline]
    fn moves(&self, field: &Field, mut visit: impl Visit<Self>) -> ControlFlow<()> {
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
        self.field(free, side)
    }

    /// The free cells, one bit each and row by row. In Domineering, 1 may follow for Horizontal.
    #[inline]
    fn parse_numbers(&self, numbers: &[u64]) -> Result<Field> {
        let cells = self.board().cells();
        let (free, side) = match *numbers {
            _ if cells > 64 => {
                return Err(Error::bad_input(
                    "a bitboard holds 64 cells; write this board as text",
                ));
            }
            [free] | [free, 0] => (free, VERTICAL),
            [free, 1] if self.has_sides() => (free, HORIZONTAL),
            _ => {
                return Err(Error::bad_input(
                    "give a bitboard of the free cells and, in Domineering, 0 or 1 for the side to move",
                ));
            }
        };
        if free.checked_shr(cells as u32).unwrap_or(0) != 0 {
            return Err(Error::bad_input(format!(
                "the board has only the bits 0 to {}",
                cells - 1
            )));
        }
        self.field(Cells::from_bits(free), side)
    }

    fn write(&self, field: &Field) -> String {
        let board = self.board().write(|cell| if field.free.has(cell) { '.' } else { 'x' });
        match self.sides(field) {
            Some([mover, _]) => board + ":" + &mover[..1],
            None => board,
        }
    }

    fn write_move(&self, domino: &Domino, _: &Field) -> String {
        self.domino_name(domino)
    }

    fn diagram(&self, field: &Field) -> Option<Diagram> {
        Some(Diagram::new(self.board(), |cell| if field.free.has(cell) { '.' } else { '#' }))
    }

    fn cells_touched(&self, _: &Field, domino: &Domino) -> Vec<usize> {
        domino.to_vec()
    }

    fn stage(&self, field: &Field) -> u64 {
        field.free.count() as u64
    }

    fn sides(&self, field: &Field) -> Option<[&'static str; 2]> {
        field
            .plane
            .filter(|_| self.has_sides())
            .map(|side| [SIDE_NAMES[side], SIDE_NAMES[1 - side]])
    }
}
