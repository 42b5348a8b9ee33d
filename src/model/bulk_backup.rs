//! Backing codes up 64 positions at a time, for the checks in bulk.
//!
//! A check says which positions have a move to each code, and the metric makes their own codes of
//! that. A run of positions has a bit for each in a list of words, and its codes are such a list for
//! each of their bits: a *plane*.

use std::collections::BTreeSet;

use crate::metric::{Counts, Metric, Outcome};

/// The positions that have this code.
pub(crate) fn with_code(planes: &[impl AsRef<[u64]>], code: u64) -> Vec<u64> {
    let fits = code.unbounded_shr(planes.len() as u32) == 0;
    let mut found = vec![if fits { !0 } else { 0 }; planes[0].as_ref().len()];
    for (bit, plane) in planes.iter().enumerate() {
        let flip = (code >> bit & 1).wrapping_sub(1);
        found.iter_mut().zip(plane.as_ref()).for_each(|(found, word)| *found &= word ^ flip);
    }
    found
}

/// Adds every code that some position has, and perhaps others.
pub(crate) fn add_codes(planes: &[impl AsRef<[u64]>], codes: &mut BTreeSet<u64>) {
    // So few are quicker to try than to look for.
    if planes.len() <= 2 {
        return codes.extend(0..1 << planes.len());
    }
    let mut unknown = vec![!0; planes[0].as_ref().len()];
    let mut at = 0;
    while let Some(skipped) = unknown[at..].iter().position(|&word| word != 0_u64) {
        at += skipped;
        let bit = |plane: &[u64]| plane[at] >> unknown[at].trailing_zeros() & 1;
        let code = planes.iter().rev().fold(0, |code, plane| code << 1 | bit(plane.as_ref()));
        codes.insert(code);
        unknown.iter_mut().zip(with_code(planes, code)).for_each(|(unknown, it)| *unknown &= !it);
    }
}

/// The place of the first of the `positions` whose two codes differ.
pub(crate) fn first_difference(
    one: &[impl AsRef<[u64]>],
    other: &[impl AsRef<[u64]>],
    positions: &[u64],
) -> Option<u64> {
    let first_in = |plane: usize| {
        let [one, other] = [one.get(plane).map(AsRef::as_ref), other.get(plane).map(AsRef::as_ref)];
        let word = |plane: Option<&[u64]>, at: usize| plane.map_or(0, |plane| plane[at]);
        let differing = |at: usize| (word(one, at) ^ word(other, at)) & positions[at];
        let at = (0..positions.len()).find(|&at| differing(at) != 0)?;
        Some(64 * at as u64 + u64::from(differing(at).trailing_zeros()))
    };
    (0..one.len().max(other.len())).filter_map(first_in).min()
}

/// For a game without draws, in which all moves keep the turn or none does.
#[derive(Clone, Copy)]
pub(crate) struct BulkBackup {
    pub(crate) metric: Metric,
    pub(crate) keeps_turn: bool,
    /// For a player with no move.
    pub(crate) ending: Outcome,
}

impl BulkBackup {
    /// The planes of so many `words` of positions, whose moves lead only to these `codes`. `reaching`
    /// gives those that have a move to a code, or with `None` any move.
    pub(crate) fn planes(
        self,
        words: usize,
        codes: &BTreeSet<u64>,
        mut reaching: impl FnMut(Option<u64>) -> Vec<u64>,
    ) -> Vec<Vec<u64>> {
        let Self { metric, keeps_turn, ending } = self;
        let (mut planes, mut open) = (Vec::<Vec<u64>>::new(), vec![!0; words]);
        // Gives a code to the open positions that are `among` some, or that are not.
        let mut settle = |code: u64, among: &[u64], is_among: bool| {
            let flip = u64::from(is_among).wrapping_sub(1);
            let width = planes.len().max((u64::BITS - code.leading_zeros()) as usize);
            planes.resize(width, vec![0; words]);
            for (_, plane) in planes.iter_mut().enumerate().filter(|(bit, _)| code >> bit & 1 == 1)
            {
                let settled = open.iter().zip(among).map(|(open, among)| open & (among ^ flip));
                plane.iter_mut().zip(settled).for_each(|(plane, settled)| *plane |= settled);
            }
            open.iter_mut().zip(among).for_each(|(open, among)| *open &= !(among ^ flip));
            open.iter().all(|&word| word == 0)
        };
        let none = &vec![0; words];
        if !metric.follows_best_move() {
            if ending == Outcome::Win {
                settle(1, &reaching(None), false);
            }
            for nimber in 0.. {
                let reached = codes.contains(&nimber).then(|| reaching(Some(nimber)));
                if settle(nimber, reached.as_ref().unwrap_or(none), false) {
                    return planes;
                }
            }
        }
        let by_way_of = |code| metric.back_up([(code, keeps_turn, 0)].into_iter()).ok().flatten();
        let mut ranked = Vec::from_iter(codes.iter().filter_map(|&it| Some((by_way_of(it)?, it))));
        ranked.sort_by_key(|&(own, _)| metric.decode(own).rank());
        let (ended, worst) = (metric.encode(ending.after(0)), ranked.pop());
        for (own, code) in ranked {
            settle(own, &reaching(Some(code)), true);
        }
        if let Some((own, _)) = worst.filter(|&(own, _)| own != ended) {
            settle(own, &reaching(None), true);
        }
        settle(ended, none, false);
        planes
    }

    /// The outcomes of the `positions`, so many `copies` of each.
    pub(crate) fn count(
        self,
        planes: &[impl AsRef<[u64]>],
        positions: &[u64],
        copies: u64,
    ) -> Counts {
        let lost = match self.metric.decode(0).outcome {
            Outcome::Loss => &with_code(planes, 0),
            _ => planes[0].as_ref(),
        };
        let count = |words: &[u64]| -> u64 {
            words
                .iter()
                .zip(positions)
                .map(|(one, other)| u64::from((one & other).count_ones()))
                .sum()
        };
        Counts::decided(copies * count(positions), copies * count(lost))
    }
}
