//! Solving, packing, probing and the speed of memory. Tables go in the system's temporary folder.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use rayon::prelude::*;
use tablebase::internals::Packing;
use tablebase::{Metric, Position, Tablebase};

fn solving(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    for (spec, metric) in [
        ("chomp:16x16", Metric::Outcome),
        ("chomp:4x300", Metric::Outcome),
        ("chomp:12x12", Metric::Nimber),
        ("cram:5x6", Metric::Nimber),
        ("cram:6x6", Metric::Outcome),
        ("domineering:6x6", Metric::Outcome),
        ("knight:5x6", Metric::Outcome),
        ("tictactoe:4x4", Metric::Outcome),
        ("divisor:123456", Metric::Outcome),
    ] {
        let tables = Tablebase::new(folder.path()).metric(metric).force(true);
        group.throughput(Throughput::Elements(tablebase::internals::positions(spec).unwrap()));
        group.bench_function(format!("{spec} {metric}"), |bencher| {
            bencher.iter(|| tables.generate(spec).unwrap())
        });
    }
}

fn packing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pack");
    group.throughput(Throughput::Elements(Packing::VALUES));
    for (name, odds, width) in [("rare", 200, 1), ("dense", 4, 1), ("wide", 1, 8)] {
        let mut random = Rng::with_seed(1);
        let mut stripe =
            Packing::new(|| if random.u32(..odds) == 0 { random.u64(1..1 << width) } else { 0 });
        stripe.pack().unwrap();
        group.bench_function(format!("encode {name}"), |bencher| {
            bencher.iter(|| stripe.pack().unwrap())
        });
        group.bench_function(format!("decode {name}"), |bencher| {
            bencher.iter(|| assert!(stripe.unpack().unwrap()))
        });
    }
}

/// All cores reading far more than the caches hold, which is the most that a kernel could do.
fn memory(criterion: &mut Criterion) {
    const WORDS: usize = 1 << 27;
    let words = std::cell::LazyCell::new(|| (0..WORDS as u64).collect::<Vec<_>>());
    let mut group = criterion.benchmark_group("memory");
    group.sample_size(20).throughput(Throughput::BytesDecimal(8 * WORDS as u64));
    group.bench_function("read", |bencher| {
        let runs = words.par_chunks(1 << 20).map(|run| run.iter().fold(0, |all, word| all | word));
        bencher.iter(|| runs.clone().max())
    });
}

/// Uniform over the table's positions. Impossible ones among them are passed over.
fn random_position(spec: &str, random: &mut Rng) -> String {
    let mut shuffled = |letters: String| {
        let mut letters: Vec<char> = letters.chars().collect();
        random.shuffle(&mut letters);
        letters.into_iter()
    };
    if spec.starts_with("chomp") {
        let edge = shuffled("|".repeat(18) + &"_".repeat(18)).collect::<String>();
        let lengths =
            edge.match_indices('|').map(|(at, _)| edge[at..].matches('_').count().to_string());
        return lengths.collect::<Vec<_>>().join(",");
    }
    if spec.starts_with("kalah") {
        // Twelve walls part 18 seeds among the pits and the stores.
        let line = shuffled("|".repeat(12) + &"o".repeat(18)).collect::<String>();
        let pits = Vec::from_iter(line.split('|').map(|seeds| seeds.len().to_string()));
        return format!("{}/{}", pits[..6].join(","), pits[6..12].join(","));
    }
    if spec.starts_with("connect4") {
        // A column is a number from 1 to 63: its discs, with a 1 on top.
        let columns = [(); 5].map(|()| random.u8(1..64));
        let cell = |column: u8, row: u8| match column >> row {
            0 | 1 => '.',
            above => ['O', 'X'][usize::from(above & 1)],
        };
        return (0..5).rev().flat_map(|row| columns.map(|column| cell(column, row))).collect();
    }
    let letters = if spec.starts_with("cram") { &['.', 'x'][..] } else { &['.', 'X', 'O'] };
    (0..if spec.starts_with("cram") { 36 } else { 27 })
        .map(|_| letters[random.usize(..letters.len())])
        .collect()
}

/// Both report the median probe. `cached` asks for each position again and again, and `random`
/// seldom meets a cached block.
fn probing(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path());
    let mut group = criterion.benchmark_group("probe");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    for spec in [
        "chomp:18x18",
        "cram:6x6",
        "tictactoe:3x3x3,misere",
        "connect4:5x5",
        "kalah:6x4,endgame=18",
    ] {
        let positions = std::cell::LazyCell::new(|| -> Vec<Position> {
            tables.generate(spec).unwrap();
            let (prober, mut random) = (tables.open(spec).unwrap(), Rng::with_seed(2));
            let typed = std::iter::repeat_with(|| random_position(spec, &mut random));
            let is_in_play =
                |text: &String| prober.probe(text).is_ok_and(|answer| !answer.finished);
            typed
                .filter(is_in_play)
                .take(20_000)
                .map(|text| prober.position(&text).unwrap())
                .collect()
        });
        for (name, repeats) in [("cached", 100), ("random", 1)] {
            group.bench_function(format!("{spec} {name}"), |bencher| {
                let mut all = positions.iter().cycle();
                bencher.iter_custom(|probes| {
                    let time = |position: &Position| {
                        let probe = |_| _ = black_box(black_box(position).outcome().unwrap());
                        if repeats > 1 {
                            probe(0);
                        }
                        let started = Instant::now();
                        (0..repeats).for_each(probe);
                        started.elapsed()
                    };
                    let chosen = all.by_ref().take(probes.div_ceil(repeats) as usize);
                    let mut times: Vec<Duration> = chosen.map(time).collect();
                    times.sort_unstable();
                    times[times.len() / 2].mul_f64(probes as f64 / repeats as f64)
                });
            });
        }
    }
}

criterion_group!(benches, solving, packing, memory, probing);
criterion_main!(benches);
