//! A tier's moves and un-moves, for retrograde analysis.
//!
//! With symmetry, two moves may lead to one class while one un-move leads back. So each distinct
//! child is counted once, and each distinct parent is told once.

use rayon::prelude::*;

use super::retrograde::Follower;
use crate::bits::Unsigned;
use crate::error::{Error, Result};
use crate::solve::tiers::finder::Finder;
use crate::solve::tiers::links::Tally;
use crate::solve::tiers::network::Moves;
use crate::solve::tiers::reader::{Inputs, Reader, Source};
use crate::solve::tiers::repeats::Repeats;
use crate::solve::tiers::spot_checks::Checks;

const SLOTS_A_CHECK: u64 = 256;
/// The places whose un-moves are made at a time, so that they stay in cache.
const PLACES_AT_ONCE: usize = 64;

pub(super) struct Unmoves<'a, 'b, K> {
    source: Source<'a, K>,
    own: &'a Finder<K>,
    inputs: Box<Inputs<'b, K>>,
    reader: Reader<K>,
    parents: Moves<K>,
    keys: Vec<K>,
    places: Vec<u64>,
    repeats: Repeats,
}

impl<'a, 'b, K: Unsigned> Unmoves<'a, 'b, K> {
    pub(super) fn new(
        source: Source<'a, K>,
        own: &'a Finder<K>,
        inputs: Box<Inputs<'b, K>>,
    ) -> Self {
        let (reader, parents, keys, places, repeats) = Default::default();
        Self { source, own, inputs, reader, parents, keys, places, repeats }
    }
}

impl<K: Unsigned> Follower for Unmoves<'_, '_, K> {
    const MAY_KEEP_TURN: bool = false;

    fn tally(&mut self, places: &[u64], tallies: &mut Vec<Tally>) -> Result<()> {
        self.keys.clear();
        self.keys.extend(places.iter().map(|&place| self.own.key(place)));
        while tallies.len() < places.len() {
            self.reader.make_moves(self.source, &self.keys[tallies.len()..], true)?;
            self.reader.tally(self.source.network, &mut *self.inputs, tallies)?;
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
            keys.clear();
            keys.extend(parents.children.iter().map(|parent| parent.key));
            own.find_wide(keys, all);
            let (mut start, mut kept, len) = (0, 0, own.len() as u64);
            for (end, &child) in parents.rows.iter().map(|row| row.end as usize).zip(places) {
                let first = kept;
                for nth in std::mem::replace(&mut start, end)..end {
                    let parent = all[nth];
                    all[kept] = parent;
                    // An un-move that leaves the table is given as leading to the child.
                    kept += usize::from((parent < len) & (parent != child));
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
/// of each from some places, and looks for the way back.
pub(super) fn check_unmoves<K: Unsigned>(source: Source<K>, own: &Finder<K>) -> Result<()> {
    let (network, tiers) = (source.network, source.plan.tiers.len());
    let Some(audit) = network.audit() else { return Ok(()) };
    let fault = |parent, child| {
        Some(audit.unmove_fault(&network.position(parent)?, &network.position(child)?))
    };
    let others = |key: K, moves: Moves<K>| {
        let passing = moves.children.iter().filter(|it| !it.keeps_turn && !it.is_left_out());
        let (keys, mut places) = (Vec::from_iter(passing.map(|it| it.key)), Vec::new());
        own.find_wide(&keys, &mut places);
        let inner = keys.into_iter().zip(places).filter(|&(_, place)| place < own.len() as u64);
        (moves.children.len(), Vec::from_iter(inner.map(|(it, _)| it).filter(|&it| it != key)))
    };
    let children = |key: K| {
        let mut moves = Moves::default();
        network.moves(&[key], &mut moves).map(|()| others(key, moves))
    };
    let parents = |key: K| {
        let mut moves = Moves::default();
        network.unmoves(&[key], &mut moves);
        others(key, moves).1
    };
    let check = |(place, nth): (u64, usize)| -> Result<Option<Error>> {
        let (key, pick) =
            (own.key(place), |keys: Vec<K>| keys.get(nth % keys.len().max(1)).copied());
        if let Some(child) = pick(children(key)?.1).filter(|&it| !parents(it).contains(&key)) {
            return Ok(fault(key, child));
        }
        let Some(parent) = pick(parents(key)) else { return Ok(None) };
        // An un-move may lead to a finished position or a gap.
        let (moves, reached) = children(parent)?;
        Ok((moves > 0 && !reached.contains(&key)).then(|| fault(parent, key)).flatten())
    };
    let checks = Checks::new(own.len() as u64, SLOTS_A_CHECK, tiers);
    let numbers = checks.numbers().into_par_iter();
    numbers
        .find_map_first(|number| check(checks.pick(number)).unwrap_or_else(Some))
        .map_or(Ok(()), Err)
}
