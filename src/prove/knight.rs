//! The knight game: if the squares pair off by knight's moves, the second player wins by always
//! moving to the partner of the knight's square. A maximum matching finds the pairs, and plain
//! arithmetic checks them.

use super::verdict::Verdict;
use crate::game::grid::{Board, Cells};
use crate::games::knight::Knight;
use crate::kernels::subset::{Play, Scheme};

type Square = (usize, usize);

pub(super) fn pairing(rows: usize, columns: usize) -> Verdict {
    let pairs = most_pairs(rows, columns);
    match numbered_board(rows, columns, &pairs) {
        Ok(board) => Verdict::shown(format!(
            "On this board, each of the {} squares lies in exactly one of the {} pairs, \
             and each pair is a knight's move apart. So the second player can always move \
             to the partner of the knight's square.",
            rows * columns,
            pairs.len()
        ))
        .with_certificate(drawing(&board, pairs.len().to_string().len())),
        Err(flaw) => Verdict::not_shown(format!(
            "A largest pairing covers {} of the {} squares: {flaw}.",
            2 * pairs.len(),
            rows * columns
        )),
    }
}

fn most_pairs(rows: usize, columns: usize) -> Vec<[Square; 2]> {
    let board = Board { rows, columns };
    let knight = Knight::new(Scheme::normal(Play::Knight, board));
    let partners = knight.partners(&Cells::of(board, 0..board.cells()));
    let pair =
        |(cell, partner): (usize, Option<usize>)| Some([cell, partner.filter(|&it| it > cell)?]);
    let pairs = partners.into_iter().enumerate().filter_map(pair);
    pairs.map(|pair| pair.map(|cell| (cell / columns, cell % columns))).collect()
}

/// The check: the number of each square's pair, or the first flaw.
fn numbered_board(
    rows: usize,
    columns: usize,
    pairs: &[[Square; 2]],
) -> Result<Vec<Vec<usize>>, String> {
    let name = |(row, column): Square| format!("r{}c{}", row + 1, column + 1);
    let mut board = vec![vec![0; columns]; rows];
    for (number, &[a, b]) in (1..).zip(pairs) {
        if a.0.abs_diff(b.0) * a.1.abs_diff(b.1) != 2 {
            return Err(format!("{} and {} are not a knight's move apart", name(a), name(b)));
        }
        for square in [a, b] {
            if std::mem::replace(&mut board[square.0][square.1], number) != 0 {
                return Err(format!("{} is in two pairs", name(square)));
            }
        }
    }
    match board.iter().flatten().position(|&number| number == 0) {
        Some(at) => Err(format!("{} has no partner", name((at / columns, at % columns)))),
        None => Ok(board),
    }
}

fn drawing(board: &[Vec<usize>], width: usize) -> String {
    let cell = |number: &usize| format!("{number:width$}");
    board.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_pair_off_exactly_when_the_second_player_wins() {
        for (rows, columns) in [(3, 4), (4, 4), (4, 5), (8, 8), (2, 4)] {
            assert!(pairing(rows, columns).shown, "{rows}x{columns}");
        }
        for (rows, columns) in [(3, 3), (3, 5), (5, 5), (2, 2), (2, 6), (1, 4)] {
            assert!(!pairing(rows, columns).shown, "{rows}x{columns}");
        }
    }

    #[test]
    fn the_check_rejects_each_kind_of_false_pairing() {
        let pairs = most_pairs(2, 4);
        let flaw = |pairs: &[[Square; 2]]| numbered_board(2, 4, pairs).unwrap_err();
        assert!(flaw(&pairs[1..]).contains("no partner"));
        assert!(flaw(&[&pairs[..], &pairs[..1]].concat()).contains("two pairs"));
        assert!(flaw(&[[(0, 0), (1, 1)]]).contains("not a knight's move"));
    }
}
