//! The games, tables and time that a claim or a puzzle is worked out with.

use std::sync::Arc;
use std::time::Duration;

use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::probe::GameProber;
use crate::search::Limits;
use crate::store::Store;

/// What a check may draw on.
pub(crate) struct Means<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) patience: Option<Duration>,
}

impl Means<'_> {
    pub(crate) fn prober(&self, spec: &str) -> Result<GameProber> {
        let (game, kind) = self.catalogue.find(spec)?;
        Ok(GameProber::new(game, kind, self.store.clone(), Limits::none()))
    }
}
