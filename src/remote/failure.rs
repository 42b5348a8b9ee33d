//! What can go wrong with a request: in plain words, and whether it may pass.

use std::io::ErrorKind::{
    BrokenPipe, ConnectionAborted, ConnectionReset, InvalidData, UnexpectedEof,
};
use std::time::{Duration, SystemTime};

use ureq::Body;
use ureq::http::{Response, header};

use super::url::Url;
use crate::error::{Error, ErrorKind};
use crate::store::unlike_manifest;

/// The longest `Retry-After` that is waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Failure {
    pub(super) error: Error,
    /// The least wait before asking again, if that may help.
    pub(super) retry_after: Option<Duration>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, retry_after: None }
    }
}

pub(super) fn cannot_read(url: &Url, fault: &str) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read {url}: {fault}"))
}

impl Failure {
    /// For a reply that is not the file.
    pub(super) fn of_status(url: &Url, response: &Response<Body>) -> Self {
        let status = response.status().as_u16();
        let may_pass = matches!(status, 408 | 429 | 500..);
        let wait = may_pass.then(|| wait_asked_for(response).unwrap_or_default());
        let fault = match (status, wait) {
            (403 | 404 | 410, _) => format!(
                "the host has no such file to give (status {status}); the URL must be that of a \
                 folder written by `tablebase publish`"
            ),
            (401, _) => {
                "the host wants a user name and password, or other ones (status 401); give \
                         them as in https://NAME:PASSWORD@example.org"
                    .to_owned()
            }
            (416, _) => return unlike_manifest(&url.to_string(), "it is shorter").into(),
            (_, Some(wait)) if wait > LONGEST_WAIT => format!(
                "the host answered with status {status}; try again in {} seconds, as it asks",
                wait.as_secs()
            ),
            _ => format!("the host answered with status {status}; try again later"),
        };
        Self { error: cannot_read(url, &fault), retry_after: wait.filter(|&it| it <= LONGEST_WAIT) }
    }

    /// A host that cannot be reached is tried again only if it `has_answered` before, since a
    /// mistyped URL is the likelier cause.
    pub(super) fn of_transport(url: &Url, cause: ureq::Error, has_answered: bool) -> Self {
        use ureq::Error::{BadUri, Io, RequireHttpsOnly, Timeout, TooManyRedirects};
        let is_cut = matches!(&cause, Io(cause) if
            matches!(cause.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted | BrokenPipe));
        let may_pass =
            is_cut || (has_answered && matches!(&cause, Io(it) if it.kind() != InvalidData));
        let fault = match cause {
            _ if is_cut => "the host broke off its reply; try again later".to_owned(),
            Timeout(_) => "the host timed out; try again later".to_owned(),
            TooManyRedirects => "the host redirects without end; check the URL".to_owned(),
            RequireHttpsOnly(_) => {
                "the host redirects from HTTPS to HTTP; check the URL".to_owned()
            }
            // Its own words would repeat the URL, password and all.
            BadUri(_) => {
                "it, or a URL that it redirects to, is malformed; check the URL".to_owned()
            }
            Io(cause) if is_of_a_certificate(&cause) => format!(
                "{cause}; check the URL, or name the certificates to trust in SSL_CERT_FILE"
            ),
            Io(cause) => format!("{cause}; check the URL, your connection and any proxy"),
            cause => format!("{cause}; check the URL, your connection and any proxy"),
        };
        Self { error: cannot_read(url, &fault), retry_after: may_pass.then_some(Duration::ZERO) }
    }
}

fn is_of_a_certificate(cause: &std::io::Error) -> bool {
    let inner = cause.get_ref().and_then(|inner| inner.downcast_ref());
    matches!(inner, Some(rustls::Error::InvalidCertificate(_)))
}

/// `Retry-After` gives seconds or a date.
fn wait_asked_for(response: &Response<Body>) -> Option<Duration> {
    let asked = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?;
    let until_date =
        || httpdate::parse_http_date(asked).ok()?.duration_since(SystemTime::now()).ok();
    asked.parse().map(Duration::from_secs).ok().or_else(until_date)
}
