//! Estimates how many positions play can reach, by capture and recapture.
//!
//! Two searches go through the game tier by tier, and within a tier in *steps* of one move. Each
//! makes only so many moves a step, from positions drawn at random. If the second meets one in a
//! hundred of those that the first has at some step, these stand for a hundred times as many.
//! Meetings grow with the square of the sample, so the work grows with the square root of the game.
//!
//! Positions that many lines of play lead to are met more often than the rest, so the figures err
//! on the low side.

use std::collections::VecDeque;
use std::mem::{needs_drop, take};

use super::discover::merged;

/// The moves of a step in the first attempt. Each further attempt has four times as many.
const LEAST_WIDTH: usize = 1 << 9;
const MOST_MOVES: usize = 1 << 22;
const MOST_TIERS: usize = 1 << 14;
const MOST_STEPS_A_TIER: usize = 1 << 7;
/// What each search may hold. No memory cap is in force yet, and the least has room for this.
const MOST_BYTES: usize = 3 << 20;
/// A guess at what a position owns on the heap, if it owns anything.
const OWNED_BYTES: usize = 64;
/// A step with fewer meetings than these tells little of its size.
const ENOUGH_MEETINGS: usize = 3;

/// Appends the tier and the canonical image of each position one move away.
type Children<'a, P> = dyn Fn(&P, &mut Vec<(u32, P)>) + 'a;

/// The size of a game, with each class of symmetric positions counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Census {
    pub(crate) classes: f64,
    pub(crate) moves: f64,
    /// The classes of the largest tier that has a move within it.
    pub(crate) largest_open_tier: f64,
    /// Whether the game is too wide or too long for any sample, and so larger than this.
    pub(crate) is_lower_bound: bool,
}

/// Of the game that starts in this tier and position. The same game always gets the same figures.
pub(crate) fn census<P: Ord + Clone>(start: &(u32, P), children: &Children<P>) -> Census {
    let (mut best, mut width) = (Census::default(), LEAST_WIDTH);
    loop {
        let mut searches =
            [1, 2].map(|seed| SampledSearch::new(start.clone(), children, width, seed));
        let mut tally = Tally::default();
        for _ in 0..MOST_TIERS {
            let Some(tier) = searches.iter().filter_map(SampledSearch::next_tier).min() else {
                break;
            };
            let [first, second] = searches.each_mut().map(|search| search.pass(tier));
            tally.add_tier(&first, &second);
        }
        let Tally { mut census, doubtful, is_cut_short } = tally;
        let is_cut_short = is_cut_short || searches[0].next_tier().is_some();
        census.is_lower_bound = is_cut_short || doubtful > census.classes / 2.0;
        if !census.is_lower_bound {
            return census;
        }
        if census.classes > best.classes {
            best = census;
        }
        if is_cut_short || width >= SampledSearch::<P>::MOST_WIDTH {
            return best;
        }
        width = SampledSearch::<P>::MOST_WIDTH.min(4 * width);
    }
}

struct SampledSearch<'a, P> {
    children: &'a Children<'a, P>,
    width: usize,
    random: fastrand::Rng,
    /// The children in each later tier, by rising tier: the latest, where there are more than a step's worth.
    waiting: VecDeque<(u32, VecDeque<P>)>,
    waiting_count: usize,
    moves: usize,
}

/// What a search has met in one tier.
struct Pass<P> {
    /// Each position with its step, in order.
    met: Vec<(P, u8)>,
    /// For each step, the average number of moves of a position.
    branching: Vec<f64>,
    is_open: bool,
    is_cut_short: bool,
}

impl<'a, P: Ord + Clone> SampledSearch<'a, P> {
    const MOST_HELD: usize =
        MOST_BYTES / (size_of::<(P, u8)>() + if needs_drop::<P>() { OWNED_BYTES } else { 0 });
    const MOST_WIDTH: usize = Self::MOST_HELD / 3;

    fn new((tier, start): (u32, P), children: &'a Children<P>, width: usize, seed: u64) -> Self {
        let waiting = VecDeque::from([(tier, [start].into())]);
        let random = fastrand::Rng::with_seed(seed);
        Self { children, width, random, waiting, waiting_count: 1, moves: 0 }
    }

    fn next_tier(&self) -> Option<u32> {
        self.waiting.front().map(|&(tier, _)| tier)
    }

    fn pass(&mut self, tier: u32) -> Pass<P> {
        let mut pass = Pass { met: vec![], branching: vec![], is_open: false, is_cut_short: false };
        let entered = (self.next_tier() == Some(tier)).then(|| self.waiting.pop_front()).flatten();
        let mut fresh = Vec::from(entered.unwrap_or_default().1);
        self.waiting_count -= fresh.len();
        for step in 0.. {
            fresh.sort_unstable();
            fresh.dedup();
            fresh.retain(|position| pass.step_of(position).is_none());
            let held = pass.met.len() + fresh.len() + self.waiting_count;
            let is_spent = held > Self::MOST_HELD || self.moves > MOST_MOVES;
            if fresh.is_empty() || is_spent || step == MOST_STEPS_A_TIER {
                pass.is_cut_short = !fresh.is_empty();
                break;
            }
            let stepped = fresh.iter().map(|position| (position.clone(), step as u8));
            pass.met = merged(take(&mut pass.met), stepped.collect());
            let branching;
            (fresh, branching) = self.step(tier, fresh);
            pass.branching.push(branching);
            pass.is_open |= !fresh.is_empty();
        }
        pass
    }

    /// Makes the moves of some `parents`. Returns their children in `tier`, and the moves of each.
    fn step(&mut self, tier: u32, mut parents: Vec<P>) -> (Vec<P>, f64) {
        let (mut inner, mut reached, mut taken, before) = (Vec::new(), Vec::new(), 0, self.moves);
        while self.moves - before < self.width && !parents.is_empty() {
            let parent = parents.swap_remove(self.random.u64(..parents.len() as u64) as usize);
            (self.children)(&parent, &mut reached);
            (taken, self.moves) = (taken + 1, self.moves + reached.len());
            for (its_tier, child) in reached.drain(..) {
                // A move that lowers the tier is left for the solver to refuse.
                if its_tier <= tier {
                    inner.push(child);
                    continue;
                }
                let place = self.waiting.binary_search_by_key(&its_tier, |&(tier, _)| tier);
                let place = place.unwrap_or_else(|place| {
                    self.waiting.insert(place, (its_tier, VecDeque::new()));
                    place
                });
                let (_, waiting) = &mut self.waiting[place];
                if waiting.len() < self.width || waiting.pop_front().is_none() {
                    self.waiting_count += 1;
                }
                waiting.push_back(child);
            }
        }
        (inner, (self.moves - before) as f64 / f64::from(taken))
    }
}

impl<P: Ord> Pass<P> {
    fn step_of(&self, position: &P) -> Option<usize> {
        let place = self.met.binary_search_by(|(it, _)| it.cmp(position)).ok()?;
        Some(self.met[place].1.into())
    }
}

#[derive(Default)]
struct Tally {
    census: Census,
    /// The classes that come from steps with too few meetings.
    doubtful: f64,
    is_cut_short: bool,
}

impl Tally {
    fn add_tier<P: Ord>(&mut self, first: &Pass<P>, second: &Pass<P>) {
        let (mut steps, mut comes_round) = (vec![(0, 0); first.branching.len()], false);
        for (position, step) in &first.met {
            let (step, other) = (usize::from(*step), second.step_of(position));
            let (count, meetings) = &mut steps[step];
            (*count, *meetings) = (*count + 1, *meetings + usize::from(other.is_some()));
            comes_round |= other.is_some_and(|other| step.abs_diff(other) > MOST_STEPS_A_TIER / 2);
        }
        let (census, mut tier) = (&mut self.census, 0.0);
        for ((count, meetings), branching) in steps.into_iter().zip(&first.branching) {
            // One more meeting takes out the bias of dividing by a small random number.
            let classes = count as f64 * (count + 1) as f64 / (meetings + 1) as f64;
            tier += classes;
            census.moves += classes * branching;
            self.doubtful += if meetings < ENOUGH_MEETINGS.min(count) { classes } else { 0.0 };
        }
        census.classes += tier;
        if first.is_open {
            census.largest_open_tier = census.largest_open_tier.max(tier);
        }
        // Play that goes in circles never runs out, but its late steps meet the early ones.
        self.is_cut_short |= first.is_cut_short && !comes_round;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Subsets of so many things, one of which a move adds.
    fn subsets(things: u32, has_tiers: bool) -> Census {
        census(&(0, 0_u64), &|&set, reached| {
            let larger = (0..things).map(|nth| set | 1 << nth).filter(|&it| it != set);
            reached.extend(larger.map(|it| (it.count_ones() * u32::from(has_tiers), it)));
        })
    }

    fn assert_near(census: Census, classes: f64) {
        let is_near = (0.5..1.5).contains(&(census.classes / classes));
        assert!(is_near && !census.is_lower_bound, "{census:?} for {classes}");
    }

    #[test]
    fn transpositions_are_counted_once_with_tiers_or_without() {
        assert_eq!(subsets(7, true), Census { classes: 128.0, moves: 448.0, ..Census::default() });
        for has_tiers in [true, false] {
            let found = subsets(21, has_tiers);
            assert_near(found, f64::from(1 << 21));
            assert!((9.0..12.0).contains(&(found.moves / found.classes)), "{found:?}");
            assert_eq!(found.largest_open_tier, if has_tiers { 0.0 } else { found.classes });
        }
    }

    #[test]
    fn a_game_with_cycles_is_measured_and_an_endless_one_only_bounded() {
        let flips = |&bits: &u32, reached: &mut Vec<_>| {
            reached.extend((0..20).map(|nth| (0, bits ^ 1 << nth)));
        };
        assert_near(census(&(0, 0), &flips), f64::from(1 << 20));
        for tiers_a_move in [0, 1] {
            let onward = |&n: &u32, reached: &mut Vec<_>| reached.push((n * tiers_a_move, n + 1));
            assert!(census(&(0, 1), &onward).is_lower_bound);
        }
    }
}
