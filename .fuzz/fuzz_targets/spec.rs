//! Any text as a spec: it is refused, or it has a start.
#![no_main]

use libfuzzer_sys::fuzz_target;
use tablebase::Tablebase;

fuzz_target!(|input: (u8, &str)| {
    let tables = Tablebase::new("no such folder");
    let name = tables.games().nth(input.0.into()).map(|game| format!("{}:", game.name));
    // Some specs name files, and those outside the empty working folder are none of our business.
    if !input.1.contains('/')
        && let Ok(game) = tables.open(&(name.unwrap_or_default() + input.1))
    {
        game.position("start").unwrap();
    }
});
