//! The knight games. The first move puts a knight on any free square, and each later move is a
//! knight's move to a square not yet visited. In the knight game two players take turns, and one
//! with no move loses, or in misère play wins. In a tour one player makes every move, and wins by
//! visiting every square.
//!
//! ```text
//! 1  x . . .
//! 2  . . N .      x.../..N./....
//! 3  . . . .
//! ```

use std::ops::ControlFlow;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{About, Diagram, Game, Outcome, Spec, Visit, misere_option};
use crate::kernels::subset::{Field, Play, Scheme};

const LONGEST_SIDE: usize = 64;

/// In a [`Field`], the plane is the knight's square, which counts as free.
#[derive(Clone)]
pub(crate) struct Knight {
    pub(super) scheme: Scheme,
    /// For each square, those a knight's move away.
    pub(super) jumps: Vec<SmallVec<[usize; 8]>>,
}

impl Knight {
    pub(super) fn standard_spec(&self) -> String {
        let name = if self.is_tour() { "knight-tour" } else { Self::ABOUT.name };
        format!("{name}:{}{}", self.board(), misere_option(self.is_misere()))
    }

    pub(super) fn is_tour(&self) -> bool {
        self.scheme.play == Play::Tour
    }

    pub(crate) fn new(scheme: Scheme) -> Self {
        let jumps = (0..scheme.board.cells()).map(|square| scheme.neighbours(square).collect());
        Self { scheme, jumps: jumps.collect() }
    }

    pub(super) fn board(&self) -> Board {
        self.scheme.board
    }

    /// The squares not yet visited.
    pub(super) fn unvisited(field: &Field) -> Cells {
        let mut unvisited = field.free.clone();
        field.plane.into_iter().for_each(|knight| unvisited.toggle(knight));
        unvisited
    }

    pub(super) fn moved(field: &Field, square: usize) -> Field {
        Field { free: Self::unvisited(field), plane: Some(square) }
    }

    pub(super) fn letter(field: &Field, square: usize) -> char {
        match field.free.has(square) {
            true if field.plane == Some(square) => 'N',
            true => '.',
            false => 'x',
        }
    }
}

impl Game for Knight {
    type Position = Field;
    /// The square moved to.
    type Move = usize;

    const ABOUT: About = About::new("knight:3x4", "x.../..N./....")
        .spec("knight:RxC[,misere]")
        .aliases(&["knight-game", "knights"])
        .rules(
            "The first move puts a knight on any square. Each later move is a knight's move to a \
             square not yet visited. Whoever cannot move loses, or with misere wins.",
        )
        .notation(
            "Rows joined by /, with . for a free square, x for a visited one and N for the \
             knight. With no N, the next move places it. A move is the square reached, such as \
             r3c2.",
        )
        .limits(
            "Tables up to 30 squares. Under normal play, outcomes on boards up to 64x64 come from \
             a maximum matching.",
        )
        .stage("squares not yet visited")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let play = if spec.name() == Self::ABOUT.name { Play::Knight } else { Play::Tour };
        let is_misere = play == Play::Knight && spec.flag("misere");
        Ok(Self::new(Scheme { play, is_misere, board: spec.board(LONGEST_SIDE)? }))
    }

    fn start(&self) -> Field {
        Field { free: Cells::of(self.board(), 0..self.board().cells()), plane: None }
    }

    #[inline]
    fn moves(&self, field: &Field, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let mut after = Field { free: Self::unvisited(field), plane: None };
        let go_to = |square| {
            after.plane = Some(square);
            visit(square, &after)
        };
        match field.plane {
            Some(knight) => self.jumps[knight]
                .iter()
                .copied()
                .filter(|&it| field.free.has(it))
                .try_for_each(go_to),
            None => field.free.iter().try_for_each(go_to),
        }
    }

    fn keeps_turn(&self, _: &Field, _: &usize) -> bool {
        self.is_tour()
    }

    fn is_misere(&self) -> bool {
        self.scheme.is_misere
    }

    fn ending(&self, field: &Field) -> Outcome {
        if self.is_tour() && field.free.count() <= 1 {
            Outcome::Win
        } else {
            Outcome::without_move(self.is_misere())
        }
    }

    fn symmetries(&self, field: &Field, mut visit: impl FnMut(&Field)) {
        self.scheme.without_moves().images(field).for_each(|image| visit(&image));
    }

    fn parse(&self, text: &str) -> Result<Field> {
        let legend = "`.` is free, `x` is visited, and `N` is the knight";
        let letters = self.board().read(text, ".x#n", legend)?;
        let code = |&letter: &char| u8::from(letter != '.') + u8::from(letter == 'n');
        self.parse_cells(&Vec::from_iter(letters.iter().map(code)), 0)
    }

    fn parse_cells(&self, codes: &[u8], _: usize) -> Result<Field> {
        let squares = |wanted: &[u8]| {
            Vec::from_iter((0..codes.len()).filter(|&square| wanted.contains(&codes[square])))
        };
        match squares(&[2])[..] {
            [first, second, ..] => {
                let [first, second] = [first, second].map(|it| self.board().square(it));
                Err(Error::bad_input(format!(
                    "it has two knights, on {first} and {second}, and the game has one"
                )))
            }
            ref knight => Ok(Field {
                free: Cells::of(self.board(), squares(&[0, 2])),
                plane: knight.first().copied(),
            }),
        }
    }

    fn legend(&self) -> &'static str {
        ".xN"
    }

    fn write(&self, field: &Field) -> String {
        self.board().write(|square| Self::letter(field, square))
    }

    fn write_move(&self, &square: &usize, _: &Self::Position) -> String {
        self.board().square(square).to_string()
    }

    fn diagram(&self, field: &Field) -> Option<Diagram> {
        Some(Diagram::new(self.board(), |square| Self::letter(field, square)))
    }

    fn cells_touched(&self, _: &Field, &square: &usize) -> Vec<usize> {
        vec![square]
    }

    fn stage(&self, field: &Field) -> u64 {
        Self::unvisited(field).count() as u64
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.board().cells() as u64)
    }

    fn fit(&self, field: &Field, host: &Self) -> Option<Field> {
        let (_, place) = self
            .board()
            .placement(&field.free, host.board())
            .filter(|_| self.scheme.is_same_game(host.scheme))?;
        Some(Field {
            free: Cells::of(host.board(), field.free.iter().map(&place)),
            plane: field.plane.map(place),
        })
    }

    fn smallest_table(&self, field: &Field) -> Option<String> {
        Some(Self::new(self.scheme.on(self.board().bounds(&field.free).1)).standard_spec())
    }
}
