//! Comparing values: G <= H unless some Left option of G is at least H, or some Right option of H
//! is at most G. The stops settle most pairs before any option is looked at.

use std::cmp::Ordering;

use super::arena::{Arena, Bounded, Id};
use super::dyadic::Dyadic;
use super::sides::{Class, Side};

impl Arena {
    /// `None` if the two are confused.
    pub(crate) fn compare(&mut self, first: Id, second: Id) -> Bounded<Option<Ordering>> {
        Ok(match (self.is_at_most(first, second)?, self.is_at_most(second, first)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    pub(crate) fn class(&mut self, game: Id) -> Bounded<Class> {
        self.compare(game, Id::ZERO).map(Class::from_sign)
    }

    /// Whether `side` wins by moving to `game`.
    pub(crate) fn wins_by_leaving(&mut self, side: Side, game: Id) -> Bounded<bool> {
        self.is_as_good(side, game, Id::ZERO)
    }

    /// Sorts moves by the value that each leaves: those that win first, and none before a better.
    pub(crate) fn sort_best_first<M>(&mut self, side: Side, moves: &mut [(M, Id)]) -> Bounded<()> {
        let mut values: Vec<Id> = moves.iter().map(|&(_, value)| value).collect();
        values.sort_unstable();
        values.dedup();
        // Values are only partly ordered, so count for each how many are at least as good.
        let mut ranks = Vec::new();
        for &value in &values {
            let mut as_good = 0;
            for &other in &values {
                as_good += usize::from(self.is_as_good(side, other, value)?);
            }
            ranks.push((!self.wins_by_leaving(side, value)?, as_good));
        }
        moves.sort_by_key(|(_, value)| values.binary_search(value).map(|place| ranks[place]));
        Ok(())
    }

    /// Whether `side` likes `game` at least as much as `other`.
    pub(super) fn is_as_good(&mut self, side: Side, game: Id, other: Id) -> Bounded<bool> {
        match side {
            Side::Left => self.is_at_most(other, game),
            Side::Right => self.is_at_most(game, other),
        }
    }

    /// Whether `side` likes any of `games` at least as much as `other`.
    pub(super) fn any_as_good(&mut self, side: Side, games: &[Id], other: Id) -> Bounded<bool> {
        for &game in games {
            if self.is_as_good(side, game, other)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number that play first reaches after `side` picks the best of `options`.
    pub(super) fn best_stop(&self, options: &[Id], side: Side) -> Option<Id> {
        let stops = options.iter().map(|&option| self.stop(option, side.other()));
        stops.max_by(|&first, &second| side.liking(self.compare_stops(first, second)))
    }

    pub(super) fn number_at(&self, stop: Id) -> &Dyadic {
        self.as_number(stop).expect("a stop is a number")
    }

    fn compare_stops(&self, first: Id, second: Id) -> Ordering {
        if first == second {
            Ordering::Equal
        } else {
            self.number_at(first).cmp(self.number_at(second))
        }
    }

    fn is_at_most(&mut self, low: Id, high: Id) -> Bounded<bool> {
        self.charge(1)?;
        if low == high {
            return Ok(true);
        }
        if let (Some(low), Some(high)) = (self.as_simple(low), self.as_simple(high)) {
            return Ok(low.at_most(high));
        }
        let stops =
            |of_low, of_high| self.compare_stops(self.stop(low, of_low), self.stop(high, of_high));
        if Side::BOTH.into_iter().any(|side| stops(side, side).is_gt()) {
            return Ok(false);
        }
        if stops(Side::Left, Side::Right).is_lt() {
            return Ok(true);
        }
        if let Some(&known) = self.at_most.get(&(low, high)) {
            return Ok(known);
        }
        let answer = self.nested(|arena| {
            let (lefts, rights) =
                (arena.options(low, Side::Left)?, arena.options(high, Side::Right)?);
            Ok(!arena.any_as_good(Side::Left, &lefts, high)?
                && !arena.any_as_good(Side::Right, &rights, low)?)
        })?;
        self.at_most.insert((low, high), answer);
        Ok(answer)
    }
}
