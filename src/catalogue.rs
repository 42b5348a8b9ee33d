//! The list of games, and the way from a spec to one of them.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{About, Spec};
use crate::games::built_in;
use crate::model::{Kind, Model};
use crate::solve::book;
use crate::text::quote;

#[derive(Clone)]
pub(crate) struct Catalogue {
    entries: Vec<Kind>,
    pub(crate) may_read_files: bool,
}

impl Catalogue {
    pub(crate) fn built_in() -> Self {
        Self { entries: built_in(), may_read_files: true }
    }

    /// Puts a game at the head of the list, in place of any of the same name.
    pub(crate) fn prefer(&mut self, kind: Kind) {
        self.entries.retain(|entry| entry.about.name != kind.about.name);
        self.entries.insert(0, kind);
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &'static About> {
        self.entries.iter().map(|entry| entry.about).filter(|about| about.takes_size.is_none())
    }

    /// The game that `text` specifies.
    pub(crate) fn find(&self, text: &str) -> Result<(Arc<Model>, Kind)> {
        let (kind, mut spec) = self.entry(text)?;
        let example = kind.about.example_spec;
        let read = spec.take_opening().and_then(|opening| {
            Ok(opening.into_iter().fold(kind.read(spec)?, |game, moves| book(game, moves).into()))
        });
        let game = read.map_err(|error| match error.kind() {
            ErrorKind::BadInput => error.reworded(|cause| {
                format!("bad spec {}: {cause}. A good one is {example}", quote(text))
            }),
            _ => error,
        })?;
        Ok((game, kind.clone()))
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

    fn entry(&self, text: &str) -> Result<(&Kind, Spec)> {
        let mut spec = self.parse(text)?;
        match spec.select(&self.entries, |entry| entry.about.names()) {
            Ok(named) => {
                let namesake = self.entries.iter().find(|entry| spec.is_taken_by(entry.about));
                Ok((namesake.unwrap_or(named), spec))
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
