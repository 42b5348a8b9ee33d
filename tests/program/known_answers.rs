//! Answers that are published, or were computed by independent programs.

use crate::support::Folder;

#[test]
fn counts_of_positions_and_losses() {
    let folder = Folder::new();
    for (spec, positions, losses) in [
        ("chomp:8x10", 43_757, 1_000),
        ("chomp:10x8", 43_757, 1_000),
        ("chomp:10x10", 184_755, 2_612),
        ("chomp:12x12", 2_704_155, 26_838),
        ("chomp:16x16", 601_080_389, 3_317_972),
        // Published by Garg.
        ("chomp:4x40", 135_750, 2_770),
        ("chomp:4x120", 9_381_250, 59_501),
        ("cram:4x5", 1 << 20, 314_178),
        ("cram:5x5", 1 << 25, 9_129_683),
        ("divisor:12345", 12_344, 6_172),
    ] {
        folder.assert_counts(spec, positions, losses);
    }
    assert!(folder.json("info chomp:16x16")["bytes"].as_u64().unwrap() <= 3_700_000);
    assert_eq!(folder.json("generate tictactoe:3x3,misere")["positions"], 4_536);
}

#[test]
fn who_wins_from_the_start() {
    let folder = Folder::new();
    for (specs, outcome) in [
        ("divisor:12345 divisor:123456", "win"),
        ("tictactoe:3x3 tictactoe:3x3,misere", "draw"),
        ("tictactoe:3x4,line=3 tictactoe:2x2 tictactoe:1x1 tictactoe:2x5,line=1", "win"),
        ("tictactoe:3x4,line=3,misere tictactoe:1x1,misere", "loss"),
        // O answers each X with its partner in a pairing of neighbours.
        ("tictactoe:1x12,line=3", "draw"),
        // Published by Bullock.
        ("domineering:2x2 domineering:3x3 domineering:4x4", "win"),
        ("domineering:5x5", "loss"),
        ("knight:3x3 knight:3x5 knight:5x5", "win"),
        ("knight:3x4 knight:4x4 knight:4x5", "loss"),
    ] {
        for spec in specs.split(' ') {
            assert_eq!(
                folder.json(&format!("probe {spec}"))["outcome"],
                outcome,
                "{spec}, with no table"
            );
            folder.generate(spec);
            let answer = folder.json(&format!("probe {spec}"));
            assert_eq!([&answer["outcome"], &answer["source"]], [outcome, "table"], "{spec}");
        }
    }
    assert_eq!(folder.json("probe domineering:5x5 start:h")["outcome"], "loss");
    assert_eq!(folder.json("probe domineering:4x4 start:h")["outcome"], "win");
    assert_eq!(folder.json("probe knight:8x8")["outcome"], "loss");
    folder.generate("tictactoe:4x4");
    assert_eq!(folder.json("probe tictactoe:4x4")["outcome"], "draw");
}

#[test]
fn a_table_of_k_in_a_row_answers_for_its_own_game_alone() {
    let folder = Folder::new();
    assert_eq!(folder.generate("tictactoe:1x3x3,line=3"), folder.generate("tictactoe:3x3"));
    let on_its_side = "tictactoe:4x3,line=3 XO./.../.../...";
    let solved = folder.json(&format!("probe {on_its_side}"));
    folder.generate("tictactoe:3x4,line=3");
    let stored = folder.json(&format!("probe {on_its_side}"));
    assert_eq!([&solved["source"], &stored["source"]], ["solved", "table"]);
    assert_eq!(solved["moves"], stored["moves"]);
    for other in ["3x4,line=4", "4x3,line=3,misere", "2x6,line=3", "3x3,line=2"] {
        assert_eq!(folder.json(&format!("probe tictactoe:{other}"))["source"], "solved", "{other}");
    }
}

#[test]
fn the_best_first_moves() {
    let folder = Folder::new();
    // Published by Padhi.
    assert_eq!(folder.moves("chomp:8x10", "win"), ["r4c9", "r5c6"]);
    assert_eq!(folder.moves("chomp:10x14", "win"), ["r5c13", "r7c9"]);
    assert_eq!(folder.moves("chomp:14x10", "win"), ["r13c5", "r9c7"]);
    assert_eq!(folder.moves("tictactoe:3x3,misere", "draw"), ["r2c2"]);
}

#[test]
fn cram_nimbers_of_the_empty_board() {
    let folder = Folder::new();
    for (size, nimber) in
        [("3x3", 0), ("3x4", 1), ("3x5", 1), ("3x6", 4), ("4x4", 0), ("4x5", 2), ("5x5", 0)]
    {
        assert_eq!(
            folder.json(&format!("probe cram:{size} --metric nimber"))["nimber"],
            nimber,
            "{size}"
        );
    }
}

#[test]
fn numbers_of_knights_tours() {
    let folder = Folder::new();
    for (words, tours) in [
        ("3x4", 16),
        ("4x4", 0),
        ("4x5", 164),
        ("5x5", 1_728),
        ("5x5 N..../...../...../...../.....", 304),
        // Eight, from each of 30 squares in each of two directions.
        ("5x6 --closed", 8 * 30 * 2),
    ] {
        assert_eq!(
            folder.json(&format!("probe knight-tour:{words} --count"))["tours"],
            tours,
            "{words}"
        );
    }
}

#[test]
fn openings_mark_the_bars_with_two_winning_bites() {
    let folder = Folder::new();
    let rows = folder.stdout("info chomp:9x10 --openings --csv");
    let several: Vec<&str> = rows.lines().filter(|row| row.contains("true")).collect();
    assert_eq!(several[0], "8,10,true,r4c9 r5c6");
    assert_eq!(
        (several.len(), rows.lines().count(), rows.lines().nth(1)),
        (2, 91, Some("1,1,false,"))
    );
    assert_eq!(folder.json("info chomp:2x2 --openings")[3]["bites"][0], "r2c2");
    folder.refuses("info cram:3x3 --openings", 2, &["Chomp"]);
}

#[test]
fn a_table_gives_the_counts_of_every_bar_within_it() {
    let folder = Folder::new();
    folder.refuses("info chomp:22x20 --counts", 1, &["generate chomp:22x20"]);
    for (bar, within) in [("14x12", &["12x12", "14x12", "8x10", "13x1"][..]), ("3x400", &["2x399"])]
    {
        folder.generate(&format!("chomp:{bar}"));
        let rows = folder.stdout(&format!("info chomp:{bar} --counts --csv"));
        for size in within {
            let own = folder.json(&format!("generate chomp:{size}"));
            let row = format!("{},{},{}", size.replace('x', ","), own["positions"], own["losses"]);
            assert!(rows.lines().any(|it| it == row), "{row} in {bar}");
        }
    }
    assert_eq!(folder.json("info chomp:8x10 --counts")[79]["losses"], 1000);
    assert!(folder.stdout("info chomp:8x10 --counts").ends_with(" 1,000\n"));
    folder.refuses("info cram:3x3 --counts", 2, &["Chomp"]);
}

#[test]
fn reachable_cram_holds_the_balanced_positions_and_refuses_the_rest() {
    let folder = Folder::new();
    // The nimbers of the empty boards are published.
    for (size, positions, nimber) in [("3x6", 48_620, 4), ("4x5", 184_756, 2), ("3x5", 6435, 1)] {
        let words = format!("cram:{size},reachable --metric nimber");
        assert_eq!(folder.json(&format!("generate {words}"))["positions"], positions);
        assert_eq!(folder.json(&format!("probe {words}"))["nimber"], nimber);
    }
    let (balanced, unbalanced) = ("xx../..../..../..../....", "x.x./..../..../..../....");
    assert_eq!(folder.json(&format!("probe cram:5x4 {balanced} --no-moves"))["source"], "table");
    assert_eq!(folder.json(&format!("probe cram:5x4 {unbalanced} --no-moves"))["source"], "solved");
    let reason = ["cannot reach", "2 black and 0 white"];
    folder.refuses(&format!("probe cram:5x4,reachable {unbalanced}"), 2, &reason);
    folder.refuses("probe cram:6x7,reachable --time 0", 1, &["generate cram:6x7,reachable"]);
    // Without its cut-off corner, this position is not balanced.
    let cornered = ".xx..../xx...../......./......./......./.......";
    folder.refuses(
        &format!("probe cram:6x7 {cornered} --time 0"),
        1,
        &["generate cram:6x7,reachable"],
    );
    folder.refuses("generate cram:6x7", 2, &["36 cells", "cram:6x7,reachable"]);
    folder.refuses("generate cram:8x8,reachable", 2, &["limited to 49 cells"]);
    folder.refuses("generate domineering:4x4,reachable", 2, &["no option"]);
}
