//! A static file host on loopback, with the habits that real ones have.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{fs, mem, thread};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    Sound,
    IgnoresRanges,
    /// Sends every request on to `/moved`.
    Redirects,
    /// The same, but what it redirects to expires with the fourth request.
    RedirectsBriefly,
    RedirectsForEver,
    /// Answers a range with the first bytes of the file.
    MisplacesRanges,
    /// Sends at most so many bytes of a range, and says so.
    ShortensRanges(usize),
    /// Hangs up after so many bytes of a table.
    HangsUpAfter(usize),
    /// Hangs up within its first reply, and within its third.
    HangsUpTwice,
    /// Fails its second, third and fourth requests.
    Falters,
    /// Refuses its first request, with this `Retry-After`.
    AsksToWait(&'static str),
    /// Lets in only `ann`, with the password `secret`.
    WantsPassword,
    /// The same, both before and after a redirect.
    RedirectsAndWantsPassword,
    /// Lets in only the query `key=secret`.
    WantsKey,
}

pub struct Request {
    pub path: String,
    pub time: Instant,
    /// The bytes of the reply's body.
    pub sent: usize,
    pub has_password: bool,
}

pub struct Host {
    pub url: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Host {
    pub fn new(folder: PathBuf, habit: Habit) -> Self {
        Self::start(folder, habit, None)
    }

    /// By HTTPS, with a certificate and its key in PEM files.
    pub fn secure(folder: PathBuf, certificate: &Path, key: &Path) -> Self {
        #[allow(deprecated, reason = "it is the provider that the program is built with")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(cryptography)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![CertificateDer::from_pem_file(certificate).unwrap()],
                PrivateKeyDer::from_pem_file(key).unwrap(),
            );
        Self::start(folder, Habit::Sound, Some(Arc::new(config.unwrap())))
    }

    fn start(folder: PathBuf, habit: Habit, tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let host = Self {
            url: format!("{scheme}://{}", listener.local_addr().unwrap()),
            log: Arc::default(),
        };
        let log = host.log.clone();
        thread::spawn(move || {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let _ = match &tls {
                    None => answer(stream, &folder, habit, number, &log),
                    Some(tls) => {
                        let connection = ServerConnection::new(tls.clone()).unwrap();
                        answer(StreamOwned::new(connection, stream), &folder, habit, number, &log)
                    }
                };
            }
        });
        host
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        mem::take(&mut self.log.lock().unwrap())
    }

    /// The bytes of bodies sent since the last call.
    pub fn take_sent(&self) -> usize {
        self.take_requests().iter().map(|request| request.sent).sum()
    }

    /// The address of a SOCKS 5 proxy that leads to this host, whatever name is asked for.
    pub fn behind_socks(&self) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = format!("socks5h://{}", listener.local_addr().unwrap());
        let host = self.url.replace("http://", "");
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| _ = relay(&stream, &host));
        });
        proxy
    }
}

fn relay(mut client: &TcpStream, host: &str) -> io::Result<u64> {
    let read = |length: usize| {
        let mut bytes = vec![0; length];
        io::Read::read_exact(&mut { client }, &mut bytes).map(|()| bytes)
    };
    read(read(2)?[1].into())?;
    { client }.write_all(&[5, 0])?;
    // The request ends with a name, after its length, and a port.
    read(usize::from(read(5)?[4]) + 2)?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    let mut host = TcpStream::connect(host)?;
    write!(host, "{}\r\n\r\n", read_head(client).join("\r\n"))?;
    io::copy(&mut host, &mut client)
}

fn read_head(stream: impl io::Read) -> Vec<String> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect()
}

fn answer(
    mut stream: impl io::Read + Write,
    folder: &Path,
    habit: Habit,
    number: usize,
    log: &Mutex<Vec<Request>>,
) -> io::Result<()> {
    let head = read_head(&mut stream);
    let target = head.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').nth(1).unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let range = head.iter().filter(|_| habit != Habit::IgnoresRanges).find_map(|line| {
        let (first, last) = line.split_once(": bytes=")?.1.split_once('-')?;
        first.parse::<usize>().ok().zip(last.parse::<usize>().ok())
    });
    let file = fs::read(folder.join(path.trim_start_matches("/moved")[1..].replace("%2B", "+")));
    let has_password = head.iter().any(|line| line.ends_with(": Basic YW5uOnNlY3JldA=="));
    let redirect = format!("302 Found\r\nLocation: /moved{path}?asked={number}");
    let refusal = match habit {
        Habit::RedirectsForEver => Some(redirect),
        Habit::Redirects | Habit::RedirectsBriefly if !path.starts_with("/moved") => Some(redirect),
        Habit::RedirectsBriefly if query == "asked=2" && number > 3 => Some("403 Expired".into()),
        Habit::Falters if (1..=3).contains(&number) => Some("503 Busy".into()),
        Habit::AsksToWait(wait) if number == 0 => Some(format!("429 Busy\r\nRetry-After: {wait}")),
        Habit::WantsPassword | Habit::RedirectsAndWantsPassword if !has_password => {
            Some("401 Who".into())
        }
        Habit::RedirectsAndWantsPassword if path.ends_with(".tb") && query.is_empty() => {
            Some(redirect)
        }
        Habit::WantsKey if query != "key=secret" => Some("403 Who".into()),
        _ => None,
    };
    let (status, body) = match (refusal, &file, range) {
        (Some(refusal), ..) => (refusal, &[][..]),
        (_, Err(_), _) => ("404 Not Found".into(), &[][..]),
        (_, Ok(file), None) => ("200 OK".into(), &file[..]),
        (_, Ok(file), Some((first, _))) if first >= file.len() => ("416 Beyond".into(), &[][..]),
        (_, Ok(file), Some((first, last))) => {
            let (first, last) = match (habit, last.min(file.len() - 1)) {
                (Habit::MisplacesRanges, last) => (0, last - first),
                (Habit::ShortensRanges(most), last) => (first, last.min(first + most - 1)),
                (_, last) => (first, last),
            };
            let range = format!("Content-Range: bytes {first}-{last}/{}", file.len());
            (format!("206 Partial Content\r\n{range}"), &file[first..=last])
        }
    };
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    let sent = match habit {
        Habit::HangsUpAfter(most) if path.ends_with(".tb") => most.min(length),
        Habit::HangsUpTwice if number == 0 || number == 2 => length / 2,
        _ => length,
    };
    log.lock().unwrap().push(Request {
        path: path.to_owned(),
        time: Instant::now(),
        sent,
        has_password,
    });
    stream.write_all(&[head.as_bytes(), &body[..sent]].concat())?;
    stream.flush()
}
