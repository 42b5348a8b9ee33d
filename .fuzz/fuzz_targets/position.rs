//! Any text as a position of each game: it is refused, or its standard spelling gets the same answer.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tablebase::{Prober, Tablebase};

static GAMES: LazyLock<Vec<Prober>> = LazyLock::new(|| {
    let tables = Tablebase::new("no such folder");
    tables.games().filter_map(|game| tables.open(game.example_spec).ok()).collect()
});

fuzz_target!(|input: (u8, &str)| {
    let game = &GAMES[usize::from(input.0) % GAMES.len()];
    if let Ok(answer) = game.probe(input.1) {
        let again = game.probe(&answer.position).unwrap();
        assert_eq!((again.position, again.outcome), (answer.position, answer.outcome));
    }
});
