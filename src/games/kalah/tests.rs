use super::*;
use crate::games::tests::{game, kernel_agrees_on};

/// The long rows have moves that go round the board, and the last table has several stripes.
#[test]
fn the_kernel_equals_the_general_solver() {
    let sizes = ["1x1", "1x60", "2x9", "3x3", "4x1,endgame=0", "5x1", "8x1,endgame=5", "4x2"];
    for size in sizes {
        for rule in ["", ",empty-capture"] {
            kernel_agrees_on::<Kalah, KalahIndex>(&game(&format!("kalah:{size}{rule}")));
        }
    }
}

#[test]
fn every_score_is_read_back_from_its_code() {
    for score in -120..=120_i8 {
        let code = index::stored_code(score).into();
        assert_eq!(index::stored_score(code, score.unsigned_abs().into()), score);
    }
}

#[test]
fn the_rules_pass_the_self_test() {
    crate::self_test::<Kalah>("kalah:3x2").unwrap();
    crate::self_test::<Kalah>("kalah:2x4,empty-capture").unwrap();
}
