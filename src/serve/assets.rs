//! The explorer's files, which are built into the program.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../explorer/", $name)))),*]
    };
}

const FILES: [(&str, &str); 16] = files![
    "index.html",
    "icon.svg",
    "page.css",
    "boards.css",
    "api.js",
    "dom.js",
    "keyboard.js",
    "main.js",
    "match.js",
    "report.js",
    "boards/chomp.js",
    "boards/dominoes.js",
    "boards/grid.js",
    "boards/index.js",
    "boards/marks.js",
    "boards/stalks.js",
];

pub(super) fn routes<State: Clone + Send + Sync + 'static>() -> Router<State> {
    FILES.into_iter().fold(Router::new(), |router, (name, content)| {
        let (path, kind) = match name.rsplit('.').next() {
            Some("html") => (String::new(), "text/html; charset=utf-8"),
            Some("css") => (format!("explorer/{name}"), "text/css; charset=utf-8"),
            Some("svg") => (format!("explorer/{name}"), "image/svg+xml"),
            _ => (format!("explorer/{name}"), "text/javascript; charset=utf-8"),
        };
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "no-cache")];
        router.route(&format!("/{path}"), get(move || async move { (headers, content) }))
    })
}
