//! No game or claim drops a word of its spec, and errors suggest only what works.

use tablebase::{Claim, ErrorKind, Tablebase};

use crate::support::{Folder, text};

fn refusal<T>(result: tablebase::Result<T>, spec: &str) -> String {
    let Err(error) = result else { panic!("{spec} was accepted") };
    assert_eq!(error.kind(), ErrorKind::BadInput, "{spec}: {error}");
    error.to_string()
}

#[test]
fn every_game_acts_on_a_word_or_refuses_it_by_name() {
    let tables = Tablebase::new("none");
    for about in tables.games() {
        let plain = about.example_spec.replace(",misere", "");
        let standard = tables.table(&plain).unwrap().spec();
        for (word, spec) in [
            ("misere", format!("misere-{plain}")),
            ("misere", format!("{plain},misere")),
            ("reachable", format!("{plain},reachable")),
            ("banana", format!("{plain},banana")),
            ("banana", format!("{plain}, Banana=3")),
        ] {
            match tables.table(&spec) {
                Ok(table) => assert_ne!(table.spec(), standard, "{spec} lost a word"),
                refused => {
                    let message = refusal(refused, &spec).to_lowercase();
                    let reason = message.split_once("`: ").map_or(&*message, |(_, reason)| reason);
                    assert!(reason.contains(word), "{spec}: {message}");
                }
            }
        }
    }
}

#[test]
fn normal_play_may_be_named() {
    let tables = Tablebase::new("none");
    for spec in
        ["chomp:3x3", "cram:3x3", "multiply:9", "octal:9,code=0.77", "subtraction:9,take=1+3"]
    {
        assert_eq!(tables.table(&format!("{spec},normal")).unwrap().spec(), spec);
    }
    assert!(refusal(tables.table("misere-cram:3x3,normal"), "both").contains("not both"));
}

#[test]
fn a_setting_keeps_its_own_separators() {
    let tables = Tablebase::new("none");
    for typed in ["9,take=1,3,4", "9 take 1 3 4", "9;take:1;3-4", "9,normal,take=4+3+1,"] {
        let spec = tables.table(&format!("subtraction:{typed}")).unwrap().spec();
        assert_eq!(spec, "subtraction:9,take=1+3+4");
    }
    assert!(refusal(tables.table("subtraction:9,take=1,take=2"), "twice").contains("twice"));
}

#[test]
fn every_claim_refuses_a_word_that_it_does_not_act_on() {
    let folder = Folder::new();
    for Claim { name, example, .. } in Claim::ALL {
        folder.rejects(&format!("prove misere-{name}:{example}"), "no option `misere`");
        folder.rejects(&format!("prove {name}:{example},banana"), "banana");
    }
    folder.rejects("prove cram-mirror:2x2 --seconds 5", "leave out --seconds");
    folder.stdout("prove cram-mirror:2x2,normal --metric nimber --quiet");
}

#[test]
fn no_game_reads_a_file_that_a_stranger_names() {
    let folder = Folder::new();
    for (name, content) in [("moves", "a b\n"), ("coins", "1\n2\n"), ("edges", "G a blue\n")] {
        folder.save(name, content);
        let (trusting, mut readers) = (Tablebase::new("none"), 0);
        for about in trusting.games() {
            let spec = format!("{}:{}", about.name, folder.at(name).display());
            readers += usize::from(trusting.table(&spec).is_ok());
            refusal(trusting.clone().read_files(false).table(&spec), &spec);
        }
        assert!(readers > 0, "{name}");
    }
}

#[test]
fn a_suggested_command_is_accepted() {
    let folder = Folder::new();
    for words in [
        "probe chomp:18x18",
        "probe chomp:30x30 15,15,15,15,15,15,15,15,15,15,15,15,15,14 --metric distance",
        "probe cram:6x6,misere --time 10ms",
        "probe cram:6x7,misere --time 0",
        "probe tictactoe:3x3x3 --time 0",
        "probe knight:5x6 --metric nimber --time 0",
        "info cram:3x3 --metric nimber",
        "verify subtraction:9,take=1+3",
    ] {
        let [_, message] = folder.streams(1, words);
        let (_, command) = message.trim().split_once("make it with: tablebase ").expect(words);
        // Whether the table would fit depends on the machine.
        let output = folder.run(&format!("{command} --dry-run"));
        let refusal = text(&output.stderr);
        assert!(output.status.success() || refusal.contains("Give it more room"), "{refusal}");
    }
}

#[test]
fn advice_does_not_lead_in_a_circle() {
    let folder = Folder::new();
    let cross = "xx...xx/xx...xx/......./...x.../......./xx...xx/xx...xx";
    for spec in ["cram:7x7,misere", "cram:7x7,misere,reachable", "cram:7x7,reachable"] {
        let [_, message] = folder.streams(2, &format!("probe {spec} {cross} --time 0"));
        assert!(!message.contains(",reachable"), "{message}");
    }
    folder.rejects("probe cram:3x3,reachable x../.../...", "leave `,reachable` out");
    folder.stdout("probe cram:3x3 x../.../...");
}

#[test]
fn a_missing_metric_is_named() {
    let folder = Folder::with_tables(&["cram:3x3"]);
    folder.refuses("info cram:3x3 --metric nimber", 1, &["by outcome, but not by nimber"]);
}
