//! The checks of a user's game, whose code is not taken on trust and may change under its tables.

use crate::error::{Error, Result};
use crate::game::{
    AnyPosition, FINGERPRINT_MOVES, Game, Key, at_position, find_fault, fingerprint, key_label,
    sample_of_play, spot_check, stored_form, unmove_fault,
};

/// Any game has this part, but it is compiled only for those that use it.
pub(crate) trait Audit: Send + Sync {
    /// See [`spot_check`].
    fn spot_check(&self, position: &AnyPosition, nth: usize) -> Result<usize>;

    /// See [`unmove_fault`].
    fn unmove_fault(&self, parent: &AnyPosition, child: &AnyPosition) -> Error;

    /// See [`find_fault`].
    fn find_fault(&self, wrong: &AnyPosition) -> Result<()>;

    /// For a game with a key: a fingerprint of all that a search for positions rests on.
    fn fingerprint_of_keys(&self) -> Option<String>;
}

impl<G: Game> Audit for G {
    fn spot_check(&self, position: &AnyPosition, nth: usize) -> Result<usize> {
        at_position(self, position.get(), || spot_check(self, position.get(), nth))
    }

    fn unmove_fault(&self, parent: &AnyPosition, child: &AnyPosition) -> Error {
        unmove_fault(self, parent.get(), child.get())
    }

    fn find_fault(&self, wrong: &AnyPosition) -> Result<()> {
        find_fault(self, wrong.get())
    }

    fn fingerprint_of_keys(&self) -> Option<String> {
        let key = self.key()?;
        let label = &|position: &G::Position| {
            at_position(self, position, || {
                let least = stored_form(self, position);
                key_label(key.pack(&least), self.tier(&least))
            })
        };
        Some(fingerprint(self, label, &sample_of_play(self, label, FINGERPRINT_MOVES)))
    }
}
