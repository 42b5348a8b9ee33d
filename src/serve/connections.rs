//! Accepting connections, up to a limit, and closing those whose client has gone quiet.

use std::convert::Infallible;
use std::io::ErrorKind::{ConnectionAborted, ConnectionRefused, ConnectionReset};
use std::sync::Arc;
use std::time::Duration;

use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::reply::Reply;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Further clients wait in the system's queue until one of these closes.
    pub(super) connections: usize,
    /// How long a client may take to send its next request, or leave a reply unread.
    pub(super) patience: Duration,
}

impl Limits {
    /// Half of the usual limit on open files, which leaves the rest for tables.
    pub(super) const USUAL: Self = Self { connections: 512, patience: Duration::from_secs(10) };
}

/// Serves for ever.
pub(super) async fn accept<F: Future<Output = Reply> + Send + 'static>(
    listener: TcpListener,
    respond: impl Fn(Request<Incoming>) -> F + Clone + Send + 'static,
    limits: Limits,
) {
    let service = service_fn(move |request| {
        let reply = respond(request);
        async { Ok::<_, Infallible>(reply.await) }
    });
    let places = Arc::new(Semaphore::new(limits.connections));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.patience);
    while let Ok(place) = places.clone().acquire_owned().await {
        let stream = match listener.accept().await.map_err(|cause| cause.kind()) {
            Ok((stream, _)) => stream,
            Err(ConnectionAborted | ConnectionRefused | ConnectionReset) => continue,
            // Such as too many open files, which takes time to pass.
            Err(_) => {
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            }
        };
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(limits.patience));
        let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service.clone());
        tokio::spawn(async move {
            // A connection that fails concerns only its client.
            let _ = connection.await;
            drop(place);
        });
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpStream;

    use tokio::runtime::Runtime;

    use super::*;

    const SHORT: &str = "GET / HTTP/1.1\r\nHost: test\r\n\r\n";
    const LONG: &str = "GET /long HTTP/1.1\r\nHost: test\r\n\r\n";

    /// A server with room for one connection, and a way to send it something on a new one.
    fn server(patience: Duration) -> (Runtime, impl Fn(&str) -> TcpStream) {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let respond = |request: Request<Incoming>| async move {
            let length = if request.uri().path() == "/long" { 64 << 20 } else { 5 };
            Reply::new(vec![0_u8; length].into())
        };
        runtime.spawn(accept(listener, respond, Limits { connections: 1, patience }));
        (runtime, move |text: &str| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
            stream.write_all(text.as_bytes()).unwrap();
            stream
        })
    }

    fn is_answered(stream: &mut TcpStream) -> bool {
        let mut start = [0; 12];
        stream.read_exact(&mut start).is_ok() && start == *b"HTTP/1.1 200"
    }

    #[test]
    fn a_quiet_client_loses_its_place() {
        let (_runtime, send) = server(Duration::from_millis(200));
        for said in ["", "GET / HT", SHORT, LONG] {
            let _quiet = send(said);
            assert!(is_answered(&mut send(SHORT)), "after {said:?}");
        }
    }

    #[test]
    fn a_client_past_the_limit_waits_for_a_place() {
        let (_runtime, send) = server(Duration::from_secs(600));
        let (mut first, mut second) = (send(SHORT), send(SHORT));
        assert!(is_answered(&mut first));
        second.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
        assert!(!is_answered(&mut second));
        drop(first);
        second.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        assert!(is_answered(&mut second));
    }
}
