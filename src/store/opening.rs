//! Opening a game's table. That of a game that is not built in is held to the rules as they are
//! now, since its author may have changed them and left the version as it was.

use std::cell::OnceCell;
use std::sync::Arc;

use super::file_names::file_name;
use super::game_table::GameTable;
use super::gathering::gathered;
use super::interface::Store;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::game::{
    AnyPosition, FINGERPRINT_MOVES, Game, Metric, Value, fingerprint, sample_of_play,
    sample_of_table,
};
use crate::model::{AnyIndex, Model, back_up};

/// The moves in each sample of a table without a fingerprint, each of which takes a lookup: where
/// those are all from a cache, where each may decode a block, and where each may ask a site.
const MOVES_IN_A_SMALL_TABLE: u64 = 1 << 16;
const MOVES_IN_A_LARGE_TABLE: u64 = 1 << 13;
const MOVES_ON_A_SITE: u64 = 1 << 9;
const SMALL_TABLE_BYTES: u64 = 4 << 20;

/// The positions of random play, and then those of the table. The second sample is made only when
/// it is asked for, since a game's code may fail on positions that older rules have stored.
fn samples(
    game: &Arc<Model>,
    index: &dyn AnyIndex,
    moves: u64,
) -> impl Iterator<Item = Result<Vec<AnyPosition>>> {
    let of_table =
        move || sample_of_table(&game.rules, index.slots(), |it| index.position(it), moves);
    let of_play = sample_of_play(&game.rules, &|position| index.label(position), moves);
    std::iter::once(Ok(of_play)).chain(std::iter::once_with(of_table))
}

/// What a table's header says of its rules.
pub(crate) fn rules_fingerprint(
    game: &Arc<Model>,
    index: &dyn AnyIndex,
) -> impl Iterator<Item = Result<String>> {
    samples(game, index, FINGERPRINT_MOVES).map(move |sample| {
        Ok(fingerprint(&game.rules, &|position| index.label(position), &sample?))
    })
}

impl GameTable {
    /// Opens the game's table, if the store has one. Failing that, its table of outcomes will do if
    /// that holds the same codes, as one of format 1 does with distances in a game that may have cycles.
    pub(crate) fn open(
        game: &Arc<Model>,
        metric: Metric,
        store: &dyn Store,
    ) -> Result<Option<Self>> {
        let open = |metric| -> Result<Option<Self>> {
            let file = store.open(&file_name(&game.table_name, metric))?;
            file.map(|file| Self::new(game, metric, file)).transpose()
        };
        let table = match open(metric)? {
            None if metric != Metric::Outcome && game.has_in_outcomes(metric) => {
                open(Metric::Outcome)?
                    .filter(|table| !table.lacks_distances())
                    .map(|table| Self { metric, ..table })
            }
            table => table,
        };
        table.iter().try_for_each(|it| gathered(store, &|| it.check_rules(store.fetches())))?;
        Ok(table)
    }

    /// `is_remote` says that every read may cost a round trip.
    pub(crate) fn check_rules(&self, is_remote: bool) -> Result<()> {
        if self.game.audit.is_none() {
            return Ok(());
        }
        let header = self.codes.file().header();
        let noted = &header.identity.rules_fingerprint;
        if noted.is_empty() {
            let moves = match header.bytes {
                _ if is_remote => MOVES_ON_A_SITE,
                ..SMALL_TABLE_BYTES => MOVES_IN_A_SMALL_TABLE,
                _ => MOVES_IN_A_LARGE_TABLE,
            };
            return samples(&self.game, &*self.index, moves)
                .try_for_each(|it| self.check_values(&it?));
        }
        for (then, now) in noted.iter().zip(rules_fingerprint(&self.game, &*self.index)) {
            if *then != now? {
                return Err(self.outdated("the game's rules have changed since it was made"));
            }
        }
        Ok(())
    }

    /// Fails unless each position's value follows from its children's. It reads on after a failure,
    /// so that a site hears of all the bytes that are lacked at once.
    fn check_values(&self, sample: &[AnyPosition]) -> Result<()> {
        let failure = OnceCell::new();
        let or_noted = |code: Result<u64>| code.map_err(|error| failure.set(error)).unwrap_or(0);
        for position in sample {
            let stored = or_noted(self.code(position));
            let of_child = |child: &_| Ok(or_noted(self.code(child)));
            let expected =
                or_noted(back_up(&self.game.rules, self.stored_metric, position, of_child));
            if expected != stored && failure.get().is_none() {
                return Err(self.wrong_value(position, stored, expected));
            }
        }
        failure.into_inner().map_or(Ok(()), |error| match error.kind() {
            ErrorKind::BadInput => Err(self.outdated(&format!(
                "the game's rules have changed since it was made, for by the table, {}",
                error.reason().split(';').next().unwrap_or_default()
            ))),
            _ => Err(error),
        })
    }

    /// The error for a position whose `stored` code is not the one that its moves give it.
    #[cold]
    pub(crate) fn wrong_value(&self, position: &AnyPosition, stored: u64, expected: u64) -> Error {
        let read = |code| self.decode(position, code);
        let fault = disagreement(&self.game.rules.write(position), read(stored), read(expected));
        let Some(audit) = &self.game.audit else { return self.codes.wrong(&fault) };
        // Its checksums hold, so these are the values that the game's code gave.
        self.outdated(&match audit.find_fault(position) {
            Err(cause) => format!(
                "{fault}. The file is sound, and the game is at fault: {cause}. Mend that first"
            ),
            Ok(()) => format!(
                "{fault}. The file is sound, so the game's rules have changed since it was made, \
                 or else its `symmetries` or `unmoves` are wrong and must be mended first"
            ),
        })
    }

    fn outdated(&self, cause: &str) -> Error {
        let message = format!("cannot use {}: {cause}", self.codes.file().name());
        Error::new(ErrorKind::Damaged, message).with_remedy(Remedy::Regenerate)
    }
}

fn disagreement(position: &str, stored: Value, expected: Value) -> String {
    let words = |value @ Value { outcome, .. }| match value {
        Value { score: Some(score), .. } => format!("a {outcome} of score {score}"),
        Value { distance: Some(moves), .. } => format!("a {outcome} in {moves}"),
        Value { nimber: Some(nimber), .. } => format!("a {outcome} of nimber {nimber}"),
        _ => format!("a {outcome}"),
    };
    let (stored, expected) = (words(stored), words(expected));
    if stored == expected {
        return format!("it has position {position} with a value that the moves do not give it");
    }
    format!("it has position {position} as {stored}, but the moves make that {expected}")
}
