//! An error as the API sends it: a status, the message as `error`, and its parts for a page to word.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::text::table_arguments;
use crate::{Error, ErrorKind, Remedy};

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

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
