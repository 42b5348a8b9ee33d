//! `publish`.

use std::num::ParseIntError;
use std::str::FromStr;
use std::{fmt, fs};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tablebase::{Credit, Rules, Tablebase};

use crate::support::Folder;

fn column_sum(csv: &str, column: usize) -> u64 {
    csv.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn every_file_is_listed_with_its_digest_and_every_link_leads_to_one() {
    assert_sums_and_links(&Folder::published(&[
        "chomp:3x4",
        "cram:3x3,misere",
        "hackenbush:BRR+GB",
    ]));
}

pub fn assert_sums_and_links(folder: &Folder) {
    let names = folder.names_in("site");
    let sums = folder.text("site/SHA256SUMS");
    for name in names.iter().filter(|name| !name.starts_with('.') && *name != "SHA256SUMS") {
        let digest = Sha256::digest(folder.bytes(&format!("site/{name}")));
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert!(sums.contains(&format!("{hex}  {name}\n")), "{name}");
    }
    for page in names.iter().filter(|name| name.ends_with(".html")) {
        let page = folder.text(&format!("site/{page}")).replace("src=\"URL/", "href=\"");
        let page = page.replace("src=", "href=");
        let links =
            page.split("href=\"").skip(1).map(|rest| rest.split(['"', '?', '#']).next().unwrap());
        for link in links.filter(|link| !["data:,", ""].contains(link)) {
            assert!(names.contains(&link.replace("./", "").replace("%2B", "+")), "{link}");
        }
    }
}

#[test]
fn a_site_carries_the_licence_of_every_library_in_its_modules() {
    let folder = Folder::published(&["chomp:2x2"]);
    assert!(folder.text("site/index.html").contains("explorer-notices.txt"));
    let notices = folder.text("site/explorer-notices.txt");
    assert!(notices.contains("\nblake3 ") && notices.contains("Meta Platforms"));
    let lists = notices.lines().filter_map(|line| line.strip_suffix(']')?.split_once('['));
    for name in lists.flat_map(|(_, names)| names.split(", ")) {
        let text = folder.text(&format!("site/explorer-licence-{name}.txt"));
        assert!(text.to_lowercase().contains("warrant"), "{name}");
    }
}

#[test]
fn the_site_tells_the_known_results() {
    let folder = Folder::published(&["chomp:8x10", "cram:3x4 --metric nimber"]);
    let manifest: Value = serde_json::from_str(&folder.text("site/manifest.json")).unwrap();
    let (info, page) = (folder.json("info chomp:8x10"), "site/chomp_8x10.outcome");
    let html = folder.text(&format!("{page}.html"));
    for digest in ["values_digest", "sha256"] {
        assert_eq!(manifest["tables"][0][digest], info[digest]);
        assert!(html.contains(info[digest].as_str().unwrap()));
    }
    assert!(html.contains("43,757") && html.contains("tablebase generate chomp:8x10"));

    let stages = folder.text(&format!("{page}.stages.csv"));
    assert_eq!((column_sum(&stages, 3), column_sum(&stages, 4)), (42_757, 1_000));
    let bites = folder.text(&format!("{page}.bites.csv"));
    let mut largest: Vec<_> =
        bites.lines().filter_map(|it| it.strip_prefix("chomp:8x10,")).collect();
    largest.sort();
    assert_eq!(largest.iter().map(|row| &row[..4]).collect::<Vec<_>>(), ["r4c9", "r5c6"]);
    let sizes = folder.text("site/cram_3x4.nimber.sizes.csv");
    assert!(sizes.ends_with("cram:3x3,loss,0\ncram:3x4,win,1\n"), "{sizes}");
}

#[test]
fn the_index_says_who_wins_and_leads_into_the_explorer() {
    let folder = Folder::published(&["cram:2x2", "chomp:2x2 --metric nimber", "knight-tour:2x2"]);
    let index = folder.text("site/index.html");
    for row in [
        "cram:2x2</a><td>the second player<td><a href=\"explorer.html?game=cram:2x2\"",
        "chomp:2x2</a><td>the first player<td><a href=\"explorer.html?game=chomp:2x2&#38;metric=nimber",
        "knight-tour:2x2</a><td>nobody<td>",
    ] {
        assert!(index.contains(row), "{row} in {index}");
    }
    assert!(!folder.text("site/knight-tour_2x2.outcome.html").contains("--count"));
}

#[test]
fn the_stages_of_a_large_table_are_counted_exactly() {
    let stages = Folder::published(&["cram:5x5"]).text("site/cram_5x5.outcome.stages.csv");
    assert!(stages.contains("counted"));
    assert_eq!(column_sum(&stages, 4), 9_129_683);
}

#[test]
fn publishing_again_writes_only_what_changed_and_ends_as_a_fresh_site_does() {
    let folder = Folder::published(&["chomp:3x4", "tictactoe:3x3"]);
    let again = folder.json("publish site");
    assert_eq!((&again["written"], &again["removed"]), (&json!(0), &json!(0)));

    folder.damage("site/chomp_3x4.outcome.tb");
    assert_eq!(folder.json("publish site")["written"], 1);

    fs::remove_file(folder.at("tables/tictactoe_3x3.outcome.tb")).unwrap();
    folder.stdout("generate chomp:2x2");
    folder.stdout("publish site --prune");
    folder.stdout("publish fresh");
    assert_eq!(folder.names_in("site"), folder.names_in("fresh"));
    for name in folder.names_in("site") {
        let [site, fresh] = ["site", "fresh"].map(|it| folder.bytes(&format!("{it}/{name}")));
        assert!(site == fresh, "{name}");
    }
}

#[test]
fn files_that_publishing_did_not_write_are_left_alone() {
    let folder = Folder::with_tables(&["chomp:2x2", "cram:2x2"]);
    folder.save("site/index.html", "mine");
    folder.refuses("publish site", 1, &["index.html is in the way"]);
    assert_eq!(folder.names_in("site"), ["index.html"]);

    fs::rename(folder.at("site/index.html"), folder.at("site/notes.html")).unwrap();
    folder.save("site/cram_2x2.outcome.tb", folder.bytes("tables/cram_2x2.outcome.tb"));
    folder.stdout("publish site");
    folder.save("site/cram_2x2.outcome.html", "edited");
    fs::remove_file(folder.at("tables/cram_2x2.outcome.tb")).unwrap();
    folder.stdout("publish site");
    assert!(folder.text("site/manifest.json").contains("cram:2x2"));
    folder.stdout("publish site --prune");
    let mut kept = folder.names_in("site");
    kept.retain(|name| name.starts_with("cram") || name.starts_with("notes"));
    assert_eq!(kept, ["cram_2x2.outcome.html", "cram_2x2.outcome.tb", "notes.html"]);
}

/// The site's files, with their bytes.
pub fn contents(folder: &Folder, site: &str) -> Vec<(String, Vec<u8>)> {
    let with_bytes = |name: String| (name.clone(), folder.bytes(&format!("{site}/{name}")));
    folder.names_in(site).into_iter().map(with_bytes).collect()
}

#[test]
fn a_site_keeps_its_other_tables_unless_it_is_pruned() {
    for options in ["", " --part-size 1M"] {
        let folder = Folder::with_tables(&["chomp:2x2", "cram:2x3,misere"]);
        let publish = |words: &str| folder.json(&format!("publish {words}{options}"));
        publish("site");
        folder.generate("cram:2x2 --dir other");
        assert_eq!(publish("site --dir other")["removed"], 0);
        assert_eq!(publish("site")["written"], 0);
        folder.generate("cram:2x2");
        publish("all");
        assert!(contents(&folder, "site") == contents(&folder, "all"), "{options}");

        folder.refuses("publish site --dir none --prune", 1, &["no tables"]);
        publish("site --dir other --prune");
        publish("few --dir other");
        assert!(contents(&folder, "site") == contents(&folder, "few"), "{options}");
    }
}

#[test]
fn a_run_that_is_cut_short_loses_nothing() {
    let folder = Folder::published(&["chomp:2x2"]);
    let manifest = folder.bytes("site/manifest.json");
    folder.generate("cram:2x2 --dir gone");
    folder.stdout("publish site --dir gone");
    folder.generate("cram:2x2,misere --dir gone-too");
    folder.stdout("publish site --dir gone-too --part-size 1M");
    // As if neither run had got as far as the manifest.
    folder.save("site/manifest.json", manifest);
    folder.stdout("publish site");
    assert!(folder.text("site/manifest.json").contains("cram_2x2.outcome.tb"));
    let parts = || folder.names_in("site").into_iter().filter(|it| it.ends_with(".1.bin")).count();
    assert_eq!(parts(), 1);
    folder.stdout("publish site --prune");
    assert_eq!(parts(), 0);
}

#[test]
fn a_table_of_other_values_or_a_newer_format_is_replaced_only_when_asked() {
    const FILE: &str = "cram_2x2,misere.outcome.tb";
    let folder = Folder::published(&["cram:2x2,misere"]);
    folder.generate("chomp:2x2 --dir other");
    let (own, sound) = (format!("site/{FILE}"), folder.bytes(&format!("tables/{FILE}")));
    let newer = [&sound[..8], &[9], &sound[9..]].concat();
    let sha256 =
        |bytes| Sha256::digest(bytes).iter().map(|it| format!("{it:02x}")).collect::<String>();
    let edit = |old: &str, new: &str| {
        let manifest = folder.text("site/manifest.json");
        assert!(manifest.contains(old));
        folder.save("site/manifest.json", manifest.replace(old, new));
    };
    folder.save(&own, &newer);
    let ledger = "site/.tablebase-published";
    folder.save(ledger, folder.text(ledger).replace(&sha256(&sound), &sha256(&newer)));
    edit(&sha256(&sound), &sha256(&newer));
    edit(r#""format_version":2"#, r#""format_version":9,"later":true"#);
    for words in ["site", "site --prune", "site --part-size 1M"] {
        folder.refuses(&format!("publish {words}"), 1, &["newer format", "--force"]);
    }
    folder.stdout("publish site --dir other");
    assert!(folder.bytes(&own) == newer && folder.text("site/manifest.json").contains("later"));
    assert_sums_and_links(&folder);
    folder.stdout("publish site --force --part-size 1M");

    let digest = folder.json("info cram:2x2,misere")["values_digest"].as_str().unwrap().to_owned();
    edit(&digest, "0123");
    folder.refuses("publish site", 1, &["other values", "--force"]);
    edit(r#""format_version":2"#, r#""format_version":9"#);
    folder.refuses("publish site --prune", 1, &["newer format"]);
    edit(r#""manifest_version":2"#, r#""manifest_version":9"#);
    folder.refuses("publish site --dir other", 1, &["later release", "--force"]);
    folder.stdout("publish site --force");
    assert!(folder.bytes(&own) == sound);
}

#[test]
fn a_damaged_table_of_the_site_is_named_and_left_there() {
    let folder = Folder::published(&["chomp:2x2"]);
    folder.generate("cram:2x2 --dir other");
    folder.damage("site/chomp_2x2.outcome.tb");
    folder.refuses("publish site --dir other", 1, &["chomp_2x2.outcome.tb", "from its folder"]);
    fs::remove_file(folder.at("site/chomp_2x2.outcome.tb")).unwrap();
    folder.stdout("publish site --dir other");
    assert!(!folder.names_in("site").iter().any(|name| name.starts_with("chomp")));
}

#[test]
fn nothing_is_published_from_a_damaged_or_an_empty_folder() {
    let folder = Folder::with_tables(&["chomp:4x4"]);
    folder.refuses("publish site --dir none", 1, &["no tables"]);
    folder.damage("tables/chomp_4x4.outcome.tb");
    folder.refuses("publish site", 1, &["checksum"]);
    assert!(!folder.at("site").exists());
}

#[test]
fn a_table_made_from_a_file_is_published_without_its_names() {
    let folder = Folder::with_tables(&[]);
    folder.save("<b>.txt", "G <script> blue\n<script> =sum red\n");
    folder.stdout("generate hackenbush:<b>.txt");
    folder.stdout("publish site");
    let pages: Vec<_> =
        folder.names_in("site").into_iter().filter(|it| it.ends_with(".html")).collect();
    assert_eq!(pages.len(), 2);
    for page in pages.iter().map(|page| folder.text(&format!("site/{page}"))) {
        assert!(page.contains("hackenbush:") && !page.contains("<script") && !page.contains("<b>"));
    }
}

/// Take one counter from a heap.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Heap(u8);

impl Rules for Heap {
    const EXAMPLE: &str = "countdown:3";

    fn moves(&self) -> Vec<Self> {
        self.0.checked_sub(1).map(Heap).into_iter().collect()
    }
}

impl fmt::Display for Heap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl FromStr for Heap {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Heap)
    }
}

#[test]
fn the_page_of_a_game_of_ones_own_says_which_program_reads_it() {
    let folder = Folder::with_tables(&[]);
    let tables = Tablebase::new(folder.at("tables")).with_game::<Heap>();
    tables.generate("countdown:5").unwrap();
    tables.publish(&folder.at("own"), &Credit::default(), |_| ()).unwrap();
    let program = std::env::current_exe().unwrap();
    let command = format!("{} probe countdown:5", program.file_stem().unwrap().display());
    let page = folder.text("own/countdown_5.outcome.html");
    for part in [&command, "the first player", "countdown_5.outcome.stages.svg"] {
        assert!(page.contains(part), "{part} in {page}");
    }
    assert!(!page.contains("explorer.html") && !folder.at("own/explorer.html").exists());

    folder.stdout("publish site");
    assert!(folder.text("site/countdown_5.outcome.html").contains("PROGRAM probe countdown:5"));
}

#[test]
fn a_page_has_its_author_its_address_and_the_way_to_join_its_parts() {
    let folder = Folder::with_tables(&["chomp:13x13"]);
    let credit = "--author A.~<Tester> --url https://example.org/site/index.html";
    folder.stdout(&format!("publish site --part-size 48K {credit}"));
    let page = folder.text("site/chomp_13x13.outcome.html");
    for shown in
        [", by A. &#60;Tester", "src=\"https://example.org/site/explorer.html?", "*.bin &gt; chomp"]
    {
        assert!(page.contains(shown) && !page.contains("URL"), "{shown} in {page}");
    }
    let listed = folder.text("site/tables.csv");
    let parts = listed.trim().rsplit_once(',').unwrap().1.split(' ');
    let joined = Vec::from_iter(parts.flat_map(|part| folder.bytes(&format!("site/{part}"))));
    assert!(joined == folder.bytes("tables/chomp_13x13.outcome.tb") && !listed.contains(".tb"));
}
