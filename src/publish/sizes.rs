//! The figures about smaller starts of the same game: who wins each, and for Chomp by which bites.

use std::sync::Arc;

use super::figure::{Figure, csv};
use super::picture::{Picture, Point};
use crate::catalogue::{AnyGame, Catalogue};
use crate::error::{ErrorKind, Result};
use crate::game::{Answer, Metric, Outcome, Request};
use crate::probe::Query;
use crate::store::Store;
use crate::text::dimensions;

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

pub(super) fn figures(
    game: &dyn AnyGame,
    catalogue: &Catalogue,
    store: &Arc<dyn Store>,
    metric: Metric,
) -> Result<Vec<Figure>> {
    let name = game.about().name;
    let starts = starts(game, catalogue, store, Request { metric, ..Request::default() })?;
    if starts.len() < 2 {
        return Ok(Vec::new());
    }
    let mut figures = vec![winners(&starts, metric, name == "knight-tour")?];
    if name == "chomp" {
        figures.push(bites(&starts)?);
    }
    Ok(figures)
}

fn starts(
    game: &dyn AnyGame,
    catalogue: &Catalogue,
    store: &Arc<dyn Store>,
    request: Request,
) -> Result<Vec<Start>> {
    let (name, spec) = (game.about().name, game.spec());
    let rest = spec.split_once(':').map_or("", |(_, rest)| rest);
    let (size, options) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
    let (is_board, rows, columns) = match dimensions(size).unwrap_or_default()[..] {
        _ if !game.about().is_compared_by_size => return Ok(Vec::new()),
        [rows, columns] => (true, rows, columns),
        [size] => (false, 1, size),
        _ => return Ok(Vec::new()),
    };
    let (request, mut starts) = (Request { moves: name == "chomp", ..request }, Vec::new());
    for rows in 1..=rows.min(LONGEST_SIDE) as i64 {
        for columns in 1..=columns.min(LONGEST_SIDE) as i64 {
            let size = if is_board { format!("{rows}x{columns}") } else { columns.to_string() };
            let smaller = catalogue.find(&format!("{name}:{size}{options}"));
            match smaller.and_then(|it| it.prober(store.clone()).probe(Query::Start, &request)) {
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
    draw: impl Fn(&mut Picture, &Start, Point),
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

fn winners(starts: &[Start], metric: Metric, is_tour: bool) -> Result<Figure> {
    const PITCH: i64 = 32;
    let number = |answer: &Answer| answer.distance.or(answer.nimber).map(|it| it.to_string());
    let picture = grid("Who wins each size", starts, PITCH, |picture, start, [x, y]| {
        let outcome = start.answer.outcome.name();
        let label = outcome[..1].to_uppercase() + &number(&start.answer).unwrap_or_default();
        picture.rectangle(outcome, [x + 1, y + 1], [PITCH - 2; 2]);
        picture.text("inverse", [x + PITCH / 2, y + PITCH / 2], label);
    });
    let mut caption = String::from(match is_tour {
        true => "W: the board has a tour. L: it has none.",
        false => "W: the first player wins. L: the first player loses.",
    });
    if metric != Metric::Outcome {
        caption += &format!(" The number is the {metric}.");
    }
    if starts.iter().any(|start| start.rows > 1) {
        caption += " Rows are counted down the side, and columns along the top.";
    }
    let rows = starts.iter().map(|Start { answer, .. }| {
        [answer.game.clone(), answer.outcome.to_string(), number(answer).unwrap_or_default()]
    });
    let csv = match metric {
        Metric::Outcome => csv(["game", "outcome"], rows.map(|[game, outcome, _]| [game, outcome])),
        _ => csv(["game", "outcome", metric.name()], rows),
    }?;
    Ok(Figure { name: "sizes", caption, picture, csv })
}

/// The row and column of a bite such as `r3c4`.
fn square_of(bite: &str) -> Option<(i64, i64)> {
    let (row, column) = bite.strip_prefix('r')?.split_once('c')?;
    row.parse().ok().zip(column.parse().ok())
}

fn bites(starts: &[Start]) -> Result<Figure> {
    const PITCH: i64 = 48;
    const BAR: i64 = PITCH - 8;
    let picture = grid("Winning first bites", starts, PITCH, |picture, start, [x, y]| {
        let Start { rows, columns, answer } = start;
        // In half squares, so that a square's middle is a whole number of them.
        let scaled = |halves: i64| (halves * BAR / (2 * rows.max(columns))).max(halves.min(1));
        let (width, height) = (scaled(2 * columns), scaled(2 * rows));
        let (left, top) = (x + (PITCH - width) / 2, y + (PITCH - height) / 2);
        picture.rectangle("bar", [left, top], [width, height]);
        let squares = answer.moves.iter().filter_map(|bite| square_of(&bite.name));
        for (row, column) in squares.clone() {
            let (kept_width, kept_height) = (scaled(2 * column - 2), scaled(2 * row - 2));
            let eaten = [width - kept_width, height - kept_height];
            picture.rectangle("eaten", [left + kept_width, top], eaten);
        }
        for (row, column) in squares {
            picture
                .dot("bite", [left + scaled(2 * column - 1), top + height - scaled(2 * row - 1)]);
        }
    });
    let rows = starts.iter().flat_map(|Start { answer, .. }| {
        let bites = answer.moves.iter();
        bites.map(|bite| [answer.game.clone(), bite.name.clone(), bite.position.clone()])
    });
    let several = starts.iter().filter(|start| start.answer.moves.len() > 1).count();
    let caption = format!(
        "Each bar has its poison at the bottom left. A dot is a winning first bite, and the pale \
         part is what it eats. Bars with more than one: {several} of {}.",
        starts.len()
    );
    Ok(Figure { name: "bites", caption, picture, csv: csv(["game", "move", "position"], rows)? })
}
