//! What a position can be worth. Each metric is one file, which implements [`Measure`], and one
//! line of the list below.

mod distance;
mod measure;
mod nimber;
mod outcome;
mod score;
mod value;

use std::fmt;
use std::ops::ControlFlow;

use self::distance::Distances;
pub(crate) use self::distance::{DRAW, DRAWN_EXIT, Merit, at_most, decided, win_and_distance};
use self::measure::Measure;
pub(crate) use self::measure::{Ending, Reason};
use self::nimber::Nimbers;
pub(crate) use self::nimber::other_endings;
use self::outcome::Outcomes;
use self::score::{DelayedScores, Scores};
pub(crate) use self::score::{
    MOST_POINTS, OUT_OF_RANGE, code_of_score, delayed_code, score_of_code,
};
pub use self::value::{Counts, Outcome, Value};

/// Defines [`Metric`] and [`Backup`], and passes each of their methods on to a [`Measure`].
macro_rules! metrics {
    ($($(#[$attribute:meta])* $name:ident: $measure:ident,)*) => {
        /// What a table says of each position. Each metric has a file of its own.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Metric {
            $($(#[$attribute])* $name,)*
        }

        impl Metric {
            /// Such as `outcome`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => $measure::NAME,)* }
            }

            pub(crate) fn follows_best_move(self) -> bool {
                match self { $(Self::$name => $measure::FOLLOWS_BEST_MOVE,)* }
            }

            #[inline(always)]
            pub(crate) fn decode(self, code: u64) -> Value {
                match self { $(Self::$name => $measure::decode(code),)* }
            }

            #[inline(always)]
            pub(crate) fn encode(self, value: Value) -> u64 {
                match self { $(Self::$name => $measure::encode(value),)* }
            }

            pub(crate) fn largest_code(self, moves: u64) -> u64 {
                match self { $(Self::$name => $measure::largest_code(moves),)* }
            }

            #[inline(always)]
            pub(crate) fn code_of_ending(self, ending: Ending) -> Result<u64, Reason> {
                match self { $(Self::$name => $measure::code_of_ending(ending),)* }
            }

            /// As a [`Backup`] does, for moves that are all at hand. It stops at none, and so does
            /// not branch on outcomes, which are too mixed to foresee.
            #[inline(always)]
            pub(crate) fn back_up(self, moves: impl Iterator<Item = (u64, bool, i64)>) -> Result<Option<u64>, Reason> {
                match self { $(Self::$name => {
                    let mut measure = $measure::default();
                    moves.for_each(|(code, keeps_turn, points)| _ = measure.add_move(code, keeps_turn, points));
                    measure.code()
                })* }
            }
        }

        impl Value {
            /// Without what `metric` does not ask for, so that an answer is the same from any table.
            #[inline]
            pub(crate) fn only(self, metric: Metric) -> Self {
                match metric { $(Metric::$name => $measure::only(self),)* }
            }
        }

        /// Works out a position's code from those of its children, a move at a time.
        pub(crate) enum Backup {
            $($name($measure),)*
        }

        impl Backup {
            #[inline]
            pub(crate) fn new(metric: Metric) -> Self {
                match metric { $(Metric::$name => Self::$name($measure::default()),)* }
            }

            #[inline(always)]
            pub(crate) fn add_move(&mut self, code: u64, keeps_turn: bool, points: i64) -> ControlFlow<()> {
                match self { $(Self::$name(measure) => measure.add_move(code, keeps_turn, points),)* }
            }

            #[inline(always)]
            pub(crate) fn code(&self) -> Result<Option<u64>, Reason> {
                match self { $(Self::$name(measure) => measure.code(),)* }
            }
        }
    };
}

metrics! {
    /// Win, loss or draw.
    #[default]
    Outcome: Outcomes,
    /// Also the moves until the end, when the winner hurries and the loser delays.
    Distance: Distances,
    /// The Sprague-Grundy value, which is zero exactly for a loss. In misère play it is the size of
    /// the Nim heap that makes the sum a loss: 1 where there is no move, and otherwise the least
    /// that no option has. Misère nimbers of parts do not add.
    Nimber: Nimbers,
    /// In a game that is [won on points](crate::game::Game::is_scored): the final margin of the
    /// player to move, whose sign is the outcome.
    Score: Scores,
    /// What a table of scores holds in a game that may have cycles. It cannot be asked for.
    #[doc(hidden)]
    DelayedScore: DelayedScores,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = &[Self::Outcome, Self::Distance, Self::Nimber, Self::Score];

    /// The metric whose codes are worked out for this one, in a game that may have cycles. There a ring
    /// of false wins agrees with itself, and a winner who only keeps the win may circle for ever.
    pub(crate) fn in_cycles(self) -> Self {
        match self {
            Self::Outcome => Self::Distance,
            Self::Score => Self::DelayedScore,
            _ => self,
        }
    }

    /// The metric with this [name](Metric::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|metric| metric.name() == name)
    }

    /// Whether a table by this metric answers a probe for `asked`. Any tells the outcome.
    #[inline]
    pub(crate) fn serves(self, asked: Self) -> bool {
        self == asked || asked == Self::Outcome
    }

    /// For a game that is not impartial, for this `reason`: the same, if that rules the metric out.
    pub(crate) fn ruled_out_unless_impartial(self, reason: Reason) -> Option<Reason> {
        (!self.follows_best_move()).then_some(reason)
    }
}

impl Backup {
    /// The code in an impartial game under normal play, which has every metric.
    #[inline(always)]
    pub(crate) fn normal_code(&self, metric: Metric) -> u64 {
        self.code().ok().flatten().unwrap_or_else(|| metric.encode(Outcome::Loss.after(0)))
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backed_up(metric: Metric, children: &[u64]) -> Value {
        let mut backup = Backup::new(metric);
        let _ = children.iter().try_for_each(|&code| backup.add_move(code, false, 0));
        assert_eq!(backup.code(), metric.back_up(children.iter().map(|&code| (code, false, 0))));
        metric.decode(backup.normal_code(metric))
    }

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        let code = |outcome: Outcome, moves| Metric::Distance.encode(outcome.after(moves));
        let (win, loss) = (Outcome::Win, Outcome::Loss);
        for (children, outcome, distance) in [
            (vec![], loss, Some(0)),
            (vec![code(win, 1), code(loss, 6), code(loss, 2)], win, Some(3)),
            (vec![code(win, 1), code(win, 5), code(win, 0)], loss, Some(6)),
            (vec![code(win, 1), Outcome::Draw as u64], Outcome::Draw, None),
        ] {
            assert_eq!(
                backed_up(Metric::Distance, &children),
                Value { distance, ..outcome.into() }
            );
            let outcomes = Vec::from_iter(children.iter().map(|code| code & 3));
            assert_eq!(backed_up(Metric::Outcome, &outcomes), outcome.into());
        }
    }

    #[test]
    fn a_nimber_is_the_least_that_no_child_has() {
        assert_eq!(backed_up(Metric::Nimber, &[0, 3, 1, u64::MAX]).nimber, Some(2));
        assert_eq!(backed_up(Metric::Nimber, &Vec::from_iter(0..320)).nimber, Some(320));
    }
}
