//! The explorer's files, which the server sends and a published site carries.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!($name))),*]
    };
}

/// It finds the other files under `explorer/`, and starts on `served.js`.
pub(crate) const PAGE: &str = include_str!("index.html");

/// By name, all that the page loads wherever its answers come from.
pub(crate) const FILES: &[(&str, &str)] = files![
    "icon.svg",
    "page.css",
    "board.css",
    "address.js",
    "backend.js",
    "board.js",
    "dom.js",
    "grid.js",
    "keyboard.js",
    "layout.js",
    "main.js",
    "match.js",
    "opponent.js",
    "page.js",
    "report.js",
    "setup.js",
];

/// What the page needs besides, to ask the server.
#[cfg(feature = "serve")]
pub(crate) const SERVED: &[(&str, &str)] = files!["served.js"];
