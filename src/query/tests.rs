//! The ways of answering that only tables too large for a test would otherwise take.

use std::sync::Arc;

use super::{Positions, Rows, Selection, Stats, Workers, stats};
use crate::catalogue::Catalogue;
use crate::game::Metric;
use crate::games::tests::model;
use crate::generate::solve_in_memory;
use crate::probe::GameProber;
use crate::search::Limits;
use crate::store::Folder;

/// The positions of `spec`, with their outcomes read from the table of `host`.
fn positions(spec: &str, (host, metric): (&str, Metric)) -> Positions {
    let table = Arc::new(solve_in_memory(&model(host), metric).unwrap());
    let (game, kind) = Catalogue::built_in().find(spec).unwrap();
    let prober = GameProber::new(
        game.clone(),
        kind,
        Arc::new(Folder::new("no-such-folder")),
        Limits::none(),
    );
    Positions::new(game, Metric::Outcome, table, prober).unwrap()
}

fn workers() -> Workers {
    Workers::new(2, Default::default()).unwrap()
}

fn counted(positions: &Positions, most_counted: u64) -> Stats {
    stats(positions, most_counted, &workers(), &|_| ()).unwrap()
}

fn assert_larger_answers_alike(spec: &str, larger: (&str, Metric)) {
    let [own, hosted] = [(spec, Metric::Outcome), larger].map(|host| {
        let positions = positions(spec, host);
        let Stats { values, stages, .. } = counted(&positions, u64::MAX);
        let rows = Rows::new(positions, Selection::default(), workers()).unwrap();
        (values, stages, rows.map(Result::unwrap).collect::<Vec<_>>())
    });
    assert_eq!(own, hosted, "{spec} from {larger:?}");
}

#[test]
fn a_larger_table_gives_the_same_counts_and_rows() {
    assert_larger_answers_alike("chomp:6x4", ("chomp:10x11", Metric::Outcome));
    assert_larger_answers_alike("chomp:3x5", ("chomp:6x4", Metric::Nimber));
    assert_larger_answers_alike("cram:4x2", ("cram:3x4", Metric::Distance));
}

#[test]
fn a_sample_estimates_the_counts_closely() {
    let positions = positions("cram:3x7", ("cram:3x7", Metric::Outcome));
    let exact = counted(&positions, 0);
    assert_eq!(exact.sample, None, "its own table has a quick way");
    let hosted = self::positions("cram:7x3", ("cram:3x7", Metric::Outcome));
    let estimated = counted(&hosted, 0);
    assert!(estimated.sample.is_some());
    let [exact, estimated] = [exact, estimated].map(|stats| stats.values[0].positions);
    assert!(exact.abs_diff(estimated) < exact / 50, "{exact} {estimated}");
}
