//! The tables in `tables/`. After a change of format or coding, run `scripts/rebuild-tables`.

use std::fs;

use serde_json::Value;

use crate::support::Folder;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tables");

#[test]
fn the_committed_tables_are_sound_small_and_in_the_manifest() {
    let folder = Folder::with_tables(&[]);
    std::os::unix::fs::symlink(FOLDER, folder.at("tables")).unwrap();
    let manifest: Value = serde_json::from_str(&folder.text("tables/manifest.json")).unwrap();
    let (not_ignored, mut total) = (folder.text("tables/.gitignore"), 0);
    for entry in manifest["tables"].as_array().unwrap() {
        let [game, metric, file] = ["game", "metric", "file"].map(|it| entry[it].as_str().unwrap());
        if not_ignored.lines().any(|line| line == format!("!{file}")) {
            // Each position of a book takes a search.
            let sample = if game.contains("opening") { "2 --seed 1" } else { "200" };
            let receipt =
                folder.json(&format!("verify {game} --metric {metric} --sample {sample}"));
            assert_eq!(receipt["sha256"], entry["sha256"], "{file}");
            total += fs::metadata(format!("{FOLDER}/{file}")).unwrap().len();
        }
    }
    assert!((1..5_000_000).contains(&total), "{total}");
}

/// As Allis and Tromp published.
#[test]
fn the_book_wins_connect_four_in_the_middle_and_draws_beside_it() {
    let folder = Folder::with_tables(&[]);
    std::os::unix::fs::symlink(FOLDER, folder.at("tables")).unwrap();
    let moves =
        ["win", "draw", "loss"].map(|it| folder.moves("connect4:6x7 --time 0", it).concat());
    assert_eq!(moves, ["4", "35", "1267"]);
}
