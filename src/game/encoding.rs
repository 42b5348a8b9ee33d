//! A game's positions as arrays of numbers, laid out as its diagram is.

use smallvec::SmallVec;

use super::any_game::AnyGame;
use super::any_position::AnyPosition;
use super::definition::Game;
use super::diagram::{Cell, Diagram, Form};
use crate::error::{Error, Result};
use crate::text::quote;

pub(crate) struct Encoding {
    /// The layers if there are several, the rows and the columns.
    pub(crate) shape: Vec<usize>,
    /// Empty where the codes are counts of seeds.
    pub(crate) legend: Vec<char>,
    pub(crate) action_count: usize,
    /// The side that starts, and the other.
    pub(crate) sides: Option<[&'static str; 2]>,
    /// Whether a board does not tell which of them is to move.
    pub(crate) needs_side: bool,
    cells: usize,
}

impl Encoding {
    pub(crate) fn of(game: &AnyGame) -> Result<Self> {
        let start = game.start();
        let (shape, legend) = match game.diagram(&start) {
            Some(Diagram { form: Form::Pits { seeds, .. }, .. }) => (vec![2, seeds.len() / 2], ""),
            Some(ref grid @ Diagram { form: Form::Grid, board, .. }) => {
                let layers = Some(grid.layers().len()).filter(|&layers| layers > 1);
                (layers.into_iter().chain([board.rows, board.columns]).collect(), game.legend())
            }
            _ => return Err(Error::bad_input("the game has no grid; give its positions as text")),
        };
        let (cells, legend, sides) =
            (shape.iter().product(), legend.chars().collect(), game.sides(&start));
        let action_count = game.action_count().unwrap_or(cells);
        let encoding = Self { shape, legend, action_count, sides, needs_side: false, cells };
        let other = game.parse_cells(&encoding.codes(game, &start), 1);
        Ok(Self { needs_side: other.is_ok_and(|it| game.sides(&it) != sides), ..encoding })
    }

    #[inline]
    pub(crate) fn read(
        &self,
        game: &AnyGame,
        cells: &[i8],
        side: Option<u8>,
    ) -> Result<AnyPosition> {
        // Two players are often 1 and -1.
        let minus_one = if self.legend.len() == 3 { 2 } else { u8::MAX };
        let code = |&cell: &i8| if cell == -1 { minus_one } else { cell as u8 };
        let codes: SmallVec<[u8; 128]> = cells.iter().map(code).collect();
        let highest = self.legend.len().wrapping_sub(1).min(i8::MAX as usize) as u8;
        if cells.len() != self.cells || codes.iter().fold(0, |most, &it| it.max(most)) > highest {
            return Err(self.bad_cell(cells, codes.iter().position(|&code| code > highest)));
        }
        let position = game.parse_cells(&codes, side.unwrap_or(0).min(1).into())?;
        match (self.sides, side) {
            (Some([first, second]), None) if self.needs_side => Err(Error::bad_input(format!(
                "it does not tell who is to move; give the side, 0 for {first} or 1 for {second}"
            ))),
            (Some([first, second]), Some(side)) if self.side(game, &position) != side => {
                let mover = [first, second][usize::from(self.side(game, &position))];
                Err(Error::bad_input(format!(
                    "the side is {side}, and {mover} is to move; {first} is 0, and {second} is 1"
                )))
            }
            _ => Ok(position),
        }
    }

    /// The cells and the side of a position, without any lead.
    pub(crate) fn write(&self, game: &AnyGame, position: &AnyPosition) -> Result<(Vec<i8>, u8)> {
        let level = game.split_lead(position).map_or_else(|| position.clone(), |(_, it)| it);
        let (codes, side) = (self.codes(game, &level), self.side(game, &level));
        if game.parse_cells(&codes, side.into()).ok() != Some(level) {
            return Err(Error::bad_input(format!(
                "the cells of {} do not read back as it; give the game `legend` and `parse_cells`",
                quote(&game.write(position))
            )));
        }
        Ok((codes.into_iter().map(u8::cast_signed).collect(), side))
    }

    fn side(&self, game: &AnyGame, position: &AnyPosition) -> u8 {
        (game.sides(position) != self.sides).into()
    }

    /// A diagram that is smaller than the start's lies in its first corner.
    fn codes(&self, game: &AnyGame, position: &AnyPosition) -> Vec<u8> {
        let Some(Diagram { board, cells, form, .. }) = game.diagram(position) else {
            return vec![0; self.cells];
        };
        if let Form::Pits { seeds, .. } = form {
            return seeds.into_iter().map(|seeds| seeds.min(i8::MAX as u64) as u8).collect();
        }
        let code = |cell| {
            let [layer, row, column] = self.place(cell);
            let at = (layer * board.rows + row) * board.columns + column;
            let shown = cells.get(at).filter(|_| row < board.rows && column < board.columns);
            let letter = shown.unwrap_or(&Cell::Absent).letter();
            self.legend.iter().position(|&it| it == letter).unwrap_or(1) as u8
        };
        (0..self.cells).map(code).collect()
    }

    fn place(&self, cell: usize) -> [usize; 3] {
        let [rows, columns] = self.shape.last_chunk().copied().unwrap_or([1; 2]);
        [cell / columns / rows, cell / columns % rows, cell % columns]
    }

    #[cold]
    fn bad_cell(&self, cells: &[i8], bad: Option<usize>) -> Error {
        let Some(bad) = bad.filter(|_| cells.len() == self.cells) else {
            return Error::bad_input(format!("it has {} cells, not {}", cells.len(), self.cells));
        };
        let meaning = |(code, letter): (usize, &char)| match (code, self.legend.len(), letter) {
            (2, 3, _) => format!("2 or -1 for `{letter}`"),
            (.., ' ') => format!("{code} for nothing"),
            _ => format!("{code} for `{letter}`"),
        };
        let expected = match &*self.legend {
            [] => "a count of seeds".to_owned(),
            legend => Vec::from_iter(legend.iter().enumerate().map(meaning)).join(", "),
        };
        let place = &self.place(bad)[3 - self.shape.len()..];
        Error::bad_input(format!("the cell {place:?} has {}; write {expected}", cells[bad]))
    }
}

/// The cells with this code, a bit each, of at most 64.
#[inline]
pub(crate) fn cells_with(code: u8, codes: &[u8]) -> u64 {
    codes.iter().rfold(0, |set, &it| set << 1 | u64::from(it == code))
}
