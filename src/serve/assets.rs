//! The routes of the explorer's files, which are built into the program.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::explorer::{FILES, PAGE, SERVED};

pub(super) fn routes<State: Clone + Send + Sync + 'static>() -> Router<State> {
    let files = FILES.iter().chain(SERVED).map(|&(name, content)| {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        (format!("/explorer/{name}"), kind, content)
    });
    let page = ("/".to_owned(), "text/html; charset=utf-8", PAGE);
    files.chain([page]).fold(Router::new(), |router, (path, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")];
        router.route(&path, get(move || async move { (headers, content) }))
    })
}
