//! The JSON API and the explorer. `docs/explorer.md` gives the routes and their limits.

mod api;
mod assets;
mod connections;
mod games;
mod queues;
mod reply;

use std::net::TcpListener;
use std::sync::Arc;

use hyper::body::Incoming;
use hyper::header::{ALLOW, HeaderValue};
use hyper::{Method, Request, StatusCode};

use self::api::Server;
use self::connections::Limits;
use self::games::Games;
use self::queues::Queues;
use self::reply::{Failure, Reply, json_reply};
use crate::{Error, ErrorKind, Result, Table, Tablebase, sys};

impl Tablebase {
    /// Serves the JSON API and the explorer until the process ends. No spec in a request can make
    /// it read a file; a game from a file is served only if it is among those `offered`.
    pub fn serve(&self, listener: TcpListener, offered: Vec<Table>) -> Result<()> {
        let server = Server { games: Games::new(self.clone(), offered), queues: Queues::new() };
        let server = Arc::new(server);
        let respond = move |request| respond(server.clone(), request);
        let run = async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            connections::accept(listener, respond, Limits::USUAL).await;
            Ok(())
        };
        sys::fit_allocator_to_limits();
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(run)).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot run the server: {cause}; check `ulimit -a`"))
        })
    }
}

/// A reply to `HEAD` is that to `GET`, of which hyper leaves out the body.
async fn respond(server: Arc<Server>, request: Request<Incoming>) -> Reply {
    let (head, body) = request.into_parts();
    let query = head.uri.query().unwrap_or_default();
    let is_get = matches!(head.method, Method::GET | Method::HEAD);
    let json = match head.uri.path() {
        "/api/tables" if is_get => api::tables(&server).await,
        "/api/games" if is_get => Ok(api::games(&server)),
        "/api/situation" if is_get => api::situation(&server, query).await,
        "/api/probe" if is_get => api::probe(&server, query).await,
        "/api/probe" if head.method == Method::POST => api::probe_batch(&server, body).await,
        "/api/probe" => return allow_only("GET,HEAD,POST"),
        "/api/tables" | "/api/games" | "/api/situation" => return allow_only("GET,HEAD"),
        path => match assets::find(path) {
            Some(file) => return if is_get { file } else { allow_only("GET,HEAD") },
            None => Err(no_route(StatusCode::NOT_FOUND)),
        },
    };
    json.map_or_else(Reply::from, json_reply)
}

fn allow_only(methods: &'static str) -> Reply {
    let mut reply = Reply::from(no_route(StatusCode::METHOD_NOT_ALLOWED));
    reply.headers_mut().insert(ALLOW, HeaderValue::from_static(methods));
    reply
}

fn no_route(status: StatusCode) -> Failure {
    let routes = "GET /api/tables, GET /api/games, GET /api/situation, and GET or POST /api/probe";
    Failure::new(status, format!("no such route; there are {routes}"))
}
