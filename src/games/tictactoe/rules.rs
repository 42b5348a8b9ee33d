//! Tic-tac-toe on any small board, flat or solid. X starts. A line is so many marks in a row, and
//! making one wins, or in misère play loses at once. A full board with no line is a draw.
//!
//! Cells are numbered row by row and layer by layer. A position is a bit set for each side.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::shape::Shape;
use crate::error::{Error, Result};
use crate::game::grid::Board;
use crate::game::sets::members;
use crate::game::{About, Diagram, Game, Outcome, Spec, Visit, cells_with, whole_number};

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
    pub(super) shape: Shape,
    /// The marks in a line.
    pub(super) line: usize,
    pub(super) misere: bool,
    pub(super) lines: Arc<[u32]>,
}

impl TicTacToe {
    pub(super) fn cells(&self) -> usize {
        self.shape.cells()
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
        self.shape.layer()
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
        .spec("tictactoe:SIZE[,line=K][,misere]")
        .aliases(&["ttt", "noughts-and-crosses"])
        .rules(
            "X starts. A line is K marks in a row, in any direction; on a square or a cube it spans \
             the board unless K is given. Making one wins, or with misere loses at once. A full \
             board with no line is a draw.",
        )
        .notation(
            "Rows of ., X and O joined by /, and layers by //. The counts tell whose turn it is. \
             A move is its cell, such as r2c2 or l2r2c2.",
        )
        .limits("The size is RxC or LxRxC, with at most 27 cells.")
        .stage("free cells");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let shape = spec.sized(Shape::read)?;
        let lengths = 1..=shape.longest_side() as u64;
        let what = format!("a line on {shape}");
        let line = spec.setting("line", |text| whole_number(text, &what, lengths))?;
        let Some(line) = line.map(|line| line as usize).or(shape.equal_side()) else {
            return Err(Error::bad_input(format!(
                "the sides of {shape} differ, so say how many marks make a line, as in \
                 tictactoe:{shape},line={}",
                shape.longest_side().min(3)
            )));
        };
        Ok(Self { shape, line, misere: spec.flag("misere"), lines: shape.lines(line).into() })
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

    fn symmetries(&self, &Marks { x, o }: &Marks, mut visit: impl FnMut(&Marks)) {
        self.shape
            .placements(self.shape)
            .for_each(|turn| visit(&Marks { x: turn.image(x), o: turn.image(o) }));
    }

    fn parse(&self, text: &str) -> Result<Marks> {
        let rows = Board { rows: self.shape.layers() * self.layer().rows, ..self.layer() };
        self.parse_cells(&rows.read_marks(text)?, 0)
    }

    fn parse_cells(&self, codes: &[u8], _: usize) -> Result<Marks> {
        let marks = Marks { x: cells_with(1, codes) as u32, o: cells_with(2, codes) as u32 };
        self.fault(marks).map_or(Ok(marks), |fault| Err(Error::bad_input(fault)))
    }

    fn write(&self, marks: &Marks) -> String {
        let layer = |first: usize| self.layer().write(|cell| marks.letter(first + cell));
        self.first_cells_of_layers().map(layer).collect::<Vec<_>>().join("//")
    }

    fn write_move(&self, &cell: &usize, _: &Self::Position) -> String {
        let (layer, square) =
            (cell / self.layer().cells() + 1, self.layer().square(cell % self.layer().cells()));
        if self.shape.layers() == 1 { square.to_string() } else { format!("l{layer}{square}") }
    }

    fn diagram(&self, marks: &Marks) -> Option<Diagram> {
        Some(Diagram::layered(self.shape.layers(), self.layer(), |cell| marks.letter(cell)))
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

    /// A board with unequal sides is the same game when it is turned on its side.
    fn table_size(&self) -> Option<u64> {
        self.shape.equal_side().is_none().then_some(self.cells() as u64)
    }

    fn fit(&self, marks: &Marks, host: &Self) -> Option<Marks> {
        let has_same_rules = (self.line, self.misere) == (host.line, host.misere);
        let placement = self.shape.placements(host.shape).next().filter(|_| has_same_rules)?;
        Some(Marks { x: placement.image(marks.x), o: placement.image(marks.o) })
    }
}
