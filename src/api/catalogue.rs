//! The list of games, and the way from a spec to one of them.

use std::sync::Arc;

use super::any_game::{AnyGame, Erased};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{About, Listed, Spec};
use crate::games::{self};
use crate::text::{nearest, quote};

type Maker = fn(&Spec, &'static About) -> Result<Arc<dyn AnyGame>>;

#[derive(Clone)]
pub(crate) struct Catalogue(Vec<(&'static About, Maker)>);

impl Catalogue {
    pub(crate) fn built_in() -> Self {
        Self(Vec::new())
            .with::<games::chomp::Chomp>()
            .with::<games::dominoes::Dominoes>()
            .with::<games::tictactoe::TicTacToe>()
            .with::<games::divisor::Divisor>()
            .with::<games::knight::Knight>()
            .with::<games::hackenbush::Hackenbush>()
            .with::<games::multiply::Multiply>()
            .with::<games::coins::Coins>()
            .with::<games::blackboard::Blackboard>()
            .with::<games::triangle::Triangle>()
            .with::<games::row::Row>()
            .with::<games::ukodus::Ukodus>()
            .with::<games::heaps::Subtraction>()
            .with::<games::heaps::Octal>()
            .with::<games::graph::Graph>()
    }

    /// With `G` at the head of the list, where it hides any game of the same name.
    pub(crate) fn preferring<G: Listed>(self) -> Self {
        let others = self.0.into_iter().filter(|(about, _)| about.name != G::ABOUT[0].name);
        Self(Self(Vec::new()).with::<G>().0.into_iter().chain(others).collect())
    }

    fn with<G: Listed>(mut self) -> Self {
        let make: Maker = |spec, about| {
            Ok(Arc::new(Erased { game: G::from_spec(spec)?, about, sibling: G::from_spec }))
        };
        self.0.extend(G::ABOUT.iter().map(|about| (about, make)));
        self
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &'static About> {
        self.0.iter().map(|&(about, _)| about)
    }

    /// The game that `text` specifies.
    pub(crate) fn find(&self, text: &str) -> Result<Arc<dyn AnyGame>> {
        let mut spec = Spec::parse(text)?;
        let (about, make) = self.entry(&spec.name)?;
        spec.name = about.name.to_owned();
        make(&spec, about).map_err(|cause| match cause.kind() {
            ErrorKind::BadInput => Error::bad_input(format!(
                "bad spec {}: {cause}. A good one is {}",
                quote(text),
                about.example_spec
            )),
            _ => cause,
        })
    }

    /// The description of the game with this name or spec.
    pub(crate) fn about(&self, text: &str) -> Result<&'static About> {
        Ok(self.entry(&Spec::parse(text)?.name)?.0)
    }

    fn entry(&self, key: &str) -> Result<(&'static About, Maker)> {
        let names = |about: &'static About| about.aliases.iter().copied().chain([about.name]);
        let found =
            self.0.iter().find(|(about, _)| names(about).any(|name| Spec::name_key(name) == key));
        found.copied().ok_or_else(|| {
            let guess = nearest(key, self.games().flat_map(names));
            let meant = self.games().find(|about| names(about).any(|name| Some(name) == guess));
            let hint = meant.map(|about| format!(" (did you mean `{}`?)", about.name));
            Error::bad_input(format!(
                "there is no game {}{}. A good spec is {}, and `tablebase games` lists them all",
                quote(key),
                hint.unwrap_or_default(),
                meant.unwrap_or(self.0[0].0).example_spec
            ))
        })
    }
}
