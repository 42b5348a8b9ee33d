//! The probes of a published site's explorer, as a WebAssembly module that imports nothing.
//!
//! JavaScript puts a line of JSON in the [`buffer`], with any bytes of a file after it, and calls
//! [`call`]. The buffer then holds a `reply`, a `fault`, or the ranges that a probe `lacks`.
//! `src/explorer/worker.js` is the other side.

mod buffer;

use std::cell::RefCell;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tablebase::{Attempt, Error, Metric, Mirror, Prober, Probers, Request, Result, Tablebase};

/// As many as a browser opens to a host that speaks HTTP/1.1.
const CONNECTIONS: usize = 6;
/// Each may hold tables that were solved on the spot.
const MOST_GAMES_OPEN: usize = 4;
/// For a probe that is `patient`.
const LONGEST_SEARCH: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Message {
    /// The bytes are the site's manifest.
    Open {
        place: String,
    },
    /// The bytes are those of a file from `start` on, or without that all of them.
    Supply {
        file: String,
        start: Option<u64>,
    },
    Games,
    Situation {
        game: String,
        position: String,
    },
    Probe {
        game: String,
        position: String,
        metric: String,
        #[serde(default)]
        line: bool,
        #[serde(default)]
        patient: bool,
    },
}

struct Site {
    mirror: Mirror,
    tables: Tablebase,
    probers: Probers,
}

thread_local! {
    static SITE: RefCell<Option<Site>> = const { RefCell::new(None) };
}

impl Site {
    fn new(place: &str, manifest: &[u8]) -> Result<Self> {
        let mirror = Mirror::new(place, manifest)?;
        let tables = Tablebase::mirrored(&mirror).read_files(false);
        Ok(Self { mirror, tables, probers: Probers::new(MOST_GAMES_OPEN) })
    }

    fn prober(&self, game: &str) -> Result<Prober> {
        // A plus typed into an address arrives as a space: `take=1+3` is not `take=13`.
        let table =
            self.tables.table(&game.replace(' ', "+")).or_else(|_| self.tables.table(game))?;
        self.probers.of(&table)
    }

    fn probe(&self, game: &str, position: &str, metric: &str, request: Request) -> Result<Value> {
        let metric = Metric::named(metric).ok_or_else(|| {
            Error::bad_input(format!("there is no metric `{metric}`; choose one from the list"))
        })?;
        let prober = self.prober(game)?.with_metric(metric)?;
        let request = request.moves(true).most_bytes(32 << 20);
        Ok(match self.mirror.attempt(CONNECTIONS, || prober.ask(or_start(position), &request))? {
            Attempt::Done(answer) => reply(answer),
            Attempt::Lacks(ranges) => json!({"lacks": ranges}),
        })
    }
}

fn or_start(position: &str) -> Option<&str> {
    Some(position).filter(|text| !text.trim().is_empty())
}

fn reply(content: impl Serialize) -> Value {
    json!({"reply": content})
}

fn respond(site: &mut Option<Site>, line: &[u8], bytes: &[u8]) -> Result<Value> {
    let message = serde_json::from_slice(line).map_err(|it| Error::bad_input(it.to_string()))?;
    match (message, site) {
        (Message::Open { place }, site) => {
            *site = Some(Site::new(&place, bytes)?);
            Ok(reply(()))
        }
        (_, None) => Err(Error::bad_input("no site is open; give its manifest first")),
        (Message::Supply { file, start }, Some(Site { mirror, .. })) => match start {
            Some(start) => mirror.supply(&file, start, bytes.to_vec()).map(reply),
            None => mirror.supply_whole(&file, bytes.to_vec()).map(reply),
        },
        (Message::Games, Some(Site { tables, .. })) => {
            let needs_no_file = tables.games().filter(|it| tables.table(it.example_spec).is_ok());
            Ok(reply(needs_no_file.collect::<Vec<_>>()))
        }
        (Message::Situation { game, position }, Some(site)) => {
            site.prober(&game)?.situation(or_start(&position)).map(reply)
        }
        (Message::Probe { game, position, metric, line, patient }, Some(site)) => {
            let request = Request::new().line(line).time(patient.then_some(LONGEST_SEARCH));
            site.probe(&game, &position, &metric, request)
        }
    }
}

/// Answers the message in the buffer, and returns the length of the answer.
// The attribute is unsafe only because two symbols could share a name, and no other has this one.
#[unsafe(no_mangle)]
extern "C" fn call() -> usize {
    buffer::exchange(|input| {
        let mut parts = input.splitn(2, |&byte| byte == b'\n');
        let [line, bytes] = [parts.next(), parts.next()].map(Option::unwrap_or_default);
        let response = SITE.with_borrow_mut(|site| respond(site, line, bytes));
        response.unwrap_or_else(|fault| json!({"fault": fault})).to_string().into_bytes()
    })
}
