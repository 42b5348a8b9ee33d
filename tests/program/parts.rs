//! Sites whose tables are cut into parts.

use std::fs;

use serde_json::{Value, json};

use crate::host::{Habit, Host};
use crate::support::Folder;

const SPEC: &str = "cram:5x5,misere";
const FILE: &str = "cram_5x5,misere.outcome.tb";

fn committed() -> Vec<u8> {
    fs::read(format!("tables/{FILE}")).unwrap()
}

/// A site laid out as `docs/publishing.md` says, in parts so small that many blocks span two.
fn site_in_parts() -> (Folder, Value) {
    let (folder, table) = (Folder::with_tables(&[]), committed());
    let all: Value = serde_json::from_slice(&fs::read("tables/manifest.json").unwrap()).unwrap();
    let mut entries = all["tables"].as_array().unwrap().iter();
    let mut entry = entries.find(|entry| entry["file"] == FILE).unwrap().clone();
    let save = |(number, part)| {
        folder.save(&format!("site/{number}.bin"), part);
        format!("{number}.bin")
    };
    entry["parts"] = table.chunks(5000).enumerate().map(save).collect();
    entry["part_bytes"] = json!(5000);
    let manifest = json!({"manifest_version": 2, "tables": [entry]});
    folder.save("site/manifest.json", manifest.to_string());
    folder.save(&format!("whole/{FILE}"), table);
    (folder, manifest)
}

#[test]
fn a_table_in_parts_is_probed_and_fetched() {
    for habit in [Habit::Sound, Habit::IgnoresRanges, Habit::Redirects] {
        let (folder, _) = site_in_parts();
        let host = Host::new(folder.at("site"), habit);
        let probe = |dir: &str| folder.json(&format!("probe {SPEC} --line --dir {dir}"));
        assert_eq!(probe(&host.url), probe("whole"), "{habit:?}");
        folder.save(&format!("tables/{FILE}.download"), &committed()[..12_345]);
        folder.stdout(&format!("fetch {} {SPEC}", host.url));
        assert!(folder.bytes(&format!("tables/{FILE}")) == committed());
    }
}

#[test]
fn parts_must_add_up_and_stay_within_the_site() {
    let (folder, sound) = site_in_parts();
    let host = Host::new(folder.at("site"), Habit::Sound);
    for (field, value, saying) in [
        ("parts/0", json!("../0.bin"), "outside the site's folder"),
        ("parts/0", json!(".."), "outside the site's folder"),
        ("parts", json!([]), "do not add up"),
        ("part_bytes", json!(0), "do not add up"),
        ("part_bytes", json!(null), "do not add up"),
        ("part_bytes", json!(5001), "does not match the site's manifest"),
    ] {
        let mut manifest = sound.clone();
        *manifest.pointer_mut(&format!("/tables/0/{field}")).unwrap() = value;
        folder.save("site/manifest.json", manifest.to_string());
        folder.refuses(&format!("probe {SPEC} --dir {}", host.url), 1, &[saying]);
    }
}

#[test]
fn publishing_in_parts_leaves_no_large_file_and_no_unsafe_name() {
    let folder = Folder::with_tables(&["chomp:2x2", "hackenbush:BR+G"]);
    folder.save(&format!("tables/{FILE}"), committed());
    folder.stdout("publish site");
    assert!(folder.text("site/manifest.json").starts_with(r#"{"manifest_version":1,"#));
    assert!(!folder.text("site/manifest.json").contains("part"));

    let size = |name: &String| folder.bytes(&format!("site/{name}")).len();
    let whole = folder.names_in("site");
    let uncut = whole.iter().filter(|name| *name != FILE && !name.ends_with(".xz"));
    let most = uncut.map(size).max().unwrap().max(50_000);
    folder.stdout(&format!("publish site --part-size {most}"));
    let names = folder.names_in("site");
    for name in &names {
        assert!(size(name) <= most && !name.contains([',', '+', '=', '~']), "{name}");
    }
    let parts = names.iter().filter(|name| name.starts_with("cram") && name.ends_with(".bin"));
    let parts: Vec<_> = parts.map(|name| folder.bytes(&format!("site/{name}"))).collect();
    assert!(parts.concat() == committed());
    assert!(names.contains(&"chomp_2x2.outcome.tb".to_owned()));
    crate::publish::assert_sums_and_links(&folder);

    let host = Host::new(folder.at("site"), Habit::Sound);
    for spec in [SPEC, "hackenbush:BR+G"] {
        folder.stdout(&format!("fetch {} {spec} --dir copy", host.url));
    }
    assert_eq!(folder.json(&format!("publish site --part-size {most}"))["written"], 0);
    folder.stdout("publish site");
    assert_eq!(folder.names_in("site"), whole);
    folder.rejects("publish other --part-size 25", "below the least");
    assert!(!folder.at("other").exists());
}

fn joined(folder: &Folder) -> Vec<u8> {
    let files = crate::publish::contents(folder, "site").into_iter();
    let parts = files.filter(|(name, _)| name.starts_with("cram") && name.ends_with(".bin"));
    parts.flat_map(|(_, bytes)| bytes).collect()
}

#[test]
fn a_site_that_is_published_from_itself_keeps_its_tables() {
    let folder = Folder::published(&["cram:2x3,misere"]);
    let name = "cram_2x3,misere.outcome.tb";
    let table = folder.bytes(&format!("tables/{name}"));
    for options in ["", "", " --prune"] {
        folder.stdout(&format!("publish site --dir ./site/ --part-size 25M{options}"));
        assert!(folder.bytes(&format!("site/{name}")) == table && joined(&folder) == table);
    }
    fs::remove_file(folder.at(&format!("site/{name}"))).unwrap();
    for options in ["", " --prune"] {
        assert_eq!(folder.json(&format!("publish site --dir site{options}"))["removed"], 0);
        assert!(joined(&folder) == table && folder.text("site/manifest.json").contains(name));
    }
}

#[test]
fn the_other_tables_of_a_site_are_cut_to_fit() {
    let folder = Folder::with_tables(&["chomp:2x2"]);
    let table = fs::read("tables/cram_5x5.outcome.tb").unwrap();
    folder.save("other/cram_5x5.outcome.tb", &table);
    folder.stdout("publish site --dir other");
    for most in [35_000, 30_000] {
        folder.stdout(&format!("publish site --part-size {most}"));
        let files = crate::publish::contents(&folder, "site");
        assert!(files.iter().all(|(_, bytes)| bytes.len() <= most) && joined(&folder) == table);
    }
    assert_eq!(folder.json("publish site --part-size 30000")["written"], 0);
    crate::publish::assert_sums_and_links(&folder);
    let host = Host::new(folder.at("site"), Habit::Sound);
    folder.stdout(&format!("fetch {} cram:5x5", host.url));
}
