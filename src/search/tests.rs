//! The search against the tables, which are solved in quite another way.

use std::time::Duration;

use super::*;
use crate::game::{AnyPosition, Game, Metric, Outcome};
use crate::games::tests::model;
use crate::generate::solve_in_memory;

/// With and without hints, and with and without a table that holds a part of the positions. The
/// least memory makes entries give way to others.
fn agrees_with_its_tables(spec: &str) {
    let (game, mut random) = (model(spec), fastrand::Rng::with_seed(28));
    let limits = Limits { time: Duration::from_secs(60), threads: 3, ..Limits::none() };
    for &metric in Metric::ALL.iter().filter(|&&metric| game.refusal(metric).is_none()) {
        let table = solve_in_memory(&game, metric).unwrap();
        let some =
            |it: &AnyPosition| table.value(it).ok().filter(|_| game.rules.stage(it) % 3 == 0);
        for tree in game.tree.clone().into_iter().chain([plain_tree(&game.rules)]) {
            for leaves in [None, Some(Leaves { value: &some, are_quick: true })] {
                let (scale, asked) = game.search_aim(metric, &game.rules.start());
                let search = Search::new(tree.clone(), game.rules.clone(), scale, 1 << 20);
                let mut position = game.rules.start();
                for _ in 0..40 {
                    let expected = table.value(&position).unwrap().only(asked);
                    // A search for such a draw never ends.
                    if !(game.may_repeat() && expected.outcome == Outcome::Draw) {
                        let aim = (asked, game.may_repeat());
                        let found = search.value(&position, aim, &Allowance::new(&limits), leaves);
                        let found = found.unwrap().ok().map(|it| it.only(asked));
                        assert_eq!(
                            found,
                            Some(expected),
                            "{spec} {metric} {}",
                            game.rules.write(&position)
                        );
                    }
                    let next = random.choice(game.rules.options(&position));
                    position = next.map_or_else(|| game.rules.start(), |(_, reached)| reached);
                }
            }
        }
    }
}

#[test]
fn games_with_hints_agree_with_their_tables() {
    let dominoes = ["3x5", "4x4", "5x3", "2x7", "3x4,misere", "4x4,shape=x.../..../..x./...."];
    for board in dominoes {
        agrees_with_its_tables(&format!("cram:{board}"));
        agrees_with_its_tables(&format!("domineering:{board}"));
    }
    for spec in [
        "connect4:4x4",
        "connect4:3x5",
        "connect4:5x3",
        "connect4:2x6",
        "kalah:3x2",
        "kalah:2x5,empty-capture",
    ] {
        agrees_with_its_tables(spec);
    }
}

#[test]
fn the_other_games_agree_with_their_tables() {
    let specs = "chomp:4x5 chomp:3x4,misere chomp:2x2x3 cram:3x4,torus tictactoe:3x3 tictactoe:3x3,misere \
        divisor:60 knight:3x4 knight:3x4,misere hackenbush:BRG+GGB multiply:1000 coins:20 blackboard:5,4 \
        triangle:7 quixo:3x3 nim:3,4,5 subtraction:40,take=1+3+4 octal:9,code=0.77,misere \
        graph:tests/data/graph.txt packing:tests/data/partizan-packing.txt";
    specs.split_whitespace().for_each(agrees_with_its_tables);
}

/// The larger boards are beyond a table, so the hints are held against the plain search.
#[test]
fn hints_hold_on_large_boards() {
    for spec in [
        "connect4:6x7",
        "connect4:5x8",
        "connect4:7x8",
        "cram:9x9",
        "cram:8x16",
        "domineering:8x8",
        "domineering:11x11",
        "kalah:6x4",
    ] {
        let game = model(spec);
        let (tree, start) = (game.tree.as_ref().unwrap(), game.rules.start());
        for &metric in Metric::ALL.iter().filter(|&&metric| game.refusal(metric).is_none()) {
            let scale = game.search_aim(metric, &start).0;
            check_hints((tree, &game.rules), scale, (&start, 12), &|_| Ok(())).unwrap();
        }
    }
}
