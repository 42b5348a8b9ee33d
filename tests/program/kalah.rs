//! Kalah, and endgame tables.

use std::fs;

use serde_json::json;

use crate::support::Folder;

/// From Irving, Donkers and Uiterwijk, "Solving Kalah", and a separate program.
#[test]
fn the_first_player_has_the_known_margins() {
    let folder = Folder::new();
    for (size, margin) in [("3x3", 2), ("3x5", 6), ("4x2", 6), ("6x1", 2), ("4x3,empty-capture", 8)]
    {
        assert_eq!(folder.json(&format!("probe kalah:{size} --metric score"))["score"], margin);
    }
    folder.assert_counts("kalah:6x4,endgame=12", 2_704_156, 882_613);
    folder.assert_counts("kalah:6x4,empty-capture,endgame=12", 2_704_156, 906_449);
}

#[test]
fn the_stores_count_and_moves_rank_by_margin() {
    let folder = Folder::new();
    let answer = folder.json("probe kalah:3x3 2,1,1/1,3,0:0,4 --metric score --line --why");
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!((&moves[0]["score"], &moves[0]["keeps_turn"]), (&answer["score"], &json!(true)));
    assert!(moves[0]["score"].as_i64() > moves[1]["score"].as_i64());
    let level = folder.json("probe kalah:3x3 2,1,1/1,3,0 --metric score")["score"].as_i64();
    assert_eq!(answer["score"].as_i64(), level.map(|score| score - 4));
    for (stores, outcome) in [("0,0", "win"), ("0,3", "draw"), ("0,4", "loss")] {
        let answer = folder.json(&format!("probe kalah:3x3 0,1,2/0,0,0:{stores}"));
        assert_eq!((&answer["outcome"], answer.get("score")), (&json!(outcome), None));
    }
}

#[test]
fn a_probe_takes_the_smallest_endgame_at_hand_and_names_the_one_that_it_lacks() {
    let folder =
        Folder::with_tables(&["kalah:6x4,endgame=5", "kalah:6x3,endgame=7 --metric score"]);
    let source = |spec, position| {
        folder.json(&format!("probe {spec} {position} --metric score"))["source"].take()
    };
    let [five, seven, eight] =
        [1, 3, 4].map(|seeds| format!("1,0,0,0,2,0/0,1,0,0,0,{seeds}:20,19"));
    for spec in ["kalah:6x4", "kalah:6x6", "kalah:6x4,endgame=5"] {
        assert_eq!(
            [&five, &seven, &eight].map(|it| source(spec, it)),
            ["table", "table", "solved"]
        );
    }
    assert_eq!(source("kalah:6x4,empty-capture", &five), "solved");
    folder.refuses(
        "probe kalah:6x4,endgame=5 2,2,2,2,2,0/2,2,2,2,2,0 --time 0",
        1,
        &["generate kalah:6x4,endgame=20"],
    );
    folder.stdout("verify kalah:6x4,endgame=5");
    folder.stdout("publish site");
    assert_eq!(folder.json(&format!("probe kalah:6x4 {seven} --dir site"))["source"], "table");

    folder.damage("tables/kalah_6x3,endgame=7.score.tb");
    assert_eq!(source("kalah:6x4", &five), "table");
    folder.refuses(&format!("probe kalah:6x4 {seven}"), 1, &["endgame=7"]);
}

#[test]
fn a_table_is_the_same_with_a_smaller_one_at_hand_even_if_that_is_damaged() {
    let (alone, spec) = (Folder::new(), "kalah:6x4,endgame=10");
    let whole = fs::read(alone.generate(spec)).unwrap();
    for is_damaged in [false, true] {
        let folder = Folder::new();
        folder.generate("kalah:6x4,empty-capture,endgame=8");
        folder.generate("kalah:6x2,endgame=9 --metric score");
        if is_damaged {
            folder.damage("kalah_6x2,endgame=9.score.tb");
        }
        assert!(fs::read(folder.generate(spec)).unwrap() == whole);
    }
}

#[test]
fn scores_are_counted_filtered_scanned_and_played_for() {
    let folder = Folder::new();
    let stats = folder.json("stats kalah:2x1 --metric score");
    let values = stats["values"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(values.iter().map(|it| it["score"].as_i64().unwrap())),
        Vec::from_iter(-4..=4)
    );
    let negative = values[..4].iter().map(|it| it["positions"].as_u64().unwrap()).sum::<u64>();
    let rows = folder.stdout("export kalah:2x1 --score ..-1");
    assert!(rows.starts_with("position,outcome,score\n") && rows.ends_with(",loss,-4\n"), "{rows}");
    assert_eq!(rows.lines().count() as u64, 1 + negative);
    assert_eq!(folder.stdout("export kalah:2x1 --score -4..-1"), rows);
    assert!(folder.stdout("scan kalah:3x3..4 --metric score --format csv").contains("3,win,2\n"));
    let game = folder.typing("play kalah:2x1 1,0/0,3:5,0", "1\n");
    assert!(game.contains("[  5]") && game.ends_with("You win by 7.\n"), "{game}");
    assert_eq!(folder.stdout("draw kalah:3x3").matches("<circle").count(), 8);
}

#[test]
fn bad_input_is_explained_and_ordinary_spellings_are_read() {
    let folder = Folder::new();
    for (words, cause) in [
        ("kalah:3x3 1,2,3", "two rows"),
        ("kalah:3x3 1,2,3/1,2", "the opponent's row must have 3 pits"),
        ("kalah:3x3 123/123", "commas"),
        ("kalah:3x3 1,2,3/1,2,3:4", "two stores"),
        ("kalah:3x3 1,2,3/1,2,3:4,20000", "seeds in all"),
        ("kalah:3x3 1,2,300/1,2,3", "from 0 to 120"),
        ("kalah:9x1", "from 1 to 8"),
        ("kalah:6x11", "from 1 to 10"),
        ("kalah:3x3,endgame=121", "from 0 to 120"),
        ("kalah:3x3 --metric distance", "won on points"),
        ("chomp:3x3 --metric score", "not won on points"),
    ] {
        folder.rejects(&format!("probe {words}"), cause);
    }
    folder.rejects("generate kalah:8x7", "choose an endgame");
    for spec in ["Kalah:3X3,Empty~Capture", "mancala:3x3,empty_capture"] {
        let answer = folder.json(&format!("probe {spec} [1,~2,~0]~/~[0~1~1]~:~1,0"));
        assert_eq!(
            [&answer["game"], &answer["position"]],
            ["kalah:3x3,empty-capture", "1,2,0/0,1,1:1,0"]
        );
    }
}
