//! Values that have a name or a sign of their own.

use super::arena::{Arena, Bounded, Id};

impl Arena {
    /// Plus or minus: Left moves to one of `gains`, and Right to the negative of one.
    pub(super) fn switch(&mut self, gains: Vec<Id>) -> Bounded<Id> {
        let losses = gains.iter().map(|&gain| self.negate(gain)).collect::<Bounded<_>>()?;
        self.game([gains, losses])
    }

    /// `{0||0|-threat}`. Its negative is called miny.
    pub(super) fn tiny(&mut self, threat: Id) -> Bounded<Id> {
        let loss = self.negate(threat)?;
        let threatened = self.game([vec![Id::ZERO], vec![loss]])?;
        self.game([vec![Id::ZERO], vec![threatened]])
    }

    /// The sum of the first `count` powers of up, written `^[count]`: it is `{^[count-1]|*}`.
    pub(super) fn sum_of_up_powers(&mut self, count: u32) -> Bounded<Id> {
        let star = self.nimber(1)?;
        (0..count).try_fold(Id::ZERO, |fewer, _| self.game([vec![fewer], vec![star]]))
    }

    /// Written `^<power>`: it is `{0|v[power-1]*}`, and far smaller than the power before it.
    pub(super) fn up_power(&mut self, power: u32) -> Bounded<Id> {
        let (lower, star) = (self.sum_of_up_powers(power - 1)?, self.nimber(1)?);
        let lower = self.negate(lower)?;
        let reply = self.add(lower, star)?;
        self.game([vec![Id::ZERO], vec![reply]])
    }
}
