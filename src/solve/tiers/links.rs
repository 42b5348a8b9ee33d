//! Moves whose ends have been looked up, and the value that they give a position.

use std::hint::select_unpredictable as select;

use smallvec::{SmallVec, smallvec};

use super::network::Row;
use crate::error::{Error, Remedy, Result};
use crate::game::{Metric, Outcome, other_endings};

const WIN: u32 = Outcome::Win as u32;
const LOSS: u32 = Outcome::Loss as u32;
pub(super) const DRAW: u32 = Outcome::Draw as u32;

/// A move from a position of the tier in hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The place within the tier that an inner move leads to, or the code that any other does.
    pub(super) to: u32,
    pub(super) is_inner: bool,
    pub(super) keeps_turn: bool,
}

/// The links of a run of positions.
#[derive(Clone, Copy)]
pub(super) struct Links<'a> {
    pub(super) rows: &'a [Row],
    pub(super) links: &'a [Link],
}

impl<'a> Links<'a> {
    /// Each position's [known](Row::known) code, and its links.
    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = (u32, &'a [Link])> {
        let mut start = 0;
        self.rows.iter().map(move |row| {
            let start = std::mem::replace(&mut start, row.end);
            (row.known, &self.links[start as usize..row.end as usize])
        })
    }
}

/// What a game that may have cycles stores for `metric`. Outcomes alone would not do: a ring of
/// false wins agrees with itself, and a winner who only keeps the win may circle for ever.
pub(crate) fn with_distances(metric: Metric) -> Metric {
    if metric == Metric::Outcome { Metric::Distance } else { metric }
}

/// The code of a win or a loss in so many moves, as `Metric::encode` has it.
#[inline(always)]
pub(super) fn decided(is_win: bool, distance: u32) -> u32 {
    (distance + u32::from(is_win)) << 2 | select(is_win, WIN, LOSS)
}

/// The inverse of [`decided`].
#[inline(always)]
pub(super) fn win_and_distance(code: u32) -> (bool, u32) {
    let is_win = code & 3 == WIN;
    (is_win, (code >> 2).saturating_sub(is_win.into()))
}

/// How good a move is for its maker, as a number that is larger for the better move. Outcomes are
/// too mixed to branch on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Merit(u32);

impl Merit {
    /// Below that of any move.
    pub(super) const NO_MOVE: Self = Self(0);
    const DRAW: u32 = 1 << 31;

    /// Of a link that holds a code.
    #[inline(always)]
    pub(super) fn of(link: &Link) -> Self {
        let (is_win, distance) = win_and_distance(link.to);
        let decided = select(is_win == link.keeps_turn, !(distance + 1), distance + 1);
        Self(select(link.to & 3 == DRAW, Self::DRAW, decided))
    }

    #[inline(always)]
    pub(super) fn unless(self, is_left_out: bool) -> Self {
        select(is_left_out, Self::NO_MOVE, self)
    }

    /// The code under [`Metric::Distance`] of a position whose best move this is.
    #[inline(always)]
    pub(super) fn code(self, known: u32) -> u32 {
        let is_win = self.0 > Self::DRAW;
        let code = decided(is_win, select(is_win, !self.0, self.0));
        select(self == Self::NO_MOVE, known, select(self.0 == Self::DRAW, DRAW, code))
    }
}

/// Which values are worked out.
#[derive(Clone, Copy)]
pub(super) struct Valuation {
    pub(super) metric: Metric,
    pub(super) is_misere: bool,
}

impl Valuation {
    /// The code of a position, from links that all hold codes. A gap gets 0.
    #[inline(always)]
    pub(super) fn back_up(self, known: u32, links: &[Link]) -> Result<u32> {
        if self.metric == Metric::Nimber {
            return nimber(self.is_misere, known, links);
        }
        let code = links.iter().map(Merit::of).fold(Merit::NO_MOVE, Merit::max).code(known);
        Ok(if self.metric == Metric::Outcome { code & 3 } else { code })
    }
}

fn nimber(is_misere: bool, known: u32, links: &[Link]) -> Result<u32> {
    if known == decided(is_misere, 0) {
        return Ok(is_misere.into());
    }
    if known != 0 {
        return Err(no_nimbers(other_endings(is_misere)));
    }
    let mut seen: SmallVec<[u64; 4]> = smallvec![0; links.len() / 64 + 1];
    for link in links {
        if link.keeps_turn {
            return Err(no_nimbers("a move can keep the turn"));
        }
        if let Some(word) = seen.get_mut(link.to as usize / 64) {
            *word |= 1 << (link.to % 64);
        }
    }
    let full = seen.iter().take_while(|&&word| word == !0).count();
    Ok(64 * full as u32 + seen[full].trailing_ones())
}

#[cold]
pub(super) fn no_nimbers(reason: &str) -> Error {
    Error::bad_input(format!("this game has no nimbers, because {reason}"))
        .with_remedy(Remedy::UseMetric(Metric::Distance))
}
