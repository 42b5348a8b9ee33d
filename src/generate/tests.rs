//! Cancelling a run, and sharing a process with it.

use std::cell::Cell;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::workspace::Workspace;
use super::{Generated, Plan, Settings, generate};
use crate::error::{ErrorKind, Result};
use crate::game::Metric;
use crate::games::chomp::Chomp;
use crate::games::tests::model;
use crate::model::Kind;
use crate::progress::{Cancel, Event};
use crate::store::{Folder, GameTable, file_name};
use crate::verify::{Checks, Sampling, verify};

/// Runs `task`, cancels it at the first event that is `due`, and asserts that it stops.
#[track_caller]
fn cancel_at<T>(due: fn(Event) -> bool, task: impl FnOnce(Cancel, &dyn Fn(Event)) -> Result<T>) {
    let flag = Arc::new(AtomicBool::new(false));
    let result = task(Cancel(Some(flag.clone())), &|event| _ = flag.fetch_or(due(event), Relaxed));
    assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::Cancelled));
}

/// The table's bytes, and the positions that earlier runs had solved.
fn finish(spec: &str, folder: &Folder) -> (Vec<u8>, u64) {
    let resumed_at = Cell::new(None);
    let report = |event| {
        if let Event::Progress { done, .. } = event {
            resumed_at.set(resumed_at.get().or(Some(done)));
        }
    };
    let game = model(spec);
    let Ok(Generated::Now(info)) = generate(&game, &kind(), folder, &Settings::default(), &report)
    else {
        panic!("{spec} was not generated");
    };
    let bytes = fs::read(&info.file).unwrap();
    fs::remove_file(&info.file).unwrap();
    (bytes, resumed_at.get().unwrap())
}

/// Only a game whose sizes nest needs its own.
fn kind() -> Kind {
    Kind::tuned::<Chomp>().remove(0)
}

#[test]
fn every_kind_of_solver_stops_when_cancelled_and_the_next_run_is_right() {
    let root = tempfile::tempdir().unwrap();
    let folder = Folder::new(root.path());
    for spec in ["chomp:8x8", "cram:4x4", "multiply:1000", "coins:100", "octal:500,code=0.77"] {
        let (game, (whole, _)) = (model(spec), finish(spec, &folder));
        cancel_at(
            |_| true,
            |cancel, report| {
                generate(
                    &game,
                    &kind(),
                    &folder,
                    &Settings { cancel, ..Settings::default() },
                    report,
                )
            },
        );
        assert!(finish(spec, &folder).0 == whole, "{spec}");
    }
}

#[test]
fn a_cancelled_run_loses_no_solved_slab() {
    let (root, spec) = (tempfile::tempdir().unwrap(), "cram:5x6");
    let (folder, game) = (Folder::new(root.path()), model(spec));
    let (whole, _) = finish(spec, &folder);
    cancel_at(
        |event| matches!(event, Event::Progress { stage: "writing", .. }),
        |cancel, report| {
            generate(
                &game,
                &kind(),
                &folder,
                &Settings { cancel, threads: 1, ..Settings::default() },
                report,
            )
        },
    );
    assert!(finish(spec, &folder) == (whole, 1 << 30));
}

#[test]
fn waiting_for_another_run_and_verifying_can_be_cancelled() {
    let root = tempfile::tempdir().unwrap();
    let (folder, game) = (Folder::new(root.path()), model("chomp:4x4"));
    let workspace = Workspace::of(root.path().join(file_name("chomp:4x4", Metric::Outcome)));
    let lock = workspace.lock(&Cancel::default(), &|_| ()).unwrap();
    cancel_at(
        |event| matches!(event, Event::Waiting),
        |cancel, report| {
            generate(&game, &kind(), &folder, &Settings { cancel, ..Settings::default() }, report)
        },
    );
    drop(lock);
    generate(&game, &kind(), &folder, &Settings::default(), &|_| ()).unwrap();
    cancel_at(
        |_| true,
        |cancel, report| {
            let settings = Settings { cancel, ..Settings::default() };
            verify(
                &GameTable::open(&game, Metric::Outcome, &folder)?.unwrap(),
                &Checks { sampling: Sampling::default(), settings, witness: None },
                report,
            )
        },
    );
}

#[test]
fn a_cap_counts_what_the_process_held_only_if_asked_to() {
    const CAP: u64 = 48 << 20;
    let ballast = std::hint::black_box(vec![1_u8; 2 * CAP as usize]);
    let game = model("chomp:4x4");
    let limit = |caps_whole_process| {
        let settings = Settings { memory: Some(CAP), caps_whole_process, ..Settings::default() };
        Plan::new(&game, &settings).unwrap().budget.resident_bytes
    };
    assert!(limit(true) <= CAP);
    assert!(limit(false) > ballast.len() as u64 + CAP / 2);
}
