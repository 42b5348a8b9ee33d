use serde_json::json;

use crate::support::Folder;

#[test]
fn every_game_generates_verifies_and_reads_its_export_back() {
    let folder = Folder::new();
    for (spec, refused) in [
        ("multiply:1000", ""),
        ("coins:70", ""),
        ("coins:1", ""),
        ("blackboard:9,10", "nimber"),
        ("triangle:18", ""),
        ("triangle:1", ""),
        ("row:8,15,3,7,0,99999999999999,2", "nimber"),
        ("subtraction:300,take=1+3+4", ""),
        ("octal:60,code=4.137", "distance"),
        ("nim:3,0,7,3", ""),
        ("nim:3,4,5,misere", ""),
        ("subtraction:90,take=2+5,misere", ""),
        ("octal:9,code=4.137,misere", ""),
    ] {
        for metric in ["outcome", "distance", "nimber"] {
            let game = format!("{spec} --metric {metric}");
            if metric == refused {
                folder.rejects(&format!("generate {game}"), "because");
                continue;
            }
            let positions = folder.json(&format!("generate {game}"))["positions"].take();
            folder.stdout(&format!("verify {game}"));
            let rows = folder.stdout(&format!("export {game} --all"));
            folder.save("rows.csv", &rows);
            let answers = folder.json_lines(&format!("probe {game} --batch rows.csv --no-moves"));
            assert_eq!(positions, answers.len(), "{game}");
            for (row, answer) in rows.lines().skip(1).zip(answers) {
                let [position, outcome] =
                    ["position", "outcome"].map(|it| answer[it].as_str().unwrap());
                assert!(
                    row.replace('"', "").starts_with(&format!("{position},{outcome}")),
                    "{game}: {row}"
                );
            }
        }
    }
}

#[test]
fn ukodus_has_every_legal_grid() {
    let folder = Folder::new();
    assert_eq!(folder.json("generate ukodus:4")["positions"], 61_556_225);
    folder.stdout("verify ukodus:4 --sample 500");
    assert_eq!(folder.json("probe ukodus:4")["outcome"], "loss");
    let answer = folder.json("probe ukodus:4 0300|0000|0000|0000");
    let half_turn = answer["moves"].as_array().unwrap().iter().find(|it| it["move"] == "r4c3=3");
    assert_eq!(half_turn.unwrap()["outcome"], "win");
}

#[test]
fn a_row_has_the_margin_of_plain_search() {
    fn margin(coins: &[i64]) -> i64 {
        let left = coins.split_first().map(|(coin, rest)| coin - margin(rest));
        let right = coins.split_last().map(|(coin, rest)| coin - margin(rest));
        left.max(right).unwrap_or(0)
    }
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(3));
    for length in 1..14 {
        let largest = if length % 2 == 0 { 3 } else { 1 << 40 };
        let coins: Vec<i64> = (0..length).map(|_| random.i64(0..largest)).collect();
        let lines: String = coins.iter().map(|coin| format!("{coin}\r\n")).collect();
        folder.save("Coins.csv", format!("\u{feff}value\r\n{lines}"));
        let (answer, expected) = (folder.json("probe row:Coins.csv --line"), margin(&coins));
        assert_eq!(
            (&answer["margin"], &answer["moves"][0]["margin"]),
            (&json!(expected), &json!(expected))
        );
        assert_eq!(answer["line"].as_array().unwrap().len(), length);
        let level = folder.json(&format!("probe row:Coins.csv 1..{length},{}", -expected));
        assert_eq!(level["outcome"], "draw");
    }
    folder.save("Coins.csv", "5\n1,250\n7\n");
    folder.rejects("probe row:Coins.csv", "line 2");
}

#[test]
fn info_reports_a_period_once_the_table_proves_it() {
    let folder = Folder::new();
    for (spec, period, from) in [
        ("octal:100000,code=0.77", json!(12), json!(71)),
        ("octal:167,code=0.77", json!(12), json!(71)),
        ("octal:166,code=0.77", json!(null), json!(null)),
        ("octal:1000000,code=.16", json!(149_459), json!(105_351)),
        ("octal:1000000,code=.56", json!(144), json!(326_640)),
        ("octal:400,code=0.137", json!(34), json!(52)),
        ("subtraction:10,take=1+3+4", json!(7), json!(0)),
        ("subtraction:9,take=1+3+4", json!(null), json!(null)),
    ] {
        folder.stdout(&format!("generate {spec} --metric nimber"));
        let info = folder.json(&format!("info {spec} --metric nimber"));
        assert_eq!((&info["period"], &info["period_from"]), (&period, &from), "{spec}");
    }
    let sum = folder.json("probe octal:11,code=.77 11,5,3 --metric nimber");
    assert_eq!(sum["nimber"], 6 ^ 4 ^ 3);
}

/// The sizes reach past the point where the solver starts to copy a period.
#[test]
fn random_octal_games_agree_with_their_rules() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(7));
    for _ in 0..20 {
        let spec = format!("octal:400,code={}.{:03o}", 4 * random.u8(..2), random.u16(..512));
        folder.stdout(&format!("generate {spec}"));
        folder.stdout(&format!("verify {spec}"));
    }
}

#[test]
fn known_starts_and_finished_games() {
    let folder = Folder::new();
    for (probe, outcome, finished) in [
        ("blackboard:10,10", "loss", false),
        ("blackboard:1,1", "win", false),
        ("blackboard:1,0", "win", true),
        ("coins:1", "loss", true),
        ("triangle:1", "loss", true),
        ("multiply:1000 1200", "loss", true),
        ("row:4,4", "draw", false),
    ] {
        let answer = folder.json(&format!("probe {probe}"));
        assert_eq!(
            (&answer["outcome"], &answer["finished"]),
            (&json!(outcome), &json!(finished)),
            "{probe}"
        );
    }
}

#[test]
fn settings_are_read_however_they_are_typed() {
    let tables = tablebase::Tablebase::new(Folder::new().path());
    for (typed, standard) in [
        ("Subtraction: 20, take = 4 3 1", "subtraction:20,take=1+3+4"),
        ("subtraction:20,take={1,3-4}", "subtraction:20,take=1+3+4"),
        ("OCTAL:20;CODE=0,770", "octal:20,code=0.77"),
        ("octal:20,code=4", "octal:20,code=4.0"),
        ("Kayles:20", "octal:20,code=0.77"),
        ("dawson:20", "octal:20,code=0.07"),
        ("Nim: 3 + 4 + 5", "nim:3,4,5"),
        ("row:[8, 15, 3]", "row:8,15,3"),
    ] {
        assert_eq!(tables.open(typed).unwrap().probe("start").unwrap().game, standard);
    }
}

#[test]
fn bad_input_names_its_cause() {
    let folder = Folder::new();
    folder.save("long", "1\n".repeat(5001));
    for (probe, cause) in [
        ("multiply:1", "from 2"),
        ("coins:10001", "to 10000"),
        ("coins:9 10,1", "coins left"),
        ("blackboard:0,0", "from 1"),
        ("triangle:201", "to 200"),
        ("triangle:6 1,2,3,4,5,6", "do not enclose"),
        ("triangle:7 3", "cannot be reached"),
        ("ukodus:16", "ukodus-mirror:16"),
        ("ukodus:4 1.../.1../..../....", "r2c2 repeats"),
        ("row:long", "5000 coins"),
        ("row:1,2 2..1", "last place"),
        ("subtraction:9", "take="),
        ("subtraction:9,take=0+1", "from 1"),
        ("octal:1000001,code=0.77", "to 1000000"),
        ("octal:9,code=77", "no point"),
        ("kayles:9,code=0.7", "no option"),
        ("nim:3,4,5 5,5", "do not fit"),
        ("nim:3,4 1,1,1", "do not fit"),
        ("octal:9,code=0.78", "digits 0 to 7"),
    ] {
        folder.rejects(&format!("probe {probe}"), cause);
    }
}

#[test]
fn nim_by_theory_agrees_with_its_tables() {
    for game in ["nim:3,4,5,1 --metric nimber", "nim:3,4,5,1,misere"] {
        let (solved, bare) = (Folder::new(), Folder::new());
        solved.stdout(&format!("generate {game}"));
        let rows = solved.stdout(&format!("export {game}"));
        let [stored, by_theory] = [(solved, "table"), (bare, "theory")].map(|(folder, source)| {
            folder.save("rows.csv", &rows);
            let mut answers = folder.json_lines(&format!("probe {game} --batch rows.csv"));
            answers.iter_mut().for_each(|answer| assert_eq!(answer["source"].take(), source));
            answers
        });
        assert_eq!((stored.len(), stored), (240, by_theory), "{game}");
    }
}

#[test]
fn nim_needs_no_table() {
    let folder = Folder::new();
    assert_eq!(folder.moves("nim:3,4,5", "win"), ["3>1"]);
    assert_eq!(folder.json("probe nim:3,4,5 5,2")["position"], "0,2,5");
    assert_eq!(folder.json("probe nim:3,4,5 2,2 --metric distance")["distance"], 4);
    let large = "nim:1000000,999999,123456";
    let answer = folder.json(&format!("probe {large} --no-moves --metric nimber"));
    assert_eq!(answer["nimber"], 1_000_000 ^ 999_999 ^ 123_456);
    folder.rejects(&format!("generate {large}"), "limited to");
}

#[test]
fn an_octal_game_with_no_rare_values_is_not_solved_on_the_spot() {
    Folder::new().refuses("probe octal:1000000,code=.007 --no-moves", 1, &["generate"]);
}
