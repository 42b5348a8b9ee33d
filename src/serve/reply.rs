//! What the server sends back.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use hyper::{Response, StatusCode};
use serde::Serialize;

use crate::text::table_arguments;
use crate::{Error, ErrorKind, Remedy};

pub(super) type Reply = Response<Full<Bytes>>;

/// It has the browser load nothing from elsewhere, and run nothing that was sent as data.
pub(super) fn reply(kind: &'static str, content: impl Into<Bytes>) -> Reply {
    Response::builder()
        .header(CONTENT_TYPE, kind)
        .header(CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'")
        .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
        .body(Full::new(content.into()))
        .expect("the headers are well formed")
}

pub(super) fn json_reply(json: Vec<u8>) -> Reply {
    reply("application/json", json)
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("every key is a string")
}

/// An error as it is sent: a status, the message as `error`, and its parts for a page to word.
#[derive(Serialize)]
pub(super) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    #[serde(flatten)]
    parts: Error,
}

impl Failure {
    pub(super) fn new(status: StatusCode, error: impl Into<String>) -> Self {
        let error = error.into();
        let kind = if status.is_client_error() { ErrorKind::BadInput } else { ErrorKind::Io };
        Self { status, parts: Error::new(kind, &error), error }
    }

    pub(super) fn bad_request(error: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::BadInput => StatusCode::BAD_REQUEST,
            // In each case, there is no table that would give the answer.
            ErrorKind::NoTable | ErrorKind::TooLarge | ErrorKind::NotShown => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let message = match error.remedy() {
            // Only whoever runs the server can do this, and they do it at the command line.
            Some(Remedy::Generate { spec, metric }) => {
                format!(
                    "{}; make it with: tablebase generate {}",
                    error.reason(),
                    table_arguments(spec, *metric)
                )
            }
            Some(Remedy::LeaveOut("moves")) => format!("{}; ask with moves=false", error.reason()),
            _ => error.to_string(),
        };
        Self { status, error: message, parts: error }
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        let mut reply = json_reply(to_json(&failure));
        *reply.status_mut() = failure.status;
        reply
    }
}
