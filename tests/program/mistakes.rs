//! An author's ordinary mistakes, made in a small Dobutsu shogi: none may give a wrong answer.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, fs};

use serde_json::Value as Json;
use tablebase::game::{About, Game, Index, Key, Spec, Visit};
use tablebase::{Error, ErrorKind, Event, Outcome, Remedy, Result, Tablebase, self_test};
use tempfile::{TempDir, tempdir};

use crate::support::text;

thread_local! {
    /// The edit to the source of the games that this thread makes.
    static EDIT: Cell<&'static str> = const { Cell::new("") };
}

/// Squares run from the mover's own rank, three to a rank.
const HAND: u8 = 12;
/// Added to the square of a piece that is the opponent's.
const THEIRS: u8 = 13;

/// The mover's lion, the other lion, a chick and a giraffe. A lion in the hand has been taken.
type Pieces = [u8; 4];

#[derive(Clone)]
struct Shogi {
    pieces: usize,
    numbering: &'static str,
    edit: &'static str,
}

impl Shogi {
    /// The squares that a piece steps to. With `forward` at -1, those that it steps from.
    fn steps(&self, piece: usize, from: u8, forward: i8) -> impl Iterator<Item = u8> + use<> {
        let steps: &[(i8, i8)] = match (piece, self.edit) {
            (2, "chicks go back") => &[(1, 0), (-1, 0)],
            (2, _) => &[(1, 0)],
            (3, _) => &[(1, 0), (-1, 0), (0, 1), (0, -1)],
            _ => &[(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)],
        };
        steps.iter().filter_map(move |(up, across)| {
            let (rank, file) = (from as i8 / 3 + up * forward, from as i8 % 3 + across);
            ((0..4).contains(&rank) && (0..3).contains(&file)).then_some((3 * rank + file) as u8)
        })
    }

    fn mapped(&self, pieces: &Pieces, square: impl Fn(u8) -> u8) -> Pieces {
        pieces
            .map(|it| if it % THEIRS == HAND { it } else { it - it % THEIRS + square(it % THEIRS) })
    }

    /// As the other player sees them.
    fn turned(&self, pieces: &Pieces) -> Pieces {
        let mut turned = self.mapped(pieces, |square| 11 - square);
        turned[..self.pieces].iter_mut().for_each(|it| *it = (*it + THEIRS) % (2 * THEIRS));
        turned.swap(0, 1);
        turned
    }

    fn on(&self, pieces: &Pieces, square: u8) -> Option<usize> {
        pieces.iter().position(|it| it % THEIRS == square)
    }

    fn may_drop(&self, piece: usize, to: u8) -> bool {
        !(self.edit == "no chick is dropped on the last rank" && piece == 2 && to >= 9)
    }
}

impl Game for Shogi {
    type Position = Pieces;
    type Move = ();
    const ABOUT: About = About::new("shogi:3", "start");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let pieces = spec.number("the pieces", 3..=4)? as usize;
        let numbering = ["keyed", "indexed"].into_iter().find(|it| spec.flag(it)).unwrap_or("");
        Ok(Self { pieces, numbering, edit: EDIT.get() })
    }

    fn start(&self) -> Pieces {
        [1, THEIRS + 10, 4, if self.pieces == 4 { THEIRS + 9 } else { HAND }]
    }

    fn moves(&self, pieces: &Pieces, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        assert!(self.edit != "a panic" || *pieces != [1, 23, HAND, HAND], "out of bounds");
        let mut reached = Vec::new();
        for piece in (0..self.pieces).filter(|&it| pieces[it] < THEIRS && pieces[0] != HAND) {
            let is_free = |&to: &u8| self.on(pieces, to).is_none() && self.may_drop(piece, to);
            let targets: Vec<u8> = match pieces[piece] {
                HAND => (0..12).filter(is_free).collect(),
                from => self.steps(piece, from, 1).collect(),
            };
            for to in targets {
                let mut after = *pieces;
                match self.on(pieces, to) {
                    Some(own) if pieces[own] < THEIRS => continue,
                    Some(taken) => after[taken] = if taken == 1 { THEIRS + HAND } else { HAND },
                    None => {}
                }
                after[piece] = to;
                reached.push(self.turned(&after));
            }
        }
        if self.edit == "another order and notation" {
            reached.reverse();
        }
        reached.iter().try_for_each(|it| visit((), it))
    }

    fn ending(&self, pieces: &Pieces) -> Outcome {
        let is_spared =
            self.edit == "a lion taken on the first rank draws" && pieces[1] < THEIRS + 3;
        if is_spared { Outcome::Draw } else { Outcome::Loss }
    }

    fn symmetries(&self, pieces: &Pieces, mut visit: impl FnMut(&Pieces)) {
        let mirrored = self.mapped(pieces, |it| it - it % 3 + 2 - it % 3);
        match self.edit {
            "upside down" => visit(&self.mapped(pieces, |it| 11 - it)),
            _ => visit(&mirrored),
        }
    }

    fn is_finished(&self, pieces: &Pieces) -> bool {
        let is_early = self.edit == "finished too early" && pieces[2] == HAND;
        is_early || self.moves(pieces, |(), _: &_| ControlFlow::Break(())).is_continue()
    }

    fn unmoves(&self, pieces: &Pieces, mut visit: impl FnMut(&Pieces)) {
        let after = self.turned(pieces);
        for piece in (0..self.pieces).filter(|&it| after[it] < HAND) {
            let (to, mut before) = (after[piece], after);
            let is_lion_taken = after[1] == THEIRS + HAND;
            if piece > 1 && !is_lion_taken && self.edit != "no un-drops" && self.may_drop(piece, to)
            {
                before[piece] = HAND;
                visit(&before);
            }
            let backward = (self.edit == "extra un-moves").then(|| self.steps(piece, to, 1));
            let sources = self.steps(piece, to, -1).chain(backward.into_iter().flatten());
            for from in sources.filter(|&from| self.on(&after, from).is_none()) {
                before[piece] = from;
                let in_hand = (2..self.pieces).filter(|&it| after[it] == HAND).map(Some);
                let taken =
                    if is_lion_taken { vec![Some(1)] } else { in_hand.chain([None]).collect() };
                for taken in taken {
                    let mut before = before;
                    taken.inspect(|&taken| before[taken] = THEIRS + to);
                    visit(&before);
                }
            }
        }
    }

    fn key(&self) -> Option<impl Key<Pieces> + 'static> {
        let pack = |pieces: &Pieces| u64::from(u32::from_be_bytes(*pieces));
        (self.numbering == "keyed").then_some((pack, |key: u64| (key as u32).to_be_bytes()))
    }

    fn index(&self) -> Option<impl Index<Pieces> + 'static> {
        (self.numbering == "indexed").then(|| self.clone())
    }

    fn parse(&self, text: &str) -> Result<Pieces> {
        let squares = text.split([',', ' ']).map(|it| it.parse().ok()).collect::<Option<Vec<u8>>>();
        squares.and_then(|it| it.try_into().ok()).ok_or(Error::bad_input("it needs four squares"))
    }

    fn write(&self, pieces: &Pieces) -> String {
        let is_other = self.edit == "another order and notation" && !self.numbering.is_empty();
        pieces.map(|it| it.to_string()).join(if is_other { " " } else { "," })
    }
}

impl Index<Pieces> for Shogi {
    fn slots(&self) -> u64 {
        13 * 12 * 26_u64.pow(self.pieces as u32 - 2)
    }

    fn slot(&self, pieces: &Pieces) -> Option<u64> {
        let others = pieces[2..self.pieces].iter().rfold(0, |rest, &it| 26 * rest + u64::from(it));
        Some((others * 12 + u64::from(pieces[1] - THEIRS)) * 13 + u64::from(pieces[0]))
    }

    fn position(&self, slot: u64) -> Option<Pieces> {
        let giraffe = if self.pieces == 4 { slot / 156 / 26 } else { HAND.into() };
        let pieces = [slot % 13, 13 + slot / 13 % 12, slot / 156 % 26, giraffe].map(|it| it as u8);
        let is_alone = |nth: usize| {
            pieces[nth] % THEIRS == HAND || self.on(&pieces, pieces[nth] % THEIRS) == Some(nth)
        };
        (0..4).all(is_alone).then_some(pieces)
    }
}

const SPECS: [&str; 3] = ["shogi:3", "shogi:3,keyed", "shogi:3,indexed"];
/// The last changes some moves and no value.
const CHANGES: [&str; 3] = [
    "chicks go back",
    "a lion taken on the first rank draws",
    "no chick is dropped on the last rank",
];

fn edited(edit: &'static str, folder: &TempDir) -> Tablebase {
    EDIT.set(edit);
    Tablebase::new(folder.path()).with_game::<Shogi>()
}

fn probe(tables: &Tablebase, spec: &str) -> Result<Outcome> {
    Ok(tables.open(spec)?.probe("start")?.outcome)
}

/// Takes the fingerprint out of a table, as in those of the first releases.
fn without_fingerprint(file: &str) {
    let mut bytes = fs::read(file).unwrap();
    let mut header: Json = serde_json::from_slice(&bytes[12..1016]).unwrap();
    header.as_object_mut().unwrap().remove("rules_fingerprint").unwrap();
    bytes[12..1016].copy_from_slice(format!("{:1004}", header.to_string()).as_bytes());
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..1016]);
    bytes[1016..1024].copy_from_slice(&checksum.to_le_bytes());
    fs::write(file, bytes).unwrap();
}

#[test]
fn a_wrong_shortcut_stores_nothing_and_is_named_with_a_position() {
    let folder = tempdir().unwrap();
    for (edit, cause) in [
        ("upside down", "`symmetries` gives"),
        ("no un-drops", "is not among its `unmoves`"),
        ("extra un-moves", "is among the `unmoves` of"),
        ("finished too early", "`is_finished` and `moves` disagree"),
    ] {
        let tables = edited(edit, &folder);
        for spec in SPECS {
            // A probe with no table solves the game on the spot.
            for fault in [tables.generate(spec).unwrap_err(), probe(&tables, spec).unwrap_err()] {
                let fault = fault.to_string();
                assert!(fault.contains(cause) && fault.contains(",12`"), "{spec}: {fault}");
            }
            assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{spec}, {edit}");
        }
    }
}

#[test]
fn a_table_of_other_rules_is_refused_with_or_without_a_fingerprint() {
    for (spec, is_old) in SPECS.into_iter().flat_map(|spec| [(spec, false), (spec, true)]) {
        let folder = tempdir().unwrap();
        let file = edited("", &folder).generate(spec).unwrap().file;
        if is_old {
            without_fingerprint(&file);
        }
        probe(&edited("another order and notation", &folder), spec).unwrap();
        let (bytes, tables) = (fs::read(&file).unwrap(), edited(CHANGES[0], &folder));
        let mut refusals =
            vec![tables.generate(spec).unwrap_err(), tables.verify(spec).unwrap_err()];
        let changes = CHANGES[..if is_old { 2 } else { 3 }].iter();
        refusals.extend(changes.map(|it| probe(&edited(it, &folder), spec).unwrap_err()));
        for refusal in refusals {
            assert_eq!(refusal.kind(), ErrorKind::Damaged, "{spec}: {refusal}");
            assert!(refusal.reason().contains("rules have changed"), "{spec}: {refusal}");
            assert_eq!(refusal.remedy(), Some(&Remedy::Regenerate));
        }
        assert!(fs::read(&file).unwrap() == bytes);
        let tables = edited(CHANGES[0], &folder).force(true);
        tables.generate(spec).and_then(|_| probe(&tables, spec)).unwrap();
    }
}

#[test]
fn a_wrong_old_table_is_blamed_on_the_method_at_fault() {
    let (folder, spec) = (tempdir().unwrap(), "shogi:3,indexed");
    without_fingerprint(&edited("", &folder).generate(spec).unwrap().file);
    let fault = edited("upside down", &folder).verify(spec).unwrap_err().to_string();
    for part in ["The file is sound", "`symmetries` gives", "it has position ", " as a "] {
        assert!(fault.contains(part) && !fault.contains("code"), "{fault}");
    }
}

/// Stored tables hold these, so they must never change.
#[test]
fn fingerprints_are_stable() {
    let folder = tempdir().unwrap();
    let fingerprints = SPECS.map(|spec| {
        let bytes = fs::read(edited("", &folder).generate(spec).unwrap().file).unwrap();
        serde_json::from_slice::<Json>(&bytes[12..1016]).unwrap()["rules_fingerprint"].take()
    });
    let known = [
        ["bf504add53896b08", "38d8c31ae4601218"],
        ["5aa9110cc1d0a525", "5112f675f17f9faa"],
        ["8dbf24f9910d4a42", "0a2cd1a70fb28bf3"],
    ];
    assert_eq!(fingerprints, known.map(Json::from));
}

#[test]
fn an_unfinished_run_of_other_rules_is_kept_and_refused() {
    let (folder, spec) = (tempdir().unwrap(), "shogi:3,keyed");
    let (stop, partial) = (Arc::new(AtomicBool::new(false)), "shogi_3,keyed.outcome.tb.partial");
    let table = edited("", &folder).cancel_on(stop.clone()).table(spec).unwrap();
    let stopped =
        table.generate(None, |it| stop.store(matches!(it, Event::Progress { .. }), Relaxed));
    assert_eq!(stopped.err().map(|it| it.kind()), Some(ErrorKind::Cancelled));
    let keys = || fs::read(folder.path().join(partial).join("keys")).unwrap();
    let (found, tables) = (keys(), edited(CHANGES[0], &folder));
    let refusal = tables.generate(spec).unwrap_err();
    assert!(refusal.reason().contains("under other rules"), "{refusal}");
    assert!(refusal.remedy() == Some(&Remedy::Force) && keys() == found);
    tables.clone().force(true).generate(spec).and_then(|_| tables.verify(spec)).unwrap();
}

#[test]
fn the_game_without_edits_passes_the_self_test() {
    EDIT.set("");
    self_test::<Shogi>("shogi:3,indexed").unwrap();
}

#[test]
fn a_panic_names_the_position() {
    const IS_CHILD: &str = "TABLEBASE_TEST_PANICS";
    if env::var_os(IS_CHILD).is_some() {
        edited("a panic", &tempdir().unwrap()).generate("shogi:3,indexed").unwrap();
        return;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child.arg("mistakes::a_panic_names_the_position").env(IS_CHILD, "1").output();
    let said = text(&output.unwrap().stderr);
    assert!(said.contains("panicked at the position \"1,23,12,12\""), "{said}");
}
