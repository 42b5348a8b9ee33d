//! Known answers that take too long for every run: `cargo test --release -- --ignored`.

use crate::support::Folder;

#[test]
#[ignore = "a large table"]
fn chomp_squares() {
    let folder = Folder::new();
    folder.assert_counts("chomp:18x18", 9_075_135_299, 37_993_832);
    // Also published by the chomp-fast project.
    folder.assert_counts("chomp:20x20", 137_846_528_819, 451_253_296);
}

#[test]
#[ignore = "a large table"]
fn chomp_with_three_winning_bites() {
    // Published by Padhi, arXiv:2608.11290.
    let folder = Folder::new();
    folder.assert_counts("chomp:10x42", 15_820_024_219, 107_342_199);
    assert_eq!(folder.moves("chomp:10x42", "win"), ["r5c36", "r7c30", "r8c26"]);
}

#[test]
#[ignore = "a large table"]
fn cram_6x6() {
    Folder::new().assert_counts("cram:6x6", 1 << 36, 16_119_739_204);
}

#[test]
#[ignore = "a large table"]
fn reachable_cram_has_the_published_nimbers() {
    let folder = Folder::new();
    for (size, nimber) in [("4x7", 3), ("5x6", 2), ("5x7", 1)] {
        let words = format!("cram:{size},reachable --metric nimber");
        folder.generate(&words);
        assert_eq!(folder.json(&format!("probe {words}"))["nimber"], nimber, "{size}");
    }
}

#[test]
#[ignore = "a large table"]
fn the_misere_cube() {
    let folder = Folder::new();
    folder.assert_counts("tictactoe:3x3x3,misere", 106_843_710_289, 45_386_715_082);
    assert_eq!(folder.json("info tictactoe:3x3x3,misere")["draws"], 0);
    assert_eq!(folder.moves("tictactoe:3x3x3,misere", "win"), ["l2r2c2"]);
}

#[test]
#[ignore = "a large table"]
fn four_in_a_row_on_five_by_five_is_a_draw() {
    let folder = Folder::new();
    folder.generate("tictactoe:5x5,line=4");
    assert_eq!(folder.json("probe tictactoe:5x5,line=4")["outcome"], "draw");
}

#[test]
#[ignore = "a large table"]
fn connect_four() {
    // The totals are published by Tromp and by Böck.
    let folder = Folder::new();
    folder.assert_counts("connect4:5x5", 69_763_700, 28_047_793);
    folder.stdout("verify connect4:5x5");
    folder.assert_counts("connect4:5x6", 2_818_972_642, 1_325_883_893);
    folder.generate("connect4:4x6");
    for (size, outcome) in [("5x5", "draw"), ("5x6", "draw"), ("4x6", "loss")] {
        assert_eq!(folder.json(&format!("probe connect4:{size}"))["outcome"], outcome);
    }
}

#[test]
#[ignore = "a large table"]
fn quixo_4x4() {
    // The counts are also those of Tanaka, Bonnet, Tixeuil and Tamura's program.
    let folder = Folder::new();
    folder.assert_counts("quixo:4x4", 43_046_721, 15_003_736);
    folder.stdout("verify quixo:4x4");
    assert_eq!(folder.json("probe quixo:4x4 --metric distance")["distance"], 21);
    let longest = folder.stdout("export quixo:4x4 --metric distance --all --distance 22..");
    assert_eq!(longest.lines().skip(1).filter(|row| row.ends_with("loss,22")).count(), 8);
}
