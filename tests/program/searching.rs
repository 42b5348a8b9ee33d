//! Positions that no table holds, and opening books.

use std::cell::Cell;
use std::fs;
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::json;
use tablebase::game::{About, Bounds, Game, Key, Spec, Visit, whole_number};
use tablebase::{ErrorKind, Metric, Outcome, Result, Tablebase, self_test};

use crate::support::Folder;

/// From Tromp, Bullock, Beling, and Lemoine and Viennot.
#[test]
fn boards_beyond_a_table_have_their_published_values() {
    let folder = Folder::new();
    for (words, field, value) in [
        ("connect4:4x6 --metric distance", "distance", json!(24)),
        ("connect4:4x7", "outcome", json!("draw")),
        ("connect4:5x6", "outcome", json!("draw")),
        ("domineering:6x6", "outcome", json!("win")),
        ("cram:5x7 --metric nimber", "nimber", json!(1)),
        ("cram:3x14 --metric nimber", "nimber", json!(3)),
        ("cram:30x30 --metric nimber", "nimber", json!(0)),
        ("kalah:6x2,empty-capture --metric score", "score", json!(10)),
    ] {
        assert_eq!(
            folder.json(&format!("probe {words} --no-moves --time none"))[field],
            value,
            "{words}"
        );
    }
}

#[test]
fn connect_four_is_read_as_its_players_write_it() {
    let (folder, columns) = (Folder::new(), "52161122252373");
    let answer = folder.json(&format!("probe connect4:6x7 {columns} --metric distance --line"));
    assert_eq!(
        answer["line"].as_array().map(Vec::len),
        answer["distance"].as_u64().map(|it| it as usize)
    );
    assert_eq!((&answer["source"], answer.get("undecided_moves")), (&json!("solved"), None));
    let spaced = |gap| Vec::from_iter(columns.chars().map(String::from)).join(gap);
    for words in [format!("--after {columns}"), format!("--after {}", spaced(",")), spaced("~")] {
        assert_eq!(
            folder.json(&format!("probe connect4:6x7 {words}"))["position"],
            answer["position"]
        );
    }
    let batch =
        folder.typing("probe connect4:6x7 --batch - --no-moves", format!("{columns}\n1212121\n"));
    assert!(batch.lines().count() == 2 && batch.ends_with("\tloss\n"), "{batch}");
    for (typed, cause) in
        [("448", "off the board"), ("4444444", "full column"), ("12121212", "after the end")]
    {
        folder.refuses(&format!("probe connect4:6x7 {typed}"), 2, &[cause, "6 rows and 7 columns"]);
    }
}

#[test]
fn a_search_that_runs_out_says_what_it_has_proved() {
    let folder = Folder::new();
    folder.refuses(
        "probe connect4:7x8 --time 50ms",
        1,
        &["7 rows and 8 columns, has proved", "--time"],
    );
    folder.refuses(
        "probe kalah:6x6 --time 50ms --memory 32M --threads 3",
        1,
        &["a score of at least -"],
    );
    folder.refuses("probe chomp:18x18 --time 1s", 1, &["generate chomp:18x18"]);
    folder.rejects("probe connect4:7x8 --time soon", "500ms");
    // X wins at once in the first column, and the other moves leave an open game.
    let answer = folder.json("probe connect4:7x8 181717 --time 50ms");
    assert_eq!((&answer["outcome"], &answer["moves"][0]["move"]), (&json!("win"), &json!("1")));
    assert!(
        answer["undecided_moves"].as_array().is_some_and(|it| it.contains(&json!("4"))),
        "{answer}"
    );
    let tables = Tablebase::new(folder.path()).time(Duration::ZERO);
    assert_eq!(
        tables.open("connect4:6x7").unwrap().value("121212").unwrap_err().kind(),
        ErrorKind::NoTable
    );
    assert_eq!(folder.files(), [""; 0]);
}

#[test]
fn a_book_is_an_ordinary_table_that_its_game_uses() {
    let folder =
        Folder::published(&["connect4:4x5,opening=3 --metric distance", "kalah:4x3,opening=2"]);
    assert_eq!(
        folder.json("verify connect4:4x5,opening=3 --metric distance")["positions"],
        1 + 5 + 25 + 95
    );
    folder.stdout("verify kalah:4x3,opening=2");
    for (words, source) in [
        ("connect4:4x5 123", "table"),
        ("connect4:4x5 1234", "solved"),
        ("kalah:4x3,opening=2", "table"),
    ] {
        let metric = if words.starts_with("kalah") { "score" } else { "distance" };
        let mut answer = folder.json(&format!("probe {words} --metric {metric} --dir site"));
        assert_eq!(std::mem::replace(&mut answer["source"], json!("solved")), source);
        assert_eq!(answer, folder.json(&format!("probe {words} --metric {metric} --dir none")));
    }
    folder.refuses("generate graph:nowhere.txt,opening=many", 2, &["opening"]);
}

thread_local! {
    /// How the games that this thread makes differ from the sound one.
    static EDIT: Cell<&'static str> = const { Cell::new("") };
}

/// Eight heaps of up to 15, four bits each. A move takes one or two counters, so a heap's nimber is
/// its remainder by 3.
struct Heaps(u64, &'static str);

fn heaps(position: u64) -> impl Iterator<Item = (u64, u64)> {
    (0..8).map(move |nth| (1 << (4 * nth), position >> (4 * nth) & 15))
}

impl Game for Heaps {
    type Position = u64;
    type Move = ();
    const ABOUT: About = About::new("heaps:1075", "3");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self(spec.number("the heaps", 0..=u32::MAX.into())?, EDIT.get()))
    }

    fn start(&self) -> u64 {
        self.0
    }

    fn moves(&self, &position: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let most = if self.1 == "takes three" { 3 } else { 2 };
        heaps(position).try_for_each(|(unit, heap)| {
            (1..=heap.min(most)).try_for_each(|taken| visit((), &(position - taken * unit)))
        })
    }

    fn parse(&self, text: &str) -> Result<u64> {
        whole_number(text, "the heaps", 0..=u32::MAX.into())
    }

    fn write(&self, position: &u64) -> String {
        position.to_string()
    }

    fn key(&self) -> Option<impl Key<u64> + 'static> {
        Some((|&position: &u64| position, |key: u64| key))
    }

    fn longest_play(&self) -> Option<u64> {
        Some(120)
    }

    fn search_moves(
        &self,
        position: &u64,
        mut visit: impl FnMut((), &u64, i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_kept = |reached: &u64| {
            self.1 != "`search_moves`" || (position - reached).ilog2().is_multiple_of(4)
        };
        self.moves(position, |(), reached: &u64| {
            if is_kept(reached) { visit((), reached, 0) } else { ControlFlow::Continue(()) }
        })
    }

    fn bounds(&self, &position: &u64) -> Bounds {
        match position.count_ones() {
            2 if self.1 == "`bounds`" => Bounds::at_least(Outcome::Win),
            _ => Bounds::UNKNOWN,
        }
    }

    fn parts(&self, &position: &u64, mut visit: impl FnMut(&u64, u32)) -> bool {
        let has_parts = ["", "`parts`"].contains(&self.1);
        let kept =
            heaps(position).filter(|&(_, heap)| has_parts && heap > u64::from(self.1 == "`parts`"));
        kept.for_each(|(_, heap)| visit(&heap, heap as u32));
        has_parts
    }
}

#[test]
fn a_users_hints_are_used_and_a_wrong_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let tables = Tablebase::new(folder.path()).with_game::<Heaps>();
    let probe = |metric| {
        tables.clone().metric(metric).open("heaps:4294967295")?.value(&*0xfedc_ba98_u32.to_string())
    };
    self_test::<Heaps>("heaps:1075").unwrap();
    assert_eq!(
        probe(Metric::Nimber).unwrap().nimber,
        (8..16).map(|heap| heap % 3).reduce(|a, b| a ^ b)
    );
    for method in ["`search_moves`", "`bounds`", "`parts`"] {
        EDIT.set(method);
        for error in
            [probe(Metric::Outcome).unwrap_err(), self_test::<Heaps>("heaps:1075").unwrap_err()]
        {
            assert!(
                error.kind() == ErrorKind::BadInput && error.reason().contains(method),
                "{error}"
            );
        }
    }
}

#[test]
fn a_long_search_leaves_its_results_for_the_next_even_if_they_are_torn() {
    let folder = Folder::new();
    let probe = |time| {
        folder.run(&format!(
            "probe connect4:6x7 44445 --metric distance --no-moves --json --threads 1 --time {time}"
        ))
    };
    let answer = probe("none").stdout;
    let [log] = &folder.names_in("searches")[..] else { panic!("no results are kept") };
    let (log, whole) = (format!("searches/{log}"), folder.text(&format!("searches/{log}")));
    assert_eq!(probe("1001ms").stdout, answer);
    let torn = whole.replace(" 0000", " 8000").replace("\"\n", "\"x\n");
    fs::write(folder.at(&log), &torn[..torn.len() - 3]).unwrap();
    assert_eq!(probe("none").stdout, answer);
}
