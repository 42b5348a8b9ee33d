//! Input as people type and save it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, text};

#[test]
fn spellings_of_one_thing_get_one_answer() {
    let folder = Folder::new();
    for (clean, spellings) in [
        (
            "chomp:3x4 4,2",
            &[
                "CHOMP:3X4 (4,~2)",
                "Chomp~:~3~×~4 [4,2,0]",
                "chomp~3~by~4 4 2",
                "chomp:03x4 4;2;0;0;",
                "chomp3x4 \"4,2\"",
                "chomp:3x4 4\n2\n",
            ][..],
        ),
        (
            "cram:2x3,misere ..x/...",
            &[
                "Domination:2x3,~Misère ..#|...",
                "cram:2x3~misere .~.~X\r\n.~.~.",
                "misère~cram:2x3 ..x...",
                "cram:2x3,MISE\u{300}RE ..x/…",
            ],
        ),
        (
            "tictactoe:3x3 X../.O./...",
            &[
                "tic-tac-toe:3x3 x../.o./...",
                "Tic~Tac~Toe:3*3,normal X__ _0_ ___",
                "tictactoe:3x3 [X..,.O.,...]",
            ],
        ),
        (
            "domineering:2x2 ../..:h",
            &["domineering:2x2 ../..~:~H", "domineering:2x2 start:horizontal"],
        ),
        (
            "knight-tour:3x4 N.../..../....",
            &["Knight's~Tour:3x4 n...|....|....", "knight_tour:3x4 N.../..../..../"],
        ),
        (
            "divisor:12000 1000",
            &["divisor:12,000 1,000", "divisor:12_000 1e3", "divisor:~12000 1000.0"],
        ),
    ] {
        let expected = folder.json(&format!("probe {clean}"));
        for spelling in spellings {
            assert_eq!(folder.json(&format!("probe {spelling}")), expected, "{spelling}");
        }
    }
}

#[test]
fn bad_input_gets_its_cause_and_an_example() {
    let folder = Folder::new();
    for (words, phrases) in [
        ("chmop:3x3", &["did you mean `chomp`", "chomp:4x7"][..]),
        ("cram:3x3,misery", &["did you mean `misere`", "cram:3x3"]),
        ("divisor:9,misere", &["no option `misere`"]),
        ("chomp", &["size is missing", "chomp:4x7"]),
        ("chomp:0x5", &["at least one row"]),
        ("connect4:3x3x3", &["ROWSxCOLUMNS"]),
        ("chomp:99999999999999999999x2", &["too large"]),
        ("knight:65x3", &["limited to 64"]),
        ("tictactoe:4x7,line=4", &["limited to 27 cells"]),
        ("tictactoe:4294967296x4294967296", &["limited to 27 cells"]),
        ("tictactoe:0x3,line=3", &["at least one cell"]),
        ("tictactoe:9", &["ROWSxCOLUMNS"]),
        ("tictactoe:3x4", &["tictactoe:3x4,line=3"]),
        ("tictactoe:3x4,line=0", &["from 1 to 4, not 0"]),
        ("tictactoe:3x4,line=5", &["from 1 to 4, not 5"]),
        ("tictactoe:1x9,line=2 XX.XX.OOO", &["both sides have a line"]),
        ("divisor:1", &["from 2 to"]),
        ("divisor:12.345", &["decimals or thousands"]),
        ("divisor:100 101", &["from 2 to 100", "A good one is 2"]),
        ("chomp:3x3 2,3", &["row 2 is longer than row 1", "A good one is 3,3,3"]),
        ("chomp:3x3 3,0,1", &["row 3 is longer"]),
        ("chomp:3x3 4", &["does not fit"]),
        ("chomp:2x1000 1,000", &["leading zero"]),
        ("row:1,000,2,000", &["leading zero"]),
        ("chomp:3x3 0", &["empty"]),
        ("chomp:3x3 -1", &["not a whole number"]),
        ("cram:2x3 ../../..", &["not 2 rows of 3", ".../..."]),
        ("cram:2x3 .../..", &["row 2 has 2 cells"]),
        ("cram:2x2 .o/..", &["`o` is no cell"]),
        ("cram:2x2 ../..:h", &["same moves"]),
        ("domineering:2x2 ../..:left", &[":v or :h"]),
        ("knight:2x3 N../..N", &["two knights", "r1c1 and r2c3"]),
        ("cram:2x3 .x~..~..", &["looks like 3 rows of 2"]),
        ("connect4:2x3 [[.,.],[.,.],[X,O]]", &["looks like 3 rows of 2"]),
        ("quixo:3x3 X00/000/000:o", &["`0` may be an O or a blank"]),
        ("quixo:3x3 X../.../...:0", &[":x or :o"]),
        ("tictactoe:3x3 XO0/X../...", &["`0` may be an O or a blank"]),
        ("connect4:2x2 0X/X0", &["`0` may be an O or a blank"]),
        ("tictactoe:3x3 XX./.../...", &["2 X and 0 O"]),
        ("tictactoe:3x3 XXX/OOO/...", &["both sides have a line"]),
        ("tictactoe:3x3 XXX/OO./O..", &["after a line"]),
    ] {
        folder.refuses(&format!("probe {words}"), 2, phrases);
    }
}

#[test]
fn batch_files_read_alike_however_they_were_saved() {
    let folder = Folder::new();
    let answers = |spec: &str, bytes: &[u8]| {
        let file = folder.path().join("batch");
        fs::write(&file, bytes).unwrap();
        let output = folder.run(&format!("probe {spec} --no-moves --batch {}", file.display()));
        (text(&output.stdout), output.status.code())
    };
    let clean = ("3,2\tloss\n2,2\twin\n".to_owned(), Some(0));
    let utf16: Vec<u8> =
        "\u{feff}3,2\r\n2,2\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(answers("chomp:3x3", &utf16), clean);
    for saved in [
        "3,2\n2,2",
        "\u{feff}3,2\r2,2\r",
        "# two rows\n\nPosition\n\"3,2\"\n  \n2,2  # a square\n,,\n",
        "3,2,0\n2;2;;\n",
        "position,outcome\n\"3,2\",loss\n\"2,2\",win\n",
        "sep=;\nnote;position\nfirst;3,2\n;2,2\n",
    ] {
        assert_eq!(answers("chomp:3x3", saved.as_bytes()), clean, "{saved:?}");
    }
    let (printed, status) = answers("cram:2x2", b"# a comment\n##/..\n####\n########\n##/.\n");
    assert!(printed.starts_with("xx/..\twin\nxx/xx\tloss\nerror: line 5"), "{printed}");
    assert_eq!(status, Some(2));
    assert!(answers("chomp:3x3", b"position,outcome\n3,2,loss\n").0.contains("in quotes"));
    assert!(answers("chomp:3x3", &vec![b'1'; 3 << 20]).0.contains("longer than the limit"));
    folder.refuses("probe chomp:3x3 --batch nowhere.txt", 2, &["nowhere.txt"]);
}

#[test]
fn a_batch_has_one_line_out_for_each_position_in() {
    let folder = Folder::new();
    for (content, expected) in [
        ("##/.:h\n######\n# note\n#note\n# wait...\n##/..:h", &["error: line 1", "xx/..:h"][..]),
        (
            "##.\n##/.q\n#N/A\n# a/b\n#1. first",
            &["error: line 1", "error: line 2", "error: line 3"],
        ),
        ("\"##\n..\"\n../..", &["xx/..:v", "../..:v"]),
        ("position,note\n##/..,\"two\nlines\"\n\"..\n..\",", &["xx/..:v", "../..:v"]),
        ("\"../..\nxx/..\n# 5\" wide\"", &["error: line 1", "xx/..:v"]),
        (",position\n0,xx/..\n1,", &["xx/..:v", "error: line 3"]),
        ("position,\nxx/..,", &["xx/..:v"]),
    ] {
        folder.save("batch", content);
        let printed = text(&folder.run("probe domineering:2x2 --no-moves --batch batch").stdout);
        assert_eq!(printed.lines().count(), expected.len(), "{content}: {printed}");
        for (line, start) in printed.lines().zip(expected) {
            assert!(line.starts_with(start), "{content}: {printed}");
        }
    }
    folder.save("batch", "shape,position\nsquare,\"2,2\"");
    let [printed, _] = folder.streams(2, "probe chomp:2x2 --no-moves --batch batch");
    assert!(printed.starts_with("error: line 1: either `position` or `shape`"), "{printed}");
    assert_eq!(printed.lines().count(), 1);
}

#[test]
fn a_line_from_a_pipe_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut command = folder.command("probe chomp:3x3 --no-moves --batch -");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (sent, expected) in
        [("1\n", "1\tloss"), ("\"2,2\"\r", "2,2\twin"), ("\"3\n2\"\n", "3,2\tloss")]
    {
        child.stdin.as_mut().unwrap().write_all(sent.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_row_file_has_its_coins_or_the_doubt_named() {
    let folder = Folder::new();
    for content in [
        ",value\n0,8\n1,15\n2,3\n3,7",
        "name;Value\np;8\nq;15\nr;3\ns;7",
        "Coin value\n8\n#3\n15\n3\n7",
        "value\n8,15,3,7",
        "8 15\n3, 7",
        "[8, 15, 3, 7]",
    ] {
        folder.save("coins", content);
        let answer = folder.json("probe row:coins");
        assert_eq!(
            (&answer["position"], &answer["margin"]),
            (&json!("1..4"), &json!(11)),
            "{content}"
        );
    }
    for (content, cause) in [
        ("value\n8\n#N/A\n3", "line 3: `#N/A`"),
        ("value\n8\n\"#DIV/0!\"\n3", "line 3: `#DIV/0!`"),
        ("value\n0,50\n1,00", "line 2: `0,50`"),
        ("1,000", "line 1: `1,000`"),
        (",value\n0,8\n1,\n2,3", "line 3: the cell under `value` is empty"),
        ("value\n1,50\n3,25", "line 2: `1,50`"),
        (",0\n0,8\n1,15", "may number the lines"),
        ("1 8\n2 15", "may number the lines"),
        ("0\n8\n15", "pandas"),
    ] {
        folder.save("coins", content);
        folder.rejects("probe row:coins", cause);
    }
    folder.rejects("prove row-parity:coins", "pandas");
}

/// A table is found by its name, and these are the names that release 380e42e gave them.
#[test]
fn a_table_stored_from_a_file_is_found_again() {
    let folder = Folder::new();
    let name_of = |game: &str, content: &str| {
        folder.save("file", content);
        let path = folder.generate(&format!("{game}:file"));
        path.file_name().unwrap().to_str().unwrap().to_owned()
    };
    for (game, content, is_read_alike, name) in [
        ("packing", "\"0,0\" \"0,1\"\n\"0,1\" \"0,2\"", true, "53c8266a20ababe382b671a2733137ad"),
        (
            "packing",
            "(0,0) (0,1)\n(0,1) (0,2)\n(0,2) (0,0)",
            true,
            "12b1eb8d39055fea673631d921cb57e2",
        ),
        ("graph", "\"0,0\" \"0,1\"\n\"0,1\" \"(2\"", true, "2385c379c0ad9e8f95689e8a412eee69"),
        ("packing", "(1, 2)\n(2, 3)", false, "b7f506b8a9f7fbfd6c291cb94618bfa3"),
        ("packing", "1 2 {}\n2 3 {}", false, "1d4670631c4a014e55f668c2b8a4a593"),
        ("packing", "1-2\n2-3", false, "117e803313e8c7b53b38d0a9075abb2f"),
        ("packing", "from,to\na,b\nb,c", false, "a6d2442abe545e042e16a1491e358e7e"),
        ("graph", "0,1\n1,2", false, "8888c3a9bdd467c167320a26b0594be5"),
        ("graph", "(1, 2)\n(2, 3)", false, "4fdc241cab20b534f34b8e2131c3b956"),
        ("graph", "start 1,1\n1,1 end", false, "0d38f03ff87b664c8740b75781f2ef72"),
        ("hackenbush", "G hip blue\nHip neck red", false, "6e3ece0b826313ecafdc20d1aa8376a3"),
        ("row", "1 8\n2 15", false, "1,8,2,15"),
    ] {
        let name = format!("{game}_{name}.outcome.tb");
        assert_eq!(name_of(game, &format!("# as written\n{content}")), name);
        if is_read_alike {
            assert_eq!(name_of(game, content), name);
        }
    }
}
