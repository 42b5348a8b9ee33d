//! The few ways in which the puzzles ask for values and proofs, and put them into words.

use std::fmt::Display;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Answer, Outcome, Request, Source};
use crate::probe::Query;
use crate::prove::{Means, prove};

/// Of more best moves than this, the rest are only counted.
const MOVES_NAMED: usize = 8;

pub(super) struct Evidence<'a>(pub(super) &'a Means<'a>);

impl Evidence<'_> {
    pub(super) fn probe(&self, spec: &str, position: Option<&str>) -> Result<Answer> {
        let query = position.map_or(Query::Start, Query::Text);
        self.0.prober(spec)?.probe(query, &Request::new().moves(true))
    }

    /// Who wins a game from its start.
    pub(super) fn start(&self, spec: &str) -> Result<Solution> {
        Ok(Solution::of(&self.probe(spec, None)?))
    }

    /// The sizes from 1 to `largest` whose start is lost.
    pub(super) fn losing_sizes(&self, game: &str, largest: u64) -> Result<Vec<u64>> {
        let prober = self.0.prober(&format!("{game}:{largest}"))?;
        let outcome = |size| {
            prober.resized(&format!("{game}:{size}"))?.probe(Query::Start, &Request::default())
        };
        // The largest goes first, since its table may hold the others.
        let mut sizes =
            those((1..=largest).rev(), |size| Ok(outcome(size)?.outcome == Outcome::Loss))?;
        sizes.reverse();
        Ok(sizes)
    }

    /// The positions of a game, each written as one number, that are lost.
    pub(super) fn losing_numbers(
        &self,
        spec: &str,
        numbers: impl Iterator<Item = u64>,
    ) -> Result<Vec<u64>> {
        let prober = self.0.prober(spec)?;
        let answer =
            |number: u64| prober.probe(Query::Text(&number.to_string()), &Request::default());
        those(numbers, |number| Ok(answer(number)?.outcome == Outcome::Loss))
    }

    pub(super) fn holds(&self, claim: &str) -> Result<bool> {
        Ok(prove(claim, self.0)?.shown)
    }

    /// What the check of a claim covered. The answer rests on it, so its failure is an error.
    pub(super) fn proved(&self, claim: &str) -> Result<String> {
        let verdict = prove(claim, self.0)?;
        require(verdict.shown, format_args!("{claim} is not shown: {}", verdict.grounds))?;
        Ok(format!("prove {claim}. {}", verdict.grounds))
    }
}

/// The answer to a [`Puzzle`](crate::Puzzle).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// In sentences.
    pub answer: String,
    /// The moves that win or, in a drawn game, that draw.
    pub first_move: Option<String>,
    /// How it was found.
    pub method: String,
}

impl Solution {
    pub(super) fn of(answer: &Answer) -> Self {
        let result = match answer.outcome {
            Outcome::Win => "The first player wins.",
            Outcome::Loss => "The second player wins.",
            Outcome::Draw => "It is a draw.",
        };
        let method = match answer.source {
            Source::Table => "from its stored table",
            Source::Solved => "solved exhaustively on the spot",
            Source::Theory => "by theory",
        };
        let method = format!("probe {}, {method}.", answer.game);
        Self { answer: result.to_owned(), first_move: best_moves(answer), method }
    }

    /// The same, with a sentence more in the answer.
    pub(super) fn adding(self, more: impl Display) -> Self {
        Self { answer: format!("{} {more}", self.answer), ..self }
    }

    /// The same, with a second method.
    pub(super) fn also_by(self, more: impl Display) -> Self {
        Self { method: format!("{} Also {more}", self.method), ..self }
    }
}

/// Every move that keeps a win or a draw.
pub(super) fn best_moves(answer: &Answer) -> Option<String> {
    let best = answer.moves.iter().filter(|step| step.outcome == answer.outcome);
    let names: Vec<&str> = best.map(|step| &*step.name).collect();
    (answer.outcome != Outcome::Loss).then(|| match names.len() {
        1 => format!("{}, and no other", names[0]),
        2..=MOVES_NAMED => names.join(" or "),
        all => format!("{} or {} more", names[..MOVES_NAMED].join(", "), all - MOVES_NAMED),
    })
}

pub(super) fn require(holds: bool, fault: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::new(ErrorKind::NotShown, fault.to_string())) }
}

/// The numbers that pass a test which may fail.
pub(super) fn those(
    numbers: impl Iterator<Item = u64>,
    passes: impl Fn(u64) -> Result<bool>,
) -> Result<Vec<u64>> {
    numbers.filter_map(|it| passes(it).map(|passed| passed.then_some(it)).transpose()).collect()
}

/// Rising numbers, with each run of three or more written as `4 to 6`.
pub(super) fn runs(numbers: &[u64]) -> String {
    let words = numbers.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        short => short.iter().map(u64::to_string).collect(),
    });
    if numbers.is_empty() { "none".to_owned() } else { words.collect::<Vec<_>>().join(", ") }
}
