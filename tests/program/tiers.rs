//! The solver for any game, on random games with every mix of the optional methods, against the
//! definition of a value.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use tablebase::game::{About, Game, Index, Key, Spec, Visit, whole_number};
use tablebase::{ErrorKind, Metric, Outcome, Result, Tablebase, self_test};
use tempfile::tempdir;

use crate::support::{Folder, text, verify_sample, work_files};

const TIERS: u32 = 6;
/// The room that a fault is planted in.
const FAULTY: u32 = 77;

/// Set when a game with `stops` makes its first move in a late tier.
static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static MOVES_MADE_AT_THE_START: AtomicU32 = AtomicU32::new(0);
/// The version of a game with `versioned`.
static VERSION: AtomicU32 = AtomicU32::new(0);

/// Where it leads, and whether it keeps the turn.
type Door = (u32, bool);

/// Rooms joined by random doors. Each has a twin, numbered one apart, with the twins of its doors.
#[derive(Clone, Default)]
struct Maze {
    rooms: u32,
    options: Vec<&'static str>,
    /// Those of the start and its twin, which are too many to draw each time.
    first_doors: Arc<OnceLock<[Vec<Door>; 2]>>,
    /// For each room, those with a door to it.
    doors_in: Arc<OnceLock<Vec<Vec<u32>>>>,
}

impl Maze {
    fn has(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    fn tier_size(&self) -> u32 {
        self.rooms / TIERS
    }

    fn doors(&self, room: u32) -> Cow<'_, [Door]> {
        let first = || self.first_doors.get_or_init(|| [0, 1].map(|room| self.drawn_doors(room)));
        if room < 2 {
            Cow::Borrowed(&first()[room as usize])
        } else {
            self.drawn_doors(room).into()
        }
    }

    fn drawn_doors(&self, room: u32) -> Vec<Door> {
        let mut random = fastrand::Rng::with_seed((room / 2).into());
        let tier_start = room - room % self.tier_size();
        let least = match () {
            () if self.has("cycles") => tier_start,
            () if self.has("inner") => (room | 1) + 1,
            () => tier_start + self.tier_size(),
        };
        let most = self.rooms.min(tier_start + 3 * self.tier_size());
        let count = if room < 2 { self.rooms / 4 } else { random.u32(..6) };
        let keeps = self.has("keeps");
        let mut door = |_| (random.u32(least..most) ^ room & 1, random.u8(..4) == 0 && keeps);
        let mut doors: Vec<_> = (0..count).filter(|_| least < most).map(&mut door).collect();
        doors.extend((room < 2).then_some((FAULTY ^ room, false)));
        doors.extend((room / 2 == FAULTY / 2 && self.has("falls")).then_some((room & 1, false)));
        doors
    }
}

impl Game for Maze {
    type Position = u32;
    type Move = bool;
    const ABOUT: About = About::new("maze:240", "0");

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let rooms = spec.number("the rooms", 240..=10_000_000)? as u32;
        let known = "keyed indexed tiered inner cycles unmoves keeps twins orthodox falls clashes \
                     forgets invents stops versioned unfinished ending bounded split omits \
                     all_inner few_inner";
        let options = known.split(' ').filter(|option| spec.flag(option)).collect();
        Ok(Self { rooms, options, ..Maze::default() })
    }

    fn start(&self) -> u32 {
        0
    }

    fn moves(&self, &room: &u32, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        self.doors(room).iter().try_for_each(|&(to, keeps_turn)| visit(keeps_turn, &to))
    }

    fn parse(&self, text: &str) -> Result<u32> {
        Ok(whole_number(text, "the room", 0..=u64::from(self.rooms) - 1)? as u32)
    }

    fn write(&self, room: &u32) -> String {
        room.to_string()
    }

    fn ending(&self, room: &u32) -> Outcome {
        assert!(self.doors(*room).is_empty(), "the game goes on");
        let kind = if self.has("orthodox") { 0 } else { room / 2 % 5 };
        [Outcome::Loss, Outcome::Win, Outcome::Loss, Outcome::Draw, Outcome::Loss][kind as usize]
    }

    fn keeps_turn(&self, _: &u32, &keeps_turn: &bool) -> bool {
        keeps_turn
    }

    fn longest_play(&self) -> Option<u64> {
        self.has("bounded").then_some(self.rooms.into())
    }

    fn version(&self) -> u32 {
        if self.has("versioned") { VERSION.load(Relaxed) } else { 0 }
    }

    fn symmetries(&self, room: &u32, mut visit: impl FnMut(&u32)) {
        if self.has("twins") {
            visit(&(room ^ 1));
        }
    }

    fn key(&self) -> Option<impl Key<u32> + 'static> {
        // An odd factor scatters the keys, and the low half keeps the room.
        let (clashes, stops, late) = (self.has("clashes"), self.has("stops"), 4 * self.tier_size());
        let pack = move |&room: &u32| {
            let room = if clashes && room == FAULTY { 0 } else { room };
            u128::from(room.wrapping_mul(0x9e37_79b1)) << 80 | u128::from(room)
        };
        let unpack = move |key: u128| {
            if stops && key as u32 == 0 {
                MOVES_MADE_AT_THE_START.fetch_add(1, Relaxed);
            } else if stops && key as u32 >= late + late / 4 {
                STOP.get().inspect(|stop| stop.store(true, Relaxed));
            }
            key as u32
        };
        self.has("keyed").then_some((pack, unpack))
    }

    fn tier(&self, room: &u32) -> u32 {
        if self.has("tiered") { 10 * (room / self.tier_size()) } else { 0 }
    }

    fn unmoves(&self, &room: &u32, mut visit: impl FnMut(&u32)) {
        if !self.has("unmoves") || self.has("forgets") && room == FAULTY {
            return;
        }
        let doors_in = self.doors_in.get_or_init(|| {
            let mut doors_in = vec![Vec::new(); self.rooms as usize];
            for from in 0..self.rooms {
                self.doors(from).iter().for_each(|&(to, _)| doors_in[to as usize].push(from));
            }
            doors_in
        });
        doors_in[room as usize].iter().for_each(&mut visit);
        if self.has("invents") && room == FAULTY {
            (0..self.rooms).for_each(|parent| visit(&parent));
        }
    }

    fn split_moves(
        &self,
        &room: &u32,
        are_inner: bool,
        mut visit: impl Visit<Self>,
    ) -> ControlFlow<()> {
        if !self.has("split") {
            return if are_inner { ControlFlow::Continue(()) } else { self.moves(&room, visit) };
        }
        let starts = self.tiers();
        let tier = |room: u32| match () {
            () if self.has("indexed") => {
                self.slot(&room).map(|slot| starts.partition_point(|&it| it <= slot) as u32)
            }
            () => Some(if self.has("keyed") { self.tier(&room) } else { 0 }),
        };
        let is_inner = |&(to, keeps_turn): &(u32, bool)| match () {
            () if room == FAULTY && self.has("all_inner") => true,
            () if room == FAULTY && self.has("few_inner") => false,
            () => !keeps_turn && tier(to) == tier(room),
        };
        let doors = self.doors(room);
        let doors = doors.iter().copied().skip((room == FAULTY && self.has("omits")).into());
        // It never stops early, which must do no harm.
        doors.filter(|it| is_inner(it) == are_inner).for_each(|(to, keeps)| _ = visit(keeps, &to));
        ControlFlow::Continue(())
    }

    fn index(&self) -> Option<impl Index<u32> + 'static> {
        self.has("indexed").then(|| self.clone())
    }
}

impl Index<u32> for Maze {
    fn slots(&self) -> u64 {
        self.rooms.into()
    }

    fn slot(&self, &room: &u32) -> Option<u64> {
        let is_left_out = self.has("unfinished") && self.doors(room).is_empty();
        (!is_left_out).then_some(if self.has("clashes") && room == FAULTY {
            0
        } else {
            room.into()
        })
    }

    fn position(&self, slot: u64) -> Option<u32> {
        Some(slot as u32).filter(|&room| !self.has("unfinished") || !self.doors(room).is_empty())
    }

    fn tiers(&self) -> Vec<u64> {
        if self.has("ending") {
            return vec![0, (4 * self.tier_size()).into(), (5 * self.tier_size()).into()];
        }
        let tiers = if self.has("tiered") { TIERS } else { 1 };
        (0..tiers).map(|tier| (tier * self.tier_size()).into()).collect()
    }
}

/// Round `distance` decides what the earlier rounds force.
fn by_definition(maze: &Maze) -> Vec<(Outcome, Option<u64>)> {
    let doors: Vec<_> = (0..maze.rooms).map(|room| maze.doors(room)).collect();
    let mut values = vec![(Outcome::Draw, None); doors.len()];
    for distance in 0.. {
        let worth = |&(to, keeps_turn): &(u32, bool)| {
            let (outcome, _): (Outcome, _) = values[to as usize];
            if keeps_turn { outcome } else { outcome.reversed() }
        };
        let decide = |(room, doors): (u32, &Cow<[_]>)| {
            let outcome = match values[room as usize] {
                old @ (Outcome::Win | Outcome::Loss, _) => return old,
                _ if doors.is_empty() => maze.ending(&room),
                _ if doors.iter().any(|door| worth(door) == Outcome::Win) => Outcome::Win,
                _ if doors.iter().all(|door| worth(door) == Outcome::Loss) => Outcome::Loss,
                _ => Outcome::Draw,
            };
            (outcome, (outcome != Outcome::Draw).then_some(distance))
        };
        let next: Vec<_> = (0..).zip(&doors).map(decide).collect();
        if next == values {
            break;
        }
        values = next;
    }
    values
}

fn tables(folder: &tempfile::TempDir) -> Tablebase {
    Tablebase::new(folder.path()).with_game::<Maze>()
}

/// The rest of each room's row.
fn exported(tables: &Tablebase, spec: &str) -> BTreeMap<usize, String> {
    let mut rows = Vec::new();
    tables.export(spec, &mut rows).unwrap();
    let split =
        |row: &str| row.split_once(',').map(|(room, rest)| (room.parse().unwrap(), rest.into()));
    text(&rows).lines().skip(1).filter_map(split).collect()
}

const NUMBERINGS: [&str; 6] = [
    "",
    ",keyed",
    ",keyed,tiered",
    ",indexed,unfinished",
    ",indexed,tiered",
    ",indexed,tiered,unfinished",
];

#[test]
fn every_mix_of_methods_gives_the_values_of_the_definition() {
    let folder = tempdir().unwrap();
    let tables = tables(&folder).metric(Metric::Distance).threads(3);
    for (rooms, rules) in [240, 3600].into_iter().flat_map(|rooms| {
        ["", ",keeps", ",inner", ",inner,keeps", ",cycles", ",cycles,keeps"].map(|it| (rooms, it))
    }) {
        let options = rules.split(',').collect();
        let expected = by_definition(&Maze { rooms, options, ..Maze::default() });
        for (numbering, helps) in NUMBERINGS.iter().flat_map(|numbering| {
            ["", ",twins", ",unmoves,twins", ",unmoves,split", ",unmoves,split,twins"]
                .map(|helps| (numbering, helps))
        }) {
            let spec = format!("maze:{rooms}{rules}{numbering}{helps}");
            tables.generate(&spec).unwrap();
            let rows = exported(&tables, &spec);
            assert!(rows.len() > rooms as usize / 8, "{spec}");
            for (room, row) in rows {
                let (outcome, distance) = expected[room];
                let distance = distance.map(|it| it.to_string()).unwrap_or_default();
                assert_eq!(row, format!("{outcome},{distance}"), "{spec} {room}");
            }
        }
    }
}

#[test]
fn tables_of_outcomes_leave_out_what_a_move_shows_and_give_the_same_answers() {
    let (folder, rooms, mut lookaheads) = (tempdir().unwrap(), 18_000, BTreeSet::new());
    let tables = tables(&folder).threads(3);
    for rules in [",bounded", ",bounded,inner,keeps", ",cycles", ",cycles,keeps"] {
        let options = rules.split(',').collect();
        let expected = by_definition(&Maze { rooms, options, ..Maze::default() });
        for numbering in [
            ",keyed,tiered",
            ",indexed,tiered,unmoves",
            ",keyed,tiered,unmoves",
            ",indexed,ending",
            ",indexed,ending,unmoves,twins",
            ",indexed,ending,unmoves,unfinished",
        ] {
            let spec = format!("maze:{rooms}{rules}{numbering}");
            let file = fs::read(tables.generate(&spec).unwrap().file).unwrap();
            let header: serde_json::Value = serde_json::from_slice(&file[12..1016]).unwrap();
            assert_eq!(header["width"], 2, "{spec}");
            lookaheads.extend(header["lookahead"].as_u64());
            if rules == ",cycles" && numbering.contains("unmoves") {
                let split = tables.generate(&format!("{spec},split")).unwrap();
                assert_eq!(split.values_digest, header["values_digest"], "{spec}");
            }
            for (room, row) in exported(&tables, &spec) {
                assert_eq!(row, expected[room].0.to_string(), "{spec} {room}");
            }
        }
    }
    assert_eq!(Vec::from_iter(lookaheads), [0, 12_000]);
    tables.verify("maze:18000,cycles,keeps,indexed,ending").unwrap();
    tables.verify("maze:18000,bounded,indexed,ending").unwrap();
    let refusal = tables.generate("maze:18000,bounded,cycles,indexed,ending,unmoves").unwrap_err();
    assert!(refusal.to_string().contains("has no `longest_play`"), "{refusal}");
}

#[test]
fn open_tiers_of_many_slabs_verify_and_are_the_same_on_one_thread() {
    let folder = tempdir().unwrap();
    for spec in ["maze:900000,indexed,tiered,cycles", "maze:900000,keyed,inner,keeps"] {
        let file = tables(&folder).threads(3).generate(spec).unwrap().file;
        let first = fs::read(&file).unwrap();
        verify_sample(&tables(&folder), spec, 3000);
        tables(&folder).threads(1).force(true).generate(spec).unwrap();
        assert!(fs::read(&file).unwrap() == first, "{spec}");
    }
}

#[test]
fn nimbers_agree_and_need_normal_play_without_cycles_or_kept_turns() {
    let folder = tempdir().unwrap();
    let tables = tables(&folder).metric(Metric::Nimber);
    for numbering in NUMBERINGS {
        for rules in ["orthodox", "orthodox,inner"] {
            let spec = format!("maze:600,{rules}{numbering}");
            tables.generate(&spec).unwrap();
            tables.verify(&spec).unwrap();
        }
        for (rules, cause) in [
            ("inner", "does not always lose"),
            ("orthodox,cycles", "can repeat"),
            ("orthodox,keeps", "keep the turn"),
        ] {
            let refusal = tables.generate(&format!("maze:600,{rules}{numbering}")).unwrap_err();
            assert!(refusal.to_string().contains(cause), "{refusal}");
        }
    }
}

#[test]
fn moves_and_lines_respect_a_kept_turn() {
    let (folder, spec) = (tempdir().unwrap(), "maze:600,keyed,tiered,cycles,keeps");
    self_test::<Maze>(spec).unwrap();
    let tables = tables(&folder).metric(Metric::Distance);
    tables.generate(spec).unwrap();
    let (prober, mut kept) = (tables.open(spec).unwrap(), 0);
    for room in exported(&tables, spec).into_keys().map(|room| room.to_string()) {
        let answer = prober.probe(&room).unwrap();
        assert_eq!(answer.source, tablebase::Source::Table);
        for step in answer.moves.iter().filter(|step| step.keeps_turn) {
            assert_eq!(step.outcome, prober.probe(&step.position).unwrap().outcome);
            assert_eq!(serde_json::to_value(step).unwrap()["keeps_turn"], true);
            kept += 1;
        }
        let line = prober.line(&room).unwrap();
        if let Some((distance, last)) = answer.distance.zip(line.last()) {
            let passes = line.iter().filter(|step| !step.keeps_turn).count();
            let ending = prober.probe(&last.position).unwrap().outcome;
            assert_eq!((line.len() as u64, ending == answer.outcome), (distance, passes % 2 == 0));
        }
    }
    assert!(kept > 50);
}

#[test]
fn each_fault_is_named_with_its_position() {
    let folder = tempdir().unwrap();
    for (options, cause, stops_the_solver) in [
        ("keyed,tiered,falls", "lowers the tier", true),
        ("indexed,tiered,falls", "lowers the tier", true),
        ("keyed,tiered,clashes", "unpacks as", true),
        ("indexed,clashes", "does not find it there", true),
        ("keyed,cycles,unmoves,forgets", "is not among its `unmoves`", false),
        ("indexed,tiered,cycles,unmoves,invents", "has no move to it", false),
        ("indexed,tiered,cycles,unmoves,split,omits", "are not the `moves`", true),
        ("indexed,tiered,cycles,unmoves,split,all_inner", "as inner, but it leaves", true),
        ("indexed,cycles,unmoves,split,few_inner", "but it stays within its tier", true),
    ] {
        let spec = format!("maze:240,{options}");
        let mut faults = vec![self_test::<Maze>(&spec).unwrap_err().to_string()];
        if stops_the_solver {
            faults.push(tables(&folder).generate(&spec).unwrap_err().to_string());
        }
        for fault in faults {
            let names_room = ["76", "77"].iter().any(|room| fault.contains(room));
            assert!(fault.contains(cause) && names_room, "{fault}");
        }
    }
}

#[test]
fn a_table_of_other_rules_is_refused() {
    let (folder, spec) = (tempdir().unwrap(), "maze:240,versioned");
    tables(&folder).generate(spec).unwrap();
    VERSION.store(2, Relaxed);
    let refusal = tables(&folder).open(spec).unwrap().probe("0").unwrap_err().to_string();
    assert!(
        refusal.contains("version 0 of the game's rules") && refusal.contains("at 2"),
        "{refusal}"
    );
    tables(&folder).force(true).generate(spec).unwrap();
    tables(&folder).verify(spec).unwrap();
}

#[test]
fn a_search_goes_on_from_its_last_whole_tier() {
    let ([whole, cut], spec) =
        ([(); 2].map(|()| tempdir().unwrap()), "maze:60000,keyed,tiered,stops");
    let expected = fs::read(tables(&whole).generate(spec).unwrap().file).unwrap();
    let afresh = MOVES_MADE_AT_THE_START.load(Relaxed);
    let stopped = tables(&cut).cancel_on(STOP.get_or_init(Arc::default).clone()).generate(spec);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    MOVES_MADE_AT_THE_START.store(0, Relaxed);
    assert!(fs::read(tables(&cut).generate(spec).unwrap().file).unwrap() == expected);
    assert!(MOVES_MADE_AT_THE_START.load(Relaxed) < afresh);
}

#[test]
fn connect_four_resumes_from_torn_files_under_the_least_cap() {
    let folder = Folder::new();
    let file = folder.generate("connect4:4x5");
    let whole = fs::read(&file).unwrap();
    fs::remove_file(&file).unwrap();
    let stopped = folder.run_limited("-f 1200", "generate connect4:4x5");
    assert!(text(&stopped.stderr).contains("make room"), "{}", text(&stopped.stderr));
    let keys = file.with_extension("tb.partial").join("keys");
    let mut torn = fs::read(&keys).unwrap();
    torn[100_000] ^= 1;
    fs::write(&keys, torn).unwrap();
    let least = folder.json("generate connect4:4x5 --dry-run")["least_memory_bytes"].take();
    assert!(fs::read(folder.generate(&format!("connect4:4x5 --memory {least}"))).unwrap() == whole);
    assert_eq!(folder.files().len(), 1);
}

#[test]
fn the_plan_of_a_game_with_a_key_has_room_for_the_file_of_its_search() {
    let (folder, spec) = (Folder::new(), "chomp:3x4x4");
    let planned = folder.json(&format!("generate {spec} --dry-run"))["disk_bytes"].as_u64();
    let file = folder.generate(spec);
    let table_bytes = fs::metadata(&file).unwrap().len();
    fs::remove_file(&file).unwrap();
    // A folder in the table's place stops the run at its very end, with all its files still there.
    fs::create_dir(&file).unwrap();
    folder.streams(1, &format!("generate {spec} --force"));
    let left = work_files(&file).into_iter().map(|file| fs::metadata(file).unwrap().len());
    let peak: u64 = left.sum();
    assert!(peak > table_bytes * 3 / 2 && Some(peak) < planned.map(|it| it * 5 / 4), "{peak}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_through_a_thousand_tiers_keeps_within_a_limit() {
    let limited = Folder::new().run_limited("-d 50000", "generate chomp:1x1x1000 --json");
    let counts = r#""positions":1000,"wins":999,"losses":1,"#;
    assert!(text(&limited.stdout).contains(counts), "{}", text(&limited.stderr));
}

#[test]
fn a_plan_is_near_the_size_of_a_game_that_it_cannot_count() {
    let folder = Folder::new();
    for (spec, positions) in [("4x5", 3.9e6), ("5x5", 6.98e7), ("5x6", 2.8e9), ("6x7", 4.5e12)] {
        let plan = &folder.run(&format!("generate connect4:{spec} --dry-run --json")).stdout;
        let plan: serde_json::Value = serde_json::from_slice(plan).unwrap();
        let ratio = plan["positions"].as_f64().unwrap() / positions;
        assert!((0.5..1.5).contains(&ratio) && plan["estimated"] == true, "{plan}");
    }
    assert_eq!(folder.json("generate connect4:3x4 --dry-run").get("estimated"), None);
}

#[test]
fn a_plan_has_disk_for_the_keys_that_a_tight_cap_spills() {
    let disk = |cap: &str| {
        let plan = Folder::new().json(&format!("generate chomp:4x4x5 --dry-run --memory {cap}"));
        plan["disk_bytes"].as_f64().unwrap()
    };
    // Runs take 3 MB and about 200 MB.
    assert!((2e6..6e6).contains(&disk("1G")) && (1e8..4e8).contains(&disk("32M")));
}

#[test]
fn a_table_that_cannot_be_made_is_neither_begun_nor_advised() {
    let folder = Folder::new();
    for command in ["probe --time 10ms", "info", "stats", "generate"] {
        let [_, message] = folder.streams(1, &format!("{command} connect4:7x8"));
        assert!(message.contains("of disk"), "{message}");
        assert!(!message.contains("generate"), "{message}");
    }
    assert!(folder.files().is_empty());
}

#[test]
fn the_largest_quixo_is_planned() {
    let folder = Folder::new();
    let plan = &folder.run("generate quixo:5x5 --dry-run --json").stdout;
    let plan: serde_json::Value = serde_json::from_slice(plan).unwrap();
    assert!((0.9..1.1).contains(&(plan["positions"].as_f64().unwrap() / 3_f64.powi(25))), "{plan}");
}

#[test]
fn a_lower_bound_is_not_given_as_a_count() {
    /// It has no top.
    struct Ladder;

    impl Game for Ladder {
        type Position = u64;
        type Move = ();
        const ABOUT: About = About::new("ladder", "0");

        fn from_spec(_: &mut Spec) -> Result<Self> {
            Ok(Self)
        }

        fn start(&self) -> u64 {
            0
        }

        fn moves(&self, rung: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
            (1..=1000).try_for_each(|rungs| visit((), &(rung + rungs)))
        }

        fn parse(&self, text: &str) -> Result<u64> {
            whole_number(text, "the rung", 0..=u64::MAX)
        }

        fn write(&self, rung: &u64) -> String {
            rung.to_string()
        }
    }

    let folder = tempdir().unwrap();
    let tables = Tablebase::new(folder.path()).with_game::<Ladder>().memory(1 << 20);
    let plan = tables.table("ladder").unwrap().plan(None).unwrap();
    let json = serde_json::to_value(&plan).unwrap();
    assert!(["positions", "disk_bytes", "seconds"].iter().all(|it| json[it].is_null()), "{json}");
    assert!(json["least_positions"].as_u64() > Some(1000), "{json}");
    assert!(plan.refusal.unwrap().reason().contains("has more than"));
}

#[test]
fn connect_four_and_quixo_have_their_known_answers() {
    let folder = Folder::new();
    for (spec, counts) in [
        ("connect4:4x4", [161_029, 38_675, 90_120, 32_234]),
        ("connect4:4x5", [3_945_711, 1_390_516, 1_303_636, 1_251_559]),
        ("quixo:3x3", [19_683, 12_748, 0, 6_935]),
    ] {
        let info = folder.json(&format!("generate {spec}"));
        assert_eq!(
            ["positions", "wins", "draws", "losses"].map(|it| &info[it]),
            counts.map(serde_json::Value::from).each_ref(),
            "{spec}"
        );
    }
    assert_eq!(folder.json("probe connect4:4x5")["outcome"], "draw");
    assert_eq!(folder.moves("connect4:4x4 ..../X.../XO../XOO.", "win"), ["1"]);
    let quixo = folder.json("probe quixo:3x3 --metric distance");
    assert_eq!((&quixo["outcome"], &quixo["distance"]), (&"win".into(), &7.into()));
    assert_eq!(folder.json("probe quixo:3x3 XXX/OOO/...:o")["winner"], "O");
    for (words, cause) in [
        ("connect4:4x4 X.../..../..../....", "empty cell below"),
        ("connect4:4x4 ..../..../..../XX..", "X has 2 and O has 0"),
        ("connect4:4x4 ..../..../XO../OOXX:x", "is no cell"),
        ("connect4:4x4 ..../..../X.../O...", "cannot be reached"),
        ("connect4:8x8", "limited to 64"),
        ("quixo:3x4", "a square from 2x2 to 5x5"),
        ("quixo:3x3 .../.../...:z", ":x or :o"),
    ] {
        folder.rejects(&format!("probe {words}"), cause);
    }
}
