//! `play`.

use crate::support::Folder;

fn play(arguments: &str, typed: impl Into<Vec<u8>>) -> String {
    Folder::with_tables(&[]).typing(&format!("play {arguments}"), typed)
}

#[test]
fn a_game_is_played_to_its_end() {
    for (arguments, typed, ending) in [
        ("chomp:2x2", "r2c2\nr1c2\nr2c1\n", "You win."),
        ("chomp:2x2", "r1c2\n", "You lose: the table wins."),
        ("chomp:2x2 --second", "r1c2\n", "You lose: the table wins."),
        ("chomp:2x2 1", "", "You lose: the table wins."),
        ("cram:1x2,misere --second", "", "You win."),
        ("cram:1x2", "1 2 1 1\n", "You win."),
        ("tictactoe:3x3 XOX/XOO/OX.", "R3 C3\r\n", "The game is a draw."),
        ("knight-tour:2x3 Nxx/xx.", "r2c3\n", "You win."),
    ] {
        let transcript = play(arguments, typed);
        assert!(transcript.ends_with(&format!("{ending}\n")), "{transcript}");
    }
}

#[test]
fn a_mistyped_move_asks_again() {
    let transcript = play("chomp:1x3", b"r9c9\nr1c1\n\n\x1b[2J\n\xe8\nr1c2\n");
    assert_eq!(transcript.matches("is not a legal move").count(), 3);
    assert!(transcript.ends_with("You win.\n") && !transcript.contains('\x1b'), "{transcript}");
}

#[test]
fn undo_takes_back_the_reply_too() {
    let transcript = play("chomp:1x4", "undo\nr1c4\nquit\n");
    assert!(transcript.contains("no move of yours"), "{transcript}");
    let transcript = play("chomp:3x3", "r3c3\nundo\nhint\n");
    assert!(transcript.contains("chomp:3x3  3,3,3\n"), "{transcript}");
}

#[test]
fn values_are_shown_only_when_asked_for() {
    assert!(!play("chomp:2x3", "moves\n").contains("win"));
    assert!(play("chomp:2x3", "hint\n").contains("r2c3  win"));
    assert!(play("chomp:2x3 --hints", "").contains("r2c3  win"));
}

#[test]
fn the_table_does_not_go_round_a_cycle_when_it_can_win() {
    let folder = Folder::with_tables(&[]);
    folder.save("ring", "a b\nb a\na end\n");
    let transcript = folder.typing("play graph:ring --second", "a\na\na\n");
    assert!(transcript.ends_with("the table wins.\n"), "{transcript}");
}

#[test]
fn a_game_that_cannot_be_played_is_refused() {
    let folder = Folder::with_tables(&[]);
    folder.refuses("play chomp:20x20", 1, &["tablebase generate"]);
    folder.refuses("play chomp:2x2 5", 2, &["bad position"]);
    folder.refuses("play knight-tour:3x4 --second", 2, &["one player"]);
}
