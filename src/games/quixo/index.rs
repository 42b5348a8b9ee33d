//! The index. Each pair of counts has a run of slots. Within it, the mover's set is ranked among
//! the sets that are their own least image, and the other's among those that fit the cells left.

use std::array::from_fn;
use std::ops::Range;

use super::tiles::Tiles;
use crate::game::Index;
use crate::game::sets::{count, rank, spread, squeeze};

/// Runs start at multiples of this.
const ALIGNMENT: u64 = 128;
/// About how many slots have their run noted, from which the others' is found.
const SIGNPOSTS: u64 = 1 << 15;

pub(super) struct Ranks {
    runs: Vec<Run>,
    /// For each pair of counts, its run's first slot and `ways`.
    run_of: [[(u64, u64); 32]; 32],
    /// The run of every slot that has so many low zeros.
    signposts: (u32, Vec<u16>),
    /// Every set, by size and then by value, and the same for those that are their least image.
    sets: Vec<u32>,
    least_sets: Vec<u32>,
    /// For each set that is a least image, its place among those of its size.
    least_ranks: Vec<u32>,
    /// What each byte of a set adds to its rank, by the members in the bytes below.
    rank_terms: Box<[[[u32; 256]; 32]; 4]>,
}

struct Run {
    starts_tier: bool,
    slots: Range<u64>,
    /// The number of the other's sets for each of the mover's.
    ways: u64,
    /// Where the sets of the two sizes start in `least_sets` and in `sets`.
    mine: usize,
    theirs: usize,
}

impl Ranks {
    pub(super) fn new(cells: usize, is_least_image: impl Fn(u32) -> bool) -> Self {
        let before = |size: usize| (0..size).map(|it| count(cells, it) as usize).sum();
        let (mut sets, mut ends) = (vec![0; 1 << cells], Vec::from_iter((0..=cells).map(before)));
        let (mut least_sets, mut least_ranks) = (vec![Vec::new(); cells + 1], vec![0; 1 << cells]);
        for set in 0..1_u32 << cells {
            let size = set.count_ones() as usize;
            (sets[ends[size]], ends[size]) = (set, ends[size] + 1);
            if is_least_image(set) {
                least_ranks[set as usize] = least_sets[size].len() as u32;
                least_sets[size].push(set);
            }
        }
        let mut counts =
            Vec::from_iter((0..=cells).flat_map(|a| (0..=cells - a).map(move |b| (a, b))));
        counts.sort_by_key(|&(mine, theirs)| (mine + theirs, mine.min(theirs)));
        let (mut runs, mut run_of, mut end) = (Vec::new(), [[(0, 0); 32]; 32], 0);
        for (mine, theirs) in counts {
            let ways = count(cells - mine, theirs);
            let slots = end..end + least_sets[mine].len() as u64 * ways;
            (run_of[mine][theirs], end) = ((end, ways), slots.end.next_multiple_of(ALIGNMENT));
            let (starts_tier, mine) =
                (mine <= theirs, least_sets[..mine].iter().map(Vec::len).sum());
            runs.push(Run { starts_tier, slots, ways, mine, theirs: before(theirs) });
        }
        let zeros = end.div_ceil(SIGNPOSTS).ilog2();
        let signpost = |nth: u64| runs.partition_point(|it| it.slots.end <= nth << zeros) as u16;
        let term = |byte: usize, below: usize, bits: usize| {
            let lowest = (1 << below.min(8 * byte)) - 1;
            rank((bits as u64) << (8 * byte) | lowest, u64::MAX) as u32
        };
        Self {
            signposts: (zeros, (0..=end >> zeros).map(signpost).collect()),
            runs,
            run_of,
            sets,
            least_sets: least_sets.concat(),
            least_ranks,
            rank_terms: Box::new(from_fn(|byte| {
                from_fn(|below| from_fn(|bits| term(byte, below, bits)))
            })),
        }
    }
}

impl Index<Tiles> for Ranks {
    fn slots(&self) -> u64 {
        self.runs.last().map_or(0, |last| last.slots.end.next_multiple_of(ALIGNMENT))
    }

    fn tiers(&self) -> Vec<u64> {
        self.runs.iter().filter(|run| run.starts_tier).map(|run| run.slots.start).collect()
    }

    #[inline(always)]
    fn slot(&self, &Tiles { mine, theirs, .. }: &Tiles) -> Option<u64> {
        let set = (squeeze(theirs.into(), (!mine).into()) as u32).to_le_bytes();
        let (mut rank, mut size) = (0, 0);
        for (bits, terms) in set.into_iter().zip(&*self.rank_terms) {
            rank += terms[size % 32][usize::from(bits)];
            size += bits.count_ones() as usize;
        }
        let least_rank = self.least_ranks[mine as usize];
        let (start, ways) = self.run_of[mine.count_ones() as usize % 32][size % 32];
        Some(start + u64::from(least_rank) * ways + u64::from(rank))
    }

    #[inline(always)]
    fn position(&self, slot: u64) -> Option<Tiles> {
        let later =
            &self.runs[usize::from(*self.signposts.1.get((slot >> self.signposts.0) as usize)?)..];
        let run = later.iter().find(|run| slot < run.slots.end)?;
        let within = slot.checked_sub(run.slots.start)?;
        let mine = self.least_sets[run.mine + (within / run.ways) as usize];
        let theirs = self.sets[run.theirs + (within % run.ways) as usize];
        Some(Tiles::of(mine, spread(theirs.into(), (!mine).into()) as u32, false))
    }
}
