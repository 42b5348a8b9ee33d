//! Solves a table with a byte for each slot, all in memory.
//!
//! A move either stores seeds, and so leads to a grid with fewer, or stays within the mover's row.
//! It then lowers that row's rank and passes the turn, and so leads to the opposite grid. A slab is
//! therefore a grid with its opposite, solved in the order of the ranks.
//!
//! What a move does to either row is worked out once for the row, and not for each position.

use std::hint::select_unpredictable;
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
use crate::sys::Atomics;
use crate::table::{Layout, STRIPE_SLOTS};

pub(super) struct KalahKernel<'a> {
    index: &'a KalahIndex,
    smaller: Smaller<'a>,
    /// The first grid of each slab, which has no more seeds in the mover's row than in the other.
    grids: Vec<[usize; 2]>,
    slabs: Vec<Range<u64>>,
    scores: Atomics<AtomicI8>,
    /// By the seeds of the two rows, as in [`grid_of`]: the first slot of a grid, and its width.
    origins: Box<[[u64; 2]; 1 << 14]>,
}

/// A row by its seeds and its rank. No table that fits in memory has more rows than 32 bits count.
#[derive(Clone, Copy, Default)]
struct Ranked {
    seeds: u8,
    rank: u32,
}

/// A move as the mover's row tells it.
#[derive(Clone, Copy)]
struct Sown {
    /// The row afterwards, if the move does not capture and if it does.
    after: [Ranked; 2],
    /// The rank of the row before.
    before: u32,
    /// What it does to the other row: a place in its [`Effects`].
    effect: u8,
    stored: i8,
    keeps_turn: bool,
}

/// For each thing that a move can do to a row: the row afterwards, and the seeds that are captured.
/// First for a last seed opposite each pit, and then for 0, 1, 2 and more seeds sown into the row.
type Effects = [(Ranked, i8); 2 * MOST_PITS + 1];

/// Some rows with equal seeds, with all that they can do and have done to them.
#[derive(Default)]
pub(super) struct Rows {
    pits: Vec<Row>,
    effects: Vec<Effects>,
    moves: Vec<Sown>,
    /// The places of the rows with a move that goes all the way round the board, which is rare.
    /// Their moves are not listed.
    going_round: Vec<usize>,
}

impl Rows {
    pub(super) const BYTES_A_ROW: u64 =
        (size_of::<Effects>() + 2 * MOST_PITS * size_of::<Sown>()) as u64;

    fn clear(&mut self) {
        self.pits.clear();
        self.effects.clear();
        self.moves.clear();
        self.going_round.clear();
    }

    fn add(&mut self, index: &KalahIndex, rank: usize, seeds: usize) {
        let (game, pits) = (&index.game, index.row(rank as u64, seeds));
        let ranked =
            |row: &Row, seeds| Ranked { seeds: seeds as u8, rank: index.rank(row, seeds) as u32 };
        let goes_round = (0..game.pits).any(|pit| pit + usize::from(pits[pit]) > 2 * game.pits);
        let (mut effects, mut fed) = ([(ranked(&pits, seeds), 0); 2 * MOST_PITS + 1], pits);
        for pit in 0..game.pits {
            let (mut sown, hand) = (pits, usize::from(pits[pit]));
            (sown[pit], fed[pit]) = (0, fed[pit] + 1);
            let captured = if hand > 0 || game.captures_empty { hand + 1 } else { 0 };
            effects[pit] = (ranked(&sown, seeds - hand), captured as i8);
            effects[MOST_PITS + 1 + pit].0 = ranked(&fed, seeds + pit + 1);
            if hand > 0 && !goes_round {
                let last = pit + hand;
                sown[pit + 1..game.pits.min(last + 1)].iter_mut().for_each(|seeds| *seeds += 1);
                let mut after = [ranked(&sown, seeds_in(&sown)); 2];
                let mut effect = MOST_PITS + last.saturating_sub(game.pits);
                if last < game.pits && pits[last] == 0 {
                    sown[last] = 0;
                    (after[1], effect) = (ranked(&sown, seeds - 1), game.pits - 1 - last);
                }
                let (stored, keeps_turn) = ((last >= game.pits).into(), last == game.pits);
                let (before, effect) = (rank as u32, effect as u8);
                self.moves.push(Sown { after, before, effect, stored, keeps_turn });
            }
        }
        self.going_round.extend(goes_round.then_some(self.pits.len()));
        self.pits.push(pits);
        self.effects.push(effects);
    }
}

#[inline(always)]
fn grid_of(own: u8, other: u8) -> usize {
    usize::from(own % 128) << 7 | usize::from(other % 128)
}

impl<'a> KalahKernel<'a> {
    pub(super) fn new(index: &'a KalahIndex, smaller: Smaller<'a>) -> Self {
        let grids = Vec::from_iter(index.grids.iter().copied().filter(|[own, other]| own <= other));
        let starts = grids.iter().map(|&grid| index.first_slot(grid));
        let ends = starts.clone().skip(1).chain([index.slots()]);
        let slabs = starts.zip(ends).map(|(start, end)| start..end).collect();
        let mut origins = Box::new([[0; 2]; 1 << 14]);
        for &grid @ [own, other] in &index.grids {
            origins[grid_of(own as u8, other as u8)] =
                [index.first_slot(grid), index.rows_with(other)];
        }
        Self {
            index,
            smaller,
            grids,
            slabs,
            scores: Atomics::zeroed(index.slots() as usize),
            origins,
        }
    }

    /// What a move gains its maker in all, once the position that it leads to is solved.
    #[inline(always)]
    fn gain(&self, scores: &[AtomicI8], sown: &Sown, other: &Effects) -> i8 {
        let (theirs, captured) = other[usize::from(sown.effect)];
        let mine = sown.after[usize::from(captured > 0)];
        let (mover, waiter) = select_unpredictable(sown.keeps_turn, (mine, theirs), (theirs, mine));
        let [first, width] = self.origins[grid_of(mover.seeds, waiter.seeds)];
        let slot = first + u64::from(mover.rank) * width + u64::from(waiter.rank);
        let sign = 2 * i8::from(sown.keeps_turn) - 1;
        sown.stored + captured + sign * scores[slot as usize].load(Relaxed)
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

    fn sweep(&self, [fewer, more]: [usize; 2], rows: &mut Rows, cancel: &Cancel) -> Result<()> {
        let (index, scores) = (self.index, &*self.scores);
        let [few, many] = [fewer, more].map(|seeds| index.rows_with(seeds) as usize);
        let [grid, opposite] = [[fewer, more], [more, fewer]]
            .map(|seeds| &self.scores[index.first_slot(seeds) as usize..][..few * many]);
        if fewer == 0 {
            grid.iter().for_each(|score| score.store(-(more as i8), Relaxed));
            opposite.iter().for_each(|score| score.store(more as i8, Relaxed));
            return Ok(());
        }
        rows.clear();
        (0..few).for_each(|rank| rows.add(index, rank, fewer));
        let (mut fuller, mut best) = (Rows::default(), vec![0; few]);
        for column in 0..many {
            cancel.check()?;
            fuller.clear();
            fuller.add(index, column, more);
            // A grid that is its own opposite has each pair of rows once.
            let count = if fewer == more { column + 1 } else { few };
            for (row, score) in opposite[column * few..][..count].iter().enumerate() {
                let gains =
                    fuller.moves.iter().map(|sown| self.gain(scores, sown, &rows.effects[row]));
                let by_rules = || self.score_by_rules(&Board::of([fuller.pits[0], rows.pits[row]]));
                score.store(gains.max().unwrap_or_else(by_rules), Relaxed);
            }
            // The moves of all the rows make one loop, whose length can be foreseen.
            best.fill(i8::MIN);
            for sown in rows.moves.iter().take_while(|sown| (sown.before as usize) < count) {
                let best = &mut best[sown.before as usize];
                *best = self.gain(scores, sown, &fuller.effects[0]).max(*best);
            }
            for &row in rows.going_round.iter().take_while(|&&row| row < count) {
                best[row] = self.score_by_rules(&Board::of([rows.pits[row], fuller.pits[0]]));
            }
            (0..count).for_each(|row| grid[row * many + column].store(best[row], Relaxed));
        }
        Ok(())
    }

    fn scores_in(&self, slots: &Range<u64>) -> &[AtomicI8] {
        &self.scores[slots.start as usize..slots.end as usize]
    }

    /// Takes in the codes of some of a slab's slots, from the stripe that has them.
    fn take_codes(&self, slab: usize, slots: Range<u64>, stripe: &Planes) {
        let seeds = self.grids[slab].iter().sum();
        let mut codes = vec![0; STRIPE_SLOTS];
        stripe.copy_bytes(0, 0, &mut codes);
        for (score, &code) in
            self.scores_in(&slots).iter().zip(&codes[slots.start as usize % STRIPE_SLOTS..])
        {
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
    type Scratch = (Rows, Vec<u32>);
    const HOLDS_EVERYTHING: bool = true;

    fn slabs(&self) -> &[Range<u64>] {
        &self.slabs
    }

    fn solve(
        &self,
        slab: usize,
        (rows, _): &mut Self::Scratch,
        worker: &mut Worker<Self>,
    ) -> Result<((), Counts)> {
        if self.copy_smaller(slab).is_none() {
            let grid @ [fewer, more] = self.grids[slab];
            let mut earlier =
                (0..slab).filter(|&it| self.grids[it][0] + self.grids[it][1] < fewer + more);
            earlier.try_for_each(|slab| worker.wait_for(slab))?;
            self.sweep(grid, rows, worker.cancel())?;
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
