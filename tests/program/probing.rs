//! Probes through the library: every form of a position, batches, limits and the order of moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tablebase::{ErrorKind, Metric, Outcome, Query, Remedy, Request, Source, Tablebase};

use crate::support::Folder;

fn asking_for_moves() -> Request {
    let mut request = Request::default();
    request.moves = true;
    request
}

#[test]
fn numbers_and_text_give_the_same_values_singly_and_in_batches() {
    let folder = Folder::new();
    let tables = Tablebase::new(folder.path()).metric(Metric::Distance);
    let board = |free: u64| {
        let cell = |cell: u64| if free >> cell & 1 == 1 { '.' } else { 'x' };
        (0..9).map(cell).collect::<String>()
    };
    tables.generate("domineering:3x3").unwrap();
    // The first has a table, and the second is solved on the spot.
    for (spec, side, suffix) in [("domineering:3x3", 1, ":h"), ("cram:3x3", 0, "")] {
        let prober = tables.open(spec).unwrap();
        let numbers: Vec<[u64; 2]> = (0..600).rev().map(|free| [free, side]).collect();
        for (numbers, batched) in numbers.iter().zip(prober.values(&numbers)) {
            if numbers[0] >= 512 {
                assert_eq!(batched.unwrap_err().kind(), ErrorKind::BadInput);
                continue;
            }
            let by_text = prober.value(&(board(numbers[0]) + suffix)).unwrap();
            assert_eq!((batched.unwrap(), prober.value(numbers).unwrap()), (by_text, by_text));
        }
    }
    let chomp = tables.open("chomp:3x4").unwrap();
    assert_eq!(chomp.value(&[4, 3, 0]).unwrap().outcome, Outcome::Loss);
    for bad in [&[3, 4][..], &[5], &[], &[1, 1, 1, 1]] {
        assert_eq!(chomp.value(bad).unwrap_err().kind(), ErrorKind::BadInput, "{bad:?}");
    }
    assert_eq!(chomp.value_of(&"4,3").unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn a_prober_takes_up_a_table_that_is_made_or_mended_later() {
    let folder = Folder::new();
    let tables = Tablebase::new(folder.path());
    let prober = tables.open("chomp:5x5").unwrap();
    assert_eq!(prober.probe("start").unwrap().source, Source::Solved);
    tables.generate("chomp:5x6").unwrap();
    assert_eq!(prober.probe("start").unwrap().source, Source::Table);

    let name = tables.generate("divisor:1000").unwrap().file_name();
    folder.damage(&name);
    let prober = tables.open("divisor:1000").unwrap();
    let damage = prober.value("12").unwrap_err();
    assert_eq!((damage.kind(), damage.remedy()), (ErrorKind::Damaged, Some(&Remedy::Replace)));
    tables.clone().force(true).generate("divisor:1000").unwrap();
    assert_eq!(prober.value("12").unwrap().outcome, prober.probe("12").unwrap().outcome);
}

#[test]
fn a_remedy_is_data_and_names_no_flag() {
    let prober = Tablebase::new("none").metric(Metric::Nimber).open("chomp:18x18").unwrap();
    let error = prober.value(Query::Start).unwrap_err();
    let wanted = Remedy::Generate { spec: "chomp:18x18".to_owned(), metric: Metric::Nimber };
    assert_eq!(error.remedy(), Some(&wanted));
    assert!(!error.to_string().contains("--"), "{error}");
}

#[test]
fn cancelled_work_ends_with_an_error_and_can_be_taken_up() {
    let (folder, flag) = (Folder::new(), Arc::new(AtomicBool::new(true)));
    let tables = Tablebase::new(folder.path()).cancel_on(flag.clone());
    assert_eq!(tables.generate("chomp:6x6").unwrap_err().kind(), ErrorKind::Cancelled);
    flag.store(false, Ordering::Relaxed);
    assert_eq!(tables.generate("chomp:6x6").unwrap().positions, 923);
}

#[test]
fn a_move_that_wins_at_once_comes_first_and_one_that_loses_at_once_last() {
    let tables = Tablebase::new("none");
    assert_eq!(
        tables.open("tictactoe:3x3").unwrap().probe("..O/O../X.X").unwrap().moves[0].name,
        "r3c2"
    );

    let mut random = fastrand::Rng::with_seed(5);
    for (spec, with_value) in [
        ("tictactoe:3x3", false),
        ("tictactoe:3x3,misere", false),
        ("cram:3x4,misere", false),
        ("domineering:3x4", true),
        ("hackenbush:GGB+BRG+G", false),
        ("knight:4x4", false),
        ("octal:12,code=0.77", false),
    ] {
        let (prober, mut request) = (tables.open(spec).unwrap(), asking_for_moves());
        (request.line, request.value) = (true, with_value);
        let mut position = None;
        for _ in 0..60 {
            let answer = prober.ask(position.as_deref(), &request).unwrap();
            let order = answer.moves.iter().map(|step| match (step.outcome, step.ends_game) {
                (Outcome::Win, true) => 0,
                (Outcome::Win, false) => 1,
                (Outcome::Draw, _) => 2,
                (Outcome::Loss, false) => 3,
                (Outcome::Loss, true) => 4,
            });
            assert!(order.clone().is_sorted(), "{spec} {}", answer.position);
            assert!(order.min() != Some(0) || answer.line.len() == 1, "{spec} {}", answer.position);
            position = random.choice(answer.moves).map(|step| step.position);
        }
    }
}

#[test]
fn an_answer_past_its_limit_is_refused_in_little_memory() {
    let heaps: Vec<String> = (200..300).map(|heap| heap.to_string()).collect();
    let prober = Tablebase::new("none").open("octal:300,code=0.777777").unwrap();
    let mut request = asking_for_moves();
    request.most_bytes = 1 << 20;
    let error = prober.ask(&heaps.join(","), &request).unwrap_err();
    assert_eq!(error.remedy(), Some(&Remedy::LeaveOut("moves")));

    let folder = Folder::new();
    let tall = folder.run_limited("-v 300000", "probe chomp:10000x1");
    assert_eq!((tall.status.code(), tall.stdout.len() > 100_000), (Some(0), true));
    let tallest = folder.run_limited("-v 300000", "probe chomp:100000x1 --json");
    assert!(crate::support::text(&tallest.stderr).contains("add --no-moves"), "{tallest:?}");
    let most_moves = "probe octal:100000,code=0.77777777777777777777777777777777 100000,99999";
    let refusal = folder.run_limited("-v 300000", most_moves);
    assert!(crate::support::text(&refusal.stderr).contains("add --no-moves"), "{refusal:?}");
}

#[test]
fn a_larger_table_answers_under_any_name_of_its_game() {
    let folder = Folder::with_tables(&["kayles:30", "octal:30,code=0.07"]);
    for spec in ["kayles:20", "octal:20,code=0.77", "dawson:20"] {
        assert_eq!(folder.json(&format!("probe {spec}"))["source"], "table", "{spec}");
    }
}

#[test]
fn a_large_batch_prints_what_its_lines_do_one_by_one() {
    let folder = Folder::with_tables(&["cram:3x4"]);
    let board = |set: usize| String::from_iter((0..12).map(|cell| ['x', '.'][set >> cell & 1]));
    let line =
        |number: usize| if number.is_multiple_of(97) { "?".into() } else { board(number * 611) };
    let lines = Vec::from_iter((1..=700).map(|number| format!("-,{}\n", line(number))));
    let batch = format!("note,position\n{}", lines.concat());
    folder.save("batch", &batch);
    // With their moves, positions are answered one by one.
    let without_moves = |words: &str| {
        let [printed, _] =
            folder.streams(2, &format!("probe cram:3x4 --json --batch batch{words}"));
        let answers = printed.lines().map(|it| serde_json::from_str(it).unwrap());
        Vec::from_iter(answers.map(|mut answer: serde_json::Map<_, _>| {
            answer.remove("moves");
            answer
        }))
    };
    let together = without_moves(" --no-moves");
    assert_eq!(together.len(), 700);
    assert_eq!(together, without_moves(""));
}
