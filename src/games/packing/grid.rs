//! A picture of a packing game whose cells are named by their places: `r2c3`, `2_3` or `(2, 3)` for
//! a row and a column, `l1r2c3` with a layer before them, or `c2` as in chess.

use crate::game::grid::Cells;
use crate::game::{Board, Cell, Diagram};

/// A name with a greater number is taken for no place.
const HIGHEST_NUMBER: usize = 36;
const MOST_SQUARES: usize = 36 * 36;

#[derive(Clone)]
pub(super) struct Grid {
    layers: usize,
    board: Board,
    rows_rise: bool,
    /// Each cell's number in the diagram.
    pub(super) places: Vec<usize>,
}

/// The two or three numbers in a name, as a layer, a row and a column.
fn numbered(name: &str) -> Option<[usize; 3]> {
    let runs = name.split(|it: char| !it.is_ascii_digit()).filter(|run| !run.is_empty());
    match runs.map(|run| run.parse().ok()).collect::<Option<Vec<_>>>()?[..] {
        [row, column] => Some([1, row, column]),
        [layer, row, column] => Some([layer, row, column]),
        _ => None,
    }
}

fn as_in_chess(name: &str) -> Option<[usize; 3]> {
    let letter = name.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
    Some([1, name[1..].parse().ok()?, usize::from(letter - b'a') + 1])
}

impl Grid {
    /// `None` unless every name gives a place of its own in the same way.
    pub(super) fn of(names: &[String]) -> Option<Self> {
        let all = |read: fn(&str) -> Option<[usize; 3]>| {
            names.iter().map(|name| read(name)).collect::<Option<Vec<_>>>()
        };
        let by_numbers = all(numbered);
        let rows_rise = by_numbers.is_none();
        let points = by_numbers.or_else(|| all(as_in_chess))?;
        if points.iter().flatten().any(|&number| number > HIGHEST_NUMBER) {
            return None;
        }
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let least = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
        let [layers, rows, columns] =
            [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) - least[axis] + 1);
        let place = |[layer, row, column]: &[usize; 3]| {
            ((layer - least[0]) * rows + row - least[1]) * columns + column - least[2]
        };
        let places: Vec<usize> = points.iter().map(place).collect();
        let are_distinct = (0..places.len()).all(|cell| !places[..cell].contains(&places[cell]));
        (are_distinct && layers * rows * columns <= MOST_SQUARES).then_some(Self {
            layers,
            board: Board { rows, columns },
            rows_rise,
            places,
        })
    }

    pub(super) fn diagram(&self, free: &Cells) -> Diagram {
        let shown = |place| match self.places.iter().position(|&it| it == place) {
            Some(cell) if free.has(cell) => Cell::Empty,
            Some(_) => Cell::Covered,
            None => Cell::Absent,
        };
        let diagram = Diagram::layered(self.layers, self.board, shown);
        if self.rows_rise { diagram.rising() } else { diagram }
    }
}
