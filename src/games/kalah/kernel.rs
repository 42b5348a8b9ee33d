//! Solves a table with a byte for each slot, all in memory.
//!
//! A move either stores seeds, and so leads to a grid with fewer, or stays within the mover's row.
//! It then lowers that row's rank and passes the turn, and so leads to the opposite grid. A slab is
//! therefore a grid with its opposite, solved in the order of the ranks.
//!
//! What a move does to either row is worked out once for the row, and not for each position.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicI8, Ordering::Relaxed};

use super::index::{KalahIndex, stored_code, stored_score};
use super::rules::{Board, MOST_PITS, Row, Sowing, seeds_in};
use crate::bits::Planes;
use crate::error::Result;
use crate::game::{AnyPosition, Game};
use crate::metric::Counts;
use crate::model::{Smaller, TableIndex};
use crate::progress::Cancel;
use crate::slabs::{Kernel, StoredSlab, Worker};
use crate::sys::collect_large;
use crate::table::{Layout, STRIPE_SLOTS};

pub(super) struct KalahKernel<'a> {
    index: &'a KalahIndex,
    smaller: Smaller<'a>,
    /// The first grid of each slab, which has no more seeds in the mover's row than in the other.
    grids: Vec<[usize; 2]>,
    slabs: Vec<Range<u64>>,
    scores: Vec<AtomicI8>,
}

/// A row by its seeds and its rank. No table that fits in memory has more rows than 32 bits count.
#[derive(Clone, Copy, Default)]
struct Ranked {
    seeds: u8,
    rank: u32,
}

/// A move as the mover's row tells it.
#[derive(Clone, Copy, Default)]
struct Sown {
    /// The row afterwards, if the move does not capture and if it does.
    rows: [Ranked; 2],
    /// What it does to the other row: one of [`Side::effects`].
    effect: u8,
    stored: i8,
    keeps_turn: bool,
}

/// A row, with all that it can do and have done to it.
#[derive(Default)]
pub(super) struct Side {
    pits: Row,
    /// `None` if a move goes all the way round the board, which is rare.
    move_count: Option<u8>,
    moves: [Sown; MOST_PITS],
    /// The row afterwards, and the seeds that the mover captures. First for a last seed opposite
    /// each pit, and then for 0, 1, 2 and more seeds sown into the row.
    effects: [(Ranked, i8); 2 * MOST_PITS + 1],
}

impl<'a> KalahKernel<'a> {
    pub(super) fn new(index: &'a KalahIndex, smaller: Smaller<'a>) -> Self {
        let grids = Vec::from_iter(index.grids.iter().copied().filter(|[own, other]| own <= other));
        let starts = grids.iter().map(|&grid| index.first_slot(grid));
        let ends = starts.clone().skip(1).chain([index.slots()]);
        let slabs = starts.zip(ends).map(|(start, end)| start..end).collect();
        let scores = collect_large((0..index.slots()).map(|_| AtomicI8::new(0)));
        Self { index, smaller, grids, slabs, scores }
    }

    fn side(&self, rank: u64, seeds: usize) -> Side {
        let (index, game) = (self.index, &self.index.game);
        let ranked = |row: &Row| {
            let seeds = seeds_in(row);
            Ranked { seeds: seeds as u8, rank: index.rank(row, seeds) as u32 }
        };
        let pits = index.row(rank, seeds);
        let (mut side, mut fed, mut count) = (Side { pits, ..Side::default() }, pits, 0);
        side.effects[MOST_PITS].0 = ranked(&pits);
        for pit in 0..game.pits {
            let (mut emptied, hand) = (pits, usize::from(pits[pit]));
            (emptied[pit], fed[pit]) = (0, fed[pit] + 1);
            let captured = if hand > 0 || game.captures_empty { hand + 1 } else { 0 };
            side.effects[pit] = (ranked(&emptied), captured as i8);
            side.effects[MOST_PITS + 1 + pit].0 = ranked(&fed);
            if hand > 0 {
                let (mut sown, last) = (emptied, pit + hand);
                sown[pit + 1..game.pits.min(last + 1)].iter_mut().for_each(|seeds| *seeds += 1);
                let (mut rows, mut effect) =
                    ([ranked(&sown); 2], MOST_PITS + last.saturating_sub(game.pits));
                if last < game.pits && pits[last] == 0 {
                    sown[last] = 0;
                    (rows[1], effect) = (ranked(&sown), game.pits - 1 - last);
                }
                let (stored, keeps_turn) = ((last >= game.pits).into(), last == game.pits);
                side.moves[count] = Sown { rows, effect: effect as u8, stored, keeps_turn };
                count += 1;
            }
        }
        let goes_round = (0..game.pits).any(|pit| pit + usize::from(pits[pit]) > 2 * game.pits);
        Side { move_count: (!goes_round).then_some(count as u8), ..side }
    }

    /// The score of a position whose children are solved.
    #[inline(always)]
    fn score(&self, own: &Side, other: &Side) -> i8 {
        let Some(count) = own.move_count else {
            return self.score_by_rules(&Board::of([own.pits, other.pits]));
        };
        let mut best = i8::MIN;
        for sown in &own.moves[..count.into()] {
            let (theirs, captured) = other.effects[usize::from(sown.effect)];
            let mine = sown.rows[usize::from(captured > 0)];
            let (mover, waiter) =
                std::hint::select_unpredictable(sown.keeps_turn, (mine, theirs), (theirs, mine));
            let slot = self.index.first_slot([mover.seeds.into(), waiter.seeds.into()])
                + u64::from(mover.rank) * self.index.rows_with(waiter.seeds.into())
                + u64::from(waiter.rank);
            let sign = 2 * i8::from(sown.keeps_turn) - 1;
            best =
                best.max(sown.stored + captured + sign * self.scores[slot as usize].load(Relaxed));
        }
        best
    }

    #[inline(never)]
    fn score_by_rules(&self, board: &Board) -> i8 {
        let mut best = i8::MIN;
        let _ = self.index.game.moves(board, |sowing: Sowing, child: &Board| {
            let score = self.scores[self.index.slot_of(child) as usize].load(Relaxed);
            best = best.max(sowing.stored as i8 + if sowing.keeps_turn { score } else { -score });
            ControlFlow::Continue(())
        });
        best
    }

    fn sweep(
        &self,
        [fewer, more]: [usize; 2],
        sides: &mut Vec<Side>,
        cancel: &Cancel,
    ) -> Result<()> {
        let index = self.index;
        let [few, many] = [fewer, more].map(|seeds| index.rows_with(seeds) as usize);
        let [grid, opposite] = [[fewer, more], [more, fewer]]
            .map(|seeds| &self.scores[index.first_slot(seeds) as usize..][..few * many]);
        if fewer == 0 {
            grid.iter().for_each(|score| score.store(-(more as i8), Relaxed));
            opposite.iter().for_each(|score| score.store(more as i8, Relaxed));
            return Ok(());
        }
        sides.clear();
        sides.extend((0..few).map(|rank| self.side(rank as u64, fewer)));
        for column in 0..many {
            cancel.check()?;
            let fuller = self.side(column as u64, more);
            // A grid that is its own opposite has each pair of rows once.
            let sides = if fewer == more { &sides[..=column] } else { &sides[..] };
            for (row, side) in sides.iter().enumerate() {
                opposite[column * few + row].store(self.score(&fuller, side), Relaxed);
                grid[row * many + column].store(self.score(side, &fuller), Relaxed);
            }
        }
        Ok(())
    }

    fn scores_in(&self, slots: &Range<u64>) -> &[AtomicI8] {
        &self.scores[slots.start as usize..slots.end as usize]
    }

    /// Takes in the codes of some of a slab's slots, from the stripe that has them.
    fn take_codes(&self, slab: usize, slots: Range<u64>, stripe: &Planes) {
        let seeds = self.grids[slab].iter().sum();
        let codes = stripe.bytes(slots.start as usize % STRIPE_SLOTS);
        for (score, code) in self.scores_in(&slots).iter().zip(codes) {
            score.store(stored_score(code.into(), seeds), Relaxed);
        }
    }

    /// Reads a slab from a smaller table, which has it in the same slots. `None` if none is at hand.
    fn copy_smaller(&self, slab: usize) -> Option<()> {
        let (Range { start, end }, size) = (self.slabs[slab].clone(), STRIPE_SLOTS as u64);
        let (table, _) = (self.smaller)(&AnyPosition::new(self.index.position(start).ok()??))?;
        for stripe in start / size..end.div_ceil(size) {
            let slots = start.max(stripe * size)..end.min((stripe + 1) * size);
            self.take_codes(slab, slots, &table.codes.stripe(stripe).ok()?);
        }
        Some(())
    }
}

impl Kernel for KalahKernel<'_> {
    type Slab = ();
    type Scratch = (Vec<Side>, Vec<u32>);
    const HOLDS_EVERYTHING: bool = true;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        (sides, _): &mut Self::Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        if self.copy_smaller(slab).is_none() {
            let grid @ [fewer, more] = self.grids[slab];
            let mut earlier =
                (0..slab).filter(|&it| self.grids[it][0] + self.grids[it][1] < fewer + more);
            earlier.try_for_each(|slab| worker.wait_for(slab))?;
            self.sweep(grid, sides, worker.cancel())?;
        }
        let (scores, mut counts) = (self.scores_in(&self.slabs[slab]), Counts::default());
        for score in scores.iter().map(|score| score.load(Relaxed)) {
            counts.wins += u64::from(score > 0);
            counts.losses += u64::from(score < 0);
        }
        Ok(((), Counts { draws: scores.len() as u64 - counts.positions(), ..counts }))
    }

    fn store(
        &self,
        _: usize,
        (): &(),
        (_, codes): &mut Self::Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<()> {
        worker.emit(|slots, values| {
            codes.clear();
            codes.extend(
                self.scores_in(&slots).iter().map(|it| u32::from(stored_code(it.load(Relaxed)))),
            );
            values.insert_codes(slots.start as usize % STRIPE_SLOTS, codes);
            Ok(())
        })
    }

    fn restore(&self, slab: usize, stored: &mut StoredSlab, (): ()) -> Result<()> {
        stored.stripes(|slots, stripe| {
            self.take_codes(slab, slots, stripe);
            Ok(())
        })
    }
}
