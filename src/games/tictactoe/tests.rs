//! The cube's kernel against plain search, on the last plies.

use std::sync::Arc;

use super::index::TicTacToeIndex;
use super::rules::{Marks, TicTacToe};
use crate::bits::VectorWidth;
use crate::game::Tuned;
use crate::game::{Game, Metric, TableIndex};
use crate::games::tests::table_bytes;
use crate::table::{Layout, Table, TableFile};

fn searched(game: &TicTacToe, metric: Metric, marks: &Marks) -> u64 {
    game.back_up(metric, marks, |after| Ok(searched(game, metric, after))).unwrap()
}

#[test]
fn the_boards_have_their_lines() {
    let lines =
        [(3, 2), (4, 2), (3, 3)].map(|(side, axes)| TicTacToe::new(side, axes, false).lines.len());
    assert_eq!(lines, [8, 10, 49]);
}

#[test]
fn the_last_plies_of_the_cube_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(9);
    for (misere, metric, least_xs) in [
        (true, Metric::Outcome, 10),
        (false, Metric::Outcome, 11),
        (true, Metric::Distance, 11),
        (false, Metric::Distance, 11),
    ] {
        let game = TicTacToe::new(3, 3, misere);
        let index = Arc::new(TicTacToeIndex::last_plies(&game, least_xs));
        let bytes =
            table_bytes(&*game.solver(&index, metric), &*index, VectorWidth::widest(), 2, u64::MAX);
        let table =
            Table::new(TableFile::new(Box::new(bytes), "cube".into()).unwrap(), index.clone())
                .unwrap();
        if least_xs == 10 {
            // Plies 19 to 25, as an independent slot-by-slot solver counts them.
            let counts = table.file().header().counts;
            assert_eq!((counts.positions(), counts.losses), (4_272_967_640, 1_760_083_622));
        }
        let slots = std::iter::repeat_with(|| random.u64(..index.slots()));
        for marks in slots.filter_map(|slot| index.position(slot).unwrap()).take(1500) {
            let marks = index.copies(&marks).into_iter().max().unwrap();
            let stored = game.look_up(&index, metric, &marks, &|slot| table.get(slot)).unwrap();
            assert_eq!(
                stored,
                searched(&game, metric, &marks),
                "{} {}",
                game.spec(),
                game.write(&marks)
            );
        }
    }
}

#[test]
fn the_cube_is_the_same_at_every_width_and_with_no_memory() {
    let game = TicTacToe::new(3, 3, true);
    let index = TicTacToeIndex::last_plies(&game, 12);
    let general = table_bytes(
        &crate::solve::General::new(&game, &index, Metric::Distance, u32::MAX.into()),
        &index,
        VectorWidth::widest(),
        2,
        u64::MAX,
    );
    for (width, budget) in VectorWidth::available().into_iter().zip([0, u64::MAX, u64::MAX]) {
        let tuned = table_bytes(&*game.solver(&index, Metric::Distance), &index, width, 2, budget);
        assert!(tuned == general, "{}", width.name());
    }
}
