//! K in a row on an endless grid: a pairing of cells that puts a pair into every K in a row.
//!
//! Whoever answers each move in its partner cell owns a cell of every such line, and cannot lose.
//! `search` finds a periodic pairing and `check`, which shares no code with it, tests every line.

mod check;
mod search;
mod tile;

use std::time::Instant;

use self::tile::{Step, Tile};
use super::verdict::Verdict;

/// Each cell starts four lines of K, has half a pair, and a pair lies in at most K - 1 lines.
const SHORTEST_PAIRABLE: usize = 9;

pub(super) fn pairing(length: usize, deadline: Instant) -> Verdict {
    if length < SHORTEST_PAIRABLE {
        return Verdict::not_shown(format!(
            "No such pairing exists. For every two cells there are 8 lines of {length} and at most \
             one pair, which lies in at most {} of them. (The game may be drawn by other means.)",
            length - 1
        ));
    }
    // One pair in each period of a line suffices if the period is less than the length.
    let Some(tile) = (2..length).find_map(|period| search::tile(period, deadline)) else {
        return Verdict::not_shown("The search found no pairing in time; allow more seconds.");
    };
    match check::lines_blocked(&tile, length) {
        Err(flaw) => Verdict::not_shown(flaw),
        Ok(lines) => Verdict::shown(format!(
            "The pairing found has period {}, so every line of {length} on the endless grid is a \
             copy of one of {lines}. Each of those holds both cells of a pair.",
            tile.len()
        ))
        .with_certificate(drawing(&tile)),
    }
}

/// Each cell points at its partner.
fn drawing(tile: &Tile) -> String {
    const ARROWS: [[&str; 3]; 3] = [["↖", "↑", "↗"], ["←", ".", "→"], ["↙", "↓", "↘"]];
    let arrow = |step: &Option<Step>| {
        let (down, right) = step.unwrap_or((0, 0));
        ARROWS[(down + 1) as usize][(right + 1) as usize]
    };
    tile.iter().map(|row| row.iter().map(arrow).collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn later() -> Instant {
        Instant::now() + Duration::from_secs(3600)
    }

    #[test]
    fn nine_or_more_are_paired_with_period_eight() {
        for length in 1..=12 {
            let verdict = pairing(length, later());
            assert_eq!(verdict.shown, length >= 9, "{}", verdict.grounds);
            assert_eq!(verdict.grounds.contains("period 8"), length >= 9);
        }
    }

    #[test]
    fn the_checker_rejects_shorter_lines_and_any_altered_cell() {
        let tile = search::tile(8, later()).unwrap();
        assert_eq!(check::lines_blocked(&tile, 9), Ok(256));
        assert!(check::lines_blocked(&tile, 8).unwrap_err().contains("holds no pair"));
        for (row, column) in (0..64).map(|cell| (cell / 8, cell % 8)) {
            for wrong in [None, Some((0, 0)), Some((0, 8))] {
                let mut altered = tile.clone();
                altered[row][column] = wrong;
                assert!(check::lines_blocked(&altered, 9).is_err());
            }
        }
    }

    #[test]
    fn a_search_out_of_time_shows_nothing() {
        let verdict = pairing(9, Instant::now());
        assert!(!verdict.shown && verdict.grounds.contains("seconds"));
    }
}
