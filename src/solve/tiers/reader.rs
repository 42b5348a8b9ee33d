//! Makes the moves of some positions, and looks up what they lead to.
//!
//! A batch of moves is sorted by the slab that each leads into. One solved slab is then read at a
//! time, which suits the processor's cache and keeps the solver within a memory cap.

use std::ops::Range;
use std::sync::Arc;

use super::finder::Finder;
use super::links::{Link, Links, Tally, Valuation, drop_repeats};
use super::network::{Moves, Network, falling_tier, never_found};
use super::plan::TierPlan;
use super::solved::Solved;
use crate::bits::Unsigned;
use crate::error::Result;
use crate::metric::at_most;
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
    /// The slab that each group leads into, or `None` for the inner moves, and its places.
    groups: Vec<(Option<usize>, Range<usize>)>,
    found: Vec<u32>,
    ends_at_exits: bool,
}

fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

impl<K: Unsigned> Reader<K> {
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
        let (mut listed, has_index) = (0, plan.key_bytes() == 0);
        for (number, (child, link)) in moves.children.iter().zip(links).enumerate() {
            *link = Link { keeps_turn: child.keeps_turn, points: child.points, ..Link::default() };
            if has_index && child.is_left_out() {
                link.to = valuation.back_up(child.key.low() as u32, &[])?;
            } else {
                unsorted[listed] =
                    Numbered { key: child.key, tier: child.tier, number: number as u32 };
                listed += 1;
            }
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
            let target = Some(slab).filter(|&slab| slab < own.start);
            let slabs = target.map_or(own.clone(), |slab| slab..slab + 1);
            self.split(part, target, plan.bounds(slabs));
        }
        Ok(())
    }

    /// Makes a group of the moves of `part` that lead between two addresses, both included, and
    /// leaves those below and those above as two parts. Which is which is too mixed to branch on.
    fn split(&mut self, part: Range<usize>, target: Option<usize>, [first, last]: [Address<K>; 2]) {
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
            belows +=
                usize::from(u64::from(tier) < u64::from(first.tier) + u64::from(key < first.key));
            aboves +=
                usize::from(u64::from(tier) + u64::from(key > last.key) > u64::from(last.tier));
        }
        list[belows..][..aboves].copy_from_slice(&above[..aboves]);
        self.groups.push((target, start..start + len - belows - aboves));
        let middle = part.start + belows;
        let parts = [part.start..middle, middle..middle + aboves];
        self.parts.extend(parts.into_iter().filter(|part| !part.is_empty()));
    }

    /// Where one of the batch's inner moves leads, if it has any.
    pub(super) fn inner_child(&self) -> Option<K> {
        let (_, group) = self.groups.iter().find(|(target, _)| target.is_none())?;
        Some(self.keys[group.start])
    }

    /// Looks up the batch: inner moves among the tier's `own` keys, and the others in `inputs`.
    /// Without either, its links are left at 0.
    pub(super) fn look_up(
        &mut self,
        network: &dyn Network<K>,
        own: Option<&Finder<K>>,
        mut inputs: Option<&mut Inputs<K>>,
    ) -> Result<Links<'_>> {
        let Self { moves, keys, numbers, groups, found, links, ends_at_exits, .. } = self;
        let (links, missing) = (links.as_mut_slice(), |key| never_found(&network.name(key)));
        for (target, group) in &*groups {
            let keys = &keys[group.clone()];
            found.clear();
            match (target, own, &mut inputs) {
                (None, None, _) => found.resize(keys.len(), 0),
                (None, Some(own), _) => {
                    own.find(keys, found);
                    if found.iter().fold(0, |most, &place| place.max(most)) as usize >= own.len() {
                        let known = found.iter().take_while(|&&place| (place as usize) < own.len());
                        return Err(missing(keys[known.count()]));
                    }
                }
                (Some(slab), _, Some(inputs)) => {
                    inputs(*slab)?.look_up(keys, found).map_err(missing)?;
                    if *ends_at_exits {
                        found.iter_mut().for_each(|code| *code = at_most(*code, 0));
                    }
                }
                (Some(_), _, None) => {}
            }
            for (&number, &to) in numbers[group.clone()].iter().zip(&*found) {
                let link = &mut links[number as usize];
                (link.to, link.is_inner) = (to, target.is_none());
            }
        }
        Ok(Links { rows: &moves.rows, links: &links[..moves.children.len()] })
    }

    /// Appends a tally for each position of the batch, in which the inner moves to one key count once.
    pub(super) fn tally(
        &mut self,
        network: &dyn Network<K>,
        inputs: &mut Inputs<K>,
        tallies: &mut Vec<Tally>,
    ) -> Result<()> {
        self.look_up(network, None, Some(inputs))?;
        let (links, mut inner) = (Links { rows: &self.moves.rows, links: &self.links }, Vec::new());
        let mut children = self.moves.children.iter();
        for (known, links) in links.iter() {
            // Which moves are inner is too mixed to branch on.
            inner.resize(links.len(), K::zero());
            let mut count = 0;
            for (link, child) in links.iter().zip(&mut children) {
                inner[count] = child.key;
                count += usize::from(link.is_inner);
            }
            inner.truncate(count);
            drop_repeats(&mut inner);
            tallies.push(Tally { inner: inner.len() as u32, ..Tally::of_exits(known, links) });
        }
        Ok(())
    }
}
