//! A real table with bytes overwritten. Checksums are ignored in this build, so the damage reaches
//! the decoders. Any answer or error will do, but no panic, hang or huge allocation.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tablebase::{Metric, Sampling, Tablebase};
use tempfile::TempDir;

const TABLES: [(&str, Metric); 6] = [
    ("chomp:8x10", Metric::Outcome),
    ("chomp:6x6", Metric::Nimber),
    ("cram:4x4", Metric::Distance),
    ("knight-tour:3x4", Metric::Outcome),
    ("tictactoe:3x3,misere", Metric::Distance),
    ("divisor:5000", Metric::Nimber),
];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
static FILES: LazyLock<[(String, Vec<u8>); 6]> = LazyLock::new(|| {
    TABLES.map(|(spec, metric)| {
        let file = Tablebase::new(FOLDER.path()).metric(metric).generate(spec).unwrap().file;
        (file.clone(), fs::read(file).unwrap())
    })
});

fuzz_target!(|input: (u8, Vec<(u16, u8)>)| {
    let number = usize::from(input.0) % TABLES.len();
    let ((spec, metric), (file, mut bytes)) = (TABLES[number], FILES[number].clone());
    for (place, byte) in input.1 {
        let place = usize::from(place) % bytes.len();
        bytes[place] = byte;
    }
    fs::remove_file(&file).and_then(|()| fs::write(&file, bytes)).unwrap();
    let tables = Tablebase::new(FOLDER.path()).metric(metric).threads(1);
    let _ = tables.open(spec).and_then(|game| game.line("start"));
    let sampling = if input.0 >= 250 { Sampling::default() } else { Sampling::random(8, 0) };
    let _ = tables.table(spec).and_then(|table| table.verify(sampling, |_| ()));
});
