//! The explorer as a site carries it, with the WebAssembly module that answers its lookups.
//!
//! The site is flat, so what the server keeps under `explorer/` gets names that start `explorer-`.

use serde_json::json;

use super::licences;
use super::output::File;
use super::summary::Summary;
use crate::explorer::{FILES, MODULES, PAGE, PUBLISHED};

/// A file host sends no policy of its own.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'";

/// Nothing, unless the module knows the game of some table. A module of over `part_bytes` is cut.
pub(super) fn files(tables: &[Summary], part_bytes: Option<u64>) -> Vec<File> {
    let offered: Vec<_> = tables
        .iter()
        .filter(|table| table.is_explored())
        .map(|table| json!({"game": table.spec, "metric": table.metric.name()}))
        .collect();
    if offered.is_empty() {
        return Vec::new();
    }
    let (mut files, mut renamings) = (Vec::new(), Vec::new());
    for &(name, bytes) in MODULES {
        let most = part_bytes.unwrap_or(u64::MAX).min(bytes.len() as u64) as usize;
        let mut names = Vec::new();
        for (number, part) in (1..).zip(bytes.chunks(most)) {
            let suffix = if most < bytes.len() { format!(".{number}") } else { String::new() };
            let name = format!("explorer-{name}{suffix}");
            names.push(name.clone());
            files.push(File::of_bytes(name, part.to_vec()));
        }
        renamings.push((json!([name]).to_string(), json!(names).to_string()));
    }
    renamings.push(("\"./".to_owned(), "\"./explorer-".to_owned()));
    for &(name, text) in FILES.iter().chain(PUBLISHED) {
        let text =
            renamings.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
        files.push(File::text(format!("explorer-{name}"), text));
    }
    files.extend(licences::files());
    files.push(File::text("explorer-tables.json", format!("{}\n", json!(offered))));
    files.push(File::text("explorer.html", page()));
    files
}

fn page() -> String {
    // Named here, the scripts come together, and not each after the one that imports it.
    let scripts = FILES.iter().filter(|(name, _)| name.ends_with(".js"));
    let preloads: String = scripts
        .map(|(name, _)| format!("  <link rel=\"modulepreload\" href=\"explorer/{name}\">\n"))
        .collect();
    let policy = format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">");
    PAGE.replace("<title>", &format!("{policy}\n  <title>"))
        .replace("</head>", &format!("{preloads}</head>"))
        .replace("<h1>tablebase</h1>", "<h1><a href=\"index.html\">tablebase</a></h1>")
        .replace("served.js", "published.js")
        .replace("\"explorer/", "\"explorer-")
}
