//! Tables for a game that has only its rules: no kernel, and no layout of its own.
//!
//! The game's index numbers the positions. Without one, those that play can reach are found by
//! search and stored with the table, as keys if the game has them and otherwise as text. A
//! position's slot is then its place among them.

mod book;
mod by_index;
mod by_key;
mod by_order;
mod dictionary;
mod estimate;
mod network;
mod shared;

use std::sync::Arc;

pub(crate) use self::book::book;
use self::by_index::ByIndex;
use self::by_key::ByKey;
use self::by_order::ByOrder;
pub(crate) use self::shared::Plain;
use crate::error::Result;
use crate::game::{About, AnyGame, Game, Spec};
use crate::model::{Kind, Model, Tabulation};
use crate::search::{Tree, tree_of};

/// A user's game, which is numbered in the best way that it allows.
pub(crate) fn own_kind<G: Game>(
    about: &'static About,
    make: impl Fn(&mut Spec) -> Result<G> + Send + Sync + 'static,
) -> Kind {
    Kind::new(about, move |spec| {
        let mut plain = Plain::new(make(spec)?, spec.standard());
        plain.audit = Some(plain.game.clone());
        Ok(plain.searched(tree_of, |plain| match (plain.game.index(), plain.game.key()) {
            (Some(index), _) => plain.model(ByIndex::new(plain.clone(), index)),
            (None, Some(key)) => plain.model(ByKey::new(plain.clone(), key)),
            (None, None) => plain.by_order(),
        }))
    })
}

/// A built-in game names its way of `numbering`, so that the others are not compiled for it.
pub(crate) fn plain_kind<G: Game>(numbering: fn(Plain<G>) -> Model) -> Vec<Kind> {
    let read =
        move |spec: &mut Spec| Ok(numbering(Plain::new(G::from_spec(spec)?, spec.standard())));
    vec![Kind::new(const { &G::ABOUT }, read)]
}

impl<G: Game> Plain<G> {
    pub(crate) fn by_index(self) -> Model {
        let index = self.game.index().expect("the game has an index");
        self.model(ByIndex::new(self.clone(), index))
    }

    pub(crate) fn by_key(self) -> Model {
        let key = self.game.key().expect("the game has a key");
        self.model(ByKey::new(self.clone(), key))
    }

    pub(crate) fn by_order(self) -> Model {
        self.model(ByOrder(self.clone()))
    }

    /// With a search that is compiled for the game.
    pub(crate) fn searched(
        self,
        tree: fn(&Arc<G>) -> Arc<dyn Tree>,
        numbering: fn(Self) -> Model,
    ) -> Model {
        let (tree, mut model) = (tree(&self.game), numbering(self));
        model.tree = Some(tree);
        model
    }

    fn model(&self, tabulation: impl Tabulation + 'static) -> Model {
        let mut model =
            Model::new(AnyGame::new(self.game.clone()), self.spec.clone(), Arc::new(tabulation));
        model.audit.clone_from(&self.audit);
        model
    }
}
