//! What each command prints, and how it ends.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Folder, streams, text};

fn positions_of(line: &Value) -> Vec<&str> {
    line.as_array().unwrap().iter().map(|step| step["position"].as_str().unwrap()).collect()
}

#[test]
fn a_probe_gives_the_documented_object() {
    let folder = Folder::new();
    folder.generate("chomp:2x3");
    let mut answer = folder.json("probe chomp:2x3");
    let moves = answer["moves"].take();
    let expected = json!({"game": "chomp:2x3", "position": "3,3", "outcome": "win", "finished": false, "source": "table", "moves": null});
    assert_eq!(answer, expected);
    assert_eq!(moves[0], json!({"move": "r2c3", "position": "3,2", "outcome": "win"}));
    assert_eq!(moves.as_array().unwrap().len(), 5);
    assert!(folder.json("probe chomp:2x3 --no-moves").get("moves").is_none());
    assert!(
        folder
            .stdout("probe chomp:2x3 3,2")
            .contains("2  o o\n1  * o o\n   1 2 3\n\nloss for the player to move")
    );
}

#[test]
fn finished_games_name_their_winner() {
    let folder = Folder::new();
    for (words, outcome, winner) in [
        ("tictactoe:3x3 XXX/OO./...", "loss", json!("X")),
        ("tictactoe:3x3,misere XXX/OO./...", "win", json!("O")),
        ("tictactoe:3x3 XOX/XOO/OXX", "draw", json!(null)),
        ("tictactoe:3x3x3 XXX/OO./...//.../.../...//.../.../...", "loss", json!("X")),
        ("domineering:2x2 ../xx:v", "loss", json!("horizontal")),
    ] {
        let answer = folder.json(&format!("probe {words}"));
        assert_eq!(
            [&answer["outcome"], &answer["finished"], &answer["winner"]],
            [&json!(outcome), &json!(true), &winner],
            "{words}"
        );
    }
}

#[test]
fn distances_rank_the_moves_and_give_the_length_of_the_line() {
    let folder = Folder::new();
    for words in [
        "chomp:4x5",
        "cram:3x4,misere",
        "domineering:3x4",
        "knight:3x4",
        "divisor:60",
        "tictactoe:3x3 X../O../...",
    ] {
        let answer = folder.json(&format!("probe {words} --metric distance --line"));
        assert_eq!(answer["distance"], positions_of(&answer["line"]).len(), "{words}");
        let rank =
            |step: &Value| match (step["outcome"].as_str().unwrap(), step["distance"].as_i64()) {
                ("win", Some(distance)) => (0, distance),
                ("draw", None) => (1, 0),
                (_, distance) => (2, -distance.unwrap()),
            };
        assert!(answer["moves"].as_array().unwrap().iter().map(rank).is_sorted(), "{words}");
    }
}

#[test]
fn a_metric_that_does_not_apply_is_refused_with_the_reason() {
    let folder = Folder::new();
    folder.refuses("generate domineering:3x3 --metric nimber", 2, &["different moves"]);
    folder.refuses("probe tictactoe:3x3 --metric nimber", 2, &["no nimbers"]);
    folder.refuses("generate knight-tour:3x4 --metric distance", 2, &["one player"]);
    folder.refuses(
        "probe chomp:3x3 --count",
        2,
        &["does not apply to `chomp:3x3`; leave out --count"],
    );
    assert!(folder.files().is_empty());
}

#[test]
fn other_tables_answer_only_under_the_same_rules() {
    let (folder, empty) = (Folder::new(), Folder::new());
    for words in [
        "chomp:6x9 --metric nimber",
        "cram:4x5 --metric distance",
        "domineering:3x5",
        "knight:4x5",
        "divisor:100",
    ] {
        folder.generate(words);
    }
    for (words, source) in [
        ("chomp:9x5", "table"),
        ("chomp:40x40 9,4,2", "table"),
        ("chomp:7x7", "solved"),
        ("chomp:5x5 --metric distance", "solved"),
        ("cram:5x3", "table"),
        ("cram:3x3,misere", "solved"),
        ("domineering:4x2", "table"),
        ("domineering:5x3 start:h", "table"),
        ("knight:5x3", "table"),
        ("knight-tour:3x4", "solved"),
        ("divisor:50", "solved"),
    ] {
        let (mut answer, mut alone) =
            (folder.json(&format!("probe {words}")), empty.json(&format!("probe {words}")));
        assert_eq!(answer["source"].take(), source, "{words}");
        alone["source"].take();
        assert_eq!(answer, alone, "{words}");
    }
    assert!(empty.files().is_empty());
}

#[test]
fn a_missing_table_gets_the_command_that_makes_it() {
    let folder = Folder::new();
    folder.refuses("probe chomp:20x20", 1, &["tablebase generate chomp:20x20 --dir"]);
    folder.refuses("probe cram:5x7 --time 0", 1, &["tablebase generate cram:5x7 --dir"]);
    folder.refuses(
        "probe cram:5x7 --metric nimber --time 0",
        1,
        &["tablebase generate cram:5x7 --metric nimber"],
    );
    folder.refuses("info chomp:3x3", 1, &["tablebase generate chomp:3x3"]);
}

#[test]
fn a_table_too_large_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.refuses("generate chomp:29x29", 1, &["trillion positions", "of disk", "free"]);
    folder.refuses("generate chomp:100x100", 1, &["9.1e58 positions"]);
    folder.refuses(
        "generate cram:6x6 --memory 4M",
        1,
        &["the cap is 4.19 MB", "the least that would do is --memory"],
    );
    folder.refuses("generate cram:7x7", 2, &["limited to 36 cells"]);
    folder.refuses("generate chomp:3x3 knight:6x6", 2, &["limited to 30 cells"]);
    assert_eq!(folder.json("generate cram:6x6 --dry-run")["positions"], 1u64 << 36);
    assert_eq!(folder.json("generate tictactoe:3x3 --dry-run")["positions"], 4_536);
    assert!(folder.files().is_empty());
}

#[test]
fn cram_endgames_are_the_sum_of_their_parts() {
    let folder = Folder::new();
    let board = |free: &dyn Fn(usize, usize) -> bool| {
        let row = |row| {
            (0..32).map(|column| if free(row, column) { '.' } else { 'x' }).collect::<String>()
        };
        (0..32).map(row).collect::<Vec<_>>().join("/")
    };
    // 3x6 is 4, 5x4 is 2, and the bent strip of 39 cells is Dawson's Kayles, whose heap 39 is 0.
    let parts = board(&|row, column| {
        (row < 3 && column < 6)
            || ((10..15).contains(&row) && column >= 28)
            || (row == 31 && column < 20)
            || (row > 11 && column == 0)
    });
    let answer = folder.json(&format!("probe cram:32x32 {parts} --metric nimber --line"));
    assert_eq!([&answer["nimber"], &answer["source"]], [&json!(4 ^ 2), &json!("theory")]);
    assert_eq!(positions_of(&answer["line"]).len() % 2, 1);
    for step in answer["moves"].as_array().unwrap().iter().step_by(20) {
        let reached = folder.json(&format!(
            "probe cram:32x32 {} --metric nimber --no-moves",
            step["position"].as_str().unwrap()
        ));
        assert_eq!(reached["nimber"], step["nimber"]);
    }
    let too_large = board(&|row, column| (row < 2 && column < 2) || (row > 20 && column > 24));
    folder.refuses(&format!("probe cram:32x32 {too_large}"), 2, &["r22c26", "77 free cells"]);
    let needs_table = board(&|row, column| (row < 2 && column < 2) || (row > 25 && column > 25));
    folder.refuses(
        &format!("probe cram:32x32 {needs_table}"),
        1,
        &["r27c27", "generate cram:6x6 --metric nimber"],
    );
}

#[test]
fn tours_are_real_tours() {
    let folder = Folder::new();
    for (size, squares, closed) in
        [("5x5", 25, false), ("8x8", 64, true), ("4x20", 80, false), ("30x31", 930, true)]
    {
        let answer = folder.json(&format!(
            "probe knight-tour:{size} --line --no-moves{}",
            if closed { " --closed" } else { "" }
        ));
        let square = |step: &Value| {
            let (row, column) = step["move"].as_str().unwrap()[1..].split_once('c').unwrap();
            [row, column].map(|it| it.parse::<i32>().unwrap())
        };
        let mut tour: Vec<_> = answer["line"].as_array().unwrap().iter().map(square).collect();
        tour.extend(closed.then_some(tour[0]));
        assert!(
            tour.windows(2).all(|it| ((it[0][0] - it[1][0]) * (it[0][1] - it[1][1])).abs() == 2),
            "{size}"
        );
        assert_eq!(std::collections::HashSet::<_>::from_iter(tour).len(), squares);
    }
    assert!(folder.stdout("probe knight-tour:3x4 --line").contains("the tour:\n1   1  4  7 10\n"));
    assert_eq!(folder.json("probe knight-tour:7x7 --closed --line")["line"], json!([]));
    folder.refuses("probe knight-tour:8x8 --count", 2, &["limited to 30"]);
}

#[test]
fn export_lists_each_class_or_every_position() {
    let folder = Folder::new();
    folder.generate("chomp:2x3");
    assert_eq!(
        folder.stdout("export chomp:2x3 --only loss"),
        "position,outcome\n1,loss\n\"2,1\",loss\n\"3,2\",loss\n"
    );
    for (words, classes, header) in [
        ("cram:3x3 --metric nimber", 102, "position,outcome,nimber"),
        ("tictactoe:3x3 --metric distance", 630, "position,outcome,distance"),
        ("knight:2x3", 53, "position,outcome"),
    ] {
        let positions = folder.json(&format!("generate {words}"))["positions"].as_u64().unwrap();
        let (folded, all) = (
            folder.stdout(&format!("export {words}")),
            folder.stdout(&format!("export {words} --all")),
        );
        assert_eq!(
            (folded.lines().next(), folded.lines().count() - 1),
            (Some(header), classes),
            "{words}"
        );
        assert_eq!(
            std::collections::HashSet::<_>::from_iter(all.lines().skip(1)).len() as u64,
            positions,
            "{words}"
        );
    }
}

#[test]
fn verify_gives_a_receipt_that_a_seed_repeats() {
    let folder = Folder::new();
    let info = folder.json("generate chomp:9x9");
    let receipt = folder.json("verify chomp:9x9");
    assert_eq!(
        [&receipt["values_digest"], &receipt["stored_values"]],
        [&info["values_digest"], &info["positions"]]
    );
    assert_eq!(receipt["sha256"], folder.json("info chomp:9x9")["sha256"]);
    let sample = folder.json("verify chomp:9x9 --sample 1,000");
    assert_eq!(
        sample,
        folder
            .json(&format!("verify chomp:9x9 --sample 1000 --threads 1 --seed {}", sample["seed"]))
    );
    assert!(sample["random_losses"].as_u64().unwrap() > 400);
}

#[test]
fn a_batch_is_answered_as_it_arrives_and_goes_on_after_a_bad_line() {
    let folder = Folder::new();
    let mut command = folder.command("probe chomp:3x3 --batch - --json --no-moves");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, field, expected) in [
        ("1", "outcome", json!("loss")),
        ("2,3", "input_line", json!(2)),
        ("2,2", "outcome", json!("win")),
    ] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&answers.next().unwrap().unwrap()).unwrap()[field],
            expected
        );
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    folder.generate("chomp:10x10");
    let mut child = folder
        .command("export chomp:10x10")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
}

#[test]
fn every_command_shows_examples_and_every_game_has_one_that_works() {
    let folder = Folder::new();
    let help = folder.stdout("--help");
    let commands =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    for command in commands
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
    {
        assert!(
            command == "help"
                || folder
                    .stdout(&format!("{command} --help"))
                    .contains(&format!("tablebase {command}")),
            "{command}"
        );
    }
    for game in folder.json("games").as_array().unwrap() {
        let [spec, position] =
            ["example_spec", "example_position"].map(|it| game[it].as_str().unwrap());
        let mut probe = folder.program();
        probe.current_dir(env!("CARGO_MANIFEST_DIR")).args(["probe", spec, position, "--json"]);
        assert_eq!(
            serde_json::from_str::<Value>(&streams(0, &mut probe)[0]).unwrap()["position"],
            position
        );
    }
}
