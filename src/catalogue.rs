//! The list of games, and the way from a spec to one of them.

mod any_game;

use std::sync::Arc;

pub(crate) use self::any_game::AnyGame;
use self::any_game::Erased;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{About, Game, Own, Spec, Tuned};
use crate::games::{GameList, add_built_in};
use crate::solve::Plain;
use crate::text::quote;

#[derive(Clone, Copy)]
struct Entry {
    about: &'static About,
    make: fn(Spec, &'static About) -> Result<Arc<dyn AnyGame>>,
}

#[derive(Clone)]
pub(crate) struct Catalogue {
    entries: Vec<Entry>,
    pub(crate) may_read_files: bool,
}

impl GameList for Catalogue {
    fn add<G: Tuned>(&mut self) {
        let make = |spec: Spec, about| -> Result<Arc<dyn AnyGame>> {
            Ok(Arc::new(Erased { game: spec.read(G::from_spec)?, about }))
        };
        self.entries.extend(G::abouts().map(|about| Entry { about, make }));
    }
}

impl Catalogue {
    pub(crate) fn built_in() -> Self {
        let mut catalogue = Self { entries: Vec::new(), may_read_files: true };
        add_built_in(&mut catalogue);
        catalogue
    }

    /// Puts `G` at the head of the list, in place of any game of the same name.
    pub(crate) fn prefer<G: Game>(&mut self) {
        self.entries.retain(|entry| entry.about.name != G::ABOUT.name);
        self.add::<Plain<Own<G>>>();
        self.entries.rotate_right(1);
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &'static About> {
        self.entries.iter().map(|entry| entry.about).filter(|about| about.takes_size.is_none())
    }

    /// The game that `text` specifies.
    pub(crate) fn find(&self, text: &str) -> Result<Arc<dyn AnyGame>> {
        let (Entry { about, make }, spec) = self.entry(text)?;
        make(spec, about).map_err(|error| match error.kind() {
            ErrorKind::BadInput => error.reworded(|cause| {
                format!("bad spec {}: {cause}. A good one is {}", quote(text), about.example_spec)
            }),
            _ => error,
        })
    }

    /// The description of the game with this name or spec.
    pub(crate) fn about(&self, text: &str) -> Result<&'static About> {
        Ok(self.entry(text)?.0.about)
    }

    /// A spec or a claim taken apart, which may name a file only if that is allowed here.
    pub(crate) fn parse(&self, text: &str) -> Result<Spec> {
        let spec = Spec::parse(text)?;
        Ok(if self.may_read_files { spec } else { spec.without_files() })
    }

    /// The same games, for specs that the library has written itself.
    pub(crate) fn with_files(&self) -> Self {
        Self { may_read_files: true, ..self.clone() }
    }

    fn entry(&self, text: &str) -> Result<(Entry, Spec)> {
        let mut spec = self.parse(text)?;
        match spec.select(&self.entries, |entry| entry.about.names()) {
            Ok(named) => {
                let namesake = self.entries.iter().find(|entry| spec.is_taken_by(entry.about));
                Ok((*namesake.unwrap_or(named), spec))
            }
            Err(meant) => {
                let hint = meant.map(|entry| format!(" (did you mean `{}`?)", entry.about.name));
                let message = format!(
                    "there is no game {}{}. A good spec is {}",
                    quote(spec.name().trim()),
                    hint.unwrap_or_default(),
                    meant.unwrap_or(&self.entries[0]).about.example_spec
                );
                Err(Error::bad_input(message).with_remedy(Remedy::ListGames))
            }
        }
    }
}
