//! Three MPI ranks on this machine. They need a second build, so they stand apart from the other tests.

#[allow(dead_code, reason = "most of it serves the other tests")]
#[path = "program/support.rs"]
mod support;

use std::fs;
use std::process::{Command, Output};

use crate::support::{Folder, PROGRAM, text, work_files};

fn on_ranks(folder: &Folder, ranks: &str, words: &str) -> Output {
    launched(folder, ranks, &format!("generate {words}"))
}

fn launched(folder: &Folder, ranks: &str, words: &str) -> Output {
    let mut mpirun = Command::new("mpirun");
    // Shared memory only, so that nothing listens on the network.
    mpirun.args([
        "--allow-run-as-root",
        "--oversubscribe",
        "--mca",
        "btl",
        "self,vader",
        "--mca",
        "oob_tcp_if_include",
        "lo",
    ]);
    mpirun.args(["--timeout", "120", "-n", ranks, PROGRAM]).args(words.split(' '));
    mpirun.env("TABLEBASE_DIR", folder.path()).output().unwrap()
}

#[test]
fn three_ranks_write_the_same_bytes_as_one_process() {
    let (alone, shared) = (Folder::new(), Folder::new());
    let specs = "chomp:14x14 cram:5x5 cram:4x5,reachable domineering:4x6 knight:4x5 knight-tour:4x5 \
        connect4:4x5 quixo:3x3";
    alone.stdout(&format!("generate {specs}"));
    for expected in ["done in", "there already"] {
        let output = on_ranks(&shared, "3", specs);
        assert!(output.status.success(), "{}", text(&output.stderr));
        assert_eq!(text(&output.stderr).matches(expected).count(), 8);
    }
    let numbers = "chomp:11x11,misere --metric distance";
    alone.generate(numbers);
    assert!(on_ranks(&shared, "3", numbers).status.success());
    assert_eq!(alone.files(), shared.files());
    for file in alone.files() {
        assert!(
            fs::read(alone.path().join(&file)).unwrap()
                == fs::read(shared.path().join(&file)).unwrap(),
            "{file}"
        );
    }
}

#[test]
fn a_job_resumes_with_another_number_of_ranks() {
    let folder = Folder::new();
    let file = folder.generate("chomp:14x14");
    let whole = fs::read(&file).unwrap();
    // A folder in the table's place makes the job fail at the very end, and leave its work.
    fs::remove_file(&file).and_then(|()| fs::create_dir(&file)).unwrap();
    assert_eq!(on_ranks(&folder, "3", "chomp:14x14 --force").status.code(), Some(1));
    fs::remove_dir(&file).unwrap();
    for path in work_files(&file) {
        let cut = fs::File::options().write(true).open(path).unwrap();
        cut.set_len(cut.metadata().unwrap().len() * 3 / 4).unwrap();
    }
    assert!(text(&on_ranks(&folder, "2", "chomp:14x14").stderr).contains("resuming at"));
    assert!(fs::read(&file).unwrap() == whole);
}

#[test]
fn a_rank_needs_memory_for_mpi_too() {
    let (folder, words) = (Folder::new(), "cram:5x5 --threads 1");
    let alone = folder.json(&format!("generate {words} --dry-run"))["least_memory_bytes"].take();
    let refusal = on_ranks(&folder, "2", &format!("{words} --memory {alone}"));
    assert!(text(&refusal.stderr).contains("the least that would do"));
}

#[test]
fn a_game_that_cannot_be_spread_says_so() {
    let output = on_ranks(&Folder::new(), "3", "divisor:1000");
    assert_eq!(output.status.code(), Some(2));
    assert!(text(&output.stderr).contains("cannot be spread"));
}

#[test]
fn three_ranks_give_the_same_receipt_as_one_process() {
    let folder = Folder::new();
    for spec in ["cram:4x5", "knight:3x4"] {
        folder.generate(spec);
        let (files, words) = (folder.files(), format!("verify {spec} --seed 1 --json"));
        let output = launched(&folder, "3", &words);
        assert!(output.status.success(), "{}", text(&output.stderr));
        assert_eq!(text(&output.stdout), folder.stdout(&words));
        assert_eq!(folder.files(), files);
    }
}
