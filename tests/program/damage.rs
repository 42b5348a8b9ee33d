//! Bad files give an error that names them, or the right answer.

use std::fs;

use tablebase::{ErrorKind, Metric, Outcome, Source, Tablebase};

use crate::support::{Folder, text};

#[test]
fn each_kind_of_bad_file_is_named_with_its_remedy() {
    let folder = Folder::new();
    let (file, misere) =
        (folder.generate("cram:4x4"), fs::read(folder.generate("cram:4x4,misere")).unwrap());
    let sound = fs::read(&file).unwrap();
    let changed = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (Vec::new(), "cut off"),
        (sound[..sound.len() - 1].to_vec(), "bytes where its header says"),
        ([&sound[..], b"\n"].concat(), "bytes where its header says"),
        (b"<html>not found</html>".to_vec(), "not a tablebase table"),
        (changed(8, 200), "format version 200"),
        (changed(30, b'?'), "header is damaged"),
        (changed(sound.len() - 9, !sound[sound.len() - 9]), "fails its checksum"),
        (misere, "holds cram:4x4,misere"),
    ] {
        fs::write(&file, bytes).unwrap();
        for command in ["probe", "verify", "export", "generate"] {
            folder.refuses(
                &format!("{command} cram:4x4"),
                1,
                &["cram_4x4.outcome.tb", cause, "--force"],
            );
        }
    }
    folder.generate("cram:4x4 --force");
    assert_eq!(fs::read(&file).unwrap(), sound);
}

#[test]
fn one_damaged_file_does_not_stop_the_others() {
    let folder = Folder::new();
    fs::write(folder.generate("chomp:4x4"), "damaged").unwrap();
    folder.generate("chomp:5x5");
    for spec in ["chomp:3x3", "chomp:4x4"] {
        assert_eq!(folder.json(&format!("probe {spec}"))["source"], "table");
    }
    let listing = folder.run("info");
    assert_eq!(listing.status.code(), Some(1));
    assert!(
        text(&listing.stdout).contains("chomp:5x5") && text(&listing.stderr).contains("chomp_4x4")
    );
}

/// Windows refuses to cut the file short.
#[test]
#[cfg(unix)]
fn a_program_outlives_a_copy_over_its_open_table() {
    let folder = Folder::new();
    let (path, whole) = (folder.at("chomp_14x14.outcome.tb"), "tables/chomp_14x14.outcome.tb");
    fs::copy(whole, &path).unwrap();
    let tables = Tablebase::new(folder.path());
    let (chomp, stored) = (tables.open("chomp:14x14").unwrap(), tables.table("chomp:14x14"));
    let stored = stored.unwrap().stored().unwrap();
    assert_eq!(chomp.probe("2,1").unwrap().outcome, Outcome::Loss);
    for content in [&fs::read(whole).unwrap()[..5000], b""] {
        fs::write(&path, content).unwrap();
        assert_eq!(chomp.probe("start").unwrap_err().kind(), ErrorKind::Damaged);
        assert_eq!(stored.check().unwrap_err().kind(), ErrorKind::Damaged);
    }
    fs::copy(whole, &path).unwrap();
    for chomp in [chomp, tables.memory_map(true).open("chomp:14x14").unwrap()] {
        let answer = chomp.probe("start").unwrap();
        assert_eq!((&*answer.moves[0].name, answer.source), ("r2c2", Source::Table));
    }
}

#[test]
fn a_folder_of_many_tables_needs_few_open_files() {
    let folder = Folder::new();
    let tables = Tablebase::new(folder.path()).threads(1);
    (1..=200).for_each(|length| drop(tables.generate(&format!("chomp:1x{length}")).unwrap()));
    assert_eq!(text(&folder.run_limited("-n 64", "info").stdout).lines().count(), 201);
    let batch = folder.path().join("batch");
    fs::write(&batch, (1..=200).map(|length| format!("{length}\n")).collect::<String>()).unwrap();
    let answers = folder.run_limited(
        "-n 64",
        &format!("probe chomp:1x999 --json --no-moves --batch {}", batch.display()),
    );
    assert_eq!(text(&answers.stdout).matches(r#""source":"table""#).count(), 200);
}

/// Publishing opens every table before it reads any, so most must be opened again.
#[test]
fn more_tables_than_descriptors_are_read_while_all_are_open() {
    let folder = Folder::new();
    let tables = Tablebase::new(folder.path()).threads(1);
    (1..=20).for_each(|length| drop(tables.generate(&format!("chomp:1x{length}")).unwrap()));
    let run = folder.run_limited("-n 16", &format!("publish {}", folder.at("site").display()));
    assert!(run.status.success(), "{}", text(&run.stderr));
    assert_eq!(folder.bytes("site/chomp_1x1.outcome.tb"), folder.bytes("chomp_1x1.outcome.tb"));
}

/// Damages tables at random. Each whole export must then fail as damaged or be unchanged, and
/// `verify` must fail.
fn corrupt(rounds: usize) {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(11));
    let games = [
        ("chomp:7x7", Metric::Outcome),
        ("cram:3x4", Metric::Nimber),
        ("domineering:3x3", Metric::Distance),
        ("knight-tour:2x4", Metric::Outcome),
        ("tictactoe:3x3,misere", Metric::Outcome),
    ];
    for (spec, metric) in games {
        let tables = Tablebase::new(folder.path()).metric(metric).threads(1);
        let export = || {
            let mut rows = Vec::new();
            tables.export(spec, &mut rows).map(|()| rows)
        };
        let file = tables.generate(spec).unwrap().file;
        let (sound, rows) = (fs::read(&file).unwrap(), export().unwrap());
        for _ in 0..rounds / games.len() {
            let mut bytes = sound.clone();
            while bytes == sound {
                let at = random.usize(..bytes.len());
                let stretch = at..bytes.len().min(at + random.usize(1..300));
                match random.u8(..6) {
                    0 => bytes.truncate(at),
                    1 => bytes[stretch].fill(0),
                    2 => random.fill(&mut bytes[stretch]),
                    3 => bytes
                        .copy_within(stretch.clone(), random.usize(..=sound.len() - stretch.len())),
                    _ => bytes[at] ^= 1 << random.u8(..8),
                }
            }
            fs::write(&file, bytes).unwrap();
            assert!(
                export()
                    .map_or_else(|error| error.kind() == ErrorKind::Damaged, |found| found == rows),
                "{spec}"
            );
            assert_eq!(tables.verify(spec).unwrap_err().kind(), ErrorKind::Damaged, "{spec}");
        }
    }
}

#[test]
fn random_damage_never_gives_a_wrong_answer() {
    corrupt(500);
}

#[test]
#[ignore = "a long run"]
fn ten_thousand_corruptions() {
    corrupt(10_000);
}
