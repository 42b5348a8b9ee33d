//! What must never change: the values of each game, however they are generated.

use std::fs;

use tablebase::Tablebase;

use crate::support::Folder;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

#[test]
fn every_game_and_metric_keeps_its_digest_and_verifies() {
    let folder = Folder::new();
    let digests = fs::read_to_string(format!("{DATA}/digests.txt")).unwrap();
    for line in digests.lines().filter(|line| !line.starts_with('#')) {
        let [spec, metric, digest] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let words = format!("{} --metric {metric}", spec.replace("DATA", DATA));
        folder.generate(&words);
        assert_eq!(folder.json(&format!("verify {words}"))["values_digest"], digest, "{words}");
    }
    for game in folder.json("games").as_array().unwrap() {
        assert!(
            digests.contains(&format!("\n{}:", game["name"].as_str().unwrap())),
            "no digest of {}",
            game["name"]
        );
    }
}

#[test]
fn threads_vector_width_and_memory_leave_no_trace() {
    let folder = Folder::new();
    for spec in ["chomp:14x14", "domineering:5x5", "cram:4x5,reachable"] {
        let first = fs::read(folder.generate(spec)).unwrap();
        let least =
            folder.json(&format!("generate {spec} --dry-run --threads 2"))["least_memory_bytes"]
                .take();
        // Reading slabs back under a cap is what uses PDEP.
        let capped = format!("--threads 2 --memory {least}");
        let without_pext = format!("{capped} --vectors avx2-no-pext");
        let has_avx2 = Tablebase::new(folder.path()).vectors("avx2").is_ok();
        let options = ["--threads 1", "--threads 7 --vectors plain", &capped].into_iter();
        for options in options.chain(has_avx2.then_some(&*without_pext)) {
            assert!(
                fs::read(folder.generate(&format!("{spec} --force {options}"))).unwrap() == first,
                "{spec} {options}"
            );
        }
    }
}
