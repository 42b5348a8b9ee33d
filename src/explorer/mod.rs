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

/// What it needs in place of that, to probe a site's tables by itself.
#[cfg(feature = "publish")]
pub(crate) const PUBLISHED: &[(&str, &str)] = files!["download.js", "published.js", "worker.js"];

/// `bindings/wasm/build` makes these. They are committed, since few have the tools for that.
#[cfg(feature = "publish")]
pub(crate) const MODULES: &[(&str, &[u8])] = &[
    ("unpack.bin", include_bytes!("unpack.bin")),
    ("probes.wasm.xz", include_bytes!("probes.wasm.xz")),
];

/// The libraries in those modules, with their licences in square brackets.
#[cfg(feature = "publish")]
pub(crate) const NOTICES: &str = include_str!("notices.txt");
