//! Misère and solid Chomp: their answers, their notation, and that each keeps to its own tables.

use serde_json::json;

use crate::support::Folder;

#[test]
fn solid_chomp_has_its_known_counts_whichever_way_it_lies() {
    let folder = Folder::new();
    for (size, positions, losses) in [
        ("2x2x2", 19, 5),
        ("2x2x3", 49, 9),
        ("2x3x2", 49, 9),
        ("3x2x2", 49, 9),
        ("3x3x3", 979, 150),
    ] {
        folder.assert_counts(&format!("chomp:{size}"), positions, losses);
    }
}

/// The bar is solved by the kernel, and the block by the general solver from rules of its own.
#[test]
fn a_block_of_one_layer_is_a_bar() {
    let folder = Folder::new();
    for (play, metric) in [("", "distance"), (",misere", "distance"), (",misere", "nimber")] {
        let rows = |size: &str| {
            let export = folder.stdout(&format!("export chomp:{size}{play} --metric {metric}"));
            let mut rows: Vec<String> = export.lines().map(str::to_owned).collect();
            rows.sort();
            rows
        };
        assert_eq!(rows("1x4x5"), rows("4x5"), "{play} {metric}");
    }
}

#[test]
fn no_table_answers_for_another_variant() {
    for stored in ["chomp:5x5", "chomp:5x5,misere", "chomp:1x5x5"] {
        let folder = Folder::with_tables(&[stored]);
        for (spec, position, outcome, host) in [
            ("chomp:2x3", "2", "win", "chomp:5x5"),
            ("chomp:2x3,misere", "2", "loss", "chomp:5x5,misere"),
            ("misere-chomp:2x3", "1", "win", "chomp:5x5,misere"),
            ("chomp:1x5x5,misere", "2", "loss", "none"),
        ] {
            let answer = folder.json(&format!("probe {spec} {position}"));
            assert_eq!(answer["outcome"], outcome, "{spec} beside {stored}");
            assert_eq!(answer["source"] == "table", stored == host, "{spec} beside {stored}");
        }
    }
}

/// One row is a Nim heap of one square less, and in misère play the only losing heap is 1.
#[test]
fn openings_and_counts_follow_the_kind_of_play() {
    let folder = Folder::with_tables(&["chomp:4x4", "chomp:1x3,misere"]);
    let openings = folder.json("info chomp:1x3,misere --openings");
    let bites = openings.as_array().unwrap().iter().map(|it| &it["bites"]);
    assert!(bites.eq(&[json!([]), json!([]), json!(["r1c3"])]), "{openings}");
    let counts = folder.json("info chomp:1x3,misere --counts");
    let losses = counts.as_array().unwrap().iter().map(|it| &it["losses"]);
    assert!(losses.eq(&[json!(0), json!(1), json!(1)]), "{counts}");
    folder.generate("chomp:2x2x2");
    folder.rejects("info chomp:2x2x2 --openings", "chomp:2x2x2 has no openings");
    folder.rejects("info chomp:2x2x2 --counts", "chomp:2x2x2 has no openings or counts");
    folder.rejects("prove chomp-first-wins:3x3,misere", "no option `misere`");
}

#[test]
fn a_block_is_read_and_its_faults_are_named() {
    let folder = Folder::new();
    let answer = folder.json("probe chomp:3x3x3 3,3,2/3,1/1");
    let moves = answer["moves"].as_array().unwrap();
    let bite = moves.iter().find(|it| it["move"] == "l2r1c2").unwrap();
    assert_eq!((moves.len(), &bite["position"]), (12, &json!("3,3,2/1,1/1")));
    for spelling in ["Chomp:3X3X3 3,3,2/3,1,0/1,0,0", "chomp:3*3*3 3;3;2|3;1|1/0/"] {
        assert_eq!(folder.json(&format!("probe {spelling}")), answer, "{spelling}");
    }
    for (words, cause) in [
        ("2x2x2 1/2", "layer 2 has a cube where layer 1 has none"),
        ("3x2x2 2/0/1", "layer 3 has a cube where layer 2 has none"),
        ("2x2x2 2/1,2", "in layer 2, row 2 is longer"),
        ("2x2x2 2//1", "in layer 2, its row lengths are missing"),
        ("2x2x2 3", "does not fit in 2 columns"),
        ("2x2x2 1/1/1", "3 layers"),
        ("2x2x2 0", "empty"),
        ("2x0x2", "at least one"),
        ("2x2x2x2", "LAYERSxROWSxCOLUMNS"),
        ("1x1x1001", "limited to 1000"),
        ("1000x1000x1000", "limited to 1e12 shapes"),
    ] {
        folder.rejects(&format!("probe chomp:{words}"), cause);
    }
}

/// Connect Four's moves all lead to the next tier, and those of a block to any later one.
#[test]
fn a_dry_run_allows_for_moves_that_lead_to_many_tiers() {
    let folder = Folder::new();
    let plan = folder.json("generate chomp:4x4x5 --dry-run --threads 1");
    // A run takes about twelve seconds.
    assert!((6.0..24.0).contains(&plan["seconds"].as_f64().unwrap()), "{plan}");
}
