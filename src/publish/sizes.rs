//! The figures about smaller starts of the same game: who wins each, and by which first moves.

use std::time::Duration;

use super::figure::{Figure, csv};
use crate::text::dimensions;
use crate::{Answer, ErrorKind, Metric, Outcome, Picture, Query, Request, Result, Table};

/// Larger sizes are left out.
const LONGEST_SIDE: u64 = 48;
/// Room for the numbers of the rows and columns.
const MARGIN: i64 = 30;

/// The start of one size. A game whose size is one number has one row of them.
struct Start {
    rows: i64,
    columns: i64,
    answer: Answer,
}

pub(super) fn figures(table: &Table) -> Result<Vec<Figure>> {
    let starts = starts(table)?;
    if starts.len() < 2 {
        return Ok(Vec::new());
    }
    let mut figures = vec![winners(&starts, table.metric(), table.is_solitaire())?];
    if table.has_rectangles() {
        figures.push(first_moves(&starts)?);
    }
    Ok(figures)
}

fn starts(table: &Table) -> Result<Vec<Start>> {
    // What a search finds in its time would depend on the machine.
    let prober = table.with_time(Duration::ZERO).prober()?;
    let (name, spec) = (table.about().name, table.spec());
    let rest = spec.split_once(':').map_or("", |(_, rest)| rest);
    let (size, options) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    let (is_board, rows, columns) = match dimensions(size).unwrap_or_default()[..] {
        _ if !table.about().is_compared_by_size => return Ok(Vec::new()),
        [rows, columns] => (true, rows, columns),
        [size] => (false, 1, size),
        _ => return Ok(Vec::new()),
    };
    let with_moves = table.has_rectangles();
    let request = Request::new().moves(with_moves).drawing(with_moves);
    let mut starts = Vec::new();
    for rows in 1..=rows.min(LONGEST_SIDE) as i64 {
        for columns in 1..=columns.min(LONGEST_SIDE) as i64 {
            let size = if is_board { format!("{rows}x{columns}") } else { columns.to_string() };
            let smaller = prober.resized(&format!("{name}:{size}{options}"));
            match smaller.and_then(|it| it.ask(Query::Start, &request)) {
                Ok(mut answer) => {
                    answer.moves.retain(|step| step.outcome == Outcome::Win);
                    starts.push(Start { rows, columns, answer });
                }
                // Not every size is a game, and not every table holds the smaller sizes.
                Err(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NoTable) => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(starts)
}

/// A numbered grid in which `draw` fills each start's square of side `pitch`, given its corner.
fn grid(
    title: &'static str,
    starts: &[Start],
    pitch: i64,
    draw: &dyn Fn(&mut Picture, &Start, [i64; 2]),
) -> Picture {
    let rows = starts.iter().map(|start| start.rows).max().unwrap_or(0);
    let columns = starts.iter().map(|start| start.columns).max().unwrap_or(0);
    let edge = |number: i64| MARGIN + (number - 1) * pitch;
    let mut picture = Picture::new(title, [edge(columns + 1) + 8, edge(rows + 1) + 8]);
    for column in 1..=columns {
        picture.text("", [edge(column) + pitch / 2, MARGIN / 2], column);
    }
    for row in (1..=rows).filter(|_| rows > 1) {
        picture.text("", [MARGIN / 2, edge(row) + pitch / 2], row);
    }
    for start in starts {
        draw(&mut picture, start, [edge(start.columns), edge(start.rows)]);
    }
    picture
}

fn winners(starts: &[Start], metric: Metric, is_solitaire: bool) -> Result<Figure> {
    const PITCH: i64 = 32;
    let number = |answer: &Answer| answer.value().number().map(|it| it.to_string());
    let picture = grid("Who wins each size", starts, PITCH, &|picture, start, [x, y]| {
        let outcome = start.answer.outcome.name();
        let label = outcome[..1].to_uppercase() + &number(&start.answer).unwrap_or_default();
        picture.rectangle(outcome, [x + 1, y + 1], [PITCH - 2; 2]);
        picture.text("inverse", [x + PITCH / 2, y + PITCH / 2], label);
    });
    let mut caption = String::from(match is_solitaire {
        true => "W: the one player can win. L: that player cannot.",
        false => "W: the first player wins. L: the first player loses.",
    });
    if metric != Metric::Outcome {
        caption += &format!(" The number is the {metric}.");
    }
    if starts.iter().any(|start| start.rows > 1) {
        caption += " Rows are counted down the side, and columns along the top.";
    }
    let header =
        &["game", "outcome", metric.name()][..if metric == Metric::Outcome { 2 } else { 3 }];
    let rows = starts.iter().map(|Start { answer, .. }| {
        let number = (metric != Metric::Outcome).then(|| number(answer).unwrap_or_default());
        [answer.game.clone(), answer.outcome.to_string()].into_iter().chain(number).collect()
    });
    let csv = csv(header, &Vec::from_iter(rows))?;
    Ok(Figure { name: "sizes", caption, picture, csv })
}

fn first_moves(starts: &[Start]) -> Result<Figure> {
    const PITCH: i64 = 48;
    const BAR: i64 = PITCH - 8;
    let picture = grid("Winning first moves", starts, PITCH, &|picture, start, [x, y]| {
        let Start { rows, columns, answer } = start;
        // In half squares, so that a square's middle is a whole number of them.
        let scaled = |halves: i64| (halves * BAR / (2 * rows.max(columns))).max(halves.min(1));
        let (width, height) = (scaled(2 * columns), scaled(2 * rows));
        let (left, top) = (x + (PITCH - width) / 2, y + (PITCH - height) / 2);
        picture.rectangle("bar", [left, top], [width, height]);
        let rises = answer.diagram.as_ref().is_some_and(|diagram| diagram.rows_rise);
        // In half squares from the top left corner.
        let middle = |&cell: &usize| {
            let (row, column) = (cell as i64 / columns, cell as i64 % columns);
            [2 * column + 1, 2 * if rises { rows - 1 - row } else { row } + 1]
        };
        for step in &answer.moves {
            let span = |axis: usize| {
                let middles = step.cells.iter().map(|cell| middle(cell)[axis]);
                (
                    scaled(middles.clone().min().unwrap_or(1) - 1),
                    scaled(middles.max().unwrap_or(-1) + 1),
                )
            };
            let ((first_x, end_x), (first_y, end_y)) = (span(0), span(1));
            picture.rectangle(
                "eaten",
                [left + first_x, top + first_y],
                [end_x - first_x, end_y - first_y],
            );
        }
        for [x, y] in answer.moves.iter().filter_map(|step| step.cells.first().map(middle)) {
            picture.dot("bite", [left + scaled(x), top + scaled(y)]);
        }
    });
    let rows = starts.iter().flat_map(|Start { answer, .. }| {
        let bites = answer.moves.iter();
        bites.map(|bite| vec![answer.game.clone(), bite.name.clone(), bite.position.clone()])
    });
    let several = starts.iter().filter(|start| start.answer.moves.len() > 1).count();
    let caption = format!(
        "Each board is drawn as the program draws it. A dot is a winning first move, and the pale \
         part is what it takes. Boards with more than one: {several} of {}.",
        starts.len()
    );
    let csv = csv(&["game", "move", "position"], &Vec::from_iter(rows))?;
    Ok(Figure { name: "bites", caption, picture, csv })
}
