//! `verify` on tables whose checksums are right and whose content is not.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::check::{Checks, verify};
use super::findings::Findings;
use super::plain::PlainCheck;
use super::receipt::Sampling;
use crate::bits::{Vector, VectorWidth, words_mut};
use crate::error::{ErrorKind, Result};
use crate::game::{About, Game, Metric, Outcome, Spec, Visit};
use crate::games::tests::model;
use crate::generate::{Settings, solve_in_memory};
use crate::metric::Counts;
use crate::model::{Finding, FullCheck};
use crate::progress::{Cancel, Event};
use crate::store::GameTable;
use crate::sys::thread_pool;
use crate::table::Decoded;
use crate::table::{
    Coder, Layout, Medium, STRIPE_SLOTS, Section, SectionBytes, Storage, Stripe, Table, TableFile,
    TableWriter,
};

/// A layout with the choices that a table's writer made.
struct AsStored<'a>(&'a dyn Layout, &'a TableFile);

impl Layout for AsStored<'_> {
    fn slots(&self) -> u64 {
        self.0.slots()
    }

    fn block_slots(&self) -> usize {
        STRIPE_SLOTS.min(self.1.header().block_slots as usize)
    }

    fn storage(&self) -> Storage {
        let header = self.1.header();
        Storage {
            format: header.format,
            lookahead: header.lookahead,
            is_joined: header.block_slots > STRIPE_SLOTS as u64,
            ..Storage::QUICKEST
        }
    }

    fn has_unstored_slots(&self) -> bool {
        self.0.has_unstored_slots()
    }

    fn mark_stored(&self, width: VectorWidth, first: u64, mask: &mut [Vector]) -> Result<()> {
        self.0.mark_stored(width, first, mask)
    }
}

/// The table written again with good checksums and digest, after flipping a slot's bit in a plane.
pub(crate) fn forged(
    codes: &Table,
    layout: &dyn Layout,
    counts: Counts,
    flipped: Option<(u64, usize)>,
) -> Arc<TableFile> {
    let (file, header, medium) = (codes.file(), codes.file().header(), Medium::memory());
    let layout = &AsStored(layout, file);
    let content = |(number, &length)| Section::open(file, number).unwrap().read(0, length).unwrap();
    let sections = Vec::from_iter(header.sections.iter().enumerate().map(content));
    let sections = Vec::from_iter(sections.iter().map(|it| SectionBytes::Slice(it)));
    let mut writer = TableWriter::new(&medium, header.identity.clone(), layout, &sections).unwrap();
    let mut coder = Coder::new(VectorWidth::widest());
    for number in 0..header.slots.div_ceil(STRIPE_SLOTS as u64) {
        let (mut values, mut bytes) = (codes.stripe(number).unwrap(), Vec::new());
        if let Some((slot, plane)) = flipped.filter(|it| it.0 / STRIPE_SLOTS as u64 == number) {
            let place = slot as usize % STRIPE_SLOTS;
            words_mut(values.plane_mut(plane))[place / 64] ^= 1 << (place % 64);
        }
        Stripe::encode(&mut coder, layout, number, &mut values, &mut bytes).unwrap();
        writer.push(Stripe { number, bytes: &bytes }).unwrap();
    }
    writer.finish(counts).unwrap();
    TableFile::new(Box::new(medium.into_bytes().unwrap()), "forged".to_owned()).unwrap()
}

/// The stored values and the counts of a check that must find nothing wrong.
pub(crate) fn sum_of_parts(check: &dyn FullCheck) -> (u64, Counts) {
    (0..check.parts()).fold((0, Counts::default()), |sum, part| match check.check(part).unwrap() {
        Finding::Sound { stored, counts } => (sum.0 + stored, sum.1 + counts),
        wrong => panic!("{wrong:?} in part {part}"),
    })
}

fn solved(spec: &str, metric: Metric) -> GameTable {
    solve_in_memory(&model(spec), metric).unwrap()
}

fn bulk_check(table: &GameTable) -> Result<Box<dyn FullCheck + '_>> {
    table.game.bulk_check.as_ref().unwrap().check(table.holder())
}

/// The message with which `verify` refuses a forgery of the table.
fn refusal(
    table: &GameTable,
    (counts, flipped): (Counts, Option<(u64, usize)>),
    positions: Option<u64>,
) -> String {
    let file = forged(&table.codes, &*table.index.layout(), counts, flipped);
    let forgery = GameTable::new(&table.game, table.metric, file).unwrap();
    let settings = Settings { threads: 2, ..Settings::default() };
    let checks = Checks { sampling: Sampling { positions, seed: 1 }, settings, witness: None };
    let error = verify(&forgery, &checks, &|_| ()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Damaged);
    error.to_string()
}

/// Plants one wrong bit at a time, in random stored slots. The message must name a position, and so
/// not come from the counts, which a wrong kernel would have got wrong too.
fn planted_values_are_caught(tables: &[(&str, Metric)]) {
    let mut random = fastrand::Rng::with_seed(5);
    for &(spec, metric) in tables {
        let table = solved(spec, metric);
        let (header, index) = (table.codes.file().header(), &table.index);
        for plane in [0, 0, 0, 0, 1, header.width.into()] {
            let position = |_| index.position(random.u64(..index.slots())).unwrap();
            let slot = (0..).filter_map(position).find_map(|it| index.stored_slot(&it).unwrap());
            let message = refusal(&table, (header.counts, slot.zip(Some(plane))), None);
            assert!(message.contains(" position "), "{spec} by {metric}, {slot:?}: {message}");
        }
    }
}

#[test]
fn one_wrong_value_is_caught_in_the_table_of_every_kernel() {
    use Metric::{Distance, Nimber, Outcome};
    planted_values_are_caught(&[
        ("chomp:8x9", Outcome),
        ("chomp:30x3", Outcome),
        ("chomp:5x6", Nimber),
        ("chomp:5x6", Distance),
        ("chomp:5x6,misere", Outcome),
    ]);
    planted_values_are_caught(&[("chomp:2x3x3", Outcome), ("chomp:2x2x3,misere", Nimber)]);
    planted_values_are_caught(&[
        ("cram:4x4", Outcome),
        ("cram:3x5,misere", Outcome),
        ("domineering:4x4", Outcome),
        ("cram:3x5,torus", Outcome),
        ("cram:3x4", Nimber),
        ("cram:3x4", Distance),
        ("cram:3x4,reachable", Outcome),
        ("cram:4x4,misere,reachable", Nimber),
        ("cram:3x5,reachable", Distance),
    ]);
    planted_values_are_caught(&[
        ("knight:3x3", Outcome),
        ("knight:3x4", Nimber),
        ("knight-tour:3x3", Outcome),
    ]);
    planted_values_are_caught(&[
        ("tictactoe:3x3", Outcome),
        ("tictactoe:3x3,misere", Distance),
        ("tictactoe:3x4,line=3", Outcome),
        ("tictactoe:2x4,line=3,misere", Distance),
    ]);
    planted_values_are_caught(&[("divisor:500", Outcome)]);
    planted_values_are_caught(&[("hackenbush:BRRGB+GGB", Outcome)]);
    planted_values_are_caught(&[("coins:30", Outcome)]);
    planted_values_are_caught(&[("octal:60,code=0.77", Nimber), ("kayles:12,misere", Outcome)]);
    planted_values_are_caught(&[("triangle:7", Distance)]);
    planted_values_are_caught(&[("connect4:3x3", Outcome)]);
}

#[test]
fn checks_in_bulk_find_what_the_plain_check_does() {
    fn compare(specs: &[&str]) {
        let has = |&(spec, metric): &(&str, _)| model(spec).refusal(metric).is_none();
        let tables = specs.iter().flat_map(|&spec| Metric::ALL.iter().map(move |&it| (spec, it)));
        for (spec, metric) in tables.filter(has) {
            let table = &solved(spec, metric);
            let mut bulk = bulk_check(table).expect(spec);
            let plain = PlainCheck::new(table, u64::MAX);
            bulk.decoded().into_iter().for_each(|it| it.clone_from(&plain.decoded));
            assert_eq!(sum_of_parts(&*bulk), sum_of_parts(&plain), "{spec} by {metric}");
        }
    }
    compare(&["chomp:1x1", "chomp:1x100", "chomp:2x100", "chomp:14x4", "chomp:8x8"]);
    compare(&["chomp:1x1,misere", "chomp:7x8,misere"]);
    compare(&["cram:1x1", "cram:1x13", "cram:3x3", "cram:4x4", "cram:5x3,misere"]);
    compare(&["domineering:2x2", "domineering:3x4", "domineering:4x4"]);
    compare(&[
        "cram:3x5,torus",
        "cram:3x4,cylinder,misere",
        "domineering:4x4,shape=x..x/..../..../x..x,misere",
    ]);
    compare(&[
        "packing:examples/trominoes.txt",
        "packing:tests/data/packing.txt",
        "packing:tests/data/partizan-packing.txt",
    ]);
    compare(&["cram:1x1,reachable", "cram:1x2,reachable", "cram:2x2,misere,reachable"]);
    compare(&["cram:4x4,reachable", "cram:3x5,misere,reachable", "cram:3x6,reachable"]);
    compare(&[
        "knight:1x1",
        "knight:3x3",
        "knight:3x4,misere",
        "knight-tour:1x1",
        "knight-tour:3x4",
    ]);
    compare(&[
        "tictactoe:1x1",
        "tictactoe:2x3,line=3",
        "tictactoe:2x2,misere",
        "tictactoe:1x5,line=1",
    ]);
    compare(&["tictactoe:3x3", "tictactoe:3x3,misere", "tictactoe:2x5,line=3"]);
}

#[test]
fn a_wrong_start_is_named_by_a_full_check_and_by_a_sample() {
    for (metric, plane) in [(Metric::Outcome, 0), (Metric::Nimber, 1), (Metric::Distance, 3)] {
        // The start has no parents, so it is the only position that can be found wrong.
        let table = solved("cram:3x4", metric);
        let slot = table.index.stored_slot(&table.game.rules.start()).unwrap();
        for sample in [None, Some(50_000)] {
            let counts = table.codes.file().header().counts;
            let message = refusal(&table, (counts, slot.zip(Some(plane))), sample);
            assert!(message.contains("position ..../..../.... as a"), "{message}");
        }
    }
}

#[test]
fn a_ring_of_false_wins_passes_a_sample_and_not_a_full_check() {
    /// Two positions, each with a move to the other.
    struct Ring;

    impl Game for Ring {
        type Position = bool;
        type Move = ();
        const ABOUT: About = About::new("ring", "false");

        fn from_spec(_: &mut Spec) -> Result<Self> {
            Ok(Self)
        }

        fn start(&self) -> bool {
            false
        }

        fn moves(&self, position: &bool, mut visit: impl Visit<Self>) -> ControlFlow<()> {
            visit((), &!position)
        }

        fn parse(&self, text: &str) -> Result<bool> {
            Ok(text == "true")
        }

        fn write(&self, position: &bool) -> String {
            position.to_string()
        }
    }

    struct Two;

    impl Layout for Two {
        fn slots(&self) -> u64 {
            2
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let tables = crate::Tablebase::new(folder.path()).with_game::<Ring>();
    let path = std::path::PathBuf::from(tables.generate("ring").unwrap().file);
    tables.verify("ring").unwrap();
    let (mut file, mut bytes) = (TableFile::open_unmapped(&path).unwrap().unwrap(), Vec::new());
    for flipped in [(0, 1), (1, 1), (1, 0)] {
        file = forged(
            &Table::new(file, Arc::new(Two)).unwrap(),
            &Two,
            Counts::decided(2, 1),
            Some(flipped),
        );
    }
    file.stream(|piece| Ok(bytes.write_all(piece)?)).unwrap();
    std::fs::write(&path, bytes).unwrap();
    tables.table("ring").unwrap().verify(Sampling::random(100, 1), |_| ()).unwrap();
    let refusal = tables.verify("ring").unwrap_err().to_string();
    assert!(refusal.contains("as a win, but the moves make that a draw"), "{refusal}");
}

#[test]
fn wrong_counts_are_caught() {
    let table = solved("cram:3x4", Metric::Outcome);
    let counts = table.codes.file().header().counts + Outcome::Loss.counted(1);
    assert!(refusal(&table, (counts, None), None).contains("its header counts"));
}

#[test]
fn values_read_the_same_with_any_room() {
    for (spec, metric) in [("cram:4x5", Metric::Nimber), ("chomp:2x500", Metric::Distance)] {
        let table = solved(spec, metric);
        let decoded = [0, 1 << 16, u64::MAX].map(|room| Decoded::new(&table.codes, room));
        for slot in (0..table.index.slots()).step_by(997) {
            let value = table.codes.get(slot).unwrap();
            assert_eq!(decoded.each_ref().map(|it| it.get(slot).unwrap()), [value; 3]);
        }
    }
}

/// Notes the parts that are checked, and sets `cancel` at part `last`.
struct Interrupted<'a> {
    check: &'a dyn FullCheck,
    checked: Mutex<Vec<u64>>,
    last: u64,
    cancel: Arc<AtomicBool>,
}

impl FullCheck for Interrupted<'_> {
    fn parts(&self) -> u64 {
        self.check.parts()
    }

    fn first_slot(&self, part: u64) -> u64 {
        self.check.first_slot(part)
    }

    fn part_bytes(&self) -> u64 {
        0
    }

    fn check(&self, part: u64) -> Result<Finding> {
        self.checked.lock().push(part);
        self.cancel.store(part == self.last, Relaxed);
        self.check.check(part)
    }
}

#[test]
fn a_full_check_goes_on_where_it_stopped_if_the_file_is_the_same() {
    let (folder, table) = (tempfile::tempdir().unwrap(), &solved("chomp:9x9", Metric::Outcome));
    let bulk = bulk_check(table).unwrap();
    let plain = PlainCheck::new(table, 0);
    let run = |sha256: &str, last: u64| {
        let check =
            Interrupted { check: &*bulk, checked: vec![].into(), last, cancel: Arc::default() };
        let settings =
            Settings { cancel: Cancel(Some(check.cancel.clone())), ..Settings::default() };
        let (place, pool) = ((sha256, Some(folder.path().join("t.tb"))), thread_pool(1).unwrap());
        let stored = Findings::new(&table.codes, &check, &plain).gather(
            place,
            &settings,
            &pool,
            &|_: Event| (),
        );
        (stored.map_err(|error| error.kind()), check.checked.into_inner())
    };
    assert_eq!(run("one", 2), (Err(ErrorKind::Cancelled), vec![0, 1, 2]));
    assert_eq!(run("other", 4), (Err(ErrorKind::Cancelled), vec![0, 1, 2, 3, 4]));
    assert_eq!(run("other", u64::MAX), (Ok(Some(48_619)), Vec::from_iter(5..bulk.parts())));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
