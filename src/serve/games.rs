//! The games that requests name, kept open between requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::catalogue::{AnyGame, Catalogue};
use crate::error::{Error, Result};
use crate::probe::AnyProber;
use crate::store::Store;

const MOST_OPEN: usize = 32;
const LONGEST_SPEC: usize = 1000;
/// How soon a table that is added while the server runs comes into use.
const LISTING_LIFE: Duration = Duration::from_secs(1);

pub(super) struct Game {
    spec: String,
    pub(super) prober: Arc<dyn AnyProber>,
}

pub(super) struct Games {
    pub(super) catalogue: Catalogue,
    pub(super) store: Arc<dyn Store>,
    open: Mutex<Open>,
}

struct Open {
    /// The latest used last.
    games: Vec<Arc<Game>>,
    listing: Vec<String>,
    listed: Instant,
}

impl Games {
    pub(super) fn new(mut catalogue: Catalogue, store: Arc<dyn Store>) -> Self {
        catalogue.may_read_files = false;
        let listing = store.file_names().unwrap_or_default();
        let open = Mutex::new(Open { games: Vec::new(), listing, listed: Instant::now() });
        Self { catalogue, store, open }
    }

    /// The game that `spec` names, if it is one that may be served.
    pub(super) fn find(&self, spec: &str) -> Result<Arc<dyn AnyGame>> {
        let past = |limit: String| {
            Error::bad_input(format!("the server takes {limit}; use `tablebase probe` for more"))
        };
        if spec.len() > LONGEST_SPEC {
            return Err(past(format!("specs of up to {LONGEST_SPEC} bytes")));
        }
        self.catalogue.find(spec)
    }

    pub(super) fn open(&self, spec: &str) -> Result<Arc<Game>> {
        let found = self.find(spec)?;
        let (spec, mut open) = (found.spec(), self.open.lock());
        if open.listed.elapsed() > LISTING_LIFE {
            let listing = self.store.file_names()?;
            if listing != open.listing {
                open.games.clear();
            }
            (open.listing, open.listed) = (listing, Instant::now());
        }
        let game = match open.games.iter().rposition(|game| game.spec == spec) {
            Some(place) => open.games.remove(place),
            None => Arc::new(Game { spec, prober: found.prober(self.store.clone()) }),
        };
        if open.games.len() == MOST_OPEN {
            open.games.remove(0);
        }
        open.games.push(game.clone());
        Ok(game)
    }

    /// The same game with its tables opened afresh, in case they have been mended or replaced.
    pub(super) fn reopen(&self, game: &Game) -> Result<Arc<Game>> {
        self.open.lock().games.retain(|open| open.spec != game.spec);
        self.open(&game.spec)
    }
}
