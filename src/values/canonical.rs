//! From a game's options to its canonical form.
//!
//! If some number lies between the options, the game is the simplest such number. Otherwise an
//! option goes if another is as good (it is dominated), and is replaced if the opponent has a reply
//! that leaves them no worse off than before (it is reversible).

use std::ops::Bound;
use std::sync::Arc;

use super::arena::{Arena, Bounded, Id, Options};
use super::dyadic::Dyadic;
use super::sides::Side;

impl Arena {
    /// The value of the game in which Left and Right may move to these values.
    pub(crate) fn game(&mut self, [left, right]: [Vec<Id>; 2]) -> Bounded<Id> {
        let options = [self.undominated(Side::Left, left)?, self.undominated(Side::Right, right)?];
        if let Some(&known) = self.forms.get(&options) {
            return Ok(known);
        }
        let value = match self.number_between(&options)? {
            Some(number) => self.number(number)?,
            None => self.without_reversible_options(&options)?,
        };
        self.forms.insert(options, value);
        Ok(value)
    }

    /// Like `game`, for options known to be those of a canonical form that is not simple.
    pub(super) fn already_canonical(&mut self, options: [Vec<Id>; 2]) -> Bounded<Id> {
        let options = options.map(|mut list| {
            list.sort_unstable();
            list.into()
        });
        if let Some(&known) = self.forms.get(&options) {
            return Ok(known);
        }
        let value = self.store(options.clone())?;
        self.forms.insert(options, value);
        Ok(value)
    }

    fn undominated(&mut self, side: Side, mut options: Vec<Id>) -> Bounded<Arc<[Id]>> {
        options.sort_unstable();
        options.dedup();
        let mut kept: Vec<Id> = Vec::new();
        for option in options {
            if self.any_as_good(side, &kept, option)? {
                continue;
            }
            for place in (0..kept.len()).rev() {
                if self.is_as_good(side, option, kept[place])? {
                    kept.remove(place);
                }
            }
            kept.push(option);
        }
        Ok(kept.into())
    }

    fn number_between(&mut self, options: &Options) -> Bounded<Option<Dyadic>> {
        let mut bounds = [Bound::Unbounded; 2];
        for side in Side::BOTH {
            let options = &options[side as usize];
            if let Some(stop) = self.best_stop(options, side) {
                bounds[side as usize] = match self.any_as_good(side, options, stop)? {
                    true => Bound::Excluded(stop),
                    false => Bound::Included(stop),
                };
            }
        }
        let [low, high] = bounds.map(|bound| bound.map(|stop| self.number_at(stop)));
        Ok(Dyadic::simplest(low, high))
    }

    fn without_reversible_options(&mut self, options: &Options) -> Bounded<Id> {
        if let Some(simple) = self.recognise(options)? {
            return Ok(simple);
        }
        let game = self.store(options.clone())?;
        let [left, right] = [self.bypass(game, Side::Left)?, self.bypass(game, Side::Right)?];
        if *left == *options[0] && *right == *options[1] {
            return Ok(game);
        }
        self.game([left, right])
    }

    /// The options of `side`, with each reversible one replaced by the options after the reply.
    fn bypass(&mut self, game: Id, side: Side) -> Bounded<Vec<Id>> {
        let mut bypassed = Vec::new();
        'options: for &option in self.options(game, side)?.iter() {
            for &reply in self.options(option, side.other())?.iter() {
                if self.is_as_good(side.other(), reply, game)? {
                    bypassed.extend_from_slice(&self.options(reply, side)?);
                    continue 'options;
                }
            }
            bypassed.push(option);
        }
        Ok(bypassed)
    }

    /// The simple value that has exactly these options, if there is one.
    fn recognise(&mut self, options: &Options) -> Bounded<Option<Id>> {
        let [left, right] = options;
        let (Some(on_left), Some(on_right)) = (self.as_simple(left[0]), self.as_simple(right[0]))
        else {
            return Ok(None);
        };
        if on_left.number != on_right.number {
            return Ok(None);
        }
        let candidates = [
            on_left.with(0, left.len() as u32),
            on_right.with(on_right.ups + 1, on_right.nimber ^ 1),
            on_left.with(on_left.ups - 1, on_left.nimber ^ 1),
        ];
        for candidate in candidates {
            let counts = Side::BOTH.map(|side| candidate.options(side).len());
            if counts == [left.len(), right.len()] {
                let candidate = self.simple(candidate)?;
                if self.options(candidate, Side::Left)? == *left
                    && self.options(candidate, Side::Right)? == *right
                {
                    return Ok(Some(candidate));
                }
            }
        }
        Ok(None)
    }
}
