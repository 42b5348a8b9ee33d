//! Specs that come from someone else: a request to the server, or the header of a table.
//!
//! Some games read a file that their spec names. Only the forms listed here get as far as the
//! catalogue's makers, so a game that is added later is refused until it is listed.

use std::sync::Arc;

use super::any_game::AnyGame;
use super::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::game::Spec;

const NEVER_READ_A_FILE: [&str; 14] = [
    "blackboard",
    "chomp",
    "coins",
    "cram",
    "divisor",
    "domineering",
    "knight",
    "knight-tour",
    "multiply",
    "octal",
    "subtraction",
    "tictactoe",
    "triangle",
    "ukodus",
];

/// Whether the text after a spec's colon is the game itself, and so cannot be taken for a path.
fn is_inline(game: &str, text: &str) -> bool {
    let only = |letters: &str, text: &str| text.chars().all(|letter| letters.contains(letter));
    match game {
        "hackenbush" => text.split('+').all(|stalk| only("BRGbrg", stalk.trim_matches(' '))),
        "row" => only("0123456789,; ", text),
        _ => NEVER_READ_A_FILE.contains(&game),
    }
}

impl Catalogue {
    /// Like [`Catalogue::find`], but never reads a file.
    pub(crate) fn find_inline(&self, text: &str) -> Result<Arc<dyn AnyGame>> {
        let game = self.about(text)?.name;
        if is_inline(game, &Spec::parse(text)?.raw) {
            return self.find(text);
        }
        Err(Error::bad_input(format!(
            "only built-in games that name no file are answered on request; use the `probe` \
             command for this {game}. Stalks such as hackenbush:BRR+GB and rows such as row:8,15,3,7 will do"
        )))
    }
}
