//! A game at every size: its description, and the way from a spec to its [`Model`].

use std::sync::Arc;

use super::parts::{Model, Tuned};
use crate::error::Result;
use crate::game::{About, Spec};

type Read = dyn Fn(&mut Spec) -> Result<Model> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Kind {
    pub(crate) about: &'static About,
    /// The game that its type is named for, as Kayles's is for the octal games.
    pub(crate) main: &'static About,
    read: Arc<Read>,
}

impl Kind {
    pub(crate) fn new(
        about: &'static About,
        read: impl Fn(&mut Spec) -> Result<Model> + Send + Sync + 'static,
    ) -> Self {
        Self { about, main: about, read: Arc::new(read) }
    }

    /// All the games that a type plays.
    pub(crate) fn tuned<G: Tuned>() -> Vec<Self> {
        let main = Self::new(const { &G::ABOUT }, |spec| G::from_spec(spec).map(Model::tuned));
        main.with_variants(G::VARIANTS)
    }

    fn with_variants(self, variants: &'static [About]) -> Vec<Self> {
        let variants = variants.iter().map(|about| Self { about, ..self.clone() });
        std::iter::once(self.clone()).chain(variants).collect()
    }

    pub(crate) fn read(&self, spec: Spec) -> Result<Arc<Model>> {
        spec.read(&*self.read).map(Arc::new)
    }

    /// The game of a spec that the game has written itself, perhaps under its main name.
    pub(crate) fn named(&self, spec: &str) -> Result<Arc<Model>> {
        let spec = Spec::of_game(spec, self.about).or_else(|_| Spec::of_game(spec, self.main))?;
        self.read(spec.without_files())
    }

    /// The game of a spec that must be of this kind.
    pub(crate) fn sized(&self, spec: &str) -> Result<Arc<Model>> {
        self.read(Spec::of_game(spec, self.about)?)
    }
}
