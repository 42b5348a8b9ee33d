//! Checks a periodic pairing against every line, as plainly as possible.

use super::tile::Tile;

/// The number of lines checked, which is all of them up to the period, or the first flaw.
pub(super) fn lines_blocked(tile: &Tile, length: usize) -> Result<usize, String> {
    let period = tile.len() as i64;
    let partner = |(row, column): (i64, i64)| {
        let step = tile[row.rem_euclid(period) as usize][column.rem_euclid(period) as usize];
        step.map(|(down, right)| (row + down, column + right))
    };
    let mut lines = 0;
    for (row, column) in (0..period).flat_map(|row| (0..period).map(move |column| (row, column))) {
        let (cell, name) = ((row, column), format!("r{}c{}", row + 1, column + 1));
        if partner(cell).is_some_and(|other| other == cell || partner(other) != Some(cell)) {
            return Err(format!("The cell {name} is not its partner's partner."));
        }
        for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
            let line: Vec<_> =
                (0..length as i64).map(|i| (row + i * down, column + i * right)).collect();
            if !line.iter().filter_map(|&cell| partner(cell)).any(|other| line.contains(&other)) {
                return Err(format!("The line from {name} along ({down}, {right}) holds no pair."));
            }
            lines += 1;
        }
    }
    Ok(lines)
}
