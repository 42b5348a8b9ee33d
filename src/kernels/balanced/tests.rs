//! The ranks of balanced sets, and their kernel against the plain rules.

use std::sync::Arc;

use super::index::slab_cells;
use super::tiers::{MOST_OF_A_COLOUR, rank, unrank};
use super::{BalancedIndex, BalancedKernel, MOST_CELLS};
use crate::game::grid::Board;
use crate::game::{Game, Metric};
use crate::games::dominoes::Dominoes;
use crate::games::tests::{game, solved};
use crate::model::{TableIndex, any_index, back_up};
use crate::table::Layout;

#[test]
fn no_board_has_too_many_local_cells_of_one_colour() {
    for rows in 1..=MOST_CELLS {
        for board in (1..=MOST_CELLS / rows).map(|columns| Board { rows, columns }) {
            let slab = slab_cells(board);
            let local = (0..board.cells()).filter(|cell| !slab.contains(cell));
            let (even, odd): (Vec<_>, Vec<_>) = local.partition(|&cell| board.is_even(cell));
            assert!(even.len().max(odd.len()) <= MOST_OF_A_COLOUR, "{board}");
        }
    }
}

#[test]
fn sets_of_one_size_are_ranked_in_order() {
    let mut met = [0; MOST_OF_A_COLOUR + 1];
    for set in 0..1u64 << MOST_OF_A_COLOUR {
        let size = set.count_ones() as usize;
        assert_eq!((rank(set), unrank(size, met[size])), (met[size], set));
        met[size] += 1;
    }
}

/// Boards small enough for the general solver have rows of one vector. With few slab cells these
/// get the long rows of a large board, and symmetries that keep the colours and that swap them.
#[test]
fn rows_of_several_vectors_follow_the_rules() {
    let mut random = fastrand::Rng::with_seed(9);
    for (spec, slab) in [("cram:4x7", &[9, 11, 16, 18]), ("cram:3x9,misere", &[3, 5, 21, 23])] {
        let game: Dominoes = game(spec);
        let index = Arc::new(BalancedIndex::with_slab_cells(game.scheme, slab));
        let erased = any_index(Arc::new(game.clone()), index.clone()).unwrap();
        let table = solved(&BalancedKernel::new(&index, Metric::Outcome), &*erased);
        let code = |field: &_| index.look_up(&game, Metric::Outcome, field, &|it| table.get(it));
        let slots = std::iter::repeat_with(|| random.u64(..index.slots()));
        for field in slots.filter_map(|slot| index.position(slot).unwrap()).take(5000) {
            let expected = back_up(&game, Metric::Outcome, &field, code).unwrap();
            assert_eq!(code(&field).unwrap(), expected, "{spec} {}", game.write(&field));
        }
    }
}
