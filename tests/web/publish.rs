//! `publish`.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::scratch::Scratch;

fn column_sum(csv: &str, column: usize) -> u64 {
    csv.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn every_file_is_listed_with_its_digest_and_every_link_leads_to_one() {
    let scratch = Scratch::published(&["chomp:3x4", "cram:3x3,misere", "hackenbush:BRR+GB"]);
    let names = scratch.names_in("site");
    let sums = scratch.text("site/SHA256SUMS");
    for name in names.iter().filter(|name| !name.starts_with('.') && *name != "SHA256SUMS") {
        let digest = Sha256::digest(scratch.bytes(&format!("site/{name}")));
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(sums.contains(&format!("{hex}  {name}\n")), "{name}");
    }
    for page in names.iter().filter(|name| name.ends_with(".html")) {
        let page = scratch.text(&format!("site/{page}")).replace("src=", "href=");
        let links = page.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        for link in links.filter(|link| *link != "data:,") {
            assert!(names.contains(&link.replace("./", "").replace("%2B", "+")), "{link}");
        }
    }
}

#[test]
fn the_site_tells_the_known_results() {
    let scratch = Scratch::published(&["chomp:8x10", "cram:3x4 --metric nimber"]);
    let manifest: Value = serde_json::from_str(&scratch.text("site/manifest.json")).unwrap();
    let (info, page) = (scratch.run("info chomp:8x10 --json").json(), "site/chomp_8x10.outcome");
    let html = scratch.text(&format!("{page}.html"));
    for digest in ["values_digest", "sha256"] {
        assert_eq!(manifest["tables"][0][digest], info[digest]);
        assert!(html.contains(info[digest].as_str().unwrap()));
    }
    assert!(html.contains("43,757") && html.contains("tablebase generate chomp:8x10"));

    let stages = scratch.text(&format!("{page}.stages.csv"));
    assert_eq!((column_sum(&stages, 3), column_sum(&stages, 4)), (42_757, 1_000));
    let bites = scratch.text(&format!("{page}.bites.csv"));
    let mut largest: Vec<_> =
        bites.lines().filter_map(|it| it.strip_prefix("chomp:8x10,")).collect();
    largest.sort();
    assert_eq!(largest.iter().map(|row| &row[..4]).collect::<Vec<_>>(), ["r4c9", "r5c6"]);
    let sizes = scratch.text("site/cram_3x4.nimber.sizes.csv");
    assert!(sizes.ends_with("cram:3x3,loss,0\ncram:3x4,win,1\n"), "{sizes}");
}

#[test]
fn the_stages_of_a_large_table_are_estimated_closely() {
    let stages = Scratch::published(&["cram:5x5"]).text("site/cram_5x5.outcome.stages.csv");
    assert!(stages.contains("estimated"));
    assert!(column_sum(&stages, 4).abs_diff(9_129_683) < 9_129_683 / 50);
}

#[test]
fn publishing_again_writes_only_what_changed_and_ends_as_a_fresh_site_does() {
    let scratch = Scratch::published(&["chomp:3x4", "tictactoe:3x3"]);
    let again = scratch.run("publish site --json").json();
    assert_eq!((&again["written"], &again["removed"]), (&json!(0), &json!(0)));

    scratch.damage("site/chomp_3x4.outcome.tb");
    assert_eq!(scratch.run("publish site --json").json()["written"], 1);

    fs::remove_file(scratch.path("tables/tictactoe_3x3.outcome.tb")).unwrap();
    scratch.run("generate chomp:2x2").ok();
    scratch.run("publish site").ok();
    scratch.run("publish fresh").ok();
    assert_eq!(scratch.names_in("site"), scratch.names_in("fresh"));
    for name in scratch.names_in("site") {
        let [site, fresh] = ["site", "fresh"].map(|it| scratch.bytes(&format!("{it}/{name}")));
        assert!(site == fresh, "{name}");
    }
}

#[test]
fn files_that_publishing_did_not_write_are_left_alone() {
    let scratch = Scratch::with(&["chomp:2x2", "cram:2x2"]);
    scratch.write("site/index.html", "mine");
    scratch.run("publish site").fails(1, "index.html is in the way");
    assert_eq!(scratch.names_in("site"), ["index.html"]);

    fs::rename(scratch.path("site/index.html"), scratch.path("site/notes.html")).unwrap();
    scratch.write("site/cram_2x2.outcome.tb", scratch.bytes("tables/cram_2x2.outcome.tb"));
    scratch.run("publish site").ok();
    scratch.write("site/cram_2x2.outcome.html", "edited");
    fs::remove_file(scratch.path("tables/cram_2x2.outcome.tb")).unwrap();
    scratch.run("publish site").ok();
    let mut kept = scratch.names_in("site");
    kept.retain(|name| name.starts_with("cram") || name.starts_with("notes"));
    assert_eq!(kept, ["cram_2x2.outcome.html", "cram_2x2.outcome.tb", "notes.html"]);
}

#[test]
fn nothing_is_published_from_a_damaged_or_an_empty_folder() {
    let scratch = Scratch::with(&["chomp:4x4"]);
    scratch.run("publish site --dir none").fails(1, "no tables");
    scratch.damage("tables/chomp_4x4.outcome.tb");
    scratch.run("publish site").fails(1, "checksum");
    assert!(!scratch.path("site").exists());
}

#[test]
fn a_table_made_from_a_file_is_published_without_its_names() {
    let scratch = Scratch::with(&[]);
    scratch.write("<b>.txt", "G <script> blue\n<script> =sum red\n");
    scratch.run("generate hackenbush:<b>.txt").ok();
    scratch.run("publish site").ok();
    let pages: Vec<_> =
        scratch.names_in("site").into_iter().filter(|it| it.ends_with(".html")).collect();
    assert_eq!(pages.len(), 2);
    for page in pages.iter().map(|page| scratch.text(&format!("site/{page}"))) {
        assert!(page.contains("hackenbush:") && !page.contains("<script") && !page.contains("<b>"));
    }
}
