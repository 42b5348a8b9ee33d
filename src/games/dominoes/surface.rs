//! Where dominoes are laid: on a rectangle, which may lack some cells, and may have its edges joined.

use std::fmt::{self, Display};
use std::path::Path;

use crate::error::{Error, Result};
use crate::game::grid::{Board, Cells};
use crate::game::{Spec, Square};
use crate::text::{Lines, is_gap};

const LEGEND: &str = "`.` is a cell, and `x` or `#` is none";
/// In bytes, and ample for the largest board with any padding.
const LONGEST_PICTURE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrap {
    Flat,
    /// The last column is joined to the first.
    Cylinder,
    /// So is the last row.
    Torus,
}

#[derive(Clone)]
pub(super) struct Surface {
    board: Board,
    wrap: Wrap,
    /// The cells that exist, unless all do.
    shape: Option<Cells>,
}

impl Surface {
    pub(super) fn rectangle(board: Board) -> Self {
        Self { board, wrap: Wrap::Flat, shape: None }
    }

    pub(super) fn from_spec(spec: &mut Spec, board: Board) -> Result<Self> {
        let wrap = match (spec.flag("cylinder"), spec.flag("torus")) {
            (false, false) => Wrap::Flat,
            (true, false) => Wrap::Cylinder,
            (false, true) => Wrap::Torus,
            (true, true) => {
                return Err(Error::bad_input("a board is a cylinder or a torus, not both"));
            }
        };
        let path = spec.path_set_as("shape");
        let letters = spec.setting("shape", |text| {
            let letters = if text.chars().all(is_drawn) {
                board.read(text, ".x#", LEGEND)
            } else {
                let lines = path.and_then(|path| Lines::open(Path::new(&path)));
                let lines = lines.map_err(|error| {
                    Error::bad_input(format!("the shape: {error}, or draw the board ({LEGEND})"))
                })?;
                picture_in(lines).and_then(|text| board.read(&text, ".x#", LEGEND))
            };
            letters.map(String::from_iter).map_err(|it| it.at("the shape"))
        })?;
        let shape = letters.map(|it| Cells::of(board, it.match_indices('.').map(|(cell, _)| cell)));
        if shape.as_ref().is_some_and(|shape| shape.count() == 0) {
            return Err(Error::bad_input(format!("the shape has no cell ({LEGEND})")));
        }
        Ok(Self { board, wrap, shape: shape.filter(|shape| shape.count() < board.cells()) })
    }

    #[inline]
    pub(super) fn is_rectangle(&self) -> bool {
        self.is_flat() && self.shape.is_none()
    }

    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        self.wrap == Wrap::Flat
    }

    #[inline]
    pub(super) fn has(&self, cell: usize) -> bool {
        self.shape.as_ref().is_none_or(|shape| shape.has(cell))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = usize> {
        (0..self.board.cells()).filter(|&cell| self.has(cell))
    }

    /// The cells that a domino on this one can also cover, each once.
    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let (Square { row, column }, Board { rows, columns }) =
            (self.board.square(cell), self.board);
        let across = beside(column, columns, self.wrap != Wrap::Flat);
        let down = beside(row, rows, self.wrap == Wrap::Torus);
        let across = across.map(move |column| row * columns + column);
        across.chain(down.map(move |row| row * columns + column)).filter(|&it| self.has(it))
    }
}

/// Whether it is a cell or may stand between cells. A path or a comment has some other character.
fn is_drawn(letter: char) -> bool {
    ".xX#/|\"'[]()".contains(letter) || is_gap(letter)
}

/// The rows of a file. A comment starts with `# `, and has more in it than cells.
fn picture_in(lines: Lines) -> Result<String> {
    let mut picture = String::new();
    for (number, line) in lines {
        let line = line.map_err(|error| error.at(format_args!("line {number}")))?;
        let comment = line.find(|it| !is_drawn(it));
        let comment = comment.and_then(|at| line[..at].rfind("# "));
        picture.extend([&line[..comment.unwrap_or(line.len())], "\n"]);
        if picture.len() > LONGEST_PICTURE {
            return Err(Error::bad_input("the file is too long for a picture of the board"));
        }
    }
    Ok(picture)
}

/// The places next to one in a line. Joining the ends of a line of one or two adds none.
fn beside(place: usize, length: usize, is_joined: bool) -> impl Iterator<Item = usize> {
    let far_end = |end: usize| (is_joined && length > 2).then_some(end);
    let after = if place + 1 < length { Some(place + 1) } else { far_end(0) };
    after.into_iter().chain(place.checked_sub(1).or(far_end(length - 1)))
}

/// As the options of a spec, each after its comma.
impl Display for Surface {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.wrap {
            Wrap::Flat => "",
            Wrap::Cylinder => ",cylinder",
            Wrap::Torus => ",torus",
        })?;
        self.shape.iter().try_for_each(|shape| {
            write!(
                out,
                ",shape={}",
                self.board.write(|cell| if shape.has(cell) { '.' } else { 'x' })
            )
        })
    }
}
