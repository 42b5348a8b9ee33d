//! Games seen as numbered positions joined by moves, in no useful order and perhaps with cycles.
//!
//! Depth-first search is tried first, since it stores no moves. It gives up at the first cycle,
//! and retrograde analysis takes over.

use super::descent::descend;
use super::retrograde;
use crate::error::Result;
use crate::game::Outcome;

/// The most positions in a network: a [`Score`] has 30 bits for a distance.
pub(crate) const MOST_POSITIONS: usize = 1_000_000_000;

pub(crate) trait Network: Sync {
    /// The number of positions, which are numbered from 0.
    fn len(&self) -> usize;

    /// Appends the positions one move away from `slot`.
    fn children(&self, slot: u32, found: &mut Vec<u32>);

    /// The outcome for a player who has no move at `slot`.
    fn ending(&self, _slot: u32) -> Outcome {
        Outcome::Loss
    }
}

/// An outcome, and the moves until the end when the winner hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    pub(crate) outcome: Outcome,
    pub(crate) distance: u32,
}

impl Score {
    pub(super) const DRAW: Self = Self { outcome: Outcome::Draw, distance: 0 };

    pub(super) fn one_move_earlier(self) -> Self {
        match self.outcome {
            Outcome::Loss => Self { outcome: Outcome::Win, distance: self.distance + 1 },
            Outcome::Win => Self { outcome: Outcome::Loss, distance: self.distance + 1 },
            Outcome::Draw => Self::DRAW,
        }
    }

    fn merit(self) -> i64 {
        match self.outcome {
            Outcome::Loss => i64::MIN + i64::from(self.distance),
            Outcome::Draw => 0,
            Outcome::Win => i64::MAX - i64::from(self.distance),
        }
    }

    pub(super) fn pack(self) -> u32 {
        self.distance << 2 | self.outcome as u32
    }

    pub(super) fn unpack(word: u32) -> Self {
        let outcome = match word & 3 {
            0 => Outcome::Loss,
            1 => Outcome::Win,
            _ => Outcome::Draw,
        };
        Self { outcome, distance: word >> 2 }
    }
}

pub(crate) fn scores(
    network: &impl Network,
    make_room: impl FnOnce(u64) -> Result<()>,
    advance: &(impl Fn(u64) + Sync),
) -> Result<Vec<u32>> {
    let best = |slot, children: &[u32]| {
        let moves = children.iter().map(|&child| Score::unpack(child).one_move_earlier());
        let ending = || Score { outcome: network.ending(slot), distance: 0 };
        moves.max_by_key(|score| score.merit()).unwrap_or_else(ending).pack()
    };
    match descend(network, best, advance) {
        Some(scores) => Ok(scores),
        None => retrograde::analyse(network, make_room, advance),
    }
}

pub(crate) fn has_cycle(network: &impl Network) -> bool {
    descend(network, |_, _| 0, &|_| ()).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Moves and ending for each position.
    struct Listed(Vec<(Vec<u32>, Outcome)>);

    impl Network for Listed {
        fn len(&self) -> usize {
            self.0.len()
        }

        fn children(&self, slot: u32, found: &mut Vec<u32>) {
            found.extend(&self.0[slot as usize].0);
        }

        fn ending(&self, slot: u32) -> Outcome {
            self.0[slot as usize].1
        }
    }

    fn random_network(random: &mut fastrand::Rng, size: u32, cycles: bool) -> Listed {
        let mut slots: Vec<u32> = (0..size).collect();
        random.shuffle(&mut slots);
        let mut positions = vec![(Vec::new(), Outcome::Loss); size as usize];
        for (height, &slot) in slots.iter().enumerate().skip(1) {
            let targets = if cycles { &slots[..] } else { &slots[..height] };
            let moves = (0..random.usize(0..5)).map(|_| targets[random.usize(..targets.len())]);
            let moves = moves.collect();
            let endings = [Outcome::Loss, Outcome::Loss, Outcome::Win, Outcome::Draw];
            positions[slot as usize] = (moves, endings[random.usize(..4)]);
        }
        Listed(positions)
    }

    /// Round `distance` decides what the earlier rounds force.
    fn by_definition(network: &Listed) -> Vec<u32> {
        let mut known: Vec<Option<Score>> = vec![None; network.len()];
        for distance in 0.. {
            let is =
                |slot: &u32, outcome| known[*slot as usize].is_some_and(|s| s.outcome == outcome);
            let decide = |(moves, ending): &(Vec<u32>, Outcome)| match moves {
                _ if moves.is_empty() => Some(*ending),
                _ if moves.iter().any(|child| is(child, Outcome::Loss)) => Some(Outcome::Win),
                _ => moves.iter().all(|child| is(child, Outcome::Win)).then_some(Outcome::Loss),
            };
            let next: Vec<_> = (known.iter().zip(&network.0))
                .map(|(old, at)| old.or(decide(at).map(|outcome| Score { outcome, distance })))
                .collect();
            if next == known {
                break;
            }
            known = next;
        }
        known.into_iter().map(|score| score.unwrap_or(Score::DRAW).pack()).collect()
    }

    #[test]
    fn both_solvers_agree_with_the_definition() {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        let mut random = fastrand::Rng::with_seed(6);
        for size in (1..150).chain([30_000]) {
            for cycles in [false, true] {
                let network = random_network(&mut random, size, cycles);
                let expected = by_definition(&network);
                threads.install(|| {
                    assert!(cycles || !has_cycle(&network));
                    assert_eq!(scores(&network, |_| Ok(()), &|_| ()).unwrap(), expected);
                    let backward = retrograde::analyse(&network, |_| Ok(()), &|_| ());
                    assert_eq!(backward.unwrap(), expected);
                });
            }
        }
    }

    #[test]
    fn a_long_chain_or_ring_needs_no_call_stack() {
        let length = 300_000;
        let mut chain = Listed((1..=length).map(|next| (vec![next], Outcome::Loss)).collect());
        chain.0.push((Vec::new(), Outcome::Loss));
        let start = |network: &Listed| scores(network, |_| Ok(()), &|_| ()).unwrap()[0];
        assert_eq!(start(&chain), Score { outcome: Outcome::Loss, distance: length }.pack());
        chain.0[length as usize].0.push(0);
        assert_eq!(start(&chain), Score::DRAW.pack());
    }
}
