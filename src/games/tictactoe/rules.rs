//! Tic-tac-toe on 3x3, 4x4 and 3x3x3. X starts. A line spans the board, and making one wins, or in
//! misère play loses at once. A full board with no line is a draw.
//!
//! Cells are numbered row by row and layer by layer. A position is a bit set for each side.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::grid::{Board, members};
use crate::game::{About, Diagram, Game, Outcome, Spec, Visit};
use crate::text::dimensions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Marks {
    pub(super) x: u32,
    pub(super) o: u32,
}

impl Marks {
    pub(super) fn is_x_to_move(self) -> bool {
        self.x.count_ones() == self.o.count_ones()
    }

    fn letter(self, cell: usize) -> char {
        ['.', 'X', 'O'][(self.x >> cell & 1 | (self.o >> cell & 1) << 1) as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct TicTacToe {
    pub(super) side: usize,
    pub(super) dimensions: u32,
    pub(super) misere: bool,
    pub(super) lines: Arc<[u32]>,
}

impl TicTacToe {
    pub(super) fn new(side: usize, dimensions: u32, misere: bool) -> Self {
        // Along a line, each coordinate stays at some value, or rises, or falls.
        let (courses, mut lines) = (side + 2, Vec::new());
        for line in 0..courses.pow(dimensions) {
            let cell = |step: usize| -> usize {
                let coordinate = |course: usize| {
                    [course, step, side - 1 - step][(course + 1).saturating_sub(side)]
                };
                (0..dimensions)
                    .map(|axis| coordinate(line / courses.pow(axis) % courses) * side.pow(axis))
                    .sum()
            };
            lines.extend(
                (cell(0) < cell(1)).then(|| (0..side).map(|step| 1u32 << cell(step)).sum::<u32>()),
            );
        }
        Self { side, dimensions, misere, lines: lines.into() }
    }

    pub(super) fn cells(&self) -> usize {
        self.side.pow(self.dimensions)
    }

    pub(super) fn all_cells(&self) -> u32 {
        (1 << self.cells()) - 1
    }

    #[inline]
    pub(super) fn has_line(&self, set: u32) -> bool {
        self.lines.iter().fold(false, |found, &line| found | (set & line == line))
    }

    #[inline]
    pub(super) fn is_decided(&self, marks: &Marks) -> bool {
        self.has_line(marks.x) || self.has_line(marks.o)
    }

    fn layer(&self) -> Board {
        Board { rows: self.side, columns: self.side }
    }

    fn first_cells_of_layers(&self) -> impl Iterator<Item = usize> {
        (0..self.cells()).step_by(self.layer().cells())
    }

    /// Why play cannot reach these marks, if it cannot.
    fn fault(&self, marks: Marks) -> Option<String> {
        let (xs, os) = (marks.x.count_ones(), marks.o.count_ones());
        let (mover, last) = if xs == os { (marks.x, marks.o) } else { (marks.o, marks.x) };
        let on_all_lines = self
            .lines
            .iter()
            .filter(|&&line| last & line == line)
            .fold(!0, |shared, line| shared & line);
        Some(if xs != os && xs != os + 1 {
            format!("it has {xs} X and {os} O, but X starts and so has as many as O or one more")
        } else if self.has_line(mover) && self.has_line(last) {
            "both sides have a line, but the first line ends the game".to_owned()
        } else if self.has_line(mover) || on_all_lines == 0 {
            "a move was made after a line had ended the game".to_owned()
        } else {
            return None;
        })
    }
}

impl Game for TicTacToe {
    type Position = Marks;
    /// The cell marked.
    type Move = usize;

    const ABOUT: About = About::new("tictactoe:3x3,misere", "O../.X./...")
        .spec("tictactoe:SIZE[,misere]")
        .aliases(&["ttt", "noughts-and-crosses"])
        .rules(
            "X starts. A line spans the board. Making one wins, or with misere loses at once. A \
             full board with no line is a draw.",
        )
        .notation(
            "Rows of ., X and O joined by /, and layers by //. The counts tell whose turn it is. \
             A move is its cell, such as r2c2 or l2r2c2.",
        )
        .limits("The sizes are 3x3, 4x4 and 3x3x3.")
        .stage("free cells");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let misere = spec.flag("misere");
        match dimensions(&spec.size()?)?[..] {
            ref sides @ ([3, 3] | [4, 4] | [3, 3, 3]) => {
                Ok(Self::new(sides[0] as usize, sides.len() as u32, misere))
            }
            _ => Err(Error::bad_input("the size must be 3x3, 4x4 or 3x3x3")),
        }
    }

    fn start(&self) -> Marks {
        Marks { x: 0, o: 0 }
    }

    #[inline]
    fn moves(&self, marks: &Marks, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let Marks { x, o } = *marks;
        let free = if self.is_decided(marks) { 0 } else { self.all_cells() & !(x | o) };
        members(free.into()).try_for_each(|cell| {
            visit(
                cell,
                &if marks.is_x_to_move() {
                    Marks { x: x | 1 << cell, o }
                } else {
                    Marks { x, o: o | 1 << cell }
                },
            )
        })
    }

    fn ending(&self, marks: &Marks) -> Outcome {
        match (self.is_decided(marks), self.misere) {
            (false, _) => Outcome::Draw,
            (true, false) => Outcome::Loss,
            (true, true) => Outcome::Win,
        }
    }

    fn parse(&self, text: &str) -> Result<Marks> {
        let rows = Board { rows: self.cells() / self.side, columns: self.side };
        let letters = rows.read(text, ".-_xo0", "write X, O, or `.` for a free cell")?;
        let set_of = |wanted: &str| {
            (0..letters.len()).map(|cell| u32::from(wanted.contains(letters[cell])) << cell).sum()
        };
        let marks = Marks { x: set_of("x"), o: set_of("o0") };
        self.fault(marks).map_or(Ok(marks), |fault| Err(Error::bad_input(fault)))
    }

    fn write(&self, marks: &Marks) -> String {
        let layer = |first: usize| self.layer().write(|cell| marks.letter(first + cell));
        self.first_cells_of_layers().map(layer).collect::<Vec<_>>().join("//")
    }

    fn write_move(&self, &cell: &usize, _: &Self::Position) -> String {
        let (layer, square) =
            (cell / self.layer().cells() + 1, self.layer().square(cell % self.layer().cells()));
        if self.dimensions == 2 { square.to_string() } else { format!("l{layer}{square}") }
    }

    fn diagram(&self, marks: &Marks) -> Option<Diagram> {
        Some(Diagram::layered(self.cells() / self.layer().cells(), self.layer(), |cell| {
            marks.letter(cell)
        }))
    }

    fn cells_touched(&self, _: &Marks, &cell: &usize) -> Vec<usize> {
        vec![cell]
    }

    fn stage(&self, marks: &Marks) -> u64 {
        (self.all_cells() & !(marks.x | marks.o)).count_ones().into()
    }

    fn sides(&self, marks: &Marks) -> Option<[&'static str; 2]> {
        Some(if marks.is_x_to_move() { ["X", "O"] } else { ["O", "X"] })
    }
}
