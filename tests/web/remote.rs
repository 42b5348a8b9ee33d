//! `--dir URL` and `fetch`.

use std::sync::LazyLock;

use crate::host::{Habit, Host};
use crate::scratch::Scratch;

/// Too large to be read in one request.
const SPEC: &str = "chomp:14x14";
const FILE: &str = "chomp_14x14.outcome.tb";

/// The table and the manifest of a site with that one table.
static SITE: LazyLock<(Vec<u8>, String)> = LazyLock::new(|| {
    let scratch = Scratch::published(&[SPEC]);
    (scratch.bytes(&format!("site/{FILE}")), scratch.text("site/manifest.json"))
});

fn hosted(habit: Habit) -> (Scratch, Host) {
    let scratch = Scratch::with(&[]);
    scratch.write(&format!("site/{FILE}"), &SITE.0);
    scratch.write("site/manifest.json", &SITE.1);
    let host = Host::new(scratch.path("site"), habit);
    (scratch, host)
}

fn fetch(scratch: &Scratch, host: &Host) {
    scratch.run(&format!("fetch {} {SPEC}", host.url)).ok();
    assert_eq!(scratch.names_in("tables"), [FILE]);
    assert!(scratch.bytes(&format!("tables/{FILE}")) == SITE.0);
}

#[test]
fn a_site_answers_as_its_folder_does_on_any_kind_of_host() {
    for habit in [Habit::Sound, Habit::IgnoresRanges, Habit::Redirects, Habit::Falters] {
        let (scratch, host) = hosted(habit);
        let probe = |dir: &str| scratch.run(&format!("probe chomp:3x9 9,4,1 --json --dir {dir}"));
        let answer = probe(&host.url).json();
        assert_eq!(answer, probe("site").json(), "{habit:?}");
        assert_eq!(answer["source"], "table");
    }
}

#[test]
fn a_probe_reads_a_small_part_of_the_table() {
    let (scratch, host) = hosted(Habit::Sound);
    let answer = scratch.run(&format!("probe {SPEC} --no-moves --json --dir {}", host.url)).json();
    assert_eq!(answer["outcome"], "win");
    assert!(host.take_sent() < 8000);
    scratch.run(&format!("probe {SPEC} --dir {}", host.url)).ok();
    assert!(host.take_sent() < SITE.0.len() / 2);
}

#[test]
fn a_faulty_host_gives_an_error_and_no_answer() {
    for (habit, saying) in [
        (Habit::RedirectsForEver, "redirects without end"),
        (Habit::MisplacesRanges, "the host sent bytes 0-"),
        (Habit::HangsUpAfter(10), "cannot read"),
    ] {
        let (scratch, host) = hosted(habit);
        scratch.run(&format!("probe {SPEC} --dir {}", host.url)).fails(1, saying);
    }
}

#[test]
fn a_wrong_address_is_explained() {
    let (scratch, host) = hosted(Habit::Sound);
    let url = &host.url;
    scratch.run(&format!("probe {SPEC} --dir {url}/elsewhere")).fails(1, "status 404");
    scratch.run(&format!("probe {SPEC} --dir ftp://127.0.0.1")).fails(2, "not the URL of a site");
    scratch.run(&format!("generate {SPEC} --dir {url}")).fails(2, "needs a folder");
    scratch.run(&format!("fetch {url} cram:5x5")).fails(1, "no table of cram:5x5");
    scratch.write("site/manifest.json", "<html>");
    scratch.run(&format!("info --dir {url}")).fails(1, "not a manifest");
}

#[test]
fn a_manifest_cannot_name_a_file_elsewhere() {
    let (scratch, host) = hosted(Habit::Sound);
    for name in ["../x.tb", "/x.tb", r"..\\x.tb", "%2e%2e/x.tb", &format!("{}/x.tb", host.url)] {
        scratch.write("site/manifest.json", SITE.1.replace(FILE, name));
        for command in ["fetch URL chomp:14x14", "probe chomp:14x14 --dir URL"] {
            scratch.run(&command.replace("URL", &host.url)).fails(1, "outside the site's folder");
        }
    }
    assert_eq!(scratch.names_in(""), ["site"]);
}

#[test]
fn fetching_gives_the_same_bytes_from_any_kind_of_host() {
    for habit in [Habit::IgnoresRanges, Habit::Redirects, Habit::HangsUpAfter(50_000)] {
        let (scratch, host) = hosted(habit);
        fetch(&scratch, &host);
    }
}

#[test]
fn fetching_asks_only_for_what_is_missing() {
    let (scratch, host) = hosted(Habit::Sound);
    scratch.write(&format!("tables/{FILE}.download"), &SITE.0[..100_000]);
    fetch(&scratch, &host);
    assert_eq!(host.take_sent(), SITE.1.len() + SITE.0.len() - 100_000);
    fetch(&scratch, &host);
    assert_eq!(host.take_sent(), SITE.1.len());
}

#[test]
fn fetching_recovers_from_whatever_was_left_behind() {
    let (scratch, host) = hosted(Habit::IgnoresRanges);
    for left in [SITE.0[..999].to_vec(), vec![7; 999], vec![7; SITE.0.len() + 1]] {
        scratch.write(&format!("tables/{FILE}"), "damaged");
        scratch.write(&format!("tables/{FILE}.download"), left);
        fetch(&scratch, &host);
    }
}

#[test]
fn a_damaged_download_is_not_kept() {
    let (scratch, host) = hosted(Habit::Sound);
    scratch.damage(&format!("site/{FILE}"));
    scratch.run(&format!("fetch {} {SPEC}", host.url)).fails(1, "digest differs");
    assert!(scratch.names_in("tables").is_empty());
}

#[test]
fn a_table_of_other_values_is_replaced_only_by_force() {
    let (scratch, host) = hosted(Habit::Sound);
    scratch.run("generate chomp:2x2 --dir other").ok();
    scratch.write(&format!("tables/{FILE}"), scratch.bytes("other/chomp_2x2.outcome.tb"));
    scratch.run(&format!("fetch {} {SPEC}", host.url)).fails(1, "--force");
    scratch.run(&format!("fetch {} {SPEC} --force", host.url)).ok();
    assert!(scratch.bytes(&format!("tables/{FILE}")) == SITE.0);
}
