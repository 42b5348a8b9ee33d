//! Matching and search against every position of small tables.

use super::Knight;
use crate::game::grid::Cells;
use crate::game::{Game, Metric, Outcome, Request};
use crate::games::tests::{game, model, new_index, solved};
use crate::kernels::subset::Field;

/// Calls `check` with each position of the table, up to symmetry, and whether it is won.
fn for_every_position(spec: &str, check: impl Fn(&Knight, &Field, bool)) {
    let (game, metric) = (model(spec), Metric::Outcome);
    let index = &*new_index(&game);
    let table = solved(&*game.solver(index, metric, &|_| None), index);
    for field in (0..index.slots()).filter_map(|slot| index.position(slot).unwrap()) {
        let code = index.look_up(metric, &field, &|slot| table.get(slot)).unwrap();
        check(game.rules.get(), field.get(), metric.decode(code).outcome == Outcome::Win);
    }
}

#[test]
fn matching_agrees_with_the_tables() {
    for spec in ["knight:3x3", "knight:3x4", "knight:2x6", "knight:3x5", "knight:4x4"] {
        for_every_position(spec, |game, field, is_won| {
            let has_winning_move = game.winning_move(field).is_some();
            assert_eq!(has_winning_move, is_won, "{spec} {}", game.write(field));
            if game.board().cells() <= 12 {
                assert_eq!(
                    game.matched_line(field, &Request::default()).unwrap().len() % 2 == 1,
                    is_won,
                    "{spec} {}",
                    game.write(field)
                );
            }
        });
    }
}

#[test]
fn the_search_for_tours_agrees_with_the_tables() {
    for spec in ["knight-tour:3x3", "knight-tour:3x4", "knight-tour:5x3", "knight-tour:4x4"] {
        for_every_position(spec, |game, field, is_won| {
            let found = game.tour_value(field).unwrap().0.outcome;
            assert_eq!(found == Outcome::Win, is_won, "{spec} {}", game.write(field));
        });
    }
}

#[test]
fn pruning_loses_no_tour() {
    fn plain_count(game: &Knight, field: &Field, home: Option<usize>) -> u64 {
        let ends_well = |knight| home.is_none_or(|home| game.jumps[home].contains(&knight));
        let here = field.free.count() == 1 && field.plane.is_some_and(ends_well);
        u64::from(here)
            + game.options(field).iter().map(|(_, it)| plain_count(game, it, home)).sum::<u64>()
    }
    let (mut random, mut found) = (fastrand::Rng::with_seed(10), [0, 0]);
    for spec in ["knight-tour:4x5", "knight-tour:6x4", "knight-tour:5x5"].iter().cycle().take(1500)
    {
        // The squares of a random walk, so that there is at least one tour.
        let game: Knight = game(spec);
        let (mut walker, mut squares) = (game.start(), Vec::new());
        while let Some((square, after)) =
            random.choice(game.options(&walker)).filter(|_| squares.len() < 14)
        {
            squares.push(square);
            walker = after;
        }
        let field = Field { plane: Some(squares[0]), free: Cells::of(game.board(), squares) };
        for closed in [false, true] {
            let expected = plain_count(&game, &field, field.plane.filter(|_| closed));
            assert_eq!(
                game.count_tours(&field, closed),
                expected,
                "{} {closed}",
                game.write(&field)
            );
            found[usize::from(closed)] += expected;
        }
    }
    assert!(found[0] >= 1500 && found[1] > 0);
}
