//! HTTP requests, with time-outs, redirects, retries and errors in plain words.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use ureq::http::{Response, StatusCode, header};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body, BodyReader};

use super::url::Url;
use crate::error::{Error, ErrorKind, Result};

/// How long a host may stay silent.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);
/// In bytes a second. A host that trickles slower would otherwise never time out.
const SLOWEST_RATE: u64 = 10_000;
/// The waits before asking again after a fault that may pass.
const PAUSES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(400)];

#[derive(Clone)]
pub(super) struct Client {
    agent: Agent,
    patience: Duration,
}

/// The answer to a request for a range.
pub(super) struct Part {
    /// The host ignored the range and is sending the file from its start.
    pub(super) is_whole_file: bool,
    pub(super) body: BodyReader<'static>,
}

impl Client {
    /// A site reached by HTTPS is never left for plain HTTP.
    pub(super) fn new(site: &Url, patience: Duration) -> Self {
        #[allow(deprecated, reason = "tables are public, and ring builds with a C compiler alone")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .tls_config(
                TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build(),
            )
            .https_only(site.is_https())
            .user_agent(concat!("tablebase/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .timeout_connect(Some(patience))
            .timeout_recv_response(Some(patience))
            .timeout_per_read(Some(patience));
        Self { agent: config.build().into(), patience }
    }

    /// A file of at most `most` bytes.
    pub(super) fn whole(&self, url: &Url, most: u64) -> Result<Vec<u8>> {
        let mut response = self.get(url, None, most)?;
        let body = response.body_mut().with_config().limit(most).read_to_vec();
        body.map_err(|cause| failure(url, cause))
    }

    /// A range, which is not empty, of a file that should have `length` bytes.
    pub(super) fn part(&self, url: &Url, range: Range<u64>, length: u64) -> Result<Part> {
        let span = format!("{}-{}", range.start, range.end - 1);
        let response = self.get(url, Some(&span), length)?;
        let is_whole_file = response.status() != StatusCode::PARTIAL_CONTENT;
        let (sent, asked) = if is_whole_file {
            let sent = response.body().content_length().unwrap_or(length);
            (format!("{sent} bytes"), format!("{length} bytes"))
        } else {
            let sent =
                response.headers().get(header::CONTENT_RANGE).and_then(|it| it.to_str().ok());
            let sent = sent.unwrap_or("no range").replace("/*", &format!("/{length}"));
            (sent, format!("bytes {span}/{length}"))
        };
        if !sent.eq_ignore_ascii_case(&asked) {
            return Err(unlike_manifest(url, &format!("the host sent {sent} in place of {asked}")));
        }
        Ok(Part { is_whole_file, body: response.into_body().into_reader() })
    }

    fn get(&self, url: &Url, span: Option<&str>, most_bytes: u64) -> Result<Response<Body>> {
        let for_body = self.patience + Duration::from_secs(most_bytes.min(1 << 40) / SLOWEST_RATE);
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut request = self
                .agent
                .get(url.with_password())
                .config()
                .timeout_recv_body(Some(for_body))
                .build();
            if let Some(span) = span {
                request = request.header(header::RANGE, format!("bytes={span}"));
            }
            match (request.call(), pauses.next()) {
                (Err(ureq::Error::Io(_) | ureq::Error::StatusCode(429 | 500..)), Some(pause)) => {
                    thread::sleep(pause);
                }
                (response, _) => return response.map_err(|cause| failure(url, cause)),
            }
        }
    }
}

impl Part {
    /// The first `length` bytes of the body.
    pub(super) fn read(mut self, url: &Url, length: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.body.read_exact(&mut bytes).map_err(|cause| failure(url, cause.into()))?;
        // Meeting the end of the body frees the connection for the next request.
        let _ = self.body.read(&mut [0]);
        Ok(bytes)
    }
}

/// The error for a file that is not what the manifest says.
pub(super) fn unlike_manifest(url: &Url, fault: &str) -> Error {
    let message = format!(
        "{url} does not match the site's manifest: {fault}; try again later, or ask the site's \
         owner to publish it again"
    );
    Error::new(ErrorKind::Damaged, message)
}

pub(super) fn failure(url: &Url, cause: ureq::Error) -> Error {
    use ureq::Error::{BodyExceedsLimit, RequireHttpsOnly, StatusCode, Timeout, TooManyRedirects};
    let fault = match cause {
        StatusCode(status @ (403 | 404 | 410)) => format!(
            "the host has no such file to give (status {status}); the URL must be that of a folder \
             written by `tablebase publish`"
        ),
        StatusCode(401) => "the host wants a user name and password, or other ones (status 401); give them as in https://NAME:PASSWORD@example.org".to_owned(),
        StatusCode(416) => return unlike_manifest(url, "it is shorter"),
        StatusCode(status) => format!("the host answered with status {status}; try again later"),
        Timeout(_) => "the host timed out; try again later".to_owned(),
        TooManyRedirects => "the host redirects without end; check the URL".to_owned(),
        RequireHttpsOnly(_) => "the host redirects from HTTPS to HTTP; check the URL".to_owned(),
        BodyExceedsLimit(most) => format!("it is longer than {most} bytes; check the URL"),
        // Its own words would repeat the URL, password and all.
        ureq::Error::BadUri(_) => "it, or a URL that it redirects to, is malformed; check the URL".to_owned(),
        ureq::Error::Io(cause) => format!("{cause}; check the URL and your connection"),
        cause => format!("{cause}; check the URL and your connection"),
    };
    Error::new(ErrorKind::Io, format!("cannot read {url}: {fault}"))
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_host_that_falls_silent_times_out() {
        for said in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url =
                Url::of_site(&format!("http://{}/file", listener.local_addr().unwrap())).unwrap();
            let host = thread::spawn(move || {
                let (mut stream, _) = listener.accept().unwrap();
                assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
                stream.write_all(said.as_bytes()).unwrap();
                stream
            });
            let part = Client::new(&url, Duration::from_millis(200)).part(&url, 0..9, 9);
            let error = part.and_then(|part| part.read(&url, 9)).unwrap_err();
            assert!(error.to_string().contains("timed out"), "{error}");
            host.join().unwrap();
        }
    }
}
