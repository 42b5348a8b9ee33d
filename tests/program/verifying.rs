//! A full `verify` as users run it: its receipt, and its cap on memory.

use serde_json::Value;

use crate::support::Folder;

#[test]
fn a_receipt_is_written_only_for_a_sound_table() {
    let folder = Folder::with_tables(&["cram:2x4"]);
    let mut printed = folder.json("verify cram:2x4 --receipt cram.json");
    printed["file"] = "cram_2x4.outcome.tb".into();
    assert_eq!(serde_json::from_str::<Value>(&folder.text("cram.json")).unwrap(), printed);

    folder.rejects("verify cram:2x4 --receipt nowhere/cram.json", "its folder does not exist");
    folder.rejects("verify cram:2x4 --receipt tables", "it is a folder");
    folder.rejects("verify cram:2x4 --receipt tables/cram_2x4.outcome.tb", "name of a table");
    folder.damage("tables/cram_2x4.outcome.tb");
    folder.streams(1, "verify cram:2x4 --receipt damaged.json");
    assert!(!folder.at("damaged.json").exists());
}

#[test]
fn a_receipt_replaces_only_a_receipt_unless_it_is_forced() {
    let folder = Folder::with_tables(&[]);
    folder.save("g.txt", "a b\nb c\n");
    let table = folder.generate("graph:g.txt");
    folder.save("table.copy", folder.bytes(table.to_str().unwrap()));
    folder.save("info.json", folder.stdout("info graph:g.txt --json"));
    for name in ["g.txt", "tables/../g.txt", "table.copy", "info.json"] {
        let before = folder.bytes(name);
        folder.refuses(&format!("verify graph:g.txt --receipt {name}"), 1, &[name, "--force"]);
        assert!(folder.bytes(name) == before);
    }
    folder.save("empty", "");
    for (seed, target) in ["empty", "empty", "info.json --force"].into_iter().enumerate() {
        folder.stdout(&format!("verify graph:g.txt --seed {seed} --receipt {target}"));
    }
    assert!(folder.text("empty").contains(r#""seed": 1"#));
    assert!(folder.text("info.json").contains(r#""seed": 2"#));
}

#[test]
fn too_small_a_cap_is_refused_with_one_that_will_do() {
    let folder = Folder::with_tables(&["chomp:4x4"]);
    let [_, refusal] = folder.streams(1, "verify chomp:4x4 --memory 1M");
    let (_, least) = refusal.split_once("the least that would do is ").unwrap();
    assert_eq!(folder.json(&format!("verify chomp:4x4 {}", least.trim()))["stored_values"], 69);
}
