//! A tier's moves and un-moves, for retrograde analysis.
//!
//! With symmetry, two moves may lead to one class while one un-move leads back. So each distinct
//! child is counted once, and each distinct parent is told once.

use super::retrograde::{Follower, Followers};
use crate::bits::Unsigned;
use crate::error::Result;
use crate::solve::tiers::finder::Finder;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::{Child, Lists, Moves, Portion, wrong_part};
use crate::solve::tiers::reader::{Inputs, Reader, Source};
use crate::solve::tiers::repeats::Repeats;
use crate::solve::tiers::spot_checks::Checks;
use crate::sys::try_in_parallel;

const SLOTS_A_CHECK: u64 = 256;
const CHECKS_A_TASK: usize = 256;
/// The places whose un-moves are made at a time, so that they stay in cache.
const PLACES_AT_ONCE: usize = 64;

pub(super) struct Unmoves<'a, 'b, K> {
    source: Source<'a, K>,
    own: &'a Finder<K>,
    inputs: Box<Inputs<'b, K>>,
    reader: Reader<K>,
    moves: Moves<K>,
    parents: Lists<K>,
    keys: Vec<K>,
    places: Vec<u64>,
    repeats: Repeats,
}

impl<'a, 'b, K: Unsigned> Unmoves<'a, 'b, K> {
    pub(super) fn new(
        source: Source<'a, K>,
        own: &'a Finder<K>,
        inputs: Box<Inputs<'b, K>>,
        portion: Portion,
    ) -> Self {
        let (moves, parents, keys, places, repeats) = Default::default();
        Self {
            source,
            own,
            inputs,
            reader: Reader::of(portion),
            moves,
            parents,
            keys,
            places,
            repeats,
        }
    }
}

impl<K: Unsigned> Follower for Unmoves<'_, '_, K> {
    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
        let is_split = self.reader.portion() == Portion::Exits;
        self.keys.clear();
        self.keys.extend(places.iter().map(|&place| self.own.key(place)));
        while tallies.len() < places.len() {
            // Looking for a win at once would make the inner moves after all.
            self.reader.make_moves(self.source, &self.keys[tallies.len()..], !is_split)?;
            self.reader.tally(self.source.network, &mut *self.inputs, tallies)?;
        }
        let is_counted = |it: &Tally| !matches!(it.inner, 0 | Tally::UNCOUNTED) && !it.keeps_turn;
        match tallies.iter().position(|it| is_split && is_counted(it)) {
            Some(nth) => Err(wrong_part(self.source.network, self.keys[nth], false)),
            None => Ok(()),
        }
    }

    fn children(&mut self, mut places: &[u64], most: u32, found: &mut Lists<u64>) -> Result<()> {
        let Self { source, own, moves, keys, places: all, repeats, .. } = self;
        let len = own.len() as u64;
        moves.portion = Portion::Inner(most);
        while !places.is_empty() {
            keys.clear();
            keys.extend(places.iter().take(PLACES_AT_ONCE).map(|&place| own.key(place)));
            moves.clear();
            source.network.moves(keys, moves)?;
            keys.clear();
            keys.extend(moves.children.iter().map(|child| child.key));
            own.find_wide(keys, all);
            let is_other = |(child, &place): (&Child<K>, &u64)| {
                (place >= len) | child.keeps_turn | child.is_left_out
            };
            if let Some(number) = moves.children.iter().zip(&*all).position(is_other) {
                return Err(wrong_part(
                    source.network,
                    own.key(places[moves.row_of(number)]),
                    true,
                ));
            }
            let mut start = 0;
            for end in moves.rows.iter().map(|row| row.end as usize) {
                let list = &mut all[std::mem::replace(&mut start, end)..end];
                let distinct = repeats.drop_from(list);
                found.items.extend_from_slice(&list[..distinct]);
                found.ends.push(found.items.len());
            }
            places = &places[moves.rows.len()..];
        }
        Ok(())
    }

    fn parents(&mut self, places: &[u64], _: bool, is_exact: bool, found: &mut Vec<u64>) {
        let Self { source, own, parents, keys, places: all, repeats, .. } = self;
        for places in places.chunks(PLACES_AT_ONCE) {
            keys.clear();
            keys.extend(places.iter().map(|&place| own.key(place)));
            parents.clear();
            source.network.unmoves(keys, parents);
            own.find_wide(&parents.items, all);
            let (mut start, mut kept, len) = (0, 0, own.len() as u64);
            for &end in &parents.ends {
                let first = kept;
                for nth in std::mem::replace(&mut start, end)..end {
                    let parent = all[nth];
                    all[kept] = parent;
                    kept += usize::from(parent < len);
                }
                if is_exact {
                    kept = first + repeats.drop_from(&mut all[first..kept]);
                }
            }
            found.extend_from_slice(&all[..kept]);
        }
    }
}

/// Holds the un-moves against the moves, before retrograde analysis relies on them. It follows one
/// of each from some places, and looks for the way back. It also makes all that the game gives as
/// their inner moves.
pub(super) fn check_unmoves<K: Unsigned>(
    source: Source<K>,
    own: &Finder<K>,
    followers: &Followers,
) -> Result<()> {
    let (network, tiers) = (source.network, source.plan.tiers.len());
    let Some(audit) = network.audit() else { return Ok(()) };
    let fault = |parent, child| {
        let ends = network.position(parent).zip(network.position(child));
        ends.map_or(Ok(()), |(parent, child)| Err(audit.unmove_fault(&parent, &child)))
    };
    let others = |key: K, keys: Vec<K>| {
        let mut places = Vec::new();
        own.find_wide(&keys, &mut places);
        let inner = keys.into_iter().zip(places).filter(|&(_, place)| place < own.len() as u64);
        Vec::from_iter(inner.map(|(it, _)| it).filter(|&it| it != key))
    };
    let children = |key: K, may_keep_turn: bool| {
        let mut moves = Moves::default();
        network.moves(&[key], &mut moves)?;
        let wanted = |it: &&Child<K>| (may_keep_turn || !it.keeps_turn) && !it.is_left_out;
        let keys = moves.children.iter().filter(wanted).map(|it| it.key).collect();
        Result::<_>::Ok((moves.children.len(), others(key, keys)))
    };
    let parents = |key: K| {
        let mut parents = Lists::default();
        network.unmoves(&[key], &mut parents);
        others(key, parents.items)
    };
    let check = |(place, nth): (u64, usize)| -> Result<()> {
        if network.position(own.key(place)).is_some() {
            followers.check_children(place)?;
        }
        let (key, pick) =
            (own.key(place), |keys: Vec<K>| keys.get(nth % keys.len().max(1)).copied());
        if let Some(child) = pick(children(key, false)?.1).filter(|&it| !parents(it).contains(&key))
        {
            return fault(key, child);
        }
        let Some(parent) = pick(parents(key)) else { return Ok(()) };
        // An un-move may lead to a finished position or a gap.
        let (moves, reached) = children(parent, true)?;
        if moves > 0 && !reached.contains(&key) { fault(parent, key) } else { Ok(()) }
    };
    let checks = Checks::new(own.len() as u64, SLOTS_A_CHECK, tiers);
    let task = |nth: usize| {
        let numbers = checks.numbers().skip(nth * CHECKS_A_TASK).take(CHECKS_A_TASK);
        numbers.map(|number| checks.pick(number)).try_for_each(check)
    };
    try_in_parallel((checks.numbers().end as usize).div_ceil(CHECKS_A_TASK), &task).map(drop)
}
