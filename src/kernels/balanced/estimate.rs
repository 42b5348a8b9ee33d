//! What a table of balanced sets will take, by counting patterns rather than listing them. A probe
//! asks this to see whether it can solve a board on the spot, so it must cost next to nothing.

use super::index::{BLOCK_SLOTS, check_size, excess, slab_cells};
use super::tiers::Stack;
use crate::bits::Vector;
use crate::error::Result;
use crate::game::{Board, Metric, sets};
use crate::kernels::ladder::Climb;
use crate::slabs::Estimate;

pub(crate) fn estimate(board: Board, metric: Metric) -> Result<Estimate> {
    let climb = Climb::on_rectangle(metric, board.cells() as u64 / 2);
    check_size(board)?;
    let (cells, slab, symmetries) = (board.cells(), slab_cells(board), board.symmetries() as u64);
    let evens = slab.iter().filter(|&&cell| board.is_even(cell)).count();
    let (odds, balance) = (slab.len() - evens, excess(board, 0..cells));
    // The bytes of the slabs with each number of free slab cells.
    let (mut by_free, mut largest) = (vec![0; slab.len() + 3], 0);
    for (even, odd) in (0..=evens).flat_map(|even| (0..=odds).map(move |odd| (even, odd))) {
        let excess = balance + odd as isize - even as isize;
        let stack = Stack::new(cells.div_ceil(2) - evens, cells / 2 - odds, excess);
        let bytes = (stack.vectors() * size_of::<Vector>()) as u64;
        by_free[even + odd] +=
            bytes * sets::count(evens, even) * sets::count(odds, odd) / symmetries;
        largest = largest.max(bytes);
    }
    let (slots, positions) = (8 * by_free.iter().sum::<u64>(), sets::count(cells, cells / 2));
    // A move uses up to two slab cells, and the oldest of the three groups goes as the newest comes.
    let cached =
        by_free.windows(3).map(|three| three.iter().sum::<u64>() / 5 * 4).max().unwrap_or(0);
    Ok(Estimate {
        positions,
        table_bytes: ((positions / symmetries / 8) as f64 * 0.75 * climb.coded_planes) as u64
            + slots / BLOCK_SLOTS as u64 * 40,
        seconds: slots as f64 * (0.6e-9 * climb.planes as f64 + 0.9e-9 * climb.rungs as f64),
        fixed_bytes: 2 * climb.planes * largest
            + (400 << slab.len()) / symmetries
            + (200 << (cells - slab.len()).div_ceil(2)),
        // Slabs differ in size, so the allocator holds a good deal more than is in use.
        thread_bytes: 3 * (2 * climb.planes + climb.scratch_planes + 2) * largest,
        cache_bytes: climb.planes * cached,
        spreadable: true,
        ..Estimate::default()
    })
}
