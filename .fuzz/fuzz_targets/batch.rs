//! Any bytes as a batch file: the positions come in order, and no line gives two.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tablebase::internals::batch_positions;
use tablebase::{Prober, Tablebase};

static GAME: LazyLock<Prober> =
    LazyLock::new(|| Tablebase::new("no such folder").open("cram:2x2").unwrap());

fuzz_target!(|file: &[u8]| {
    let positions = batch_positions(file.to_vec(), |text| GAME.position(text).is_ok());
    assert!(positions.is_sorted_by(|(line, _), (next, _)| line < next));
});
