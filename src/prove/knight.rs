//! The knight game: if the squares pair off by knight's moves, the second player wins by always
//! moving to the partner of the knight's square. A maximum matching finds the pairs, and plain
//! arithmetic checks them.

use super::verdict::Verdict;
use crate::game::grid::{Board, Cells, Square};
use crate::games::knight::Knight;
use crate::kernels::subset::{Play, Scheme};

pub(super) fn pairing(board: Board) -> Verdict {
    let pairs = most_pairs(board);
    match pair_numbers(board, &pairs) {
        Ok(numbers) => Verdict::shown(format!(
            "On this board, each of the {} squares lies in exactly one of the {} pairs, \
             and each pair is a knight's move apart. So the second player can always move \
             to the partner of the knight's square.",
            board.cells(),
            pairs.len()
        ))
        .with_certificate(drawing(board, &numbers, pairs.len().to_string().len())),
        Err(flaw) => Verdict::not_shown(format!(
            "A largest pairing covers {} of the {} squares: {flaw}.",
            2 * pairs.len(),
            board.cells()
        )),
    }
}

fn most_pairs(board: Board) -> Vec<[Square; 2]> {
    let knight = Knight::new(Scheme::normal(Play::Knight, board));
    let partners = knight.partners(&Cells::of(board, 0..board.cells()));
    let pair =
        |(cell, partner): (usize, Option<usize>)| Some([cell, partner.filter(|&it| it > cell)?]);
    let pairs = partners.into_iter().enumerate().filter_map(pair);
    pairs.map(|pair| pair.map(|cell| board.square(cell))).collect()
}

/// The check: the number of each square's pair, or the first flaw.
fn pair_numbers(board: Board, pairs: &[[Square; 2]]) -> Result<Vec<usize>, String> {
    let mut numbers = vec![0; board.cells()];
    for (number, &[a, b]) in (1..).zip(pairs) {
        if a.row.abs_diff(b.row) * a.column.abs_diff(b.column) != 2 {
            return Err(format!("{a} and {b} are not a knight's move apart"));
        }
        for square in [a, b] {
            if std::mem::replace(&mut numbers[board.cell(square)], number) != 0 {
                return Err(format!("{square} is in two pairs"));
            }
        }
    }
    match numbers.iter().position(|&number| number == 0) {
        Some(cell) => Err(format!("{} has no partner", board.square(cell))),
        None => Ok(numbers),
    }
}

fn drawing(board: Board, numbers: &[usize], width: usize) -> String {
    let cell = |number: &usize| format!("{number:width$}");
    let line = |row: &[usize]| row.iter().map(cell).collect::<Vec<_>>().join(" ") + "\n";
    numbers.chunks(board.columns).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_pair_off_exactly_when_the_second_player_wins() {
        for (rows, columns) in [(3, 4), (4, 4), (4, 5), (8, 8), (2, 4)] {
            assert!(pairing(Board { rows, columns }).shown, "{rows}x{columns}");
        }
        for (rows, columns) in [(3, 3), (3, 5), (5, 5), (2, 2), (2, 6), (1, 4)] {
            assert!(!pairing(Board { rows, columns }).shown, "{rows}x{columns}");
        }
    }

    #[test]
    fn the_check_rejects_each_kind_of_false_pairing() {
        let board = Board { rows: 2, columns: 4 };
        let pairs = most_pairs(board);
        let flaw = |pairs: &[[Square; 2]]| pair_numbers(board, pairs).unwrap_err();
        assert!(flaw(&pairs[1..]).contains("no partner"));
        assert!(flaw(&[&pairs[..], &pairs[..1]].concat()).contains("two pairs"));
        assert!(flaw(&[[board.square(0), board.square(5)]]).contains("not a knight's move"));
    }
}
