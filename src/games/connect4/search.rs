//! Connect Four as the search takes it. A position carries its *threats*, the empty cells in which a
//! disc would make four in a row, since a move adds only to those of its maker.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::rules::ConnectFour;
use crate::error::Error;
use crate::game::{AnyPosition, Bounds, Outcome};
use crate::metric::Ending;
use crate::search::{Child, Key, Names, Space, Tree};

pub(crate) fn tree(game: &Arc<ConnectFour>) -> Arc<dyn Tree> {
    let ConnectFour { board, height, bottom, below: [cells, ..], .. } = **game;
    let nearness = |bit: usize| 32 - (2 * (bit / height) + 1).abs_diff(board.columns).min(32) as u8;
    Arc::new(Discs {
        game: game.clone(),
        cells,
        bottom,
        tops: bottom << board.rows,
        height: height as u64,
        claimed: (0..board.rows).rev().step_by(2).map(|row| bottom << row).sum(),
        mirrored_until: board.cells() as u32 / 3,
        nearness: std::array::from_fn(nearness),
    })
}

struct Discs {
    game: Arc<ConnectFour>,
    cells: u64,
    bottom: u64,
    /// The spare bit of every column.
    tops: u64,
    height: u64,
    /// The top row, and every second one below it.
    claimed: u64,
    /// With more discs, a search seldom meets a position's mirror image.
    mirrored_until: u32,
    /// By a cell's bit: how near it is to the middle column.
    nearness: [u8; 64],
}

/// The mover's come first.
#[derive(Clone)]
struct Position {
    discs: [u64; 2],
    threats: [u64; 2],
}

/// The cells that would give some discs four in a row, where a column has so many bits.
#[inline(always)]
fn threats(discs: u64, height: u64) -> u64 {
    let along = |step: u64| {
        let (before, after) =
            (discs << step & discs << (2 * step), discs >> step & discs >> (2 * step));
        before & (discs << (3 * step) | discs >> step)
            | after & (discs >> (3 * step) | discs << step)
    };
    discs << 1 & discs << 2 & discs << 3 | along(height - 1) | along(height) | along(height + 1)
}

impl Discs {
    #[inline(always)]
    fn threats(&self, discs: u64, empty: u64) -> u64 {
        // Constant shifts are far quicker, so the standard height has code of its own.
        empty & if self.height == 7 { threats(discs, 7) } else { threats(discs, self.height) }
    }

    /// Of the `open` cells, those in which a disc would leave the other player no win at once.
    #[inline(always)]
    fn safe(open: u64, dangers: u64) -> u64 {
        let forced = open & dangers;
        let allowed = if forced == 0 { open } else { forced * u64::from(forced.is_power_of_two()) };
        allowed & !(dangers >> 1)
    }

    /// For a game that nobody has won.
    #[inline(always)]
    fn glance(
        &self,
        &Position { discs: [mover, other], threats: [own, dangers] }: &Position,
    ) -> Bounds {
        let (empty, open) =
            (self.cells ^ mover ^ other, ((mover | other) + self.bottom) & self.cells);
        let left = u64::from(empty.count_ones());
        if own & open != 0 {
            return Bounds::win_within(1).and(Bounds::no_win_before(1));
        }
        if Self::safe(open, dangers) == 0 && left > 0 {
            return Bounds::loss_within(2).and(Bounds::no_loss_before(2));
        }
        let best = if left < 3 { Bounds::at_most(Outcome::Draw) } else { Bounds::no_win_before(3) };
        let worst =
            if left < 4 { Bounds::at_least(Outcome::Draw) } else { Bounds::no_loss_before(4) };
        // If every column has an even number of empty cells, the other player can answer each move
        // in its column, and so claim every second cell. Play then stops at the first claimed threat.
        if open & self.claimed == 0 {
            let ends = (dangers & self.claimed) | self.tops;
            let reached = (ends - self.bottom) & !ends & empty;
            if !self.game.has_four(mover | reached & !self.claimed) {
                let loses = self.game.has_four(other | empty & self.claimed);
                let most =
                    if loses { Bounds::loss_within(left) } else { Bounds::at_most(Outcome::Draw) };
                return worst.and(most);
            }
        }
        best.and(worst)
    }
}

impl Space for Discs {
    type Position = Position;

    const IS_WIDE: bool = false;

    fn adopt(&self, position: &AnyPosition) -> Position {
        let discs @ [mover, other] = self.game.discs(*position.get());
        Position { discs, threats: discs.map(|it| self.threats(it, self.cells ^ mover ^ other)) }
    }

    fn release(&self, &Position { discs: [mover, other], .. }: &Position) -> AnyPosition {
        let x = if (mover | other).count_ones() % 2 == 0 { mover } else { other };
        AnyPosition::new(x | ((mover | other) + self.bottom))
    }

    #[inline(always)]
    fn key(
        &self,
        &Position { discs: [mover, other], .. }: &Position,
        _: &Names,
        _: &mut Option<Error>,
    ) -> Key {
        let key = mover | ((mover | other) + self.bottom);
        let is_early = (mover | other).count_ones() <= self.mirrored_until;
        Key::new(if is_early { key.min(self.game.mirrored(key)) } else { key }, false)
    }

    fn ending(&self, &Position { discs: [mover, other], .. }: &Position) -> Option<Ending> {
        let outcome = if self.game.has_four(other) { Outcome::Loss } else { Outcome::Draw };
        let is_over = outcome == Outcome::Loss || mover | other == self.cells;
        is_over.then_some(Ending { outcome, points: 0, is_misere: false })
    }

    fn bounds(&self, position: &Position) -> Bounds {
        self.ending(position)
            .map_or_else(|| self.glance(position), |it| Bounds::of(it.outcome.after(0)))
    }

    /// Those that do not lose at once, by the threats that they leave. The game has no nimbers, and
    /// so all are never wanted.
    #[inline(always)]
    fn moves(
        &self,
        &Position { discs: [mover, other], threats: [own, dangers] }: &Position,
        _: bool,
        mut visit: impl FnMut(Child<Position>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let filled = mover | other;
        let mut open = Self::safe((filled + self.bottom) & self.cells, dangers);
        while open != 0 {
            let cell = open & open.wrapping_neg();
            let threats = self.threats(mover | cell, self.cells ^ filled ^ cell);
            let position =
                Position { discs: [other, mover | cell], threats: [dangers & !cell, threats] };
            // A threat just above one of the other's comes too late, and one that is open at once
            // forces the reply. One just above the disc is given away.
            let (useful, forcing) =
                (threats & !(dangers << 1), threats & ((filled | cell) + self.bottom));
            let made =
                useful.count_ones() + forcing.count_ones() + 4 * u32::from(own & cell << 1 == 0);
            let rank = 16 * made as i32 + i32::from(self.nearness[cell.trailing_zeros() as usize]);
            let bounds = self.glance(&position);
            visit(Child { position, bounds, keeps_turn: false, points: 0, rank })?;
            open ^= cell;
        }
        ControlFlow::Continue(())
    }

    fn parts(&self, _: &Position, _: impl FnMut(&Position, u32)) -> bool {
        false
    }
}
