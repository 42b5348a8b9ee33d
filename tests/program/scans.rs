use crate::support::Folder;

#[test]
fn a_b_file_has_the_nimbers_of_kayles() {
    let nimbers = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6].iter().enumerate();
    let expected: String = nimbers.map(|(heap, nimber)| format!("{heap} {nimber}\n")).collect();
    assert_eq!(
        Folder::new().stdout("scan octal:0..11,code=0.77 --metric nimber --b-file"),
        expected
    );
}

#[test]
fn a_doubt_about_a_file_is_named_once_with_its_spec() {
    let folder = Folder::new();
    folder.save("game1", "a,b");
    folder.save("game2", "a,b\nb,c\nd = win");
    let [_, said] = folder.streams(0, "scan graph:game1..2 --quiet");
    assert!(said.starts_with("warning: graph:game2: ") && said.lines().count() == 1, "{said}");
}

#[test]
fn two_ranges_make_a_grid() {
    let grid = Folder::new().stdout("scan cram:3..4x4..5 --metric nimber");
    assert_eq!(grid, "   4  5\n3  1  1\n4  0  2\n");
}

#[test]
fn each_size_answers_as_a_probe_would() {
    let folder = Folder::new();
    for (game, first) in [("coins:", 1), ("multiply:", 15), ("triangle:", 1), ("chomp:2x", 1)] {
        let answers = folder.json_lines(&format!("scan {game}{first}..{}", first + 7));
        let probes: Vec<_> =
            (first..first + 8).map(|it| folder.json(&format!("probe {game}{it}"))).collect();
        assert_eq!(answers, probes);
    }
}

#[test]
fn one_stored_table_answers_every_size() {
    let folder = Folder::new();
    folder.stdout("generate coins:70");
    for (size, answer) in (2_u32..).zip(folder.json_lines("scan coins:2..69 --no-moves")) {
        assert_eq!(answer["source"], "table");
        assert_eq!(answer["outcome"] == "loss", size.is_power_of_two());
    }
}

#[test]
fn a_size_without_a_table_is_marked_and_the_rest_go_on() {
    let folder = Folder::new();
    let [output, message] = folder.streams(1, "scan multiply:999999999..1000000000 --time 0");
    assert_eq!(output.matches('?').count(), 2);
    assert!(message.contains("tablebase generate multiply:1000000000"), "{message}");
    folder.rejects("scan coins:5", "FIRST..LAST");
    folder.rejects("scan coins:0..5", "from 1");
    folder.rejects("scan cram:1..2x1..2 --b-file", "one range");
}

#[test]
fn rows_come_as_they_are_solved_and_a_closed_pipe_ends_the_scan() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = Folder::new();
    let mut command = folder.command("scan divisor:2..100000");
    let mut scan = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let rows = BufReader::new(scan.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first: Vec<String> = rows.take(3).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(first, ["sizeoutcome", "2loss", "3win"]);
    let ended = scan.wait_with_output().unwrap();
    assert!(ended.status.success() && crate::support::text(&ended.stderr).contains("sizes"));
}
