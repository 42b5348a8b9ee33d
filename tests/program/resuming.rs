//! Runs that are cut short, or that meet another.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;
use std::time::Instant;

use crate::support::{Folder, text, work_files};

/// One table for each kernel, and for the general solver.
const KERNELS: [&str; 8] = [
    "chomp:13x13",
    "chomp:9x9 --metric nimber",
    "cram:4x6,misere --metric distance",
    "kalah:6x4,endgame=11",
    "knight:4x5",
    "knight-tour:4x5",
    "divisor:500000 --metric nimber",
    "tictactoe:3x3 --metric distance",
];

#[test]
fn a_full_disk_and_then_a_power_cut_lose_only_the_last_slabs() {
    for words in KERNELS {
        let folder = Folder::new();
        let file = folder.generate(words);
        let whole = fs::read(&file).unwrap();
        // Counted in blocks of 512 bytes.
        let limit = format!("-f {}", (whole.len() / 512 * 3 / 4).max(2));
        let stopped = folder.run_limited(&limit, &format!("generate {words} --force"));
        assert!(text(&stopped.stderr).contains("make room"), "{words}: {}", text(&stopped.stderr));
        assert_eq!(
            (stopped.status.code(), &fs::read(&file).unwrap()),
            (Some(1), &whole),
            "{words}"
        );

        fs::remove_file(&file).unwrap();
        folder.refuses(&format!("info {words}"), 1, &["no table"]);
        for path in work_files(&file) {
            let mut torn = fs::read(&path).unwrap();
            let lost = torn.len() * 7 / 8;
            torn[lost..].fill(0);
            fs::write(&path, torn).unwrap();
        }
        let resumed = text(&folder.run(&format!("generate {words} --threads 3")).stderr);
        assert!(resumed.contains("resuming at"), "{words}: {resumed}");
        assert!(fs::read(&file).unwrap() == whole, "{words}");
        assert_eq!(folder.files().len(), 1);
    }
}

#[test]
fn the_journal_of_another_table_is_not_taken_up() {
    let folder = Folder::new();
    let whole = fs::read(folder.generate("cram:4x6")).unwrap();
    folder.run_limited("-f 8", "generate cram:4x6,misere");
    let partial = |name: &str| folder.path().join(format!("cram_{name}.outcome.tb.partial"));
    fs::rename(partial("4x6,misere"), partial("4x6")).unwrap();
    assert!(fs::read(folder.generate("cram:4x6 --force")).unwrap() == whole);
}

#[test]
fn the_run_of_another_release_or_build_is_discarded_only_by_force() {
    for (note, content, cause) in [
        ("release.origin", None, "another release"),
        ("release.origin", Some("0.0.1\n"), "another release"),
        ("slabs.origin", Some("0123456789abcdef\n"), "another build"),
    ] {
        let folder = Folder::new();
        folder.run_limited("-f 8", "generate cram:4x6");
        let table = folder.at("cram_4x6.outcome.tb");
        let note = table.with_extension("tb.partial").join(note);
        content.map_or_else(|| fs::remove_file(&note), |it| fs::write(&note, it)).unwrap();
        let work =
            || BTreeSet::from_iter(work_files(&table).iter().map(|it| fs::read(it).unwrap()));
        let before = work();
        folder.refuses("generate cram:4x6", 1, &[cause, "--force"]);
        assert!(work() == before);
        folder.generate("cram:4x6 --force");
        assert_eq!(folder.files().len(), 1);
    }
}

#[test]
fn what_a_kill_after_the_rename_leaves_is_cleared_and_a_run_to_replace_the_table_is_not() {
    let folder = Folder::new();
    let table = folder.generate("cram:4x6");
    folder.run_limited("-f 8", "generate cram:4x6 --force");
    folder.generate("cram:4x6");
    assert_eq!(folder.files().len(), 2);
    fs::remove_file(table.with_extension("tb.partial").join("draft")).unwrap();
    folder.generate("cram:4x6");
    assert_eq!(folder.files().len(), 1);
}

#[test]
fn runs_on_one_table_do_not_harm_each_other() {
    let folder = Folder::new();
    let start =
        |words| folder.command(words).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let runs =
        ["generate chomp:14x14", "generate chomp:14x14 --force"].repeat(3).into_iter().map(start);
    for run in runs.collect::<Vec<_>>() {
        let ended = run.wait_with_output().unwrap();
        assert!(ended.status.success(), "{}", text(&ended.stderr));
    }
    assert_eq!(folder.files(), ["chomp_14x14.outcome.tb"]);
    assert_eq!(folder.json("info chomp:14x14")["sha256"], {
        folder.generate("chomp:14x14 --force");
        folder.json("info chomp:14x14")["sha256"].take()
    });
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_program_without_mpi_refuses_to_be_one_of_several_ranks() {
    let folder = Folder::new();
    for (environment, is_refused) in [
        ("PMIX_RANK=1", true),
        ("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=8", true),
        ("PMI_RANK=0 PMI_SIZE=2", true),
        ("OMPI_COMM_WORLD_SIZE=2", true),
        ("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1", false),
        ("SLURM_STEP_NUM_TASKS=8", false),
    ] {
        let variables = environment.split(' ').filter_map(|it| it.split_once('='));
        let output = folder.command("generate chomp:3x3").envs(variables).output().unwrap();
        let says_why = text(&output.stderr).contains("built without MPI");
        assert_eq!((!output.status.success(), says_why), (is_refused, is_refused), "{environment}");
    }
}

/// Kills runs of each table at random moments until `kills` have died, and lets each resume.
fn kill_and_resume(tables: &[&str], kills: usize) {
    let mut random = fastrand::Rng::with_seed(12);
    for words in tables {
        let (folder, started) = (Folder::new(), Instant::now());
        let file = folder.generate(words);
        let (duration, whole, mut killed) = (started.elapsed(), fs::read(&file).unwrap(), 0);
        while killed < kills {
            fs::remove_file(&file).unwrap();
            let mut run = folder.command(&format!("generate {words} --quiet")).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(random.f64()));
            run.kill().unwrap();
            killed += usize::from(!run.wait().unwrap().success());
            assert!(fs::read(folder.generate(words)).unwrap() == whole, "{words}");
        }
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    kill_and_resume(&["chomp:14x14", "cram:4x7"], 3);
}

#[test]
#[ignore = "a long run"]
fn a_hundred_kills() {
    let tables = [
        "chomp:16x16",
        "chomp:4x300",
        "chomp:11x11 --metric distance",
        "cram:5x6 --metric nimber",
        "cram:5x6,misere --memory 30M",
        "domineering:5x6",
        "knight:4x7",
        "knight-tour:4x7",
        "divisor:3000000",
        "tictactoe:4x4,misere",
    ];
    kill_and_resume(&tables, 10);
    kill_and_resume(&["tictactoe:3x3x3,misere"], 1);
}
