//! Games seen as numbered positions joined by moves, in no useful order and perhaps with cycles.
//!
//! Depth-first search is tried first, since it stores no moves. It gives up at the first cycle,
//! and retrograde analysis takes over.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::descent::descend;
use super::retrograde;
use crate::error::{Error, Remedy, Result};
use crate::game::{Backup, Metric, Outcome};
use crate::slabs::Task;

/// The most positions in a network, so that the code of any distance fits in 32 bits.
pub(crate) const MOST_POSITIONS: u64 = 1_000_000_000;

pub(crate) trait Network: Sync {
    /// Whether the game's estimate has room for its reversed moves. That needs their number.
    const HAS_ROOM_FOR_PARENTS: bool = false;

    /// The number of positions, which are numbered from 0.
    fn len(&self) -> usize;

    /// Appends the positions one move away from `slot`.
    fn children(&self, slot: u32, found: &mut Vec<u32>);

    /// The outcome for a player who has no move at `slot`.
    fn ending(&self, _slot: u32) -> Outcome {
        Outcome::Loss
    }
}

/// The code of every slot under `metric`. Only distances can be had where there are cycles.
pub(crate) fn solve_network(
    network: &impl Network,
    metric: Metric,
    task: &Task,
) -> Result<Vec<u32>> {
    let refusal = |reason: &str| {
        Error::bad_input(format!("this game has no {metric}s, because {reason}"))
            .with_remedy(Remedy::UseMetric(Metric::Distance))
    };
    let is_normal_play = AtomicBool::new(true);
    let back_up = |slot, children: &[u32]| {
        let mut backup = Backup::new(metric);
        let _ = children.iter().try_for_each(|&child| backup.add(child.into()));
        if children.is_empty() && network.ending(slot) != Outcome::Loss {
            is_normal_play.store(false, Relaxed);
        }
        backup.finish(|| network.ending(slot)) as u32
    };
    match (descend(network, back_up, task)?, metric) {
        (None, Metric::Distance) => retrograde::analyse(network, task),
        (None, _) => Err(refusal("a position can repeat")),
        (_, Metric::Nimber) if !is_normal_play.into_inner() => {
            Err(refusal("a player with no move does not always lose"))
        }
        (Some(codes), _) => Ok(codes),
    }
}

/// What a game that may have cycles stores for `metric`. Outcomes alone would not do: a ring of
/// false wins agrees with itself, and a winner who only keeps the win may circle for ever.
pub(crate) fn with_distances(metric: Metric) -> Metric {
    if metric == Metric::Outcome { Metric::Distance } else { metric }
}

pub(crate) fn has_cycle(network: &impl Network) -> bool {
    matches!(descend(network, |_, _| 0, &Task::unlimited()), Ok(None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Value;
    use crate::progress::Cancel;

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
    fn by_definition(network: &Listed) -> Vec<Value> {
        let mut values = vec![Value::from(Outcome::Draw); network.len()];
        for distance in 0.. {
            let is = |outcome| {
                let values = &values;
                move |slot: &u32| values[*slot as usize].outcome == outcome
            };
            let decided = |outcome| Value { outcome, distance: Some(distance), nimber: None };
            let decide = |(&old, (moves, ending)): (&Value, &(Vec<u32>, Outcome))| match moves {
                _ if old.outcome != Outcome::Draw => old,
                _ if moves.is_empty() && *ending == Outcome::Draw => old,
                _ if moves.is_empty() => decided(*ending),
                _ if moves.iter().any(is(Outcome::Loss)) => decided(Outcome::Win),
                _ if moves.iter().all(is(Outcome::Win)) => decided(Outcome::Loss),
                _ => old,
            };
            let next: Vec<_> = values.iter().zip(&network.0).map(decide).collect();
            if next == values {
                break;
            }
            values = next;
        }
        values
    }

    fn decoded(codes: Result<Vec<u32>>) -> Vec<Value> {
        codes.unwrap().into_iter().map(|code| Metric::Distance.decode(code.into())).collect()
    }

    fn solve(network: &Listed, metric: Metric) -> Result<Vec<u32>> {
        solve_network(network, metric, &Task::unlimited())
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
                    assert_eq!(decoded(solve(&network, Metric::Distance)), expected);
                    let backward = retrograde::analyse(&network, &Task::unlimited());
                    assert_eq!(decoded(backward), expected);
                });
            }
        }
    }

    #[test]
    fn a_long_chain_or_ring_needs_no_call_stack() {
        let length = 300_000;
        let mut chain = Listed((1..=length).map(|next| (vec![next], Outcome::Loss)).collect());
        chain.0.push((Vec::new(), Outcome::Loss));
        assert_eq!(decoded(solve(&chain, Metric::Distance))[0].distance, Some(length.into()));
        chain.0[length as usize].0.push(0);
        assert_eq!(decoded(solve(&chain, Metric::Distance))[0].outcome, Outcome::Draw);
        let refusal = solve_network(&chain, Metric::Distance, &Task::new(1000, Cancel::default()))
            .unwrap_err();
        assert!(refusal.to_string().contains("not enough memory"), "{refusal}");
    }

    #[test]
    fn both_solvers_stop_when_cancelled() {
        let network = random_network(&mut fastrand::Rng::with_seed(7), 100_000, false);
        let task = Task::new(u64::MAX, Cancel(Some(AtomicBool::new(true).into())));
        let results = [
            solve_network(&network, Metric::Distance, &task),
            retrograde::analyse(&network, &task),
        ];
        for result in results {
            assert_eq!(result.unwrap_err().kind(), crate::ErrorKind::Cancelled);
        }
    }

    #[test]
    fn nimbers_need_normal_play_and_no_cycle() {
        let heaps = |ending| Listed((0..5).map(|heap| ((0..heap).collect(), ending)).collect());
        assert_eq!(solve(&heaps(Outcome::Loss), Metric::Nimber).unwrap(), [0, 1, 2, 3, 4]);
        assert!(solve(&heaps(Outcome::Win), Metric::Nimber).is_err());
        assert!(solve(&Listed(vec![(vec![0], Outcome::Loss)]), Metric::Nimber).is_err());
    }
}
