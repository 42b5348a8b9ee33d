//! Probing a site whose bytes the caller supplies.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tablebase::{Attempt, ErrorKind, FileRange, Metric, Mirror, Result, Tablebase};

use crate::support::Folder;

fn committed(name: &str) -> Vec<u8> {
    fs::read(format!("tables/{name}")).unwrap()
}

/// Without the tables that are too large to commit.
fn manifest() -> Value {
    let mut manifest: Value = serde_json::from_slice(&committed("manifest.json")).unwrap();
    let is_here =
        |entry: &Value| Path::new("tables").join(entry["file"].as_str().unwrap()).exists();
    manifest["tables"].as_array_mut().unwrap().retain(is_here);
    manifest
}

fn mirror() -> Mirror {
    Mirror::new("site", manifest().to_string().as_bytes()).unwrap()
}

fn bytes_of(range: &FileRange) -> Vec<u8> {
    committed(&range.file)[range.start as usize..range.end as usize].to_vec()
}

/// The result of `work`, and the rounds of fetching that it took.
fn settle<T>(
    mirror: &Mirror,
    fetch: impl Fn(&FileRange) -> Vec<u8>,
    work: impl Fn() -> Result<T>,
) -> Result<(T, usize)> {
    for rounds in 0..100 {
        match mirror.attempt(6, &work)? {
            Attempt::Done(result) => return Ok((result, rounds)),
            Attempt::Lacks(ranges) => {
                ranges.iter().try_for_each(|it| mirror.supply(&it.file, it.start, fetch(it)))?;
            }
        }
    }
    panic!("the rounds do not end");
}

#[test]
fn a_mirror_answers_as_the_folder_does_for_every_committed_table() {
    for entry in manifest()["tables"].as_array().unwrap() {
        let (mirror, spec) = (mirror(), entry["game"].as_str().unwrap());
        let metric = Metric::named(entry["metric"].as_str().unwrap()).unwrap();
        let open = |tables: Tablebase| tables.metric(metric).open(spec).unwrap();
        let prober = open(Tablebase::mirrored(&mirror));
        let (answer, rounds) = settle(&mirror, bytes_of, || prober.probe("start")).unwrap();
        assert_eq!(json!(answer), json!(open(Tablebase::new("tables")).probe("start").unwrap()));
        assert!(rounds > 0, "{spec}");
    }
}

#[test]
fn all_moves_are_fetched_in_three_rounds() {
    for spec in ["chomp:14x14", "chomp:12x13", "cram:5x5", "knight-tour:5x5"] {
        let mirror = mirror();
        let prober = Tablebase::mirrored(&mirror).open(spec).unwrap();
        let (_, rounds) = settle(&mirror, bytes_of, || prober.probe("start")).unwrap();
        assert!(rounds <= 3, "{spec} takes {rounds}, not those of header, directory and blocks");
    }
}

#[test]
fn a_search_fetches_an_endgame_table_whole_before_it_starts() {
    let folder = Folder::published(&["kalah:6x4,endgame=10"]);
    let mirror = Mirror::new("site", &folder.bytes("site/manifest.json")).unwrap();
    let open = |tables: Tablebase| {
        tables.metric(Metric::Score).time(Duration::from_secs(600)).open("kalah:6x4").unwrap()
    };
    let fetch = |range: &FileRange| {
        folder.bytes(&format!("site/{}", range.file))[range.start as usize..range.end as usize]
            .to_vec()
    };
    let (prober, position) = (open(Tablebase::mirrored(&mirror)), "2,2,2,1,2,1/1,2,2,1,2,2");
    let (value, rounds) = settle(&mirror, fetch, || prober.value(position)).unwrap();
    let unaided = open(Tablebase::new(folder.at("nothing"))).value(position).unwrap();
    assert_eq!((value, rounds), (unaided, 2), "one round is for the header, and one for the rest");
    assert_eq!(settle(&mirror, fetch, || prober.value("0,0,3,1,2,1/1,0,0,1,0,0")).unwrap().1, 0);
}

#[test]
fn bytes_that_are_lacking_are_not_taken_for_a_missing_table() {
    let mirror = mirror();
    // It is small enough to be solved on the spot, as it would be if no table held it.
    let prober = Tablebase::mirrored(&mirror).open("chomp:3x3").unwrap();
    assert_eq!(prober.probe("start").unwrap_err().kind(), ErrorKind::Lacking);
    let swallowing = mirror.attempt(6, || Ok(prober.probe("start").ok()));
    assert!(matches!(swallowing, Ok(Attempt::Lacks(_))));
    let (answer, _) = settle(&mirror, bytes_of, || prober.probe("start")).unwrap();
    assert_eq!(json!(answer)["source"], "table");
}

#[test]
fn damage_is_reported_and_then_fetched_again() {
    let mirror = mirror();
    let prober = Tablebase::mirrored(&mirror).open("chomp:14x14").unwrap();
    let damaged = |range: &FileRange| {
        bytes_of(range).iter().map(|byte| byte ^ u8::from(range.start > 0)).collect()
    };
    let error = settle(&mirror, damaged, || prober.probe("start")).unwrap_err();
    assert!(error.to_string().contains("fails its checksum"), "{error}");
    settle(&mirror, bytes_of, || prober.probe("start")).unwrap();
}

#[test]
fn a_whole_file_is_taken_only_at_its_right_length() {
    let (mirror, file) = (mirror(), "chomp_14x14.outcome.tb");
    for refused in [
        mirror.supply_whole(file, b"<html>".to_vec()),
        mirror.supply(file, 0, Vec::new()),
        mirror.supply(file, u64::MAX, vec![0]),
    ] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Damaged);
    }
    mirror.supply_whole(file, committed(file)).unwrap();
    let prober = Tablebase::mirrored(&mirror).open("chomp:14x14").unwrap();
    assert_eq!(settle(&mirror, bytes_of, || prober.probe("start")).unwrap().1, 0);
}
