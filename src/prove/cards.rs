//! Cards: people sit in a ring, one holds all the cards, and at each step someone with two or more
//! passes one to each neighbour. Play ends when nobody holds more than one.
//!
//! One order of play finds any counter-example: an ending, or a round that repeats. A claim that
//! survives is then checked on every order, or, where those are too many, rests on the fact that
//! passes commute: a pass stays possible until it is made, so if one order ends, all do.

use super::verdict::Verdict;
use crate::error::Result;
use crate::solve::tiers::has_cycle;
use crate::solve::{discover, locate};

/// Every order of play is tried for up to this many people and cards.
const MOST_FOR_EVERY_ORDER: usize = 12;

/// The cards that each person holds.
type Hands = Vec<u32>;
/// The same in four bits each, the first person's highest, for up to [`MOST_FOR_EVERY_ORDER`].
type Deal = u64;

/// How one order of play went.
enum Play {
    Ends {
        passes: u64,
        hands: Hands,
    },
    /// From `hands`, everyone passes once in the order of `round`, which restores them.
    Repeats {
        passes: u64,
        hands: Hands,
        round: Vec<usize>,
    },
}

/// Checks that every order of play ends or, if `ends` is false, that none does.
pub(super) fn check(people: usize, cards: u32, ends: bool) -> Result<Verdict> {
    let mut start = vec![0; people];
    start[0] = cards;
    let play = play_one_order(start.clone());
    if matches!(play, Play::Ends { .. }) != ends {
        return Ok(Verdict::not_shown(play.describe()));
    }
    if people.max(cards as usize) > MOST_FOR_EVERY_ORDER {
        return Ok(Verdict::shown(format!(
            "{} Only this order was played. The others follow because passes commute: if one \
             order of play ends, they all do.",
            play.describe()
        )));
    }
    every_order(start, ends)
}

fn every_order(start: Hands, ends: bool) -> Result<Verdict> {
    let people = start.len();
    let after = |&deal: &Deal| next_deals(unpacked(deal, people));
    let children = |deals: &[Deal], found: &mut Vec<Deal>| {
        found.extend(deals.iter().flat_map(after));
        Ok(())
    };
    let deals = discover(vec![packed(&start)], &children, &mut |_| Ok(()))?;
    let count = deals.len();
    let places_after = |place: u32, found: &mut Vec<u32>| {
        locate(&deals, &Vec::from_iter(after(&deals[place as usize])), found);
    };
    let ending = deals.iter().find(|deal| after(deal).next().is_none());
    Ok(match ending {
        _ if ends && has_cycle(count, places_after) => {
            Verdict::not_shown("Some order of play repeats itself.")
        }
        Some(&deal) if !ends => {
            Verdict::not_shown(format!("Play can end at {}.", listed(unpacked(deal, people))))
        }
        _ => Verdict::shown(format!(
            "Every order of play was followed, for these numbers of people and cards. They reach \
             {count} deals, and {}.",
            if ends { "none can come back" } else { "in each someone can still pass" }
        )),
    })
}

fn packed(hands: &Hands) -> Deal {
    hands.iter().fold(0, |deal, &cards| deal << 4 | u64::from(cards))
}

fn unpacked(deal: Deal, people: usize) -> Hands {
    (0..people).rev().map(|place| (deal >> (4 * place) & 15) as u32).collect()
}

fn next_deals(hands: Hands) -> impl Iterator<Item = Deal> {
    (0..hands.len()).filter_map(move |person| {
        let mut next = (hands[person] >= 2).then(|| hands.clone())?;
        pass(&mut next, person).then(|| packed(&next))
    })
}

/// Makes `person` pass, if they can.
fn pass(hands: &mut Hands, person: usize) -> bool {
    let people = hands.len();
    let can = hands[person] >= 2;
    if can {
        hands[person] -= 2;
        hands[(person + 1) % people] += 1;
        hands[(person + people - 1) % people] += 1;
    }
    can
}

/// Offers a pass to each in turn, round and round. Once all have passed, they can do so again in
/// the order of their last passes, which is tried before it is believed.
fn play_one_order(mut hands: Hands) -> Play {
    let mut last_pass = vec![0; hands.len()];
    let mut passes = 0;
    loop {
        let before = passes;
        for (person, last) in last_pass.iter_mut().enumerate() {
            if pass(&mut hands, person) {
                passes += 1;
                *last = passes;
            }
        }
        if passes == before {
            return Play::Ends { passes, hands };
        }
        if !last_pass.contains(&0) {
            let mut round: Vec<usize> = (0..hands.len()).collect();
            round.sort_by_key(|&person| last_pass[person]);
            let mut after = hands.clone();
            if round.iter().all(|&person| pass(&mut after, person)) && after == hands {
                return Play::Repeats { passes, hands, round };
            }
        }
    }
}

impl Play {
    fn describe(&self) -> String {
        match self {
            Play::Ends { passes, hands } => {
                format!("Passing in turn ends after {passes} passes, at {}.", listed(hands))
            }
            Play::Repeats { passes, hands, round } => format!(
                "Passing in turn reaches {} after {passes} passes. Then passes by {} restore \
                 those hands, for ever.",
                listed(hands),
                listed(round.iter().map(|person| person + 1))
            ),
        }
    }
}

fn listed(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn play_ends_exactly_when_the_cards_can_spread_evenly_to_one_each() {
        for people in [3, 4, 7, 10, 31] {
            for cards in (0..people as u32 + 2).chain([500]) {
                for ends in [true, false] {
                    let verdict = check(people, cards, ends).unwrap();
                    let expected = ends == ((cards as usize) < people + people % 2);
                    assert_eq!(verdict.shown, expected, "{people},{cards}: {}", verdict.grounds);
                }
            }
        }
    }

    #[test]
    fn the_search_of_every_order_refutes_false_claims_by_itself() {
        assert!(!every_order(vec![4, 0, 0, 0], true).unwrap().shown);
        assert_eq!(
            every_order(vec![3, 0, 0, 0], false).unwrap().grounds,
            "Play can end at 1,1,0,1."
        );
    }
}
