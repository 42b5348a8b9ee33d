//! A table together with the game and the index that give its slots a meaning.

use std::sync::Arc;

use crate::error::Result;
use crate::game::{Holder, Metric, TableIndex, Tuned, Value};
use crate::table::{Identity, Table, TableFile};

pub(crate) struct GameTable<G: Tuned> {
    pub(crate) game: G,
    pub(crate) metric: Metric,
    pub(crate) index: Arc<G::Index>,
    pub(crate) codes: Table,
}

/// Without the fingerprint of the rules, which takes an index to make.
pub(crate) fn identity<G: Tuned>(game: &G, metric: Metric) -> Identity {
    Identity {
        game: game.table_name(),
        metric: metric.to_string(),
        index_version: G::Index::VERSION,
        rules_version: game.version(),
        rules_fingerprint: Vec::new(),
    }
}

impl<G: Tuned> GameTable<G> {
    /// Checks the header alone. [`GameTable::open`] also holds the table to the rules.
    pub(crate) fn new(game: &G, metric: Metric, file: Arc<TableFile>) -> Result<Self> {
        let rules_fingerprint = file.header().identity.rules_fingerprint.clone();
        file.expect(&Identity { rules_fingerprint, ..identity(game, metric) })?;
        let index = Arc::new(game.table_index(Some(&file))?);
        Ok(Self { game: game.clone(), metric, codes: Table::new(file, index.clone())?, index })
    }

    pub(crate) fn holder(&self) -> Holder<'_, G> {
        Holder { game: &self.game, metric: self.metric, index: &self.index, codes: &self.codes }
    }

    #[inline]
    pub(super) fn code(&self, position: &G::Position) -> Result<u64> {
        self.game.look_up(&self.index, self.metric, position, &|slot| self.codes.get(slot))
    }

    #[inline]
    pub(crate) fn value(&self, position: &G::Position) -> Result<Value> {
        Ok(self.game.decode(self.metric, position, self.code(position)?))
    }
}
