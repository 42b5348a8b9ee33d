//! Reading a site's files by HTTP, whole or by ranges, through redirects and faults that pass.

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use ureq::Body;
use ureq::http::{Response, StatusCode, header};

use super::agent::Agent;
use super::failure::{Failure, cannot_read};
use super::persistence::{PAUSES, Pace};
use super::url::Url;
use crate::error::{Remedy, Result};
use crate::store::unlike_manifest;
use crate::sys::PerProcess;
use crate::text::bytes;

/// How long a host may stay silent, or slow.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);

pub(super) struct Client {
    pub(super) site: Url,
    agent: PerProcess<Agent>,
    patience: Duration,
    /// Where redirects last led, by file name.
    moved: Mutex<HashMap<String, String>>,
    has_answered: AtomicBool,
    ignores_ranges: AtomicBool,
}

/// Some bytes of a file whose length the manifest gives.
pub(super) struct Wanted<'a> {
    pub(super) file: &'a str,
    pub(super) file_bytes: u64,
    pub(super) range: Range<u64>,
    /// Whether to read through all that comes before the range, if the host ignores it.
    pub(super) may_skip: bool,
}

/// Takes bytes as they come, or none during a pause, and may stop the transfer.
type Receive<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

impl Client {
    pub(super) fn new(site: Url, patience: Duration) -> Result<Self> {
        let agent = PerProcess::new();
        agent.get(|| Agent::new(&site, patience))?;
        Ok(Self {
            agent,
            site,
            patience,
            moved: Mutex::default(),
            has_answered: AtomicBool::new(false),
            ignores_ranges: AtomicBool::new(false),
        })
    }

    /// Whether the host has sent a whole file when asked for some of it.
    pub(super) fn ignores_ranges(&self) -> bool {
        self.ignores_ranges.load(Relaxed)
    }

    pub(super) fn forget_redirects(&self) {
        self.moved.lock().clear();
    }

    /// A file of at most `most` bytes, tried again after each of `pauses`.
    pub(super) fn whole(&self, file: &str, most: u64, mut pauses: &[u64]) -> Result<Vec<u8>> {
        let (url, mut pace) = (self.site.join(file), Pace::new(self.patience));
        loop {
            let mut content = Vec::new();
            let result = self.get(&url, url.with_secrets(), None).and_then(|(response, _)| {
                let body = response.into_body().into_reader().take(most + 1);
                self.copy(&url, body, &mut pace, &mut |piece| {
                    content.extend_from_slice(piece);
                    Ok(())
                })
            });
            match result {
                Ok(()) if content.len() as u64 <= most => return Ok(content),
                Ok(()) => {
                    let fault = format!("it is longer than {most} bytes; check the URL");
                    return Err(cannot_read(&url, &fault));
                }
                Err(failure) => pace.pause(failure, &mut pauses, || Ok(()))?,
            }
        }
    }

    /// Passes the range to `receive`, in order. After a short or broken reply it asks for the rest.
    pub(super) fn range(&self, mut wanted: Wanted, receive: Receive) -> Result<()> {
        let (mut pauses, mut pace) = (PAUSES, Pace::new(self.patience));
        while !wanted.range.is_empty() {
            let mut gained = 0;
            let result = self.try_range(&wanted, &mut pace, &mut |piece| {
                gained += piece.len() as u64;
                receive(piece)
            });
            wanted.range.start += gained;
            let failure = match result {
                Err(failure) if gained == 0 || failure.retry_after.is_none() => failure,
                Ok(()) if gained == 0 => {
                    self.broken(&self.site.join(wanted.file), io::ErrorKind::UnexpectedEof.into())
                }
                _ => {
                    pauses = PAUSES;
                    continue;
                }
            };
            pace.pause(failure, &mut pauses, || receive(&[]))?;
        }
        Ok(())
    }

    fn try_range(&self, wanted: &Wanted, pace: &mut Pace, receive: Receive) -> Result<(), Failure> {
        let (url, Range { start, end }) = (self.site.join(wanted.file), wanted.range.clone());
        let response = self.get_where_last_found(&url, wanted)?;
        let sent = sent_range(&response, wanted)
            .map_err(|fault| unlike_manifest(&url.to_string(), &fault))?;
        if response.status() != StatusCode::PARTIAL_CONTENT && sent != wanted.range {
            self.ignores_ranges.store(true, Relaxed);
        }
        if sent.start < start && !wanted.may_skip {
            let size = bytes(wanted.file_bytes);
            let fault = format!("its host ignores range requests, and it has {size}");
            return Err(cannot_read(&url, &fault).with_remedy(Remedy::Fetch).into());
        }
        let mut body = response.into_body().into_reader();
        self.copy(&url, (&mut body).take(start - sent.start), pace, &mut |_| receive(&[]))?;
        self.copy(&url, (&mut body).take(end.min(sent.end) - start), pace, receive)?;
        if sent.end <= end {
            // Meeting the end of the body frees the connection for the next request.
            let _ = body.read(&mut [0]);
        }
        Ok(())
    }

    /// Redirects are followed once for a file, and again if the address that they led to fails, as
    /// a signed one does when it expires.
    fn get_where_last_found(&self, url: &Url, wanted: &Wanted) -> Result<Response<Body>, Failure> {
        let span = format!("bytes={}-{}", wanted.range.start, wanted.range.end - 1);
        let last = self.moved.lock().get(wanted.file).cloned();
        if let Some(address) = last {
            match self.get(url, &address, Some(&span)) {
                Err(failure) => {
                    self.moved.lock().remove(wanted.file);
                    if failure.retry_after.is_some() {
                        return Err(failure);
                    }
                }
                Ok((response, _)) => return Ok(response),
            }
        }
        let (response, address) = self.get(url, url.with_secrets(), Some(&span))?;
        if address != url.with_secrets() {
            self.moved.lock().insert(wanted.file.to_owned(), address);
        }
        Ok(response)
    }

    /// Asks at `address` for the file that messages call `url`, and tells where it was found.
    fn get(
        &self,
        url: &Url,
        address: &str,
        span: Option<&str>,
    ) -> Result<(Response<Body>, String), Failure> {
        let agent = self.agent.get(|| Agent::new(&self.site, self.patience))?;
        let (response, found_at) = agent
            .get(address, span)
            .map_err(|cause| Failure::of_transport(url, cause, self.has_answered.load(Relaxed)))?;
        self.has_answered.store(true, Relaxed);
        if !response.status().is_success() {
            return Err(Failure::of_status(url, &response));
        }
        Ok((response, found_at))
    }

    fn copy(
        &self,
        url: &Url,
        mut body: io::Take<impl Read>,
        pace: &mut Pace,
        receive: Receive,
    ) -> Result<(), Failure> {
        let mut piece = vec![0; body.limit().min(1 << 18) as usize];
        while body.limit() > 0 {
            pace.check(url)?;
            let length = body.read(&mut piece).map_err(|cause| self.broken(url, cause))?;
            if length == 0 {
                break;
            }
            pace.count(length);
            receive(&piece[..length])?;
        }
        Ok(())
    }

    fn broken(&self, url: &Url, cause: io::Error) -> Failure {
        Failure::of_transport(url, cause.into(), true)
    }
}

/// What a reply says that it holds: the whole file, or bytes from where they were asked for.
fn sent_range(response: &Response<Body>, wanted: &Wanted) -> Result<Range<u64>, String> {
    let (length, Range { start, end }) = (wanted.file_bytes, wanted.range.clone());
    if response.status() != StatusCode::PARTIAL_CONTENT {
        return match response.body().content_length() {
            Some(sent) if sent != length => {
                Err(format!("the host sent {sent} bytes in place of {length} bytes"))
            }
            _ => Ok(0..length),
        };
    }
    let sent = response.headers().get(header::CONTENT_RANGE).and_then(|it| it.to_str().ok());
    let sent = sent.unwrap_or("no range").to_ascii_lowercase();
    let read = || {
        let (last, total) = sent.strip_prefix(&format!("bytes {start}-"))?.split_once('/')?;
        let last = last.parse().ok().filter(|last| (start..length).contains(last))?;
        (total == "*" || total.parse() == Ok(length)).then_some(start..last + 1)
    };
    read().ok_or_else(|| {
        format!("the host sent {sent} in place of bytes {start}-{}/{length}", end - 1)
    })
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    const HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Length: 900000000\r\n\r\n";

    #[test]
    fn a_host_that_sends_one_byte_a_reply_times_out() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Url::of_site(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        thread::spawn(move || {
            for (at, mut stream) in listener.incoming().flatten().enumerate() {
                assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
                thread::sleep(Duration::from_millis(10));
                let head = "HTTP/1.1 206 Part\r\nConnection: close\r\nContent-Length: 1";
                let _ = write!(stream, "{head}\r\nContent-Range: bytes {at}-{at}/500\r\n\r\nx");
            }
        });
        let client = Client::new(url, Duration::from_millis(400)).unwrap();
        let wanted = Wanted { file: "file", file_bytes: 500, range: 0..500, may_skip: true };
        let error = client.range(wanted, &mut |_| Ok(())).unwrap_err();
        assert!(error.to_string().contains("timed out"), "{error}");
    }

    #[test]
    fn a_host_that_falls_silent_or_trickles_times_out() {
        for (said, trickled, saying) in
            [("", "", "timed out"), (HEAD, "", "timed out"), (HEAD, "x", "under 10 kB a second")]
        {
            for is_whole in [false, true] {
                let listener = TcpListener::bind("127.0.0.1:0").unwrap();
                let url = Url::of_site(&format!("http://{}", listener.local_addr().unwrap()));
                let host = thread::spawn(move || {
                    let (mut stream, _) = listener.accept().unwrap();
                    assert!(stream.read(&mut [0; 1024]).unwrap() > 0);
                    stream.write_all(said.as_bytes()).unwrap();
                    while !trickled.is_empty() && stream.write_all(trickled.as_bytes()).is_ok() {
                        thread::sleep(Duration::from_millis(10));
                    }
                    stream
                });
                let client = Client::new(url.unwrap(), Duration::from_millis(400)).unwrap();
                let (file, file_bytes) = ("file", 900_000_000);
                let wanted = Wanted { file, file_bytes, range: 0..file_bytes, may_skip: true };
                let error = if is_whole {
                    client.whole(file, file_bytes, PAUSES).unwrap_err()
                } else {
                    client.range(wanted, &mut |_| Ok(())).unwrap_err()
                };
                assert!(error.to_string().contains(saying), "{error}");
                host.join().unwrap();
            }
        }
    }
}
