//! `stats`, the filters of `export`, and what goes into a paper.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tablebase::{Column, ErrorKind, Metric, Outcome, Row, Selection, Table, Tablebase};

use crate::support::Folder;

/// With no stored table at hand.
fn table(spec: &str, metric: Metric) -> Table {
    Tablebase::new("no-such-folder").metric(metric).table(spec).unwrap()
}

fn rows(table: &Table, select: impl FnOnce(&mut Selection)) -> Vec<Row> {
    let mut selection = Selection::default();
    select(&mut selection);
    table.rows(&selection).unwrap().map(Result::unwrap).collect()
}

fn every_row(table: &Table) -> Vec<Row> {
    rows(table, |it| (it.all, it.columns) = (true, vec![Column::Stage]))
}

#[test]
fn stats_are_those_of_the_rows_counted_one_by_one() {
    for (spec, metric) in [
        ("chomp:1x1", Metric::Outcome),
        ("chomp:7x5", Metric::Outcome),
        ("chomp:4x5", Metric::Nimber),
        ("cram:1x1", Metric::Outcome),
        ("cram:3x5", Metric::Nimber),
        ("cram:2x7,misere", Metric::Distance),
        ("cram:2x4,reachable", Metric::Nimber),
        ("cram:3x3,reachable", Metric::Outcome),
        ("domineering:3x3", Metric::Distance),
        ("knight:3x4", Metric::Nimber),
        ("knight-tour:3x4", Metric::Outcome),
        ("tictactoe:3x3", Metric::Distance),
        ("row:8,15,3,7", Metric::Outcome),
    ] {
        let table = table(spec, metric);
        let (mut values, mut stages) = (BTreeMap::new(), BTreeMap::new());
        for row in every_row(&table) {
            *values.entry((row.outcome.name(), row.distance, row.nimber)).or_insert(0) += 1;
            stages.entry(row.stage.unwrap()).or_insert([0; 3])[row.outcome as usize] += 1;
        }
        let (stats, prober) = (table.stats(|_| ()).unwrap(), table.prober().unwrap());
        let by_stage = stats.stages.iter().map(|it| (it.stage, [it.wins, it.losses, it.draws]));
        assert_eq!(Vec::from_iter(by_stage), Vec::from_iter(stages), "{spec}");
        assert_eq!(stats.values.len(), values.len(), "{spec}");
        for count in stats.values {
            let (value, example) =
                ((count.outcome.name(), count.distance, count.nimber), count.example);
            assert_eq!(count.positions, values[&value], "{spec}");
            let found = prober.value(&example).unwrap();
            assert_eq!((found.outcome.name(), found.distance, found.nimber), value, "{example}");
        }
    }
}

#[test]
fn stats_show_the_known_counts_and_extremes() {
    let losses = |spec| table(spec, Metric::Outcome).stats(|_| ()).unwrap().values[0].positions;
    assert_eq!((losses("chomp:12x12"), losses("cram:4x5")), (26_838, 314_178));
    let chomp = table("chomp:8x10", Metric::Distance).stats(|_| ()).unwrap().values;
    assert_eq!(chomp.iter().rfind(|it| it.outcome == Outcome::Win).unwrap().distance, Some(55));
    let cram = Tablebase::new("tables").table("cram:5x5").unwrap().stats(|_| ()).unwrap();
    let sizes: Vec<u64> = cram.stages.iter().map(|it| it.positions).take(4).collect();
    assert_eq!((cram.values[0].positions, sizes), (9_129_683, vec![1, 25, 300, 2300]));
}

#[test]
fn a_filter_on_the_stage_passes_over_no_row() {
    for spec in ["chomp:6x7", "chomp:7x3", "cram:3x4", "domineering:3x3", "coins:20"] {
        let table = table(spec, Metric::Outcome);
        let every = every_row(&table);
        for stages in [0..=3, 7..=7, 9..=u64::MAX, 100..=200] {
            let expected = every.iter().filter(|row| stages.contains(&row.stage.unwrap()));
            let found = rows(&table, |it| {
                (it.all, it.stage, it.columns) = (true, Some(stages.clone()), vec![Column::Stage]);
            });
            assert!(found.iter().eq(expected), "{spec} at {stages:?}");
        }
    }
}

#[test]
fn the_reachable_rows_are_those_that_play_reaches() {
    for spec in [
        "cram:3x4",
        "cram:4x1",
        "domineering:3x3",
        "domineering:4x3",
        "knight:3x3",
        "subtraction:9,take=2+5",
    ] {
        let table = table(spec, Metric::Outcome);
        let (prober, mut reached) = (table.prober().unwrap(), BTreeSet::new());
        let mut unexplored = vec![prober.probe("start").unwrap().position];
        while let Some(position) = unexplored.pop() {
            if reached.insert(position.clone()) {
                let moves = prober.probe(&position).unwrap().moves;
                unexplored.extend(moves.into_iter().map(|it| it.position));
            }
        }
        let listed = |all| {
            let rows = rows(&table, |it| (it.all, it.reachable) = (all, true));
            BTreeSet::from_iter(rows.into_iter().map(|row| row.position))
        };
        assert_eq!(listed(true), reached, "{spec}");
        assert!(listed(false).is_subset(&reached), "{spec}");
    }
}

#[test]
fn a_reachable_turn_of_coins_may_have_a_higher_limit_in_play() {
    let found = rows(&table("coins:6", Metric::Outcome), |it| it.reachable = true);
    let found = BTreeSet::from_iter(found.iter().map(|row| &*row.position));
    // Taking four of six leaves `2,4`, which the table holds as `2,2`.
    assert_eq!(
        found,
        ["0,0", "1,1", "2,1", "2,2", "3,1", "3,3", "4,1", "4,2", "5,1", "6,5"].into()
    );
}

#[test]
fn the_columns_about_moves_agree_with_a_probe() {
    for spec in ["chomp:4x4", "domineering:2x3", "knight-tour:3x3"] {
        let table = table(spec, Metric::Outcome);
        let (prober, columns) = (table.prober().unwrap(), [Column::WinningMoves, Column::BestMove]);
        let every = rows(&table, |it| it.columns = columns.into());
        for row in &every {
            let moves = prober.probe(&row.position).unwrap().moves;
            let winning = moves.iter().filter(|it| it.outcome == Outcome::Win).count() as u64;
            assert_eq!(row.winning_moves, Some(winning), "{spec} {}", row.position);
            assert_eq!(row.best_move.as_ref(), moves.first().map(|it| &it.name));
        }
        let puzzles =
            rows(&table, |it| (it.winning_moves, it.columns) = (Some(1..=1), columns.into()));
        assert!(puzzles.iter().eq(every.iter().filter(|row| row.winning_moves == Some(1))));
    }
}

#[test]
fn a_sample_depends_on_its_seed_alone_and_is_even() {
    let folder = Folder::with_tables(&["chomp:8x8"]);
    let tables = Tablebase::new(folder.at("tables"));
    let sample = |threads, only, seed| {
        let table = tables.clone().threads(threads).table("chomp:8x8").unwrap();
        rows(&table, |it| (it.sample, it.only, it.seed) = (Some(20), only, seed))
    };
    let every = every_row(&tables.table("chomp:8x8").unwrap());
    // Any rows are found by drawing, and the rarer losses mostly by reading in order.
    for only in [None, Some(Outcome::Loss)] {
        assert_eq!(sample(1, only, 5), sample(3, only, 5));
        let listed = every.iter().filter(|row| only.is_none_or(|only| only == row.outcome));
        let listed: Vec<&String> = listed.map(|row| &row.position).collect();
        let mut quarters = [0; 4];
        for seed in 0..20 {
            let place = |row: Row| listed.iter().position(|it| **it == row.position).unwrap();
            let places = BTreeSet::from_iter(sample(1, only, seed).into_iter().map(place));
            assert_eq!(places.len(), 20);
            places.iter().for_each(|place| quarters[place * 4 / listed.len()] += 1);
        }
        assert!(quarters.iter().all(|count| (65..135).contains(count)), "{quarters:?}");
    }
    let cram = table("cram:2x3", Metric::Outcome);
    assert_eq!(rows(&cram, |it| (it.all, it.sample) = (true, Some(1000))).len(), 64);
}

#[test]
fn rows_can_be_cancelled() {
    let flag = Arc::new(AtomicBool::new(false));
    let table = Tablebase::new("tables").cancel_on(flag.clone()).table("chomp:14x14").unwrap();
    let mut rows = table.rows(&Selection::default()).unwrap();
    assert_eq!(rows.next().unwrap().unwrap().position, "1");
    flag.store(true, Relaxed);
    assert_eq!(rows.last().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(table.stats(|_| ()).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn only_a_quick_game_is_solved_on_the_spot() {
    let folder = Folder::new();
    let question = "export chomp:20x20 --limit 3";
    folder.refuses(question, 1, &["generate chomp:20x20"]);
    folder.refuses("info chomp:4x4", 1, &["generate chomp:4x4"]);
    assert!(folder.stdout("export chomp:4x4 --limit 1").ends_with("\n1,loss\n"));
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn export_says_what_it_could_not_find_or_understand() {
    let folder = Folder::new();
    let [header, message] =
        folder.streams(0, "export cram:2x3 --nimber 7.. --with Stage,best_move");
    assert_eq!(header, "position,outcome,nimber,stage,best-move\n");
    assert!(message.contains("no position meets"), "{message}");
    for (options, cause) in [
        ("--stage 5..2", "smaller number"),
        ("--stage 2-5", "3..7"),
        ("--with colour", "best-move"),
        ("--nimber 1 --distance 1", "not both"),
        ("--value", "does not apply"),
        ("--sample 1e9", "limited"),
    ] {
        folder.rejects(&format!("export cram:2x3 {options}"), cause);
    }
}

#[test]
fn values_come_with_their_temperatures() {
    let folder = Folder::new();
    assert_eq!(
        folder.stdout("scan domineering:2x2..3 --value --format csv"),
        "size,outcome,value,temperature\n2,win,{1|-1},1\n3,win,{2|-1/2},5/4\n"
    );
    assert_eq!(folder.json("scan domineering:2x3..3 --value")["temperature"], "5/4");
    let hottest = folder.stdout("export domineering:2x3 --hottest");
    assert!(hottest.contains(".../...:v,win,{2|-1/2},5/4\n"), "{hottest}");
    assert!(hottest.lines().skip(1).all(|row| row.ends_with(",5/4")), "{hottest}");
    let every = folder.stdout("export domineering:2x3 --value");
    let probed = folder.typing("probe domineering:2x3 --value --json --batch -", every.clone());
    for (row, answer) in csv::Reader::from_reader(every.as_bytes()).records().zip(probed.lines()) {
        assert!(answer.contains(&format!("\"value\":\"{}\"", &row.unwrap()[2])), "{answer}");
    }
}

#[test]
fn scans_and_stats_print_for_a_paper() {
    let folder = Folder::new();
    assert_eq!(
        folder.stdout("scan cram:NxN --n 2..3 --metric nimber --format markdown"),
        "| size | outcome | nimber |\n|--:|--:|--:|\n| 2 | loss | 0 |\n| 3 | loss | 0 |\n"
    );
    assert_eq!(
        folder.stdout("stats chomp:1x2 --by stage --format csv"),
        "stage,positions,wins,losses,draws\n1,1,0,1,0\n2,1,1,0,0\n"
    );
    assert_eq!(
        folder.stdout("stats chomp:1x1 --metric nimber --json").trim_end(),
        r#"{"game":"chomp:1x1","metric":"nimber","values":[{"outcome":"loss","nimber":0,"positions":1,"example":"1"}],"stages":[{"stage":1,"positions":1,"wins":0,"losses":1,"draws":0}]}"#
    );
    folder.rejects("scan cram:NxN", "--n");
    folder.rejects("scan knight:3x3 --n 1..2", "no N");

    folder.save("game", "=a&b \\x|_\n");
    for (format, names) in [
        ("latex", [r"=a\&b", r"\textbackslash{}x\textbar{}\_"]),
        ("markdown", ["=a&amp;b", r"\\x\|\_"]),
        ("csv", ["'=a&b", r"\x|_"]),
    ] {
        let printed = folder.stdout(&format!("stats graph:game --format {format}"));
        assert!(names.iter().all(|name| printed.contains(name)), "{printed}");
    }
}

#[test]
fn a_table_can_be_named_by_its_file() {
    let folder = Folder::with_tables(&["cram:2x3 --metric nimber"]);
    folder.save("copy.tb", folder.bytes("tables/cram_2x3.nimber.tb"));
    for file in ["tables/cram_2x3.nimber.tb", "cram_2x3.nimber.tb", "copy.tb"] {
        assert_eq!(folder.json(&format!("info {file}"))["metric"], "nimber");
        assert_eq!(folder.json(&format!("verify {file}"))["game"], "cram:2x3");
    }
    folder.refuses("info lost.tb", 1, &["no file lost.tb"]);
    folder.save("game", "a b\n");
    let graph = folder.generate("graph:game");
    assert_eq!(folder.json(&format!("info {}", graph.display()))["positions"], 2);
    folder.rejects(&format!("verify {}", graph.display()), "give the spec");
}

#[test]
fn a_citation_has_what_its_maker_supplies() {
    let folder = Folder::with_tables(&["chomp:2x2"]);
    let credit = "--author R&D~{Lab --year 2026 --url https://example.org/a_b";
    folder.stdout(&format!("publish site {credit}"));
    let entry = folder.stdout(&format!("info chomp:2x2 --bibtex {credit}"));
    assert!(entry.contains(r"author = {R\&D \textbraceleft{}Lab},"), "{entry}");
    let digest = folder.json("info chomp:2x2")["values_digest"].as_str().unwrap().to_owned();
    for text in [entry, folder.text("site/chomp_2x2.outcome.html")] {
        let parts = ["@misc{", "year   = {2026}", "{https://example.org/a_b}", &digest];
        assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    }
    folder.rejects("info chomp:2x2 --year 2026", "--bibtex");
}
