//! The JSON API and the explorer. `docs/explorer.md` gives the routes and their limits.

mod api;
mod assets;
mod connections;
mod failure;
mod games;
mod queues;

use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Router, middleware};

use self::api::Server;
use self::connections::Limits;
use self::failure::Failure;
use self::games::Games;
use self::queues::Queues;
use crate::{Error, ErrorKind, Result, Table, Tablebase, sys};

impl Tablebase {
    /// Serves the JSON API and the explorer until the process ends. No spec in a request can make
    /// it read a file; a game from a file is served only if it is among those `offered`.
    pub fn serve(&self, listener: TcpListener, offered: Vec<Table>) -> Result<()> {
        let server = Server { games: Games::new(self.clone(), offered), queues: Queues::new() };
        let run = async {
            listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(listener)?;
            connections::accept(listener, routes(server), Limits::USUAL).await;
            Ok(())
        };
        sys::fit_allocator_to_limits();
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(run)).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot run the server: {cause}; check `ulimit -a`"))
        })
    }
}

fn routes(server: Server) -> Router {
    let refuse = |status| {
        let routes =
            "GET /api/tables, GET /api/games, GET /api/situation, and GET or POST /api/probe";
        move || async move { Failure::new(status, format!("no such route; there are {routes}")) }
    };
    assets::routes()
        .route("/api/tables", get(api::tables))
        .route("/api/games", get(api::games))
        .route("/api/situation", get(api::situation))
        .route("/api/probe", get(api::probe).post(api::probe_batch))
        .fallback(refuse(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(refuse(StatusCode::METHOD_NOT_ALLOWED))
        .layer(DefaultBodyLimit::max(api::LONGEST_BODY))
        .layer(middleware::map_response(confine))
        .with_state(Arc::new(server))
}

/// Has the browser load nothing from elsewhere, and run nothing that was sent as data.
async fn confine(mut response: Response) -> Response {
    let policy = HeaderValue::from_static("default-src 'self'; base-uri 'none'");
    response.headers_mut().extend([
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);
    response
}
