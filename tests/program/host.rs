//! A static file host on loopback, with the habits that real ones have.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{fs, thread};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    Sound,
    IgnoresRanges,
    /// Sends every request on to `/moved`.
    Redirects,
    RedirectsForEver,
    /// Answers a range with the first bytes of the file.
    MisplacesRanges,
    /// Hangs up after so many bytes of a table.
    HangsUpAfter(usize),
    /// Fails every other request.
    Falters,
    /// Lets in only `ann`, with the password `secret`.
    WantsPassword,
}

pub struct Host {
    pub url: String,
    sent: Arc<AtomicUsize>,
}

impl Host {
    pub fn new(folder: PathBuf, habit: Habit) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let sent = Arc::new(AtomicUsize::new(0));
        let counter = sent.clone();
        thread::spawn(move || {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let _ = answer(stream, &folder, habit, number, &counter);
            }
        });
        Self { url, sent }
    }

    /// The bytes of bodies sent since the last call.
    pub fn take_sent(&self) -> usize {
        self.sent.swap(0, SeqCst)
    }
}

fn answer(
    mut stream: TcpStream,
    folder: &Path,
    habit: Habit,
    number: usize,
    sent: &AtomicUsize,
) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head[0].split(' ').nth(1).unwrap();
    let range = head.iter().filter(|_| habit != Habit::IgnoresRanges).find_map(|line| {
        let (first, last) = line.split_once(": bytes=")?.1.split_once('-')?;
        first.parse::<usize>().ok().zip(last.parse::<usize>().ok())
    });
    let file = fs::read(folder.join(path.trim_start_matches("/moved")[1..].replace("%2B", "+")));
    let redirects = habit == Habit::RedirectsForEver
        || (habit == Habit::Redirects && !path.starts_with("/moved"));
    let has_password = head.iter().any(|line| line.ends_with(": Basic YW5uOnNlY3JldA=="));
    let (status, mut body) = match (&file, range) {
        _ if redirects => (format!("302 Found\r\nLocation: /moved{path}"), &[][..]),
        _ if habit == Habit::Falters && number.is_multiple_of(2) => ("503 Busy".into(), &[][..]),
        _ if habit == Habit::WantsPassword && !has_password => ("401 Who".into(), &[][..]),
        (Err(_), _) => ("404 Not Found".into(), &[][..]),
        (Ok(file), None) => ("200 OK".into(), &file[..]),
        (Ok(file), Some((first, last))) => {
            let shift = if habit == Habit::MisplacesRanges { first } else { 0 };
            let (first, last) = (first - shift, last.min(file.len() - 1) - shift);
            let range = format!("Content-Range: bytes {first}-{last}/{}", file.len());
            (format!("206 Partial Content\r\n{range}"), &file[first..=last])
        }
    };
    let length = body.len();
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
    if let Habit::HangsUpAfter(most) = habit
        && path.ends_with(".tb")
    {
        body = &body[..most.min(length)];
    }
    sent.fetch_add(body.len(), SeqCst);
    stream.write_all(&[head.as_bytes(), body].concat())
}
