//! The handlers of the JSON API. Each gives the JSON of its reply.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Bytes, Incoming};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::connections::Limits;
use super::games::Games;
use super::queues::{Question, Queues};
use super::reply::{Failure, to_json};
use crate::text::{normalise, quote};
use crate::{About, Error, Info, Metric, Prober, Request, Result};

const LONGEST_BODY: usize = 1 << 20;
const MOST_POSITIONS: usize = 10_000;
/// For a request that is `patient`.
const LONGEST_SEARCH: Duration = Duration::from_secs(9);

/// What the handlers share.
pub(super) struct Server {
    pub(super) games: Games,
    pub(super) queues: Queues,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Probe {
    game: String,
    position: Option<String>,
    metric: Option<String>,
    moves: Option<bool>,
    line: Option<bool>,
    patient: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    game: String,
    position: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch {
    game: String,
    positions: Vec<Value>,
    metric: Option<String>,
    moves: Option<bool>,
}

/// The sound tables. A damaged one shows itself when it is probed.
pub(super) async fn tables(server: &Arc<Server>) -> Result<Vec<u8>, Failure> {
    let shared = server.clone();
    let list = move || {
        let describe = |info: Info| {
            let spec = shared.games.spec_of(&info);
            let (is_served, file) = (spec.is_some(), info.file_name());
            let mut object = json!(Info { file, game: spec.unwrap_or(info.game), ..info });
            object["served"] = is_served.into();
            object
        };
        let sound = shared.games.tables.list()?.flatten();
        Ok(to_json(&Value::from_iter(sound.map(|table| describe(table.info().clone())))))
    };
    server.queues.read(Box::new(list)).await
}

pub(super) fn games(server: &Server) -> Vec<u8> {
    let is_served = |about: &&About| server.games.find(about.example_spec).is_ok();
    to_json(&Vec::from_iter(server.games.tables.games().filter(is_served)))
}

pub(super) async fn probe(server: &Server, query: &str) -> Result<Vec<u8>, Failure> {
    let Probe { game, position, metric, moves, line, patient } = read_query(query)?;
    let prober = open_queried(server, &game, metric_named(metric)?)?;
    let question = Ok(position.filter(|text| !text.trim().is_empty()));
    let request = request(moves, line).time(patient.filter(|&it| it).map(|_| LONGEST_SEARCH));
    let mut answers = server.queues.probe(prober, request, vec![question]).await?;
    Ok(answers.remove(0)?)
}

pub(super) async fn situation(server: &Server, query: &str) -> Result<Vec<u8>, Failure> {
    let Asked { game, position } = read_query(query)?;
    let prober = open_queried(server, &game, Some(Metric::Outcome))?;
    let position = position.filter(|text| !text.trim().is_empty());
    let describe = move || Ok(to_json(&prober.situation(position.as_deref())?));
    server.queues.read(Box::new(describe)).await
}

fn read_query<T: DeserializeOwned>(query: &str) -> Result<T, Failure> {
    let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(fields).map_err(|cause| {
        Failure::bad_request(format!(
            "Failed to deserialize query string: {cause}. A good query is \
             ?game=chomp:4x7&position=7,7,3"
        ))
    })
}

/// A plus typed into a query arrives as a space: `take=1+3` must not be read as `take=13`.
fn open_queried(server: &Server, game: &str, metric: Option<Metric>) -> Result<Prober> {
    server.games.open(&game.replace(' ', "+"), metric).or_else(|_| server.games.open(game, metric))
}

fn request(moves: Option<bool>, line: Option<bool>) -> Request {
    Request::new().moves(moves.unwrap_or(true)).line(line.unwrap_or(false))
}

async fn read_body(body: Incoming) -> Result<Bytes, Failure> {
    let patience = Limits::USUAL.patience;
    let read =
        timeout(patience, Limited::new(body, LONGEST_BODY).collect()).await.map_err(|_| {
            let message = format!("the body did not arrive within {} s", patience.as_secs());
            Failure::new(StatusCode::REQUEST_TIMEOUT, message)
        })?;
    read.map(|body| body.to_bytes()).map_err(|cause| {
        let is_long = cause.is::<LengthLimitError>();
        let status = if is_long { StatusCode::PAYLOAD_TOO_LARGE } else { StatusCode::BAD_REQUEST };
        let message = format!(
            "Failed to buffer the request body: {cause}; a body is limited to {LONGEST_BODY} bytes"
        );
        Failure::new(status, message)
    })
}

pub(super) async fn probe_batch(server: &Server, body: Incoming) -> Result<Vec<u8>, Failure> {
    let body = read_body(body).await?;
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
    let Batch { game, positions, metric, moves } =
        serde_json::from_slice(body).map_err(|cause| {
            let example = r#"{"game": "chomp:4x7", "positions": ["7,7,3", "3,2"]}"#;
            Failure::bad_request(format!("bad body: {cause}. A good one is {example}"))
        })?;
    if positions.len() > MOST_POSITIONS {
        let message = format!("a batch is limited to {MOST_POSITIONS} positions; send it in parts");
        return Err(Failure::bad_request(message));
    }
    let prober = server.games.open(&game, metric_named(metric)?)?;
    let questions = positions.into_iter().map(question).collect();
    let answers = server.queues.probe(prober, request(moves, None), questions).await?;

    let mut list = vec![b'['];
    for answer in answers {
        list.extend((list.len() > 1).then_some(b','));
        list.extend(answer.unwrap_or_else(|it| to_json(&Failure::from(it))));
    }
    list.push(b']');
    Ok(list)
}

fn question(position: Value) -> Question {
    match position {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        Value::Number(number) => Ok(Some(number.to_string())),
        _ => Err(Error::bad_input("a position must be a string, such as \"7,7,3\"")),
    }
}

fn metric_named(name: Option<String>) -> Result<Option<Metric>> {
    let named = |name: String| {
        Metric::named(&name).ok_or_else(|| {
            let known = Metric::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ");
            Error::bad_input(format!("there is no metric {}; there are {known}", quote(&name)))
        })
    };
    name.as_deref().map(normalise).filter(|name| !name.is_empty()).map(named).transpose()
}
