//! Times probes from Rust, for `run` to compare the bindings with. It takes the folder of tables, a
//! file of bitboards of `cram:6x6` and one of boards of `connect4:5x5`, and prints a line
//! `NAME SECONDS` for each kind of call.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use tablebase::{Query, Tablebase};

const SINGLE_PROBES: usize = 100_000;

fn time(name: &str, calls: usize, mut call: impl FnMut(usize)) {
    let started = Instant::now();
    (0..calls).for_each(&mut call);
    println!("{name} {}", started.elapsed().as_secs_f64() / calls as f64);
}

fn as_text(board: u64) -> String {
    let cell = |bit: u32| if board >> bit & 1 == 1 { '.' } else { 'x' };
    [0, 6, 12, 18, 24, 30].map(|first| String::from_iter((first..first + 6).map(cell))).join("/")
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, file, arrays] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: baseline FOLDER BITBOARDS BOARDS".into());
    };
    let bytes = std::fs::read(file)?;
    let boards: Vec<u64> = bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes).collect();
    let texts: Vec<String> = boards.iter().copied().map(as_text).collect();
    let cram = Tablebase::new(folder).open("cram:6x6")?;
    // This also brings the table's pages in.
    let losses = cram.values(&boards).into_iter().collect::<Result<Vec<_>, _>>()?;
    println!(
        "losses {}",
        losses.iter().filter(|it| it.outcome == tablebase::Outcome::Loss).count()
    );

    time("batch", 1, |_| _ = black_box(cram.values(&boards)));
    time("text-batch", 1, |_| _ = black_box(cram.values(&texts)));
    time("random", SINGLE_PROBES, |call| _ = black_box(cram.value(&boards[call])));
    time("cached", SINGLE_PROBES, |call| _ = black_box(cram.value(&boards[call % 16])));
    time("cached-text", SINGLE_PROBES, |call| _ = black_box(cram.value(&texts[call % 16])));
    time("cached-moves", SINGLE_PROBES, |call| _ = black_box(cram.probe(&texts[call % 4])));

    let cells = Vec::from_iter(std::fs::read(arrays)?.into_iter().map(u8::cast_signed));
    let connect4 = Tablebase::new(folder).open("connect4:5x5")?;
    let label = || connect4.all_values(cells.chunks(25).map(|board| Query::Cells(board, None)));
    label()?;
    time("array-batch", 1, |_| _ = black_box(label()));
    Ok(())
}
