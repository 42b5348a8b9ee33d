//! Storing no more than a probe needs.
//!
//! A table of outcomes keeps no distances, and a slot is *free* if no probe relies on it: a gap, or a
//! position whose outcome [one move shows](crate::model::Holder::code). Free slots get the commonest
//! outcome of their block, which then costs next to nothing.

use super::network::{Moves, Network};
use super::plan::TierPlan;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::metric::{DRAW, DRAWN_EXIT, Outcome, win_and_distance};
use crate::table::{Joiner, Layout, PAGE_KEYS, STRIPE_SLOTS, Storage, USUAL_BLOCK_SLOTS};

/// A probe decodes one block, so this is as many outcomes as it has time for if they are mixed.
const OUTCOME_BLOCK_SLOTS: usize = 1 << 15;
const ZSTD_LEVEL: i32 = 3;
/// An ending's outcomes are few exceptions in long runs, and slow to find beside their coding.
const ENDING_ZSTD_LEVEL: i32 = 15;

/// A table of fewer positions has nothing to save.
const FEWEST_POSITIONS: u64 = 1 << 12;
const PAGES_SAMPLED: u64 = 64;
const SAMPLES_A_PAGE: usize = 8;
/// Looking ahead slows a probe, so one position in so many must gain by an ending, or by an exit.
const RAREST_ENDINGS: usize = 8;
const RAREST_EXITS: usize = 32;
/// Each costs a probe a lookup.
const MOST_EXITS_A_POSITION: usize = 2;

/// How the solver of tiers lays a table out.
pub(super) struct TierLayout {
    slots: u64,
    is_outcomes: bool,
    pub(super) lookahead: Option<u64>,
}

impl Layout for TierLayout {
    fn slots(&self) -> u64 {
        self.slots
    }

    fn block_slots(&self) -> usize {
        match self.lookahead {
            Some(1..) => STRIPE_SLOTS,
            _ if self.is_outcomes => OUTCOME_BLOCK_SLOTS,
            _ => USUAL_BLOCK_SLOTS,
        }
    }

    fn storage(&self) -> Storage {
        let is_ending = self.lookahead > Some(0);
        let is_joined = is_ending && self.slots <= Joiner::MOST_SLOTS;
        let zstd_level = if is_ending && !is_joined { ENDING_ZSTD_LEVEL } else { ZSTD_LEVEL };
        Storage { format: 2, zstd_level, lookahead: self.lookahead, is_joined, ..Storage::QUICKEST }
    }
}

impl TierLayout {
    pub(super) fn new<K: Unsigned>(
        network: &dyn Network<K>,
        plan: &TierPlan<K>,
        slots: u64,
        is_outcomes: bool,
    ) -> Result<Self> {
        let lookahead = if is_outcomes { lookahead(network, plan, slots)? } else { None };
        Ok(Self { slots, is_outcomes, lookahead })
    }

    /// Replaces the codes of distances from slot `first` on by the outcomes to store.
    pub(super) fn reduce(&self, first: u64, codes: &mut [u32]) {
        let size = self.block_slots();
        let (head, rest) =
            codes.split_at_mut(codes.len().min(first.wrapping_neg() as usize % size));
        for block in [head].into_iter().chain(rest.chunks_mut(size)) {
            self.reduce_block(block);
        }
    }

    fn reduce_block(&self, codes: &mut [u32]) {
        const FREE: usize = 4;
        let kind = |code: u32| match self.lookahead {
            Some(_) if is_shown_at_once(code) => FREE,
            _ if code == 0 => FREE,
            _ => code as usize & 3,
        };
        let mut counts = [0; FREE + 1];
        codes.iter().for_each(|&code| counts[kind(code)] += 1);
        let [wins, losses, draws, ..] = counts;
        let [win, loss] = [Outcome::Win as u32, Outcome::Loss as u32];
        // A draw's low bit is not read, and so follows the commoner of the other two outcomes.
        let draw = if losses > wins && self.lookahead.is_some() { DRAW | loss } else { DRAW };
        let unless_won = if losses >= draws { loss } else { draw };
        let commonest = if wins >= losses.max(draws) { win } else { unless_won };
        let mut stored = [win, loss, draw, draw, commonest];
        stored[DRAWN_EXIT as usize] = unless_won;
        codes.iter_mut().for_each(|code| *code = stored[kind(*code)]);
    }
}

/// Whether a code of distance is that of a finished game that is not drawn, or of a win in one move.
#[inline(always)]
fn is_shown_at_once(code: u32) -> bool {
    let (is_win, distance) = win_and_distance(code);
    (code & DRAW == 0) & (distance <= u32::from(is_win))
}

/// A table's [`Storage::lookahead`], by a sample of its positions.
fn lookahead<K: Unsigned>(
    network: &dyn Network<K>,
    plan: &TierPlan<K>,
    slots: u64,
) -> Result<Option<u64>> {
    // No tier reads the first, which is most of an ending, so only it can rely on exits.
    let first_end = plan.tiers.last().map_or(0, |tier| tier.slots.end);
    let has_exits = plan.key_bytes() == 0 && first_end >= slots / 2;
    let (pages, mut random) = (slots.div_ceil(PAGE_KEYS as u64), fastrand::Rng::with_seed(0));
    let (mut keys, mut listed, mut positions, mut endings, mut exits) = (Vec::new(), 0, 0, 0, 0);
    for nth in 0..PAGES_SAMPLED.min(pages) {
        let first = nth * pages / PAGES_SAMPLED.min(pages) * PAGE_KEYS as u64;
        plan.read_keys(&(first..slots.min(first + PAGE_KEYS as u64)), &mut keys)?;
        listed += keys.len() as u64;
        for _ in 0..SAMPLES_A_PAGE {
            let (key, mut moves) =
                (keys[random.u32(..keys.len() as u32) as usize], Moves::default());
            moves.shortcut.insist();
            network.moves(&[key], &mut moves)?;
            endings += usize::from(moves.rows[0].known != 0);
            positions += usize::from(moves.rows[0].known != 0 || !moves.children.is_empty());
            let leaving =
                moves.children.iter().filter(|it| !it.is_left_out && it.key.low() >= first_end);
            exits += if has_exits && key.low() < first_end { leaving.count() } else { 0 };
        }
    }
    Ok(if listed < FEWEST_POSITIONS || positions == 0 {
        None
    } else if exits * RAREST_EXITS >= positions && exits <= MOST_EXITS_A_POSITION * positions {
        Some(first_end)
    } else {
        (endings * RAREST_ENDINGS >= positions).then_some(0)
    })
}
