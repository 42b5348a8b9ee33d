//! Input as people type and save it.

use std::fs;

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
        ("chomp:3x3,misere", &["no option `misere`"]),
        ("chomp", &["size is missing", "chomp:4x7"]),
        ("chomp:0x5", &["at least one row"]),
        ("chomp:3x3x3", &["ROWSxCOLUMNS"]),
        ("chomp:99999999999999999999x2", &["too large"]),
        ("knight:65x3", &["limited to 64"]),
        ("tictactoe:5x5", &["3x3, 4x4 or 3x3x3"]),
        ("divisor:1", &["from 2 to"]),
        ("divisor:12.345", &["decimals or thousands"]),
        ("divisor:100 101", &["from 2 to 100", "A good one is 2"]),
        ("chomp:3x3 2,3", &["row 2 is longer than row 1", "A good one is 3,3,3"]),
        ("chomp:3x3 3,0,1", &["row 3 is longer"]),
        ("chomp:3x3 4", &["does not fit"]),
        ("chomp:3x3 0", &["empty"]),
        ("chomp:3x3 -1", &["not a whole number"]),
        ("cram:2x3 ../../..", &["not 2 rows of 3", ".../..."]),
        ("cram:2x3 .../..", &["row 2 has 2 cells"]),
        ("cram:2x2 .o/..", &["`o` is no cell"]),
        ("cram:2x2 ../..:h", &["same moves"]),
        ("domineering:2x2 ../..:left", &[":v or :h"]),
        ("knight:2x3 N../..N", &["two knights", "r1c1 and r2c3"]),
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
