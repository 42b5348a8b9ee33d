//! A table together with the game and the index that give its slots a meaning.

use std::sync::Arc;

use super::file_names::file_name;
use super::interface::Store;
use crate::error::Result;
use crate::game::{Holder, Metric, TableIndex, Tuned, Value};
use crate::table::{Identity, Table, TableFile};

pub(crate) struct GameTable<G: Tuned> {
    pub(crate) game: G,
    pub(crate) metric: Metric,
    pub(crate) index: Arc<G::Index>,
    pub(crate) codes: Table,
}

pub(crate) fn identity<G: Tuned>(game: &G, metric: Metric) -> Identity {
    Identity {
        game: game.table_name(),
        metric: metric.to_string(),
        index_version: G::Index::VERSION,
        rules_version: game.version(),
    }
}

impl<G: Tuned> GameTable<G> {
    /// Opens the game's table, if the store has one. Failing that, its table of outcomes will do if
    /// that holds the same codes, as it does with distances in a game that may have cycles.
    pub(crate) fn open(game: &G, metric: Metric, store: &dyn Store) -> Result<Option<Self>> {
        let open = |metric| {
            let file = store.open(&file_name(&game.table_name(), metric))?;
            file.map(|file| Self::new(game, metric, file)).transpose()
        };
        match open(metric)? {
            None if metric != Metric::Outcome && game.stored_metric(Metric::Outcome) == metric => {
                Ok(open(Metric::Outcome)?.map(|table| Self { metric, ..table }))
            }
            table => Ok(table),
        }
    }

    pub(crate) fn new(game: &G, metric: Metric, file: Arc<TableFile>) -> Result<Self> {
        file.expect(&identity(game, metric))?;
        let index = Arc::new(game.table_index(Some(&file))?);
        Ok(Self { game: game.clone(), metric, codes: Table::new(file, index.clone())?, index })
    }

    pub(crate) fn holder(&self) -> Holder<'_, G> {
        Holder { game: &self.game, metric: self.metric, index: &self.index, codes: &self.codes }
    }

    #[inline]
    pub(crate) fn value(&self, position: &G::Position) -> Result<Value> {
        let code =
            self.game.look_up(&self.index, self.metric, position, &|slot| self.codes.get(slot))?;
        Ok(self.game.decode(self.metric, position, code))
    }
}
