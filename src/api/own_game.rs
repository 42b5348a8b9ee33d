//! The self-test of a game of your own.

use std::collections::HashSet;

use super::tablebase::Tablebase;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Metric, Spec, Value, check_rules};
use crate::query::Selection;
use crate::search::{Scale, check_hints, plain_tree};
use crate::text::{as_text, quote};

/// A larger table has only about this many of its positions probed.
const MOST_PROBED: usize = 50_000;
const PLAYS_CHECKED: usize = 200;

/// Checks a small size of your game, and names the first fault with the position that shows it.
///
/// First each optional method is held against the plain rules: the text form, symmetries, key,
/// tiers, un-moves, points, hints, sides and move names. Then the game is solved in a temporary folder. Every
/// position and symmetric copy must be listed once and be worth what its own moves make it, and one
/// thread and two must give the same table.
pub fn self_test<G: Game>(spec: &str) -> Result<()> {
    let folder =
        tempfile::tempdir().map_err(|cause| Error::io("write", &std::env::temp_dir(), cause))?;
    let tables = Tablebase::new(folder.path()).with_game::<G>();
    let check = || {
        tables.table(spec)?;
        let game = Spec::of_game(spec, &G::ABOUT)?.read(G::from_spec)?;
        check_rules(&game)?;
        let model = tables.table(spec)?.game;
        let tree = model.tree.clone().unwrap_or_else(|| plain_tree(&model.rules));
        let (start, ordered) =
            (model.rules.start(), if game.is_scored() { Scale::Score } else { Scale::Distance });
        for scale in [ordered].into_iter().chain(tree.has_parts(&start).then_some(Scale::Nimber)) {
            check_hints((&tree, &model.rules), scale, (&start, PLAYS_CHECKED), &|_| Ok(()))?;
        }
        // Only a table without distances relies on the promise that no position repeats.
        if game.longest_play().is_some() {
            tables.generate(spec)?;
        }
        let metric = if game.is_scored() { Metric::Score } else { Metric::Distance };
        check_table(&tables.clone().metric(metric), spec)
    };
    check().map_err(|fault| fault.at(format_args!("{spec} fails its self-test")))
}

fn check_table(tables: &Tablebase, spec: &str) -> Result<()> {
    let failure = |fault: String| Err(Error::new(ErrorKind::NotShown, fault));
    let digest = |threads| {
        Ok::<_, Error>(tables.clone().threads(threads).force(true).generate(spec)?.values_digest)
    };
    if digest(1)? != digest(2)? {
        return failure("two runs differ; `moves` must depend on the position alone".to_owned());
    }
    let mut rows = Vec::new();
    tables
        .table(spec)?
        .rows(&Selection { all: true, ..Selection::default() })?
        .write_csv(&mut rows)?;

    let (prober, mut seen) = (tables.open(spec)?, HashSet::new());
    let step = 1 + tables.info(spec)?.positions as usize / MOST_PROBED;
    for row in csv::Reader::from_reader(&*rows).into_records().flatten().step_by(step) {
        let (listed, shown) = (&row[0], quote(&row[0]));
        let at_fault = |error: Error| error.at(format_args!("at the position or copy {shown}"));
        let answer = prober.probe(listed).map_err(at_fault)?;
        if as_text(&answer.position) != listed {
            return failure(format!("{shown} reads back as {}", quote(&answer.position)));
        }
        if !seen.insert(answer.position.clone()) {
            return failure(format!("{shown} is in two classes; list all its `symmetries`"));
        }
        let worth = |it: Value, moves| (it.outcome, it.distance.map(|it| it + moves), it.score);
        let is_consistent = match answer.moves.first() {
            Some(best) => worth(best.value(), 1) == worth(answer.value(), 0),
            None => answer.distance.unwrap_or(0) == 0,
        };
        if !is_consistent {
            return failure(format!("{shown} is not worth the same as its `symmetries`"));
        }
    }
    tables.verify(spec).map(drop)
}
