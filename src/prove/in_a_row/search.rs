//! Searches for a pairing on a torus: one pair of neighbours on each of its closed lines, with no
//! cell used twice. It backtracks, always serving the line with the fewest places left.

use std::time::Instant;

use super::tile::{Step, Tile};

type Cell = (usize, usize);

/// A closed line of the torus: its direction, and every pair of neighbours on it.
struct Line {
    step: Step,
    pairs: Vec<[Cell; 2]>,
}

/// A tile of this period, unless there is none or the deadline passes.
pub(super) fn tile(period: usize, deadline: Instant) -> Option<Tile> {
    // The lines need two cells each.
    if Instant::now() >= deadline || period * period < 2 * 4 * period {
        return None;
    }
    let wrap = |coordinate: i64| coordinate.rem_euclid(period as i64) as usize;
    let mut lines = Vec::new();
    for offset in 0..period as i64 {
        for step @ (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            let (row, column) = if down == 0 { (offset, 0) } else { (0, offset) };
            let cell = |i: i64| (wrap(row + i * down), wrap(column + i * right));
            let pairs = (0..period as i64).map(|i| [cell(i), cell(i + 1)]).collect();
            lines.push(Line { step, pairs });
        }
    }
    let mut tile = vec![vec![None; period]; period];
    serve(&mut lines, &mut tile, deadline).then_some(tile)
}

/// Gives each of `lines` a pair, or leaves the tile as it was.
fn serve(lines: &mut [Line], tile: &mut Tile, deadline: Instant) -> bool {
    let places = |line: &Line| -> Vec<[Cell; 2]> {
        let is_free = |pair: &[Cell; 2]| pair.iter().all(|&(r, c)| tile[r][c].is_none());
        line.pairs.iter().copied().filter(is_free).collect()
    };
    let Some((tightest, places)) =
        lines.iter().map(places).enumerate().min_by_key(|(_, places)| places.len())
    else {
        return true;
    };
    lines.swap(0, tightest);
    let (down, right) = lines[0].step;
    for [from, to] in places {
        tile[from.0][from.1] = Some((down, right));
        tile[to.0][to.1] = Some((-down, -right));
        if Instant::now() < deadline && serve(&mut lines[1..], tile, deadline) {
            return true;
        }
        tile[from.0][from.1] = None;
        tile[to.0][to.1] = None;
    }
    false
}
