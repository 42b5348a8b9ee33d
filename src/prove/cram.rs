//! Cram: answer each domino with its image under a half-turn of the board.
//!
//! While the covered cells equal their own image, the image of a free domino is free too. It stays
//! free when that domino is laid, unless the two overlap. So the answer is always legal exactly
//! when no domino overlaps its image, leaving aside those that the centre domino blocks.

use std::ops::ControlFlow;

use super::strategy::{Player, against_every_reply};
use super::verdict::Verdict;
use crate::game::Game;
use crate::game::grid::{Board, Cells};
use crate::games::dominoes::{Domino, Dominoes};
use crate::kernels::subset::{Field, Play, Scheme};

/// On a board up to this size, the strategy is played out as well.
const MOST_CELLS_PLAYED: usize = 24;

pub(super) fn mirror(board: Board) -> Verdict {
    let (cram, mut dominoes) = (Dominoes::new(Scheme::normal(Play::Impartial, board)), Vec::new());
    let _ = cram.moves(&cram.start(), |domino, _| {
        dominoes.push(domino);
        ControlFlow::Continue(())
    });
    let turned = |&[a, b]: &Domino| [image(board, b), image(board, a)];
    let overlap = |a: &Domino, b: &Domino| a.iter().any(|cell| b.contains(cell));

    let centre = dominoes.iter().copied().find(|domino| turned(domino) == *domino);
    dominoes.retain(|domino| centre.is_none_or(|centre| !overlap(domino, &centre)));
    if let Some(domino) = dominoes.iter().find(|domino| overlap(domino, &turned(domino))) {
        return Verdict::not_shown(format!(
            "After {}, the answer {} overlaps it, and this board has no centre domino.",
            cram.domino_name(domino),
            cram.domino_name(&turned(domino))
        ));
    }
    let opening = centre.map(|it| format!("Once {} is laid in the centre", cram.domino_name(&it)));
    let certified = format!(
        "{}, none of the {} places for a domino overlaps its image, so the {} player's answer is \
         legal and restores the symmetry in every play.",
        opening.as_deref().unwrap_or("On the empty board"),
        dominoes.len(),
        if centre.is_some() { "first" } else { "second" }
    );
    if board.cells() > MOST_CELLS_PLAYED {
        return Verdict::shown(certified);
    }
    match play_out(&cram, centre) {
        Verdict { shown: true, grounds, .. } => Verdict::shown(format!("{certified} {grounds}")),
        refuted => refuted,
    }
}

fn image(board: Board, cell: usize) -> usize {
    board.cells() - 1 - cell
}

fn play_out(cram: &Dominoes, centre: Option<Domino>) -> Verdict {
    let (board, player) = (cram.board(), centre.map_or(Player::Second, |_| Player::First));
    against_every_reply(cram, player, &|field| {
        let stays_free = |&cell: &usize| {
            field.free.has(image(board, cell)) && centre.is_none_or(|it| !it.contains(&cell))
        };
        Field { free: Cells::of(board, field.free.iter().filter(stays_free)), plane: field.plane }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_half_turn_wins_unless_both_sides_are_odd() {
        for (rows, columns) in (1..=4).flat_map(|rows| (2..=5).map(move |columns| (rows, columns)))
        {
            let (board, expected) = (Board { rows, columns }, rows * columns % 2 == 0);
            assert_eq!(mirror(board).shown, expected, "{rows}x{columns}");
            let for_second = play_out(&Dominoes::new(Scheme::normal(Play::Impartial, board)), None);
            assert_eq!(for_second.shown, rows % 2 == 0 && columns % 2 == 0, "{rows}x{columns}");
        }
    }
}
