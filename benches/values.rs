//! Exact values: Hackenbush probes from a file to the answer, and Domineering boards.

use std::fmt::Write;
use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use fastrand::Rng;
use tablebase::Tablebase;

/// A drawing in one part: a tree in which each node grows from one of the `spread` before it, and
/// more edges at random until there are `edges`.
fn drawing(colours: &[&str], nodes: usize, spread: usize, edges: usize) -> String {
    let (mut random, mut text) = (Rng::with_seed(1), String::new());
    for edge in 1..=edges {
        let ends = match edge {
            1 => [0, 1],
            _ if edge <= nodes => [random.usize(edge.saturating_sub(spread).max(1)..edge), edge],
            _ if edge == edges => [nodes, 0],
            _ => [random.usize(1..=nodes), random.usize(0..=nodes)],
        };
        let [from, to] = ends.map(|node| if node == 0 { "G".to_owned() } else { node.to_string() });
        writeln!(text, "{from} {to} {}", colours[random.usize(..colours.len())]).unwrap();
    }
    text
}

fn hackenbush(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let (tables, file) = (Tablebase::new(folder.path()).force(true), folder.path().join("drawing"));
    let spec = format!("hackenbush:{}", file.display());
    let (red_blue, green) = (&["red", "blue"][..], &["green"][..]);
    let mut group = criterion.benchmark_group("hackenbush");
    group.sampling_mode(SamplingMode::Flat);
    for (name, colours, nodes, spread, edges) in [
        ("red-blue/24 edges on 3 nodes", red_blue, 3, 3, 24),
        ("red-blue/24 edges on 7 nodes", red_blue, 7, 3, 24),
        ("red-blue/24 edges on 12 nodes", red_blue, 12, 3, 24),
        ("red-blue/24 edges on 20 nodes", red_blue, 20, 3, 24),
        ("tree/100000 edges", red_blue, 100_000, 2, 100_000),
        ("green/1000000 edges, dense", green, 300_000, 1000, 1_000_000),
        ("green/1000000 edges, one cycle", green, 999_999, 2, 1_000_000),
    ] {
        std::fs::write(&file, drawing(colours, nodes, spread, edges)).unwrap();
        let probe = || tables.open(&spec).unwrap().probe("start").unwrap();
        group.bench_function(name, |bencher| bencher.iter(probe));
    }
    std::fs::write(&file, drawing(&["red", "blue", "green"], 12, 3, 28)).unwrap();
    group.bench_function("table/28 edges", |bencher| {
        bencher.iter(|| tables.generate(&spec).unwrap())
    });
}

/// Whole runs of the program, which is where `--value` is offered.
fn domineering(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("domineering");
    group.sampling_mode(SamplingMode::Flat);
    for board in ["4x4", "4x5", "5x5"] {
        let mut probe = Command::new(env!("CARGO_BIN_EXE_tablebase"));
        probe.args(["probe", &format!("domineering:{board}"), "--value"]);
        let mut run = || assert!(probe.output().unwrap().status.success());
        group.bench_function(board, |bencher| bencher.iter(&mut run));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(100));
    targets = hackenbush, domineering
}
criterion_main!(benches);
