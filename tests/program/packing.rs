//! Packing games from files, and Cram and Domineering on shapes, cylinders and tori.

use crate::support::Folder;

const CROSS: &str = "xx...xx/xx...xx/......./......./......./xx...xx/xx...xx";

/// Straight pieces of one length, with `sides` before those that lie down and those across.
fn straight_pieces([rows, columns]: [usize; 2], length: usize, sides: [&str; 2]) -> String {
    let mut file = String::new();
    for (side, (down, across)) in sides.into_iter().zip([(1, 0), (0, 1)]) {
        for row in 1..=rows - down * (length - 1) {
            for column in 1..=columns - across * (length - 1) {
                let cell = |at: usize| format!(" r{}c{}", row + down * at, column + across * at);
                file += &format!("{side}{}\n", String::from_iter((0..length).map(cell)));
            }
        }
    }
    file
}

fn nimber(folder: &Folder, spec: &str) -> serde_json::Value {
    folder.json(&format!("probe {spec} --metric nimber --no-moves"))["nimber"].take()
}

#[test]
fn the_variants_have_their_known_nimbers() {
    let folder = Folder::new();
    for (size, expected) in [([3, 3], 1), ([3, 4], 0), ([4, 4], 0), ([4, 5], 0)] {
        folder.save("trominoes", straight_pieces(size, 3, ["", ""]));
        assert_eq!(nimber(&folder, "packing:trominoes"), expected, "{size:?}");
    }
    for (size, expected) in [("3x3", 0), ("3x4", 0), ("3x5", 1), ("4x4", 0)] {
        assert_eq!(nimber(&folder, &format!("cram:{size},torus")), expected, "{size}");
    }
    for ([rows, columns], expected) in
        [([3, 3], 1), ([3, 4], 0), ([3, 5], 0), ([3, 6], 1), ([4, 4], 0), ([4, 5], 0)]
    {
        folder.save("dominoes", straight_pieces([rows, columns], 2, ["", ""]));
        for spec in [&format!("cram:{rows}x{columns},misere"), "misere-packing:dominoes"] {
            assert_eq!(nimber(&folder, spec), expected, "{spec} on {rows}x{columns}");
        }
    }
}

#[test]
fn a_file_that_spells_out_a_game_has_its_counts() {
    let folder = Folder::new();
    folder.save("cram", straight_pieces([4, 5], 2, ["", ""]));
    folder.assert_counts("packing:cram", 1 << 20, 314_178);
    folder.save("domineering", straight_pieces([4, 4], 2, ["left:", "right:"]));
    let stages = |spec: &str| folder.json(&format!("stats {spec}"))["stages"].take();
    assert_eq!(stages("packing:domineering"), stages("domineering:4x4"));
    assert_eq!(stages("misere-packing:domineering"), stages("domineering:4x4,misere"));
    folder.rejects("generate packing:domineering --metric nimber", "different moves");
}

#[test]
fn a_table_answers_for_its_own_variant_only() {
    let folder = Folder::new();
    let specs = ["", ",misere", ",cylinder", ",torus", ",misere,torus", ",shape=x.../..../...."];
    for game in ["cram", "domineering"] {
        let specs = specs.map(|options| format!("{game}:3x4{options}"));
        for (stored, spec) in specs.iter().enumerate() {
            let file = folder.generate(spec);
            for other in [&specs[0], &specs[(stored + 1) % specs.len()], spec] {
                let source = folder.json(&format!("probe {other} x.../xxxx/...."))["source"].take();
                assert_eq!(source == "table", other == spec, "{other} beside {spec}");
            }
            std::fs::remove_file(folder.path().join(file)).unwrap();
        }
    }
    folder.save("game", "a b\nb c");
    folder.generate("packing:game");
    assert_eq!(folder.json("probe packing:game")["source"], "table");
    assert_eq!(folder.json("probe misere-packing:game")["source"], "solved");
    folder.save("game", "a b\nb c\nc a");
    assert_eq!(folder.json("probe packing:game")["source"], "solved");
}

#[test]
fn theory_follows_the_joined_edges_or_is_not_used() {
    let folder = Folder::new();
    let ends = format!(".xxxxxx.{}", "/xxxxxxxx".repeat(7));
    for (options, outcome) in [("", "loss"), (",cylinder", "win"), (",torus", "win")] {
        let answer = folder.json(&format!("probe cram:8x8{options} {ends} --why"));
        assert_eq!(answer["outcome"], outcome, "{options}");
    }
    // A ring of four is lost, and a strip of four is won.
    assert_eq!(nimber(&folder, "cram:1x4,cylinder"), 0);
    assert_eq!(nimber(&folder, "cram:1x44,cylinder"), u64::from(nimber(&folder, "cram:1x42") == 0));
    assert_eq!(folder.json(&format!("probe domineering:8x8,torus {ends}:h"))["outcome"], "win");
    assert_eq!(folder.json(&format!("probe cram:8x8,torus,misere {ends}"))["outcome"], "loss");
    folder.rejects("probe domineering:7x7,misere --time 0", "limited to 36 cells");
    for options in ["misere", "cylinder"] {
        folder.rejects(&format!("probe domineering:3x3,{options} --value"), "--value");
    }
    assert_eq!(folder.json("probe domineering:2x2,shape=.x/.. --value")["value"], "*");
}

#[test]
fn a_shape_counts_only_its_cells_and_keeps_its_holes() {
    let folder = Folder::new();
    let plan = folder.json(&format!("generate cram:7x7,shape={CROSS} --dry-run"));
    assert_eq!(plan["positions"], 1u64 << 33);
    assert_eq!(folder.json("probe Cram:2x2,~shape~=~#.|..")["game"], "cram:2x2,shape=x./..");
    assert_eq!(folder.json("probe cram:2x2,shape=../..")["game"], "cram:2x2");
    for (words, cause) in [
        ("probe cram:2x2,shape=x./.. ../..", "r1c1 is free, but the shape has no cell there"),
        ("probe cram:2x2,shape=x./...", "the shape: row 2 has 3 cells"),
        ("probe cram:2x2,shape=xx/xx", "the shape has no cell"),
        ("probe cram:3x3,torus,cylinder", "not both"),
        ("probe cram:3x3,torus,reachable", "plain rectangles"),
        ("generate cram:7x7,torus", "limited to 36 cells, and this board has 49"),
    ] {
        folder.rejects(words, cause);
    }
}

#[test]
fn a_shape_is_read_from_a_file_and_named_by_its_cells() {
    let folder = Folder::new();
    folder.generate("cram:3x3,misere,shape=xx./x../...");
    for picture in ["##.\n#..\n...\n", "\u{feff}# A stair\r\n\r\n# # .  # top\r\nx,.,.\r\n. . ."] {
        folder.save("My Boards/Stair.txt", picture);
        let answer = folder.json("probe cram:3x3,shape=My~Boards/Stair.txt,misere");
        assert_eq!(answer["game"], "cram:3x3,misere,shape=xx./x../...");
        assert_eq!(answer["source"], "table");
    }
    folder.rejects("probe cram:3x4,shape=My~Boards/Stair.txt", "row 1 has 3 cells, not 4");
    folder.rejects("probe cram:2x2,shape=.o/..", "or draw the board");
    let spec = format!("domineering:3x3,shape={}", folder.at("My Boards/Stair.txt").display());
    let tables = tablebase::Tablebase::new(folder.path());
    assert!(tables.table(&spec).is_ok());
    let refusal = tables.read_files(false).table(&spec).unwrap_err().to_string();
    assert!(refusal.contains("name no file"), "{refusal}");
}

#[test]
fn moves_and_lines_on_large_boards_follow_from_the_parts() {
    let folder = Folder::new();
    // A strip that winds, a straight one and a square, on a board too large for a table.
    let rows = "........./xxxxxxxx./........./.xxxxxxxx/.......x./xxxxxxxx./..xxxxxx./..xxxxxxx";
    for (words, field) in [
        (format!("cram:8x9 --metric nimber {rows}"), "nimber"),
        (format!("domineering:8x9 --value {rows}"), "value"),
    ] {
        let answer = folder.json(&format!("probe {words}"));
        let moves = answer["moves"].as_array().unwrap();
        let reached = moves.iter().map(|it| format!("{}\n", it["position"].as_str().unwrap()));
        folder.save("batch", String::from_iter(reached));
        let batch = format!("probe {} --no-moves", words.replace(rows, "--batch batch"));
        let alone = Vec::from_iter(folder.json_lines(&batch).iter().map(|it| it[field].clone()));
        assert!(alone.len() > 5 && !alone[0].is_null());
        assert_eq!(Vec::from_iter(moves.iter().map(|it| it[field].clone())), alone);
    }
    let answer = folder.json("probe cram:1x400 --line --no-moves");
    let line = answer["line"].as_array().unwrap();
    assert_eq!(line.len() % 2 == 1, answer["outcome"] == "win");
    assert!(!line.last().unwrap()["position"].as_str().unwrap().contains(".."));
}
