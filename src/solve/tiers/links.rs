//! Moves whose ends have been looked up, and the value that they give a position.

use std::hint::select_unpredictable as select;

use super::network::Row;
use crate::error::Result;
use crate::game::{Metric, has_no};
use crate::metric::{DRAW, Ending, Merit, OUT_OF_RANGE, Value, win_and_distance};

/// A move from a position of the tier in hand.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The place within the tier that an inner move leads to, or the code that any other does.
    pub(super) to: u32,
    pub(super) is_inner: bool,
    pub(super) keeps_turn: bool,
    pub(super) points: i16,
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

impl Link {
    /// Of a move out of the tier. An inner one counts as no move.
    #[inline(always)]
    fn merit_as_exit(&self) -> Merit {
        select(self.is_inner, Merit::default(), Merit::of(self.to, self.keeps_turn))
    }
}

/// What retrograde analysis needs of a position's moves.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    /// The code that its ending or its best move out of the tier gives it, or 0.
    pub(super) exit: u32,
    /// The places that its inner moves lead to, or [`Tally::UNCOUNTED`].
    pub(super) inner: u32,
    /// Whether an inner move does.
    pub(super) keeps_turn: bool,
}

impl Tally {
    /// One at least.
    pub(super) const UNCOUNTED: u32 = u32::MAX;

    #[inline(always)]
    pub(super) fn of_exits(known: u32, links: &[Link]) -> Self {
        let best = links.iter().map(Link::merit_as_exit).fold(Merit::default(), Merit::max);
        let keeps_turn = links.iter().fold(false, |any, it| any | (it.is_inner & it.keeps_turn));
        Self { exit: best.code().unwrap_or(known), inner: 0, keeps_turn }
    }

    /// Whether the exit is its value, unless an inner move wins sooner.
    #[inline(always)]
    pub(super) fn is_decided(&self) -> bool {
        self.exit != 0 && (self.inner == 0 || self.exit != DRAW && win_and_distance(self.exit).0)
    }
}

/// Which values are worked out.
#[derive(Clone, Copy)]
pub(super) struct Valuation {
    pub(super) metric: Metric,
    pub(super) is_misere: bool,
    /// Whether a cycle is the game's fault.
    pub(super) must_end: bool,
    /// Whether a move out of the tier counts as the end of the game.
    pub(super) ends_at_exits: bool,
}

impl Valuation {
    /// The code of a position, from links that all hold codes. A gap gets 0.
    #[inline(always)]
    pub(super) fn back_up(self, known: u32, links: &[Link]) -> Result<u32> {
        let Self { metric, is_misere, .. } = self;
        let moves = links.iter().map(|link| (link.to.into(), link.keeps_turn, link.points.into()));
        let points = (known as i32 >> 16).into();
        let without_links = || match Metric::Distance.decode(u64::from(known as u16)) {
            _ if known == 0 => Ok(0),
            value if value.distance > Some(0) => Ok(metric.encode(value)),
            Value { outcome, .. } => metric.code_of_ending(Ending { outcome, points, is_misere }),
        };
        match metric.back_up(moves).and_then(|code| code.map_or_else(without_links, Ok)) {
            Ok(code) if metric == Metric::Score && code > metric.largest_code(0) => {
                Err(has_no("this game", metric, OUT_OF_RANGE))
            }
            Ok(code) => Ok(code as u32),
            Err(reason) => Err(has_no("this game", metric, reason)),
        }
    }
}
