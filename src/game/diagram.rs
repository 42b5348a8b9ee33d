//! A position as a picture: the one description from which every front end draws.

use std::fmt;

use serde::Serialize;

use super::board_text::draw_grid;
use super::grid::{Board, Square};

/// The node of a [`Form::Graph`] that is the ground.
pub(crate) const GROUND: usize = 0;

/// A terminal is shown nothing larger than these.
const LONGEST_SIDE_PRINTED: usize = 60;
const MOST_COINS_PRINTED: usize = 50;
const MOST_EDGES_PRINTED: usize = 64;

/// What a cell of a [`Diagram`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// There is no cell here.
    Absent,
    /// A cell with nothing on it.
    Empty,
    /// A cell that has been used up.
    Covered,
    /// A square of material that moves take away.
    Tile,
    /// A piece or a mark, by its letter. Pictures draw `X` and `x` as crosses, `O` as a ring, and
    /// `*` as a crossed tile.
    Mark(char),
}

impl Cell {
    /// How a terminal shows it.
    pub fn letter(self) -> char {
        match self {
            Self::Absent => ' ',
            Self::Empty => '.',
            Self::Covered => '#',
            Self::Tile => 'o',
            Self::Mark(letter) => letter,
        }
    }
}

/// A space is no cell, `.` an empty one, `#` a covered one, and any other letter a mark.
impl From<char> for Cell {
    fn from(letter: char) -> Self {
        match letter {
            ' ' => Self::Absent,
            '.' => Self::Empty,
            '#' => Self::Covered,
            _ => Self::Mark(letter),
        }
    }
}

/// As its letter.
impl Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_char(self.letter())
    }
}

/// What the cells of a [`Diagram`] stand for. Except on a grid they lie in one row, so a front end
/// that knows only grids still has a cell to point at for each move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "form", rename_all = "lowercase")]
pub(crate) enum Form {
    Grid,
    Heaps {
        sizes: Vec<u64>,
    },
    Coins {
        values: Vec<i64>,
    },
    /// A cell is a pit: the mover's in the order of sowing, and then the opponent's.
    Pits {
        seeds: Vec<u64>,
        stores: [u64; 2],
    },
    /// A cell is an edge. `nodes` has the nodes' names, or nothing if the edges form stalks.
    Graph {
        nodes: Vec<String>,
        edges: Vec<Edge>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Edge {
    pub(crate) number: u32,
    pub(crate) ends: [usize; 2],
    /// `blue`, `red` or `green`.
    pub(crate) colour: &'static str,
}

/// Cells on one or more grids of the same size, a row of heaps or coins, or a mancala board.
///
/// It displays as text for a terminal. That is empty for a diagram too large for one, and for
/// heaps, whose sizes say it all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagram {
    /// The size of each grid.
    pub board: Board,
    /// Row by row, and then layer by layer.
    pub cells: Vec<Cell>,
    /// Whether the first row is drawn at the bottom.
    pub rows_rise: bool,
    /// The size of the boxes that the grid is ruled into, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boxes: Option<Board>,
    #[serde(flatten)]
    pub(crate) form: Form,
}

impl Diagram {
    /// One grid, given what each cell shows.
    pub fn new<Shown: Into<Cell>>(board: Board, shown: impl Fn(usize) -> Shown) -> Self {
        Self::layered(1, board, shown)
    }

    /// Several grids, to be drawn side by side. The cells' numbers run on from one to the next.
    pub fn layered<Shown: Into<Cell>>(
        layers: usize,
        board: Board,
        shown: impl Fn(usize) -> Shown,
    ) -> Self {
        let cells = (0..layers * board.cells()).map(|cell| shown(cell).into()).collect();
        Self { board, cells, rows_rise: false, boxes: None, form: Form::Grid }
    }

    /// Heaps of counters, given their sizes. Each heap is one cell.
    pub fn heaps(sizes: impl IntoIterator<Item = u64>) -> Self {
        let sizes = Vec::from_iter(sizes);
        Self::row(vec![Cell::Tile; sizes.len()], Form::Heaps { sizes })
    }

    /// A row of coins, given their values. Each coin is one cell.
    pub fn coins(values: impl IntoIterator<Item = i64>) -> Self {
        let values = Vec::from_iter(values);
        Self::row(vec![Cell::Tile; values.len()], Form::Coins { values })
    }

    /// A mancala board, given the seeds in each side's pits in the order of sowing, and in its
    /// store. The mover comes first, and is drawn at the bottom. Each pit is one cell.
    pub fn pits(rows: [impl IntoIterator<Item = u64>; 2], stores: [u64; 2]) -> Self {
        let seeds = Vec::from_iter(rows.into_iter().flatten());
        Self::row(vec![Cell::Tile; seeds.len()], Form::Pits { seeds, stores })
    }

    pub(crate) fn graph(nodes: Vec<String>, edges: Vec<Edge>) -> Self {
        let initials = edges.iter().filter_map(|edge| edge.colour.chars().next());
        let cells = initials.map(|letter| Cell::Mark(letter.to_ascii_uppercase())).collect();
        Self::row(cells, Form::Graph { nodes, edges })
    }

    fn row(cells: Vec<Cell>, form: Form) -> Self {
        Self {
            board: Board { rows: 1, columns: cells.len() },
            cells,
            rows_rise: false,
            boxes: None,
            form,
        }
    }

    /// The same, with the first row at the bottom.
    #[must_use]
    pub fn rising(self) -> Self {
        Self { rows_rise: true, ..self }
    }

    /// The same, ruled into boxes of this size, as a Sudoku is.
    #[must_use]
    pub fn boxed(self, size: Board) -> Self {
        Self { boxes: Some(size), ..self }
    }

    /// The cells of each grid.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks_exact(self.board.cells().max(1))
    }

    fn draw_layer(&self, cells: &[Cell]) -> String {
        let Board { rows, columns } = self.board;
        let top_down = (0..rows).map(|row| if self.rows_rise { rows - 1 - row } else { row });
        draw_grid(top_down, columns, |square: Square| cells[self.board.cell(square)].letter())
    }

    fn write_grids(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.layers().len() == 1 {
            return out.write_str(&self.draw_layer(&self.cells));
        }
        let titled = |(number, cells)| format!(" layer {number}\n{}", self.draw_layer(cells));
        let layers: Vec<String> = (1..).zip(self.layers()).map(titled).collect();
        let width = layers.iter().flat_map(|it| it.lines()).map(|it| it.chars().count()).max();
        let width = width.unwrap_or(0);
        for number in 0..self.board.rows + 2 {
            let parts = layers.iter().filter_map(|layer| layer.lines().nth(number));
            let line: String = parts.map(|part| format!("{part:width$}    ")).collect();
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.form {
            Form::Grid if self.board.rows.max(self.board.columns) <= LONGEST_SIDE_PRINTED => {
                self.write_grids(out)
            }
            Form::Coins { values } if values.len() <= MOST_COINS_PRINTED => {
                let coins: Vec<String> = values.iter().map(|value| format!("({value})")).collect();
                out.write_str(&coins.join(" "))
            }
            Form::Pits { seeds, stores } if seeds.len() <= MOST_COINS_PRINTED => {
                write_pits(out, seeds, *stores)
            }
            Form::Graph { nodes, edges } if edges.len() <= MOST_EDGES_PRINTED => {
                if nodes.is_empty() {
                    write_stalks(out, edges)
                } else {
                    write_edges(out, nodes, edges)
                }
            }
            _ => Ok(()),
        }
    }
}

/// Seeds go round anticlockwise, so each player's store is to that player's right.
fn write_pits(out: &mut fmt::Formatter, seeds: &[u64], [own, other]: [u64; 2]) -> fmt::Result {
    let (near, far) = seeds.split_at(seeds.len() / 2);
    let pit = |seeds: &u64| format!("({seeds:2}) ");
    let (far, near_row): (String, String) =
        (far.iter().rev().map(pit).collect(), near.iter().map(pit).collect());
    let names: String = (1..=near.len()).map(|name| format!("{name:3}  ")).collect();
    writeln!(out, "       {}", far.trim_end())?;
    writeln!(out, " [{other:3}] {}[{own:3}]", " ".repeat(far.len()))?;
    writeln!(out, "       {near_row}       to move")?;
    writeln!(out, "       {}", names.trim_end())
}

/// Each stalk on a line, from the ground up.
fn write_stalks(out: &mut fmt::Formatter, edges: &[Edge]) -> fmt::Result {
    for stalk in edges.chunk_by(|edge, next| edge.ends[1] == next.ends[0]) {
        out.write_str(if stalk[0].ends[0] == GROUND { "  ground" } else { "  (loose)" })?;
        stalk.iter().try_for_each(|edge| write!(out, " - {} {}", edge.number, edge.colour))?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_edges(out: &mut fmt::Formatter, nodes: &[String], edges: &[Edge]) -> fmt::Result {
    edges.iter().try_for_each(|&Edge { number, ends: [first, second], colour }| {
        writeln!(out, "{number:4}  {colour:5}  {} - {}", nodes[first], nodes[second])
    })
}
