//! The puzzles, each answered afresh from a table, a theorem or a checked strategy.
//!
//! No answer is written here. A pattern is reported only after it has been compared with a table,
//! and only for the sizes compared.

mod boards;
mod evidence;
mod hackenbush;
mod numbers;

use self::evidence::Evidence;
pub use self::evidence::Solution;
use crate::error::Result;
use crate::prove::Means;

/// A question that [`Tablebase::solve_puzzle`](crate::Tablebase::solve_puzzle) answers.
#[non_exhaustive]
pub struct Puzzle {
    /// A short name.
    pub name: &'static str,
    /// What is asked.
    pub question: &'static str,
    solve: fn(&Evidence) -> Result<Solution>,
}

impl Puzzle {
    /// Every puzzle.
    pub const ALL: &[Self] = PUZZLES;

    pub(crate) fn solve(&self, means: &Means) -> Result<Solution> {
        // Some puzzles write a drawing to a file, and read it back.
        let (catalogue, store) = (&means.catalogue.with_files(), means.store.clone());
        (self.solve)(&Evidence(&Means { catalogue, store, ..*means }))
    }
}

const fn puzzle(
    name: &'static str,
    question: &'static str,
    solve: fn(&Evidence) -> Result<Solution>,
) -> Puzzle {
    Puzzle { name, question, solve }
}

const PUZZLES: &[Puzzle] = &[
    puzzle("multiply", "Multiply by 2 to 9, from 1 to 1000", numbers::multiply),
    puzzle("chomp-two-rows", "Chomp on 2 x n", boards::chomp_two_rows),
    puzzle("chomp-square", "Chomp on n x n", boards::chomp_square),
    puzzle("chomp-rectangle", "Chomp on any rectangle", boards::chomp_rectangle),
    puzzle("misere-3x3", "Misère tic-tac-toe on 3x3", |evidence| {
        evidence.start("tictactoe:3x3,misere")
    }),
    puzzle("misere-3x3x3", "Misère tic-tac-toe on 3x3x3", |evidence| {
        evidence.start("tictactoe:3x3x3,misere")
    }),
    puzzle("knight", "The knight game on 8x8", boards::knight),
    puzzle("coins", "Coins, never taking more than the last move took", numbers::coins),
    puzzle("domination-3x3", "Domination (Cram) on 3x3", |evidence| evidence.start("cram:3x3")),
    puzzle("domination-even", "Domination on even x even", |evidence| boards::cram(evidence, 4, 4)),
    puzzle("domination-odd", "Domination on odd x even", |evidence| boards::cram(evidence, 3, 4)),
    puzzle("blackboard", "The blackboard with ten ones and ten twos", numbers::blackboard),
    puzzle("divisor-12345", "The divisor game to 12345", |evidence| {
        evidence.start("divisor:12345")
    }),
    puzzle("divisor-123456", "The divisor game to 123456", |evidence| {
        evidence.start("divisor:123456")
    }),
    puzzle("triangle", "The triangular bar of side n", numbers::triangle),
    puzzle("cards", "Ten people in a ring pass n cards", numbers::cards),
    puzzle("row", "Fifty coins in a row", numbers::row),
    puzzle("11-in-a-row", "11 in a row on an endless grid", |evidence| {
        boards::in_a_row(evidence, 11)
    }),
    puzzle("9-in-a-row", "9 in a row on an endless grid", |evidence| boards::in_a_row(evidence, 9)),
    puzzle("ukodus", "Ukodus on 16x16", boards::ukodus),
    puzzle("hackenbush-green", "Hackenbush: an all-green graph, Red first", hackenbush::green),
    puzzle("hackenbush-mixed", "Hackenbush: a mixed graph, Red first", hackenbush::mixed),
    puzzle(
        "hackenbush-mirror",
        "Hackenbush: a drawing beside its mirror image",
        hackenbush::mirror,
    ),
    puzzle("hackenbush-eighths", "Hackenbush: stalks worth 1/8 to 7/8", hackenbush::eighths),
    puzzle("hackenbush-fractions", "Hackenbush: a stalk worth n + 1/2^m", hackenbush::fractions),
    puzzle("hackenbush-no-number", "Hackenbush: a value that is no number", hackenbush::no_number),
];
