//! Sums, negatives, and the value of a game that stands on a Hackenbush edge.

use super::arena::{Arena, Bounded, Id, Limit};
use super::binary::Binary;
use super::sides::{Colour, Side};
use super::simple::Simple;

impl Arena {
    /// A move in a sum is a move in either game.
    pub(crate) fn add(&mut self, first: Id, second: Id) -> Bounded<Id> {
        self.charge(1)?;
        let pair = (first.min(second), first.max(second));
        if pair.0 == Id::ZERO {
            return Ok(pair.1);
        }
        if let (Some(first), Some(second)) = (self.as_simple(first), self.as_simple(second)) {
            return self.simple(first.plus(second));
        }
        if let Some(&known) = self.sums.get(&pair) {
            return Ok(known);
        }
        let mut options = self.map_options(first, |arena, option| arena.add(option, second))?;
        let in_second = self.map_options(second, |arena, option| arena.add(first, option))?;
        options.iter_mut().zip(in_second).for_each(|(list, more)| list.extend(more));
        // Adding a number moves a form without changing its shape.
        let sum = match self.as_number(first).or(self.as_number(second)) {
            Some(_) => self.already_canonical(options)?,
            None => self.game(options)?,
        };
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    pub(crate) fn sum(&mut self, games: impl IntoIterator<Item = Id>) -> Bounded<Id> {
        games.into_iter().try_fold(Id::ZERO, |sum, game| self.add(sum, game))
    }

    pub(crate) fn negate(&mut self, game: Id) -> Bounded<Id> {
        if let Some(simple) = self.as_simple(game) {
            return self.simple(simple.negated());
        }
        if let Some(&known) = self.negatives.get(&game) {
            return Ok(known);
        }
        let [left, right] = self.map_options(game, Self::negate)?;
        let negative = self.already_canonical([right, left])?;
        self.negatives.insert(game, negative);
        Ok(negative)
    }

    /// The value of one edge with `top` standing on it. By the colon principle, nothing about the
    /// top matters but its value.
    pub(crate) fn on_edge(&mut self, colour: Colour, top: Id) -> Bounded<Id> {
        self.charge(1)?;
        if let Some(&known) = self.on_edges.get(&(colour, top)) {
            return Ok(known);
        }
        let value = match (colour.owner(), self.as_simple(top).cloned()) {
            // A red or blue edge moves the number, and leaves the ups and the nimber as they are.
            (Some(owner), Some(simple)) => {
                self.charge(simple.number.bits() / 2)?;
                let mut number = Binary::new(&simple.number).ok_or(Limit::Steps)?;
                number.stand_on(owner);
                self.simple(Simple { number: number.to_dyadic(), ..simple })?
            }
            (None, Some(simple)) if simple.number.is_zero() && simple.ups == 0 => {
                self.nimber(simple.nimber + 1)?
            }
            _ => self.on_edge_by_options(colour, top)?,
        };
        self.on_edges.insert((colour, top), value);
        Ok(value)
    }

    /// The value of a stalk whose colours are given from the ground up.
    pub(super) fn stalk(&mut self, colours: &[Colour]) -> Bounded<Id> {
        let mut downwards = colours.iter().rev().peekable();
        let mut top = Binary::default();
        while let Some(owner) = downwards.peek().and_then(|colour| colour.owner()) {
            top.stand_on(owner);
            downwards.next();
        }
        let top = self.number(top.to_dyadic())?;
        downwards.try_fold(top, |top, &colour| self.on_edge(colour, top))
    }

    fn on_edge_by_options(&mut self, colour: Colour, top: Id) -> Bounded<Id> {
        let mut options = self.map_options(top, |arena, option| arena.on_edge(colour, option))?;
        for side in Side::BOTH {
            // On a green edge, even a move in a number can be worth making.
            if let Some(option) = self.as_number(top).and_then(|number| number.option(side)) {
                let option = self.number(option)?;
                options[side as usize].push(self.nested(|arena| arena.on_edge(colour, option))?);
            }
            options[side as usize].extend(colour.is_cut_by(side).then_some(Id::ZERO));
        }
        self.game(options)
    }
}
