//! Makes the moves of some positions, and looks up what they lead to.
//!
//! A batch of moves is sorted by the slab that each leads into. One solved slab is then read at a
//! time, which suits the processor's cache and keeps the solver within a memory cap.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Arc;

use super::finder::Finder;
use super::links::{Link, Links, Tally, Valuation};
use super::network::{Child, Moves, Network, Portion, falling_tier, never_found};
use super::plan::TierPlan;
use super::repeats::Repeats;
use super::solved::Solved;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::metric::{Metric, at_most};
use crate::table::Address;

/// Moves are looked up about this many at a time.
const MOVES_AT_ONCE: usize = 1 << 13;

/// Where the codes of later tiers come from.
pub(crate) type Inputs<'a, K> = dyn FnMut(usize) -> Result<Arc<Solved<K>>> + Send + 'a;

/// A tier of a game.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a, K> {
    pub(super) network: &'a dyn Network<K>,
    pub(super) plan: &'a TierPlan<'a, K>,
    pub(super) tier: usize,
    pub(super) valuation: Valuation,
}

/// A move by its number in the batch, and where it leads.
#[derive(Clone, Copy, Default)]
struct Numbered<K> {
    key: K,
    tier: u32,
    number: u32,
}

/// One thread's buffers for a batch of moves. Most are never cleared, and so may be too long.
#[derive(Default)]
pub(super) struct Reader<K> {
    moves: Moves<K>,
    links: Vec<Link>,
    unsorted: Vec<Numbered<K>>,
    above: Vec<Numbered<K>>,
    /// The parts of `unsorted` that are still to be sorted.
    parts: Vec<Range<usize>>,
    /// The keys and the numbers of the moves, in groups.
    keys: Vec<K>,
    numbers: Vec<u32>,
    /// The slab that each group leads into, and its places.
    groups: Vec<(usize, Range<usize>)>,
    found: Vec<u32>,
    /// The keys that some inner moves lead to.
    inner: Vec<K>,
    repeats: Repeats,
    ends_at_exits: bool,
}

fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

/// Whether an address is below the first of two, and whether above the last, with no branch.
#[inline(always)]
fn sides<K: Unsigned>(
    Address { tier, key }: Address<K>,
    [first, last]: [Address<K>; 2],
) -> (bool, bool) {
    let is_below = u64::from(tier) < u64::from(first.tier) + u64::from(key < first.key);
    (is_below, u64::from(tier) + u64::from(key > last.key) > u64::from(last.tier))
}

/// Puts the keys of the inner ones among some moves at the start of `inner`, and counts them.
#[inline(always)]
fn list_inner<K: Unsigned>(links: &[Link], children: &[Child<K>], inner: &mut Vec<K>) -> usize {
    let (inner, mut count) = (at_least(inner, links.len()), 0);
    for (link, child) in links.iter().zip(children) {
        inner[count] = child.key;
        count += usize::from(link.is_inner);
    }
    count
}

impl<K: Unsigned> Reader<K> {
    pub(super) fn of(portion: Portion) -> Self {
        Self { moves: Moves { portion, ..Moves::default() }, ..Self::default() }
    }

    pub(super) fn portion(&self) -> Portion {
        self.moves.portion
    }

    /// Makes the moves of the first of `keys`, and of as many more as make a batch. With
    /// `may_skip`, those of a position that can win at once may be left out.
    pub(super) fn make_moves(&mut self, source: Source<K>, of: &[K], may_skip: bool) -> Result<()> {
        let Source { network, plan, tier, valuation } = source;
        let moves = &mut self.moves;
        self.ends_at_exits = valuation.ends_at_exits;
        moves.clear();
        moves.shortcut.is_allowed = may_skip;
        while moves.rows.len() < of.len() && moves.children.len() < MOVES_AT_ONCE {
            network.moves(&of[moves.rows.len()..], moves)?;
        }
        let (count, own) = (moves.children.len(), &plan.tiers[tier].slabs);
        let (links, unsorted) =
            (at_least(&mut self.links, count), at_least(&mut self.unsorted, count));
        let (mut listed, tier_ends) = (0, plan.bounds(own.clone()));
        for (number, (child, link)) in moves.children.iter().zip(links).enumerate() {
            let &Child { key, tier, keeps_turn, points, is_left_out } = child;
            let is_inner =
                sides(Address { tier, key }, tier_ends) == (false, false) && !is_left_out;
            // The key of one that is left out is its code by distance.
            *link = Link { to: (key.low() as u16).into(), is_inner, keeps_turn, points };
            if valuation.metric != Metric::Distance && is_left_out {
                link.to = valuation.back_up(key.low() as u32, &[])?;
            }
            unsorted[listed] = Numbered { key, tier, number: number as u32 };
            listed += usize::from(!(is_inner | is_left_out));
        }
        self.groups.clear();
        self.parts.clear();
        self.parts.extend((listed > 0).then_some(0..listed));
        // As in a quicksort, with the whole slab of one move as the pivot.
        while let Some(part) = self.parts.pop() {
            let Numbered { key, tier, number } = self.unsorted[part.start + part.len() / 2];
            let slab = plan.slab_of(Address { tier, key });
            if slab >= own.end {
                return Err(falling_tier(network, of[self.moves.row_of(number as usize)], key));
            }
            self.split(part, slab, plan.bounds(slab..slab + 1));
        }
        Ok(())
    }

    /// Makes a group of the moves of `part` that lead between two addresses, both included, and
    /// leaves those below and those above as two parts. Which is which is too mixed to branch on.
    fn split(&mut self, part: Range<usize>, slab: usize, ends: [Address<K>; 2]) {
        let (start, len) = (self.groups.last().map_or(0, |(_, group)| group.end), part.len());
        let keys = &mut at_least(&mut self.keys, start + len)[start..];
        let numbers = &mut at_least(&mut self.numbers, start + len)[start..];
        let (list, above) = (&mut self.unsorted[part.clone()], at_least(&mut self.above, len));
        let (mut belows, mut aboves) = (0, 0);
        for nth in 0..len {
            let entry @ Numbered { key, tier, number } = list[nth];
            let within = nth - belows - aboves;
            (list[belows], above[aboves], keys[within], numbers[within]) =
                (entry, entry, key, number);
            let (is_below, is_above) = sides(Address { tier, key }, ends);
            belows += usize::from(is_below);
            aboves += usize::from(is_above);
        }
        list[belows..][..aboves].copy_from_slice(&above[..aboves]);
        self.groups.push((slab, start..start + len - belows - aboves));
        let middle = part.start + belows;
        let parts = [part.start..middle, middle..middle + aboves];
        self.parts.extend(parts.into_iter().filter(|part| !part.is_empty()));
    }

    /// If the batch has an inner move: which of its positions has the first, and where that leads.
    pub(super) fn inner_move(&self) -> Option<(usize, K)> {
        let number = self.links[..self.moves.children.len()].iter().position(|it| it.is_inner)?;
        Some((self.moves.row_of(number), self.moves.children[number].key))
    }

    /// Looks up the batch: inner moves among the tier's `own` keys, and the others in `inputs`.
    /// Without either, those links lead nowhere in particular.
    pub(super) fn look_up(
        &mut self,
        network: &dyn Network<K>,
        own: Option<&Finder<K>>,
        inputs: Option<&mut Inputs<K>>,
    ) -> Result<Links<'_>> {
        let Self { moves, keys, numbers, groups, found, inner, ends_at_exits, .. } = self;
        let links = &mut self.links[..moves.children.len()];
        let missing = |key| never_found(&network.name(key));
        if let Some(inputs) = inputs {
            for (slab, group) in &*groups {
                found.clear();
                inputs(*slab)?.look_up(&keys[group.clone()], found).map_err(missing)?;
                if *ends_at_exits {
                    found.iter_mut().for_each(|code| *code = at_most(*code, 0));
                }
                for (&number, &code) in numbers[group.clone()].iter().zip(&*found) {
                    links[number as usize].to = code;
                }
            }
        }
        if let Some(own) = own {
            let count = list_inner(links, &moves.children, inner);
            found.clear();
            own.find(&inner[..count], found);
            if let Some(nth) = found.iter().position(|&place| place as usize >= own.len()) {
                return Err(missing(inner[nth]));
            }
            found.push(0);
            let mut nth = 0;
            for link in &mut *links {
                link.to = select_unpredictable(link.is_inner, found[nth], link.to);
                nth += usize::from(link.is_inner);
            }
        }
        Ok(Links { rows: &moves.rows, links })
    }

    /// Appends a tally for each position of the batch, in which the inner moves to one key count once.
    pub(super) fn tally(
        &mut self,
        network: &dyn Network<K>,
        inputs: &mut Inputs<K>,
        tallies: &mut Vec<Tally>,
    ) -> Result<()> {
        self.look_up(network, None, Some(inputs))?;
        let Self { moves, links, inner, repeats, .. } = self;
        let mut children = moves.children.as_slice();
        for ((known, links), row) in (Links { rows: &moves.rows, links }).iter().zip(&moves.rows) {
            let count = list_inner(links, children, inner);
            children = &children[links.len()..];
            let inner = repeats.drop_from(&mut inner[..count]) as u32;
            let inner = if row.has_more && inner == 0 { Tally::UNCOUNTED } else { inner };
            tallies.push(Tally { inner, ..Tally::of_exits(known, links) });
        }
        Ok(())
    }
}
