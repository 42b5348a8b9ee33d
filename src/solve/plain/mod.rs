//! Tables for a game that has only its rules: no kernel, and no layout of its own.
//!
//! The game's index numbers the positions. Without one, those that play can reach are found by
//! search and stored with the table, as keys if the game has them and otherwise as text. A
//! position's slot is then its place among them.

mod book;
mod by_index;
mod by_key;
mod by_order;
mod checked;
mod dictionary;
mod estimate;
mod network;
mod shared;

use std::sync::Arc;

pub(crate) use self::book::book;
use self::by_order::ByOrder;
use self::checked::{ByIndex, ByKey};
pub(crate) use self::shared::Plain;
use crate::error::Result;
use crate::game::{About, AnyGame, Game, Index, Key, Spec};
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
        Ok(plain.searched(tree_of, |plain| plain.by_best(plain.game.index(), plain.game.key())))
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
        self.indexed(self.game.index().expect("the game has an index"))
    }

    pub(crate) fn by_key(self) -> Model {
        self.model(ByKey { key: self.game.key().expect("the game has a key"), plain: self.clone() })
    }

    pub(crate) fn by_order(self) -> Model {
        self.model(ByOrder(self.clone()))
    }

    fn indexed(&self, index: impl Index<G::Position> + 'static) -> Model {
        self.model(ByIndex { slots: index.slots(), index, plain: self.clone() })
    }

    /// The tests of size spare compiling a way that is [absent](crate::game::Absent).
    fn by_best<I, K>(&self, index: Option<I>, key: Option<K>) -> Model
    where
        I: Index<G::Position> + 'static,
        K: Key<G::Position> + 'static,
    {
        match (index, key) {
            (Some(index), _) if const { size_of::<Option<I>>() > 0 } => self.indexed(index),
            (_, Some(key)) if const { size_of::<Option<K>>() > 0 } => {
                self.model(ByKey { key, plain: self.clone() })
            }
            _ => self.clone().by_order(),
        }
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
