//! Games given as lists of moves, and the other parts of the library that the bindings rest on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tablebase::{ErrorKind, Metric, MoveGraph, Outcome, SolvedGraph, Tablebase};

/// For each position: its moves, with whether each keeps the turn, and its ending.
type Listed = Vec<(Vec<(u32, bool)>, Outcome)>;

fn graph_of(listed: &Listed) -> MoveGraph {
    filled(MoveGraph::default(), listed)
}

fn filled(mut graph: MoveGraph, listed: &Listed) -> MoveGraph {
    for (moves, ending) in listed {
        moves.iter().for_each(|&(to, keeps_turn)| graph.add_move(to, keeps_turn).unwrap());
        graph.end_position(*ending).unwrap();
    }
    graph
}

fn random_game(random: &mut fastrand::Rng, size: u32, may_keep_turn: bool) -> Listed {
    let position = |_| {
        let count = random.usize(..4);
        let moves = (0..count).map(|_| (random.u32(..size), may_keep_turn && random.bool()));
        (moves.collect(), [Outcome::Loss, Outcome::Win, Outcome::Draw][random.usize(..3)])
    };
    (0..size).map(position).collect()
}

/// Round `distance` decides what the earlier rounds force.
fn by_definition(listed: &Listed) -> Vec<(Outcome, Option<u64>)> {
    let mut values = vec![(Outcome::Draw, None); listed.len()];
    for distance in 0..=listed.len() as u64 {
        let before = values.clone();
        for (value, (moves, ending)) in values.iter_mut().zip(listed) {
            let for_mover = |&(to, keeps_turn): &(u32, bool)| match before[to as usize].0 {
                outcome if keeps_turn => outcome,
                outcome => outcome.reversed(),
            };
            let results: Vec<_> = moves.iter().map(for_mover).collect();
            let best = [Outcome::Win, Outcome::Draw, Outcome::Loss];
            let best = best.into_iter().find(|it| results.contains(it)).unwrap_or(*ending);
            if value.0 == Outcome::Draw && best != Outcome::Draw {
                *value = (best, Some(distance));
            }
        }
    }
    values
}

fn saved(solved: &SolvedGraph) -> Vec<u8> {
    let mut bytes = Vec::new();
    solved.write_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn random_graphs_agree_with_the_definition_after_saving() {
    let mut random = fastrand::Rng::with_seed(19);
    for size in 1..40 {
        let listed = random_game(&mut random, size, size % 2 == 0);
        let solved = graph_of(&listed).solve(Metric::Distance, None).unwrap();
        let opened = SolvedGraph::from_bytes(&saved(&solved)).unwrap();
        assert_eq!(opened.counts().positions(), u64::from(size));
        for (position, expected) in (0..).zip(by_definition(&listed)) {
            let value = opened.value(position).unwrap();
            assert_eq!((value.outcome, value.distance), expected, "{position} of {listed:?}");
            if let Some((_, best)) = opened.moves(position).unwrap().first() {
                assert_eq!((best.outcome, best.distance.map(|moves| moves + 1)), expected);
            }
        }
        assert_eq!(opened.moves(size).unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn any_changed_or_missing_byte_of_a_saved_graph_is_noticed() {
    let listed = random_game(&mut fastrand::Rng::with_seed(1), 8, true);
    let bytes = saved(&graph_of(&listed).solve(Metric::Distance, None).unwrap());
    for place in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[place] ^= 1;
        for damaged in [&changed, &bytes[..place]] {
            assert_eq!(SolvedGraph::from_bytes(damaged).unwrap_err().kind(), ErrorKind::Damaged);
        }
    }
}

#[test]
fn nimbers_need_an_impartial_game_that_ends() {
    let nimber = |listed: Listed| {
        let solved = graph_of(&listed).solve(Metric::Outcome, None).unwrap();
        assert_eq!(solved.value(0).unwrap().distance, None);
        solved.solve_by(Metric::Nimber, None).map(|it| it.value(0).unwrap().nimber).ok()
    };
    let chain = |keeps_turn, ending| vec![(vec![(1, keeps_turn)], ending), (vec![], ending)];
    assert_eq!(nimber(chain(false, Outcome::Loss)), Some(Some(1)));
    assert_eq!(nimber(chain(true, Outcome::Loss)), None);
    assert_eq!(nimber(chain(false, Outcome::Win)), None);
    assert_eq!(nimber(vec![(vec![(0, false)], Outcome::Loss)]), None);
}

#[test]
fn a_misere_graph_has_misere_nimbers_after_saving() {
    let nim_heap = |ending| {
        let listed = (0..5).map(|heap| ((0..heap).map(|to| (to, false)).collect(), ending));
        let graph = filled(MoveGraph::misere(), &listed.collect());
        let opened = SolvedGraph::from_bytes(&saved(&graph.solve(Metric::Outcome, None).unwrap()));
        opened.unwrap().solve_by(Metric::Nimber, None)
    };
    let solved = nim_heap(Outcome::Win).unwrap();
    let values = [0, 1, 2, 3, 4].map(|heap| solved.value(heap).unwrap());
    assert_eq!(values.map(|it| it.nimber.unwrap()), [1, 0, 2, 3, 4]);
    assert_eq!(values.map(|it| it.outcome == Outcome::Loss), [false, true, false, false, false]);
    assert!(nim_heap(Outcome::Loss).unwrap_err().reason().contains("does not always win"));
}

#[test]
fn a_partizan_graph_has_no_nimbers_even_after_saving() {
    for (empty, ending) in
        [(MoveGraph::default(), Outcome::Loss), (MoveGraph::misere(), Outcome::Win)]
    {
        let graph = filled(empty, &vec![(vec![(1, false)], ending), (vec![], ending)]);
        assert!(graph.clone().solve(Metric::Nimber, None).is_ok());
        let solved = graph.partizan().solve(Metric::Distance, None).unwrap();
        let opened = SolvedGraph::from_bytes(&saved(&solved)).unwrap();
        assert_eq!(opened.value(0).unwrap().outcome, ending.reversed());
        for graph in [solved, opened] {
            let error = graph.solve_by(Metric::Nimber, None).unwrap_err();
            assert!(error.reason().contains("its sides differ"), "{error}");
        }
    }
}

#[test]
fn an_unfinished_graph_is_refused() {
    let mut open = graph_of(&vec![(vec![], Outcome::Loss)]);
    open.add_move(0, false).unwrap();
    for graph in [MoveGraph::default(), graph_of(&vec![(vec![(1, false)], Outcome::Loss)]), open] {
        assert_eq!(graph.solve(Metric::Outcome, None).unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn a_graph_and_a_batch_stop_when_cancelled() {
    let flag = Arc::new(AtomicBool::new(true));
    let graph = graph_of(&random_game(&mut fastrand::Rng::with_seed(2), 10_000, false));
    let stopped = graph.solve(Metric::Distance, Some(flag.clone())).unwrap_err();
    assert_eq!(stopped.kind(), ErrorKind::Cancelled);

    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    tables.generate("cram:3x3").unwrap();
    let values = tables.open("cram:3x3").unwrap().cancel_on(flag).values(&Vec::from_iter(0..512));
    assert!(values.into_iter().all(|value| value.unwrap_err().kind() == ErrorKind::Cancelled));
}
