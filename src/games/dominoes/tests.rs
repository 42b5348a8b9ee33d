//! Shapes, cylinders, tori and sums against the general solver, and against a search of the rules.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::game::Board;
use crate::game::grid::Cells;
use crate::games::tests::{
    every_position_follows_from_its_children, game, kernel_agrees_on, new_index, solved,
};
use crate::model::Model;
use crate::slabs::Task;
use crate::verify::tests::sum_of_parts;

/// Each game with each kind of play and each way to join the edges, most with a few holes.
fn random_variants() -> impl Iterator<Item = Dominoes> {
    let mut random = fastrand::Rng::with_seed(4);
    (0..12).map(move |case| {
        let board = Board { rows: random.usize(1..=4), columns: random.usize(2..=4) };
        let holes = random.choose_multiple(1..board.cells(), case % 5);
        let shape = board.write(|cell| if holes.contains(&cell) { 'x' } else { '.' });
        let (name, play) = (["cram", "domineering"][case % 2], ["", ",misere"][case / 2 % 2]);
        let wrap = ["", ",cylinder", ",torus"][case / 4];
        game(&format!("{name}:{board}{play}{wrap},shape={shape}"))
    })
}

#[test]
fn random_variants_equal_the_general_solver() {
    for game in random_variants() {
        let is_described = !new_index(&Model::tuned(game.clone())).sections().is_empty();
        assert_eq!(is_described, !game.surface.is_rectangle(), "{}", game.spec());
        kernel_agrees_on::<_, SubsetIndex>(&game);
        every_position_follows_from_its_children(&Model::tuned(game), Metric::Distance);
    }
}

#[test]
fn only_the_cells_that_exist_count_on_a_board_of_several_words() {
    let shape = Board { rows: 9, columns: 9 }.write(|cell| match (cell / 9, cell % 9) {
        (0 | 7 | 8, 0 | 1 | 8) => '.',
        _ => 'x',
    });
    let game: Dominoes = game(&format!("domineering:9x9,torus,shape={shape}"));
    assert_eq!(game.estimate(Metric::Outcome).unwrap().positions, 2 << 9);
    kernel_agrees_on::<_, SubsetIndex>(&game);
    every_position_follows_from_its_children(&Model::tuned(game), Metric::Distance);
}

#[test]
fn the_tiled_positions_are_those_that_play_reaches() {
    for game in random_variants() {
        let (mut reached, mut open) = (BTreeSet::new(), vec![game.start()]);
        while let Some(field) = open.pop() {
            if reached.insert(field.clone()) {
                open.extend(game.options(&field).into_iter().map(|(_, child)| child));
            }
        }
        let index = new_index(&Model::tuned(game.clone()));
        let stood_for = (0..index.slots()).filter_map(|slot| index.position(slot).unwrap());
        for field in stood_for.flat_map(|field| index.copies(&field)) {
            let (spec, text) = (game.spec(), game.write(field.get()));
            assert_eq!(
                game.is_reachable(&field),
                Some(reached.contains(field.get::<Field>())),
                "{spec} {text}"
            );
        }
    }
}

fn plain_nimber(game: &Dominoes, field: Field, known: &mut BTreeMap<Field, u64>) -> u64 {
    if let Some(&nimber) = known.get(&field) {
        return nimber;
    }
    let options = game.options(&field).into_iter();
    let reached = options.fold(0_u64, |all, (_, it)| all | 1 << plain_nimber(game, it, known));
    *known.entry(field).or_insert(reached.trailing_ones().into())
}

/// These have several blocks to a slab, and the check in bulk rebuilds every set that is left out.
#[test]
fn a_table_of_sums_has_the_nimbers_of_the_plain_rules() {
    let (mut random, metric) = (fastrand::Rng::with_seed(30), Metric::Nimber);
    for spec in ["cram:5x5", "cram:8x3", "cram:2x13"] {
        let (game, mut known) = (game::<Dominoes>(spec), BTreeMap::new());
        let model = Model::tuned(game.clone());
        let index = &*model.new_index(&Task::unlimited(), metric).unwrap();
        let codes = &solved(&*model.solver(index, metric, &|_| None), index);
        for _ in 0..200 {
            let free = random.choose_multiple(0..game.board().cells(), 15);
            let field = Field { free: Cells::of(game.board(), free), ..game.start() };
            let found = index.look_up(metric, &AnyPosition::of(&field), &|slot| codes.get(slot));
            let text = game.write(&field);
            assert_eq!(found.unwrap(), plain_nimber(&game, field, &mut known), "{spec} {text}");
        }
        let rules = &model.rules;
        let table = Holder { is_own: true, metric, stored_metric: metric, rules, index, codes };
        let check = BulkCheck::check(&game, table).unwrap();
        assert_eq!(sum_of_parts(&*check).1, codes.file().header().counts, "{spec}");
    }
}
