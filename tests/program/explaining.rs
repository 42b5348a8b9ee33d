//! `probe --why` and `--after`, and the answers for dominoes that need no table.

use std::ops::ControlFlow;

use serde_json::json;
use tablebase::game::{About, Game, Index, Spec, Visit, whole_number};
use tablebase::{Outcome, Prober, Remedy, Request, Result, Step, Tablebase};

use crate::support::Folder;

/// Take one counter, or take two and move again.
struct Again(u64);

impl Game for Again {
    type Position = u64;
    type Move = u64;
    const ABOUT: About = About::new("again:9", "4");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        spec.number("the heap", 0..=20).map(Self)
    }

    fn start(&self) -> u64 {
        self.0
    }

    fn moves(&self, heap: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        (1..=2.min(*heap)).try_for_each(|taken| visit(taken, &(heap - taken)))
    }

    fn keeps_turn(&self, _: &u64, taken: &u64) -> bool {
        *taken == 2
    }

    fn index(&self) -> Option<impl Index<u64> + 'static> {
        Some(0..self.0 + 1)
    }

    fn longest_play(&self) -> Option<u64> {
        Some(self.0)
    }

    fn parse(&self, text: &str) -> Result<u64> {
        whole_number(text, "the heap", 0..=self.0)
    }

    fn write(&self, heap: &u64) -> String {
        heap.to_string()
    }
}

fn why() -> Request {
    let mut request = Request::default();
    request.why = true;
    request
}

/// The outcome for whoever has just taken this turn.
fn outcome_of(prober: &Prober, turn: &[Step]) -> Outcome {
    let last = turn.last().unwrap();
    let outcome = prober.value(&last.position).unwrap().outcome;
    if last.keeps_turn { outcome } else { outcome.reversed() }
}

#[test]
fn every_defence_has_a_reply_that_keeps_the_outcome() {
    let folder = Folder::new();
    let tables = Tablebase::new(folder.path()).with_game::<Again>();
    let specs = "chomp:3x4 cram:2x4 cram:3x3,misere domineering:3x3 domineering:1x36 cram:1x40 \
        tictactoe:3x3 hackenbush:BRR+GB+BB row:8,15,3,7 knight:3x4 nim:3,4,5 again:7 again:8 again:9";
    for spec in specs.split(' ') {
        let prober = tables.open(spec).unwrap();
        let answer = prober.ask("start", &why()).unwrap();
        let why = answer.why.unwrap();
        let mut held = Outcome::Win;
        assert_eq!(why.turn.is_empty(), answer.outcome == Outcome::Loss, "{spec}");
        if !why.turn.is_empty() {
            held = outcome_of(&prober, &why.turn);
            assert_eq!(held, answer.outcome, "{spec}");
        }
        let defended = why.turn.last().map_or("start", |last| &last.position);
        for open in prober.probe(defended).unwrap().moves {
            assert!(why.defences.iter().any(|it| it.turn[0].name == open.name), "{spec}");
        }
        for defence in &why.defences {
            if defence.reply.is_empty() {
                assert_eq!(outcome_of(&prober, &defence.turn), held.reversed(), "{spec}");
                assert!(prober.probe(&defence.turn.last().unwrap().position).unwrap().finished);
                continue;
            }
            assert!([held, Outcome::Win].contains(&outcome_of(&prober, &defence.reply)), "{spec}");
            for turn in [&defence.turn, &defence.reply] {
                assert!(turn[..turn.len() - 1].iter().all(|step| step.keeps_turn), "{spec}");
            }
            assert!(!defence.turn.last().unwrap().keeps_turn, "{spec}");
        }
    }
}

#[test]
fn the_defences_keep_to_their_limits() {
    let folder = Folder::new();
    let mut request = why();
    request.most_bytes = 900;
    let error = Tablebase::new(folder.path()).open("chomp:3x4").unwrap().ask("start", &request);
    assert!(matches!(error.unwrap_err().remedy(), Some(Remedy::LeaveOut("why"))));
    folder.refuses("probe nim:9000,9000,1 --why --no-moves", 2, &["5000", "leave out --why"]);
    folder.rejects("probe knight-tour:3x4 --why", "does not apply");
}

#[test]
fn dominoes_are_shown_as_the_sum_of_their_parts() {
    let folder = Folder::new();
    let cram = folder.json("probe cram:2x7 ..x..../xxxxxxx --why");
    let part = |corner, game, position, value, nimber| json!({"corner": corner, "game": game, "position": position, "value": value, "nimber": nimber});
    let parts = [part("r1c1", "cram:1x2", "..", "*", 1), part("r1c4", "cram:1x4", "....", "*2", 2)];
    assert_eq!(cram["parts"], json!(parts));
    let text = folder.stdout("probe domineering:2x4 .x../.x.. --why");
    assert!(text.contains("the sum: 1 + {1|-1} = {2|0}"), "{text}");
    assert!(folder.json("probe cram:2x4,misere .x../.x.. --why").get("parts").is_none());
}

#[test]
fn moves_may_stand_for_a_position() {
    let folder = Folder::new();
    folder.save("moves", "from,to\nfirst place,second place\nsecond place,end\n");
    for (words, position) in [
        ("chomp:3x3 --after r2c2~r1c3", "2,1,1"),
        ("chomp:3x3 --after R2C2,~1~3", "2,1,1"),
        ("chomp:3x3 3,1,1 --after r1c3 r3c1", "2,1"),
        ("chomp:3x3 --after ~", "3,3,3"),
        ("domineering:2x2 --after r2c1-r1c1", "x./x.:h"),
        ("hackenbush:BRR+GB --after 4~3", "1,2:blue"),
        ("graph:moves --after second~place~end", "end"),
    ] {
        assert_eq!(folder.json(&format!("probe {words}"))["position"], position, "{words}");
    }
    let steps = &folder.json("probe chomp:2x2 --after r2c2")["after"];
    assert_eq!(*steps, json!([{"move": "r2c2", "position": "2,1"}]));
    folder.refuses("probe chomp:3x3 --after r2c2~r3c3", 2, &["move 2", "`3,1,1`", "`r1c2`"]);
    folder.rejects("probe chomp:1x2 --after r1c2~r1c1", "after the end");
}

#[test]
fn domineering_with_no_table_answers_from_its_values() {
    let folder = Folder::new();
    let strip = folder.json("probe domineering:1x36 start:h --line");
    assert_eq!((&strip["outcome"], &strip["source"]), (&json!("win"), &json!("theory")));

    // A 2x3 box, which is {2|-1/2}, and far from it a row of two, which is -1.
    let mut rows = vec!["x".repeat(12); 12];
    rows[0].replace_range(..3, "...");
    rows[1].replace_range(..3, "...");
    rows[11].replace_range(10.., "..");
    let position = rows.join("/");
    assert_eq!(folder.json(&format!("probe domineering:12x12 {position}"))["value"], "{1|-3/2}");
    let prober = Tablebase::new(folder.path()).open("domineering:12x12").unwrap();
    assert_eq!(prober.value(&position).unwrap().outcome, Outcome::Win);
    folder.refuses("probe domineering:6x6 --time 0", 1, &["generate domineering:6x6"]);
}

#[test]
fn a_cram_strip_is_dawsons_kayles() {
    let folder = Folder::new();
    let nimber = |game: &str| {
        folder.json(&format!("probe {game} --metric nimber --no-moves"))["nimber"].clone()
    };
    for length in [37, 52, 53, 999, 1000] {
        let expected = nimber(&format!("octal:{length},code=0.07"));
        assert_eq!(nimber(&format!("cram:1x{length}")), expected);
        assert_eq!(nimber(&format!("cram:{length}x1")), expected);
    }
    folder.rejects("probe cram:1x1001", "limited to 1000");
    folder.rejects("probe cram:2x37", "limited to 36");
}
