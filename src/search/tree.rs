//! Any game's [`Space`] behind a pointer, for the parts of the search that are compiled once.

use std::sync::Arc;

use super::names::Names;
use super::nimbers::Nimbers;
use super::ordered::Ordered;
use super::scale::Scale;
use super::space::{Hinted, Space};
use super::transpositions::{Key, Transpositions};
use super::walk::{Shared, Stop, Walk};
use crate::game::{AnyGame, AnyPosition, Bounds, Game};

pub(crate) trait Tree: Send + Sync {
    fn is_wide(&self) -> bool;
    fn eighths_for_names(&self) -> u64;
    fn has_parts(&self, position: &AnyPosition) -> bool;
    fn bounds(&self, position: &AnyPosition) -> Bounds;
    fn key(&self, position: &AnyPosition, names: &Names) -> Option<Key>;
    /// One thread's attempt, with its own small table. The answer is as [`Scale::answer`] gives it.
    fn answer(
        &self,
        position: &AnyPosition,
        means: (&Shared, &Transpositions),
        asked: i32,
    ) -> Result<i32, Stop>;
}

impl<S: Space> Tree for S {
    fn is_wide(&self) -> bool {
        S::IS_WIDE
    }

    fn eighths_for_names(&self) -> u64 {
        Space::eighths_for_names(self)
    }

    fn has_parts(&self, position: &AnyPosition) -> bool {
        self.parts(&self.adopt(position), |_, _| ())
    }

    fn bounds(&self, position: &AnyPosition) -> Bounds {
        Space::bounds(self, &self.adopt(position))
    }

    fn key(&self, position: &AnyPosition, names: &Names) -> Option<Key> {
        let mut fault = None;
        Some(Space::key(self, &self.adopt(position), names, &mut fault)).filter(|_| fault.is_none())
    }

    fn answer(
        &self,
        position: &AnyPosition,
        means: (&Shared, &Transpositions),
        asked: i32,
    ) -> Result<i32, Stop> {
        let (walk, position) = (Walk::new(self, means.0, means.1), self.adopt(position));
        let (answer, mut walk) = if means.0.scale == Scale::Nimber {
            let mut search = Nimbers::new(walk);
            (search.has_nimber(&position, asked).map(i32::from), search.walk)
        } else {
            let (mut search, bounds) = (Ordered::new(walk), Space::bounds(self, &position));
            let key = search.walk.key(&position);
            let is_sound = search.walk.look_about(0, 0);
            (is_sound.and_then(|()| search.above(&position, key, bounds, asked)), search.walk)
        };
        walk.report();
        answer.map_err(|_| walk.stop)
    }
}

/// A search that is compiled for the game, with its symmetries, key and hints.
pub(crate) fn tree_of<G: Game>(game: &Arc<G>) -> Arc<dyn Tree> {
    Arc::new(Hinted(game.clone(), game.key(), Default::default()))
}

/// A search by the plain rules, which all games share.
pub(crate) fn plain_tree(rules: &AnyGame) -> Arc<dyn Tree> {
    tree_of(&Arc::new(rules.clone()))
}
