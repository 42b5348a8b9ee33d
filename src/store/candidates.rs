//! The tables that may hold a game's positions, each opened when it is first needed.

use std::sync::{Arc, OnceLock};

use super::file_names::table_of;
use super::game_table::GameTable;
use super::gathering::gathered;
use super::interface::Store;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{AnyPosition, Game, Metric, Value};
use crate::model::{Kind, Model};
use crate::solve::book;

/// A table that may be in the store.
pub(crate) struct Candidate {
    pub(crate) game: Arc<Model>,
    pub(crate) metric: Metric,
    pub(crate) table: OnceLock<Result<Option<GameTable>>>,
}

impl Candidate {
    fn new(game: Arc<Model>, metric: Metric) -> Self {
        Self { game, metric, table: OnceLock::new() }
    }

    /// Among the tables of one game, the lowest is read first. Distances also rank the moves that
    /// win a game with cycles.
    fn precedence(&self) -> (bool, u8) {
        (self.metric != Metric::Distance || !self.game.may_repeat(), self.metric as u8)
    }

    /// One for each metric.
    pub(crate) fn own(game: &Arc<Model>) -> Vec<Self> {
        let mut own = Vec::from_iter(Metric::ALL.iter().map(|&it| Self::new(game.clone(), it)));
        own.sort_by_key(Self::precedence);
        own
    }

    /// The game's books, and the tables of its other specs if those can answer for it, smallest first.
    pub(crate) fn others(game: &Arc<Model>, kind: &Kind, store: &dyn Store) -> Result<Vec<Self>> {
        // A game may be stored under another's name, as Kayles is under that of the octal games.
        let prefix = format!("{}_", game.table_name.split(':').next().unwrap_or_default());
        let candidate = |file_name: &String| {
            let (mut name, metric) = table_of(file_name)?;
            if name.contains(":~") {
                let file = gathered(store, &|| store.open(file_name)).ok()??;
                name.clone_from(&file.header().identity.game);
            }
            let other = match name.rsplit_once(",opening=") {
                Some((of, moves)) => (of == game.table_name)
                    .then_some(book(game.clone(), moves.parse().ok()?).into())?,
                None if game.rules.table_size().is_none() || name == game.table_name => {
                    return None;
                }
                None => kind.named(&name).ok()?,
            };
            let richer = |&it: &Metric| metric == Metric::Outcome && other.has_in_outcomes(it);
            let richest = Metric::ALL.iter().copied().rfind(richer).unwrap_or(metric);
            // Only its header will tell whether it has distances.
            let lesser = (richest == Metric::Distance && metric != richest).then_some(metric);
            Some(lesser.into_iter().chain([richest]).map(move |it| Self::new(other.clone(), it)))
        };
        let files = store.file_names()?;
        let mut others: Vec<_> = files
            .iter()
            .filter(|name| name.starts_with(&prefix))
            .filter_map(candidate)
            .flatten()
            .collect();
        others.sort_by_cached_key(|other| (other.game.rules.table_size(), other.precedence()));
        Ok(others)
    }

    #[inline]
    pub(crate) fn open(&self, store: &dyn Store) -> Result<Option<&GameTable>> {
        let opened = match self.table.get() {
            Some(opened) => opened,
            None => self.open_first(store)?,
        };
        opened.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// Remembers the table, its absence or its fault, but not that its bytes have yet to come.
    #[cold]
    fn open_first(&self, store: &dyn Store) -> Result<&Result<Option<GameTable>>> {
        match GameTable::open(&self.game, self.metric, store) {
            Err(error) if error.kind() == ErrorKind::Lacking => Err(error),
            opened => Ok(self.table.get_or_init(|| opened)),
        }
    }

    #[inline]
    pub(crate) fn value(&self, store: &dyn Store, position: &AnyPosition) -> Result<Option<Value>> {
        match self.open(store)? {
            Some(table) if self.game.book_of.is_none() || table.index.slot(position)?.is_some() => {
                table.value(position).map(Some)
            }
            _ => Ok(None),
        }
    }
}
