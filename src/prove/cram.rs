//! Cram: answer each domino with its image under a half-turn of the board.
//!
//! While the covered cells equal their own image, the image of a free domino is free too. It stays
//! free when that domino is laid, unless the two overlap. So the answer is always legal exactly
//! when no domino overlaps its image, leaving aside those that the centre domino blocks.

use super::Verdict;
use crate::error::Result;
use crate::games::grid::Board;

pub(super) fn mirror((rows, columns): (usize, usize)) -> Result<Verdict> {
    let board = Board { rows, columns };
    let image = |cell: usize| board.cells() - 1 - cell;
    let name = |[a, b]: [usize; 2]| format!("{}-{}", board.square(a), board.square(b));
    let from = |cell| [(0, 1), (1, 0)].map(|step| Some([cell, board.step(cell, step)?]));
    let dominoes: Vec<[usize; 2]> = (0..board.cells()).flat_map(from).flatten().collect();

    let centre = dominoes.iter().copied().find(|&[a, b]| image(a) == b);
    let is_free = |cell: &usize| centre.is_none_or(|centre| !centre.contains(cell));
    let replies: Vec<_> =
        dominoes.into_iter().filter(|domino| domino.iter().all(is_free)).collect();
    let overlaps = |domino: &&[usize; 2]| domino.iter().any(|&cell| domino.contains(&image(cell)));
    if let Some(&[a, b]) = replies.iter().find(overlaps) {
        return Ok(Verdict::not_shown(format!(
            "After {}, the answer {} overlaps it, and no centre domino can prevent that.",
            name([a, b]),
            name([image(b), image(a)])
        )));
    }
    let (opening, winner) = match centre {
        Some(centre) => (format!("once {} is laid in the centre, ", name(centre)), "first"),
        None => (String::new(), "second"),
    };
    Ok(Verdict::shown(format!(
        "On this board, {opening}none of the {} places for a domino overlaps its image. So the \
         answer is legal and restores the symmetry in every play, and the {winner} player wins.",
        replies.len()
    )))
}
