//! The distances that vouch for a table of outcomes of a game with cycles. They are checked
//! themselves, so it does not matter where they come from.

use std::path::Path;

use tempfile::TempDir;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Metric;
use crate::generate::{Settings, advise_on_missing, generate};
use crate::model::Kind;
use crate::progress::Event;
use crate::store::{Folder, GameTable, Store};
use crate::table::Access;

pub(crate) struct Witness {
    pub(crate) table: GameTable,
    /// Holds a table that was solved for this check, and is deleted after it.
    _folder: Option<TempDir>,
}

impl Witness {
    /// From the same store if they are there, and else solved anew.
    pub(crate) fn of(
        GameTable { game, .. }: &GameTable,
        (kind, store): (&Kind, &dyn Store),
        settings: &Settings,
        report: &dyn Fn(Event),
    ) -> Result<Self> {
        let metric = Metric::Distance;
        if let Some(table) = GameTable::open(game, metric, store)? {
            return Ok(Self { table, _folder: None });
        }
        // Processes would share no temporary folder.
        if settings.processes.size() > 1 {
            return Err(advise_on_missing(store, game, metric));
        }
        let made = tempfile::tempdir()
            .map_err(|it| Error::io("create", Path::new("a temporary folder"), it))?;
        let folder = Folder::new(made.path()).with_access(Access::Frugal);
        generate(game, kind, &folder, &Settings { metric, ..settings.clone() }, report)?;
        let gone = || Error::new(ErrorKind::Io, "a temporary table has been removed; check again");
        let table = GameTable::open(game, metric, &folder)?.ok_or_else(gone)?;
        Ok(Self { table, _folder: Some(made) })
    }
}
