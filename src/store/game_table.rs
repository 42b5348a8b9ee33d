//! A table together with the game and the index that give its slots a meaning.

use std::sync::Arc;

use crate::error::Result;
use crate::game::{AnyPosition, Game};
use crate::metric::{Metric, Value};
use crate::model::{AnyIndex, Holder, IndexOf, Model};
use crate::table::{Identity, Table, TableFile};

/// Raised if any game's numbering changes, which makes older tables need a migration.
const INDEX_VERSION: u32 = 1;

pub(crate) struct GameTable {
    pub(crate) game: Arc<Model>,
    pub(crate) metric: Metric,
    /// That of the codes, which may tell more.
    pub(crate) stored_metric: Metric,
    pub(crate) index: Arc<dyn AnyIndex>,
    pub(crate) codes: Table,
}

/// Without the fingerprint of the rules, which takes an index to make.
pub(crate) fn identity(game: &Model, metric: Metric) -> Identity {
    Identity {
        game: game.table_name.clone(),
        metric: metric.to_string(),
        index_version: INDEX_VERSION,
        rules_version: game.rules.version(),
        rules_fingerprint: Vec::new(),
    }
}

impl GameTable {
    /// Checks the header alone. [`GameTable::open`] also holds the table to the rules.
    pub(crate) fn new(game: &Arc<Model>, metric: Metric, file: Arc<TableFile>) -> Result<Self> {
        let rules_fingerprint = file.header().identity.rules_fingerprint.clone();
        file.expect(&Identity { rules_fingerprint, ..identity(game, metric) })?;
        let index = game.tabulation.clone().table_index(IndexOf::Stored(&file))?;
        let stored_metric = match game.stored_metric(metric) {
            Metric::Distance if file.header().format > 1 => metric,
            stored => stored,
        };
        let codes = Table::new(file, index.layout())?;
        Ok(Self { game: game.clone(), metric, stored_metric, index, codes })
    }

    /// As the table of `game`, which is its own or a smaller size.
    pub(crate) fn holder_of(&self, game: &Model) -> Holder<'_> {
        Holder { is_own: self.game.table_name == game.table_name, ..self.holder() }
    }

    #[inline]
    pub(crate) fn holder(&self) -> Holder<'_> {
        let Self { ref game, metric, stored_metric, ref index, ref codes } = *self;
        Holder { is_own: true, metric, stored_metric, rules: &game.rules, index: &**index, codes }
    }

    /// Whether it has outcomes alone, of a game in which those do not show the way to win.
    pub(crate) fn lacks_distances(&self) -> bool {
        self.stored_metric == Metric::Outcome && self.game.may_repeat()
    }

    #[inline]
    pub(super) fn code(&self, position: &AnyPosition) -> Result<u64> {
        self.holder().code(position, &|slot| self.codes.get(slot))
    }

    #[inline]
    pub(crate) fn decode(&self, position: &AnyPosition, code: u64) -> Value {
        self.index.decode(self.stored_metric, position, code)
    }

    #[inline]
    pub(crate) fn value(&self, position: &AnyPosition) -> Result<Value> {
        Ok(self.decode(position, self.code(position)?))
    }
}
