//! Cells on grids, side by side, with their rows and columns numbered.

use super::picture::{Picture, Point, text_width};
use crate::game::{Board, Cell, Diagram, Square};

/// A cell's side on a small board. On larger ones it shrinks, to keep within the usual length.
const PITCH: i64 = 32;
const LEAST_PITCH: i64 = 12;
const USUAL_LENGTH: i64 = 800;
/// Past either of these, like cells are merged into blocks and each axis has its own scale.
const MOST_CELLS_RULED: usize = 4096;
const LONGEST_SIDE_RULED: usize = 1000;
const MARGIN: i64 = 8;
const LABEL_HEIGHT: i64 = 18;

/// Where one grid lies in the picture.
struct Frame {
    board: Board,
    rows_rise: bool,
    corner: Point,
    size: Point,
}

/// `marked` has the cells of each move to mark.
pub(super) fn draw(picture: &mut Picture, diagram: &Diagram, marked: &[&[usize]]) {
    let (board, layers) = (diagram.board, diagram.layers().len());
    let longest = board.rows.max(board.columns);
    let is_ruled = diagram.cells.len() <= MOST_CELLS_RULED && longest <= LONGEST_SIDE_RULED;
    let pitch = (USUAL_LENGTH / longest as i64).clamp(LEAST_PITCH, PITCH);
    let length = |cells: usize| match cells as i64 * pitch {
        length if is_ruled => length,
        length => length.min(USUAL_LENGTH),
    };
    let size = [length(board.columns), length(board.rows)];
    let left = MARGIN + text_width("number", &board.rows.to_string()) + 6;
    let top = MARGIN + if layers > 1 { LABEL_HEIGHT } else { 0 };
    let stride = left + size[0] + MARGIN.max(text_width("number", &board.columns.to_string()) / 2);
    picture.size = [stride * layers as i64, top + size[1] + LABEL_HEIGHT + MARGIN];

    let frame = |layer: usize| {
        let corner = [layer as i64 * stride + left, top];
        Frame { board, rows_rise: diagram.rows_rise, corner, size }
    };
    for (layer, cells) in diagram.layers().enumerate() {
        let frame = frame(layer);
        if layers > 1 {
            let title = format!("layer {}", layer + 1);
            picture.text("", [frame.corner[0] + size[0] / 2, top - 12], title);
        }
        frame.draw_cells(picture, cells, is_ruled, pitch);
        frame.draw_numbers(picture);
    }

    let centre = |cell: usize| frame(cell / board.cells()).centre(cell % board.cells());
    for cells in marked {
        // A move that takes tiles away is shown by the one it points at.
        let cells = if diagram.cells[cells[0]] == Cell::Tile { &cells[..1] } else { cells };
        draw_move(picture, &Vec::from_iter(cells.iter().map(|&cell| centre(cell))), pitch);
    }
}

/// A bar across each side that two of the move's cells share, and a dot on a cell that shares none.
/// The bars stop short of the centres, so that moves which overlap can be told apart.
fn draw_move(picture: &mut Picture, centres: &[Point], pitch: i64) {
    for &[x, y] in centres {
        let is_beside = |[a, b]: &&Point| (a - x).abs() + (b - y).abs() == pitch;
        let mut beside = centres.iter().filter(is_beside).peekable();
        if beside.peek().is_none() {
            picture.circle("winning", [x, y], pitch / 6 + 1);
        }
        for [a, b] in beside.filter(|&&other| other > [x, y]) {
            let part = |fifths: i64| [x + (a - x) * fifths / 5, y + (b - y) * fifths / 5];
            picture.line("winning", [part(1), part(4)]);
        }
    }
}

impl Frame {
    /// The point so many half cells along the first row and the first column.
    fn point(&self, half_columns: usize, half_rows: usize) -> Point {
        let along =
            |axis: usize, halves, cells| self.size[axis] * halves as i64 / (2 * cells as i64);
        let half_rows = if self.rows_rise { 2 * self.board.rows - half_rows } else { half_rows };
        [
            self.corner[0] + along(0, half_columns, self.board.columns),
            self.corner[1] + along(1, half_rows, self.board.rows),
        ]
    }

    fn centre(&self, cell: usize) -> Point {
        let Square { row, column } = self.board.square(cell);
        self.point(2 * column + 1, 2 * row + 1)
    }

    fn draw_cells(&self, picture: &mut Picture, cells: &[Cell], is_ruled: bool, pitch: i64) {
        let rows: Vec<&[Cell]> = cells.chunks(self.board.columns).collect();
        let mut row = 0;
        for band in rows.chunk_by(|one, next| !is_ruled && one == next) {
            let mut column = 0;
            for run in band[0].chunk_by(|one, next| !is_ruled && one == next) {
                let [x, y] = self.point(2 * column, 2 * row);
                column += run.len();
                let [end_x, end_y] = self.point(2 * column, 2 * (row + band.len()));
                if let Some(style) = background(run[0]) {
                    let size = [(end_x - x).max(1), (end_y - y).abs().max(1)];
                    picture.rectangle(style, [x, y.min(end_y)], size);
                }
            }
            row += band.len();
        }
        for (cell, shown) in cells.iter().enumerate() {
            if let Cell::Mark(letter) = *shown {
                draw_mark(picture, letter, self.centre(cell), pitch);
            }
        }
    }

    fn draw_numbers(&self, picture: &mut Picture) {
        let Board { rows, columns } = self.board;
        for row in numbered(rows, self.size[1], 12) {
            let x = self.corner[0] - 5 - text_width("number", &row.to_string()) / 2;
            picture.text("number", [x, self.point(0, 2 * row - 1)[1]], row);
        }
        for column in
            numbered(columns, self.size[0], text_width("number", &columns.to_string()) + 4)
        {
            let y = self.corner[1] + self.size[1] + 10;
            picture.text("number", [self.point(2 * column - 1, 0)[0], y], column);
        }
    }
}

/// Which of `count` lines, spread over `length`, get a number that needs so much room.
fn numbered(count: usize, length: i64, room: i64) -> impl Iterator<Item = usize> {
    let steps = (0..).flat_map(|power| [1, 5].map(|digit| digit * 10_usize.pow(power)));
    let mut fitting = steps.filter(|&step| step as i64 * length >= room * count as i64);
    let step = fitting.next().unwrap_or(count);
    (step..=count).step_by(step)
}

fn background(cell: Cell) -> Option<&'static str> {
    match cell {
        Cell::Absent => None,
        Cell::Covered => Some("covered"),
        Cell::Tile | Cell::Mark('*') => Some("tile"),
        Cell::Empty | Cell::Mark(_) => Some("empty"),
    }
}

fn draw_mark(picture: &mut Picture, letter: char, [x, y]: Point, pitch: i64) {
    let mut cross = |style, arm: i64| {
        picture.line(style, [[x - arm, y - arm], [x + arm, y + arm]]);
        picture.line(style, [[x - arm, y + arm], [x + arm, y - arm]]);
    };
    match letter {
        'X' => cross("", pitch * 9 / 32),
        'x' => cross("axis", pitch / 6),
        '*' => cross("bar", pitch / 4),
        'O' => picture.circle("ring", [x, y], pitch * 10 / 32),
        _ => picture.text(if pitch >= 24 { "large" } else { "number" }, [x, y], letter),
    }
}
