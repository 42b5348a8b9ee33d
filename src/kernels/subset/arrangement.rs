//! Which bit each cell gets. That fixes a table's slots, and so must never change.
//!
//! About a third of the cells get the top bits and select the slab. The symmetries map those cells
//! to each other, so one slab of each class is enough. The others are *local*. The lowest of them
//! span a *run*, and are chosen so that no move lies among them, if that can be done.

use std::cmp::Reverse;

use super::rules::SubsetRules;
use crate::bits::VECTOR_CELLS;
use crate::game::grid::Board;
use crate::game::sets::members;

/// Turning a slab needs one cell beyond the vector's. Smaller boards get bits that are no cell.
const LEAST_LOCAL_BITS: usize = VECTOR_CELLS + 1;

pub(super) struct Arrangement {
    pub(super) cell_of_bit: Vec<Option<usize>>,
    /// At least those of a vector.
    pub(super) run_bits: usize,
    pub(super) local_bits: usize,
}

impl Arrangement {
    /// For a whole rectangle, on which each move joins the two colours of a chessboard. The slab's
    /// cells are those nearest the centre, and the run's are the other even ones. On 6x6, with `S`
    /// for the slab's:
    ///
    /// ```text
    ///  0 12  1 13  2 14
    /// 15  3  S  S 16  4
    ///  5  S  S  S  S 17
    /// 18  S  S  S  S  6
    ///  7 19  S  S  8 20
    /// 21  9 22 10 23 11
    /// ```
    ///
    /// Once the slab has `enough` cells, it ends at the first orbit that does not fit.
    pub(super) fn by_colour(board: Board, enough: u32) -> Self {
        let mut slab = 0u64;
        for orbit in board.orbits() {
            if slab.count_ones() as usize + orbit.len() <= board.cells() / 3 {
                orbit.iter().for_each(|cell| slab |= 1 << cell);
            } else if slab.count_ones() >= enough {
                break;
            }
        }
        let local = members(((1 << board.cells()) - 1) & !slab);
        let (even, odd): (Vec<_>, Vec<_>) = local.partition(|&cell| board.is_even(cell));
        let run_bits = even.len().max(VECTOR_CELLS).max(LEAST_LOCAL_BITS.saturating_sub(odd.len()));
        Self::new((&even, run_bits), &odd, slab)
    }

    /// For any game with no knight.
    pub(super) fn by_moves(rules: &SubsetRules) -> Self {
        let touching = rules.touching();
        let slab = slab_cells(rules, &touching);
        let local = ((1 << rules.cells()) - 1) & !slab;
        let padding = LEAST_LOCAL_BITS.saturating_sub(local.count_ones() as usize);
        let run = run_cells(rules, &touching, local, VECTOR_CELLS - padding);
        let [run, others] = [run, local & !run].map(|cells| Vec::from_iter(members(cells)));
        Self::new((&run, run.len() + padding), &others, slab)
    }

    fn new((run, run_bits): (&[usize], usize), other_local: &[usize], slab: u64) -> Self {
        let mut cell_of_bit: Vec<_> = run.iter().copied().map(Some).collect();
        cell_of_bit.resize(run_bits, None);
        cell_of_bit.extend(other_local.iter().copied().chain(members(slab)).map(Some));
        Self { cell_of_bit, run_bits, local_bits: run_bits + other_local.len() }
    }
}

/// Whole orbits, while they fit in a third of the cells. The largest come first, since they save
/// most and the small ones can fill up after them. Then come those that keep the slab's cells close
/// together, since few moves then leave a slab.
fn slab_cells(rules: &SubsetRules, touching: &[u64]) -> u64 {
    let orbit = |cell: usize| rules.symmetries.iter().fold(0, |set, it| set | 1 << it.images[cell]);
    let mut slab = 0u64;
    loop {
        let fits = |&cell: &usize| {
            slab >> cell & 1 == 0 && (slab | orbit(cell)).count_ones() as usize <= rules.cells() / 3
        };
        let merit = |&cell: &usize| {
            let within = touching[cell] & (slab | orbit(cell));
            [orbit(cell), within, touching[cell]].map(u64::count_ones)
        };
        match (0..rules.cells()).filter(fits).min_by_key(|cell| Reverse(merit(cell))) {
            Some(cell) => slab |= orbit(cell),
            None => return slab,
        }
    }
}

/// Many `local` cells with no move among them, or else the `least` number, with few moves.
fn run_cells(rules: &SubsetRules, touching: &[u64], local: u64, least: usize) -> u64 {
    let (mut run, mut has_moves) = (0u64, false);
    loop {
        // For each cell, the moves that would lie in the run if it were added.
        let mut completed = [0; 64];
        for missing in rules.moves.iter().map(|it| it.uses & !run).filter(|it| it.is_power_of_two())
        {
            completed[missing.ilog2() as usize] += 1;
        }
        let rest = || members(local & !run);
        let open: u64 = rest().filter(|&cell| completed[cell] == 0).map(|cell| 1 << cell).sum();
        let cost = |&cell: &usize| (completed[cell], (touching[cell] & open).count_ones());
        let Some(cell) = rest().min_by_key(cost) else { return run };
        has_moves |= completed[cell] > 0;
        if has_moves && run.count_ones() as usize >= least {
            return run;
        }
        run |= 1 << cell;
    }
}
