//! The explorer's files, which are built into the program.

use hyper::header::{CACHE_CONTROL, HeaderValue};

use super::reply::{Reply, reply};
use crate::explorer::{FILES, PAGE, SERVED};

/// The file at `path`, if there is one.
pub(super) fn find(path: &str) -> Option<Reply> {
    let mut found = if path == "/" {
        reply("text/html; charset=utf-8", PAGE)
    } else {
        let name = path.strip_prefix("/explorer/")?;
        let &(_, content) = FILES.iter().chain(SERVED).find(|(known, _)| *known == name)?;
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        reply(kind, content)
    };
    found.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    Some(found)
}
