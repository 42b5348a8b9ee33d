//! Misère play, against the definition of its nimbers.

use std::collections::HashMap;

use tablebase::{Metric, Outcome, Prober, Tablebase};

use crate::support::Folder;

/// Whether the position plus a Nim heap is a misère loss, by search on the moves that probes list.
fn loses(
    game: &Prober,
    position: &str,
    heap: u64,
    known: &mut HashMap<(String, u64), bool>,
) -> bool {
    if let Some(&loses) = known.get(&(position.to_owned(), heap)) {
        return loses;
    }
    let moves = game.probe(position).unwrap().moves;
    let mut options: Vec<_> = moves.iter().map(|it| (it.position.as_str(), heap)).collect();
    options.extend((0..heap).map(|left| (position, left)));
    let loses = !options.is_empty()
        && options.into_iter().all(|(position, heap)| !loses(game, position, heap, known));
    known.insert((position.to_owned(), heap), loses);
    loses
}

#[test]
fn a_misere_nimber_is_the_nim_heap_that_makes_the_sum_a_loss() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(4));
    let moves = (0..60).map(|move_number| {
        let from = move_number / 3;
        format!("p{from} p{}\n", from + random.u32(1..6))
    });
    folder.save("moves.txt", moves.collect::<String>());
    let mut specs = vec![
        format!("misere-graph:{}", folder.at("moves.txt").display()),
        "nim:1,2,3,misere".to_owned(),
        "knight:3x4,misere".to_owned(),
        "chomp:3x4,misere".to_owned(),
        "cram:3x4,misere,reachable".to_owned(),
    ];
    for _ in 0..4 {
        specs.push(format!("subtraction:20,take={}+{},misere", random.u8(1..4), random.u8(2..8)));
        specs.push(format!("octal:8,code={}.{:02o},misere", 4 * random.u8(..2), random.u8(..64)));
    }
    let tables = Tablebase::new(folder.path()).metric(Metric::Nimber);
    for spec in specs {
        tables.generate(&spec).unwrap();
        let (game, mut known) = (tables.open(&spec).unwrap(), HashMap::new());
        loses(&game, "start", 0, &mut known);
        for (position, _) in known.clone().into_keys() {
            let answer = game.probe(&position).unwrap();
            assert!(
                loses(&game, &position, answer.nimber.unwrap(), &mut known),
                "{spec} {position}"
            );
            assert_eq!(answer.outcome == Outcome::Loss, answer.nimber == Some(0));
        }
    }
}

#[test]
fn misere_kayles_has_its_known_losing_rows_beside_a_table_of_normal_play() {
    let folder = Folder::with_tables(&["kayles:30", "kayles:21,misere"]);
    let game = Tablebase::new(folder.at("tables")).open("octal:21,code=0.77,misere").unwrap();
    let loses = |row: &u32| game.probe(&row.to_string()).unwrap().outcome == Outcome::Loss;
    assert_eq!(Vec::from_iter((0..=21).filter(loses)), [1, 4, 9, 12, 20]);
    assert_eq!(folder.json("probe kayles:9,misere")["source"], "table");
    assert_eq!(folder.json("probe kayles:9")["outcome"], "win");
    folder.rejects("probe kayles:21,misere 20,2", "the total of the heaps");
    folder.rejects("generate kayles:101,misere", "100");
}

#[test]
fn a_misere_graph_keeps_its_stated_endings_and_a_table_of_its_own() {
    let folder = Folder::new();
    folder.save("plain", "a b\n");
    folder.save("stated", "a b\nb = loss\n");
    folder.generate("graph:plain");
    assert_eq!(folder.json("probe graph:plain")["outcome"], "win");
    assert_eq!(folder.json("probe misere-graph:plain")["outcome"], "loss");
    assert_eq!(folder.json("probe misere-graph:stated")["outcome"], "win");
    folder.rejects("probe misere-graph:stated --metric nimber", "does not always win");
    folder.rejects("probe graph:plain,misere", "write misere-graph:plain");
}

#[test]
fn the_misere_knight_is_not_answered_by_a_matching_or_by_normal_play() {
    let folder = Folder::with_tables(&["knight:3x4"]);
    let one_move_left = "Nxx/xx./xxx";
    assert_eq!(folder.json(&format!("probe knight:3x3 {one_move_left}"))["outcome"], "win");
    assert_eq!(folder.json(&format!("probe knight:3x3,misere {one_move_left}"))["outcome"], "loss");
    folder.rejects("probe knight:8x8,misere --time 0", "30 cells");
    folder.rejects("probe knight-tour:3x4,misere", "no option");
}
