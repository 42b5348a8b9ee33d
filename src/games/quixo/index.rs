//! The index. Each pair of counts has a run of slots. Within it, the mover's set is ranked among
//! the sets that are their own least image, and the other's among those that fit the cells left.

use std::ops::Range;

use super::tiles::{Tiles, for_all_sets};
use crate::game::Index;
use crate::game::sets::{spread, squeeze};

pub(super) struct Ranks {
    runs: Vec<Run>,
    /// For each pair of counts, its run's first slot and `ways`.
    run_of: [[(u32, u32); 17]; 17],
    /// The number of the run of each so many slots.
    run_at: Vec<u8>,
    /// Every set, by size and then by value, and the same for those that are their least image.
    sets: Vec<u16>,
    least_sets: Vec<u16>,
    /// Each set's place among those of its size, in both lists.
    ranks: Box<[[u16; 2]; 1 << 16]>,
    /// By a byte of taken cells and a byte of others: the others with the taken ones squeezed out,
    /// and the inverse.
    squeezed: Box<[u8; 1 << 16]>,
    spread: Box<[u8; 1 << 16]>,
}

struct Run {
    starts_tier: bool,
    slots: Range<u32>,
    /// The number of the other's sets for each of the mover's.
    ways: u32,
    /// Where the sets of the two sizes start in `least_sets` and in `sets`.
    mine: usize,
    theirs: usize,
}

impl Ranks {
    /// Runs start at multiples of this.
    const ALIGNMENT: u32 = 128;

    pub(super) fn new(cells: usize, is_least_image: impl Fn(u16) -> bool) -> Self {
        let (mut least_sets, mut sets) = <([Vec<u16>; 17], [Vec<u16>; 17])>::default();
        let ranks = for_all_sets(|set| {
            let (size, fits) = (set.count_ones() as usize, u32::from(set) >> cells == 0);
            let ranks = [sets[size].len() as u16, least_sets[size].len() as u16];
            sets[size].extend(fits.then_some(set));
            least_sets[size].extend((fits && is_least_image(set)).then_some(set));
            ranks
        });
        let mut counts =
            Vec::from_iter((0..=cells).flat_map(|a| (0..=cells - a).map(move |b| (a, b))));
        counts.sort_by_key(|&(mine, theirs)| (mine + theirs, mine.min(theirs)));
        let (mut runs, mut run_of, mut run_at) = (Vec::new(), [[(0, 0); 17]; 17], Vec::new());
        let before = |sets: &[Vec<u16>], size: usize| sets[..size].iter().map(Vec::len).sum();
        for (mine, theirs) in counts {
            let ways =
                sets[theirs].partition_point(|&set| u32::from(set) >> (cells - mine) == 0) as u32;
            let start = run_at.len() as u32 * Self::ALIGNMENT;
            let slots = start..start + least_sets[mine].len() as u32 * ways;
            run_of[mine][theirs] = (start, ways);
            run_at.resize(slots.end.div_ceil(Self::ALIGNMENT) as usize, runs.len() as u8);
            let (starts_tier, mine, theirs) =
                (mine <= theirs, before(&least_sets, mine), before(&sets, theirs));
            runs.push(Run { starts_tier, slots, ways, mine, theirs });
        }
        let by_bytes = |map: fn(u64, u64) -> u64| {
            for_all_sets(|both| map((both & 0xff).into(), (!both >> 8).into()) as u8)
        };
        let (squeezed, spread) = (by_bytes(squeeze), by_bytes(spread));
        let (sets, least_sets) = (sets.concat(), least_sets.concat());
        Self { runs, run_of, run_at, sets, least_sets, ranks, squeezed, spread }
    }
}

impl Index<Tiles> for Ranks {
    fn slots(&self) -> u64 {
        self.run_at.len() as u64 * u64::from(Self::ALIGNMENT)
    }

    fn tiers(&self) -> Vec<u64> {
        self.runs.iter().filter(|run| run.starts_tier).map(|run| run.slots.start.into()).collect()
    }

    #[inline(always)]
    fn slot(&self, &Tiles { mine, theirs, .. }: &Tiles) -> Option<u64> {
        let low = u16::from(self.squeezed[usize::from(mine << 8 | theirs & 0xff)]);
        let high = u16::from(self.squeezed[usize::from(mine & 0xff00 | theirs >> 8)]);
        let [rank, _] = self.ranks[usize::from(low | high << (mine as u8).count_zeros())];
        let [_, least_rank] = self.ranks[usize::from(mine)];
        let (start, ways) = self.run_of[mine.count_ones() as usize][theirs.count_ones() as usize];
        Some((start + u32::from(least_rank) * ways + u32::from(rank)).into())
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<Tiles> {
        let run = *self.run_at.get((slot / u64::from(Self::ALIGNMENT)) as usize)?;
        let run = Some(&self.runs[usize::from(run)]).filter(|run| (slot as u32) < run.slots.end)?;
        let within = slot as u32 - run.slots.start;
        let mine = self.least_sets[run.mine + (within / run.ways) as usize];
        let set = self.sets[run.theirs + (within % run.ways) as usize];
        let free = (mine as u8).count_zeros();
        let low = self.spread[usize::from(mine << 8 | set & ((1 << free) - 1))];
        let high = self.spread[usize::from(mine & 0xff00 | set >> free)];
        Some(Tiles::of(mine, u16::from_le_bytes([low, high]), false))
    }
}
