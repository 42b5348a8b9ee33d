//! Scores in a user's game, and tables that answer for one another.

use std::cell::Cell;
use std::ops::ControlFlow;

use tablebase::game::{About, Game, Index, Key, Spec, Visit, whole_number};
use tablebase::{Metric, MoveGraph, Outcome, Result, SolvedGraph, Tablebase, self_test};

/// For each position: its moves, each with where it leads, whether it keeps the turn and its
/// points; and the points of its ending.
type Graph = Vec<(Vec<(u32, bool, i64)>, i64)>;

fn solved(graph: &Graph) -> Result<SolvedGraph> {
    let mut listed = MoveGraph::scored();
    for (moves, ending) in graph {
        moves
            .iter()
            .try_for_each(|&(to, keeps, points)| listed.add_scored_move(to, keeps, points))?;
        listed.end_scored_position(*ending)?;
    }
    listed.solve(Metric::Score, None)
}

/// Plain minimax, in which play stops once a position comes again with the same side to move.
fn minimax(
    graph: &Graph,
    state @ (position, side): (u32, bool),
    path: &mut Vec<(u32, bool)>,
) -> i64 {
    if path.contains(&state) {
        return 0;
    }
    path.push(state);
    let (moves, ending) = &graph[position as usize];
    let gains = moves.iter().map(|&(to, keeps, points)| {
        points + minimax(graph, (to, side == keeps), path) * if keeps { 1 } else { -1 }
    });
    (gains.max().unwrap_or(*ending), path.pop()).0
}

/// Positions come in threes. A move leads to an earlier three, or stays and gains nothing.
#[test]
fn scores_in_games_with_cycles_equal_minimax_and_best_play_collects_them() {
    let mut random = fastrand::Rng::with_seed(27);
    for _ in 0..300 {
        let mut position = |from: u32| {
            let moves = (0..random.u8(..4)).map(|_| {
                let to = random.u32(..from / 3 * 3 + 3);
                (to, random.u8(..4) == 0, if to / 3 < from / 3 { random.i64(-2..3) } else { 0 })
            });
            let mut moves: Vec<_> = moves.collect();
            moves.sort_unstable();
            moves.dedup_by_key(|it| it.0);
            (moves, random.i64(-3..4))
        };
        let graph: Graph = (0..9).map(&mut position).collect();
        let mut saved = Vec::new();
        solved(&graph).unwrap().write_to(&mut saved).unwrap();
        let table = SolvedGraph::from_bytes(&saved).unwrap();
        for start in 0..9 {
            let score = minimax(&graph, (start, true), &mut Vec::new());
            assert_eq!(table.value(start).unwrap().score, Some(score), "{graph:?} {start}");
            let (mut at, mut sign, mut gained) = (start, 1, 0);
            for _ in 0..100 {
                let (moves, ending) = &graph[at as usize];
                let Some(&(best, _)) = table.moves(at).unwrap().first() else {
                    gained += sign * ending;
                    break;
                };
                let &(to, keeps, points) = moves.iter().find(|it| it.0 == best).unwrap();
                (at, gained, sign) = (to, gained + sign * points, if keeps { sign } else { -sign });
            }
            assert_eq!(gained, score, "{graph:?} {start}");
        }
    }
}

#[test]
fn a_cycle_that_scores_and_a_score_out_of_range_are_refused() {
    let refusal = |graph: Graph| solved(&graph).unwrap_err().to_string();
    let cycle =
        vec![(vec![], 0), (vec![(2, false, 0), (0, false, 5)], 0), (vec![(1, false, 1)], 0)];
    assert!(refusal(cycle).contains("a cycle that gains points"));
    assert!(refusal(vec![(vec![], 40_000)]).contains("32,767"));
    assert!(refusal(vec![(vec![], 30_000), (vec![(0, true, 30_000)], 0)]).contains("32,767"));
}

thread_local! {
    /// How the games that this thread makes differ from the sound one.
    static EDIT: Cell<&'static str> = const { Cell::new("") };
}

/// A move takes up to three counters from a heap and gains the square of that. Taking one keeps
/// the turn, and whoever is to move at the end gains 2. A position is the heap and the lead.
struct Squares {
    heap: u64,
    numbering: &'static str,
    is_bounded: bool,
    edit: &'static str,
}

impl Game for Squares {
    type Position = (u64, i64);
    type Move = i64;
    const ABOUT: About = About::new("squares:9", "3,-1");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let heap = spec.number("the heap", 0..=1000)?;
        let numbering =
            ["key", "index", "tiers"].into_iter().find(|it| spec.flag(it)).unwrap_or("");
        Ok(Self { heap, numbering, is_bounded: spec.flag("bounded"), edit: EDIT.get() })
    }

    fn start(&self) -> (u64, i64) {
        (self.heap, 0)
    }

    fn moves(&self, &(heap, lead): &(u64, i64), mut visit: impl Visit<Self>) -> ControlFlow<()> {
        (1..=heap.min(3) as i64).try_for_each(|taken| {
            let ahead = lead + taken * taken;
            visit(taken, &(heap - taken as u64, if taken == 1 { ahead } else { -ahead }))
        })
    }

    fn keeps_turn(&self, _: &(u64, i64), &taken: &i64) -> bool {
        taken == 1
    }

    fn is_scored(&self) -> bool {
        self.edit != "unscored"
    }

    fn points(&self, _: &(u64, i64), &taken: &i64) -> i64 {
        taken * if self.edit == "miscounted" { 1 } else { taken }
    }

    fn ending_points(&self, _: &(u64, i64)) -> i64 {
        if self.edit == "huge" { 32_767 } else { 2 }
    }

    fn split_lead(&self, &(heap, lead): &(u64, i64)) -> Option<(i64, (u64, i64))> {
        Some((lead, (heap, 0)))
    }

    fn parse(&self, text: &str) -> Result<(u64, i64)> {
        let (heap, lead) = text.split_once(',').unwrap_or((text, "0"));
        Ok((whole_number(heap, "the heap", 0..=1000)?, lead.parse().unwrap_or(0)))
    }

    fn write(&self, (heap, lead): &(u64, i64)) -> String {
        format!("{heap},{lead}")
    }

    fn key(&self) -> Option<impl Key<(u64, i64)> + 'static> {
        (self.numbering == "key").then_some((|&(heap, _): &(u64, i64)| heap, |heap| (heap, 0)))
    }

    fn index(&self) -> Option<impl Index<(u64, i64)> + 'static> {
        let has_tiers = self.numbering == "tiers";
        (has_tiers || self.numbering == "index").then_some(Heaps(self.heap, has_tiers))
    }

    fn longest_play(&self) -> Option<u64> {
        self.is_bounded.then_some(self.heap)
    }

    fn table_size(&self) -> Option<u64> {
        Some(self.heap)
    }

    fn fit(&self, position: &(u64, i64), host: &Self) -> Option<(u64, i64)> {
        // A wrong fit shows whether the other table's values are used.
        let shift = u64::from(self.edit == "misfit" && host.heap < self.heap);
        (position.0 + shift <= host.heap).then_some((position.0 + shift, position.1))
    }
}

/// The largest heap has the first slot. Each has a tier of its own, or none has.
struct Heaps(u64, bool);

impl Index<(u64, i64)> for Heaps {
    fn slots(&self) -> u64 {
        self.0 + 1
    }

    fn slot(&self, (heap, _): &(u64, i64)) -> Option<u64> {
        self.0.checked_sub(*heap)
    }

    fn position(&self, slot: u64) -> Option<(u64, i64)> {
        Some((self.0 - slot, 0))
    }

    fn tiers(&self) -> Vec<u64> {
        (0..=if self.1 { self.0 } else { 0 }).collect()
    }
}

fn squares() -> (tempfile::TempDir, Tablebase) {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path()).with_game::<Squares>().metric(Metric::Score);
    (folder, tables)
}

fn each_solver() -> impl Iterator<Item = String> {
    let numberings = ["", ",key", ",index", ",tiers"].into_iter();
    numberings.flat_map(|it| ["", ",bounded"].map(|bound| format!("squares:40{it}{bound}")))
}

#[test]
fn every_solver_stores_a_position_once_and_adds_its_lead() {
    let moves =
        |heap: u32| (1..=heap.min(3)).map(|it| (heap - it, it == 1, (it * it).into())).collect();
    let expected = solved(&(0..=40).map(|heap| (moves(heap), 2)).collect()).unwrap();
    for spec in each_solver() {
        self_test::<Squares>(&spec).unwrap();
        let (_folder, tables) = squares();
        assert_eq!(tables.clone().metric(Metric::Outcome).generate(&spec).unwrap().positions, 41);
        for heap in 0..=40 {
            let score = expected.value(heap).unwrap().score.unwrap();
            let answer = tables.open(&spec).unwrap().probe(&format!("{heap},{}", -score)).unwrap();
            assert_eq!((answer.score, answer.outcome), (Some(0), Outcome::Draw), "{spec} {heap}");
            assert_eq!(answer.source, tablebase::Source::Table);
        }
    }
}

#[test]
fn points_that_cannot_be_trusted_store_nothing() {
    for (edit, cause) in
        [("unscored", "`is_scored`"), ("miscounted", "`split_lead`"), ("huge", "32,767")]
    {
        EDIT.set(edit);
        // Unscored, its positions have leads that no key or index holds.
        for spec in each_solver().take(if edit == "unscored" { 1 } else { 8 }) {
            let tables = squares();
            let error = tables.1.metric(Metric::Outcome).generate(&spec).unwrap_err();
            assert!(error.to_string().contains(cause), "{edit} {spec}: {error}");
        }
    }
}

#[test]
fn a_larger_table_takes_the_values_of_a_smaller_one_unless_it_is_made_anew() {
    for spec in each_solver() {
        let digests = ["", "misfit"].map(|edit| {
            EDIT.set(edit);
            let (_folder, tables) = squares();
            tables.generate(&spec.replace("40", "20")).unwrap();
            [false, true]
                .map(|force| tables.clone().force(force).generate(&spec).unwrap().values_digest)
        });
        let [[reused, anew], [misfitted, _]] = &digests;
        assert_eq!((reused, &digests[1][1]), (anew, anew), "{spec}");
        assert!(misfitted != anew || !spec.contains("tiers"), "{spec}");
    }
}
