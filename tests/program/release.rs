//! What version 0.1.0 promised: its tables still open, and a program written against it still works.
//!
//! This file stands for such a program. If it fails or does not compile, mend the library and leave
//! the file as it is. It uses no helper of the other tests, and relies neither on the wording of
//! messages nor on the order of equally good moves. `tests/release_run.rs` covers `run`.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt::{self, Debug, Display};
use std::hash::Hash;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::num::ParseIntError;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::str::FromStr;
use std::{fs, thread};

use serde::Serialize;
use serde_json::{Value as Json, json, to_value};
use tablebase::values::Value;
use tablebase::{
    About, Answer, Error, ErrorKind, Index, Info, Metric, Move, Outcome, Position, Prober, Receipt,
    Result, Rules, Source, Step, Tablebase, run, self_test,
};
use tempfile::tempdir;

/// Tables written by version 0.1.0. They are never to be made again.
const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1");

/// The spec, metric, positions and losses of each of those tables.
const TABLES: [(&str, Metric, u64, u64); 23] = [
    ("blackboard:10,10", Metric::Outcome, 230, 120),
    ("chomp:8x10", Metric::Outcome, 43_757, 1_000),
    ("coins:40", Metric::Outcome, 861, 133),
    ("cram:3x5,reachable", Metric::Nimber, 6_435, 1_857),
    ("cram:4x4", Metric::Nimber, 65_536, 21_452),
    ("divisor:1000", Metric::Outcome, 999, 491),
    ("domineering:3x4", Metric::Outcome, 8_192, 3_041),
    ("graph:STORED/moves.txt", Metric::Outcome, 6, 1),
    ("hackenbush:STORED/drawing.txt", Metric::Distance, 64, 40),
    ("hackenbush:BRRGB+GGBR", Metric::Outcome, 1_024, 512),
    ("hackenbush:GGG+GG", Metric::Nimber, 64, 22),
    ("knight-tour:3x4", Metric::Outcome, 24_577, 23_942),
    ("knight:3x4", Metric::Distance, 24_577, 11_313),
    ("multiply:1000", Metric::Outcome, 999, 59),
    ("octal:100,code=0.77", Metric::Nimber, 101, 1),
    ("row:8,15,3,7,0,2", Metric::Outcome, 21, 3),
    ("subtraction:100,take=1+3+4", Metric::Outcome, 101, 30),
    ("tictactoe:3x3,misere", Metric::Outcome, 4_536, 1_444),
    ("triangle:9", Metric::Outcome, 826, 365),
    ("ukodus:4", Metric::Outcome, 61_556_225, 23_314_497),
    ("queen:40,40", Metric::Outcome, 1_681, 31),
    ("queen:40,40,indexed", Metric::Distance, 1_681, 31),
    ("track:9", Metric::Outcome, 10, 2),
];

/// Wythoff's game: a queen moves towards the corner. It has a symmetry and, if asked, an index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Queen {
    row: u64,
    column: u64,
    indexed: bool,
}

impl Rules for Queen {
    const EXAMPLE: &'static str = "queen:5,7";
    const DESCRIPTION: &'static str = "Move the queen towards the corner.";

    fn moves(&self) -> Vec<Self> {
        let Self { row, column, indexed } = *self;
        let up = (0..row).map(|row| (row, column));
        let left = (0..column).map(|column| (row, column));
        let diagonal = (1..=row.min(column)).map(|steps| (row - steps, column - steps));
        up.chain(left).chain(diagonal).map(|(row, column)| Self { row, column, indexed }).collect()
    }

    fn symmetries(&self) -> Vec<Self> {
        vec![Self { row: self.column, column: self.row, ..*self }]
    }

    fn index(&self) -> Option<Box<dyn Index<Self>>> {
        self.indexed.then(|| Box::new(Board { side: self.row.max(self.column) + 1 }) as _)
    }
}

/// Numbers the squares row by row, with a gap after each row.
struct Board {
    side: u64,
}

impl Index<Queen> for Board {
    fn slots(&self) -> u64 {
        self.side * (self.side + 1)
    }

    fn slot(&self, &Queen { row, column, indexed }: &Queen) -> Option<u64> {
        (indexed && row.max(column) < self.side).then_some(row * (self.side + 1) + column)
    }

    fn position(&self, slot: u64) -> Option<Queen> {
        let (row, column) = (slot / (self.side + 1), slot % (self.side + 1));
        (column < self.side).then_some(Queen { row, column, indexed: true })
    }
}

impl Display for Queen {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}{}", self.row, self.column, if self.indexed { ",indexed" } else { "" })
    }
}

impl FromStr for Queen {
    type Err = Box<dyn std::error::Error>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let square = text.trim_end_matches(",indexed");
        let (row, column) = square.split_once(',').ok_or("a row and a column are needed")?;
        Ok(Self { row: row.parse()?, column: column.parse()?, indexed: square != text })
    }
}

/// A game with a cycle, each kind of ending, no symmetry and no index.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Track(u8);

impl Rules for Track {
    const EXAMPLE: &'static str = "track:9";

    fn moves(&self) -> Vec<Self> {
        let next: &[u8] = match self.0 {
            9 => &[8, 7, 6],
            8 => &[9, 5],
            7 => &[4, 2],
            6 => &[3],
            5 => &[0],
            4 => &[1],
            3 => &[6],
            _ => &[],
        };
        next.iter().copied().map(Self).collect()
    }

    fn ending(&self) -> Outcome {
        [Outcome::Loss, Outcome::Win, Outcome::Draw][usize::from(self.0)]
    }
}

impl Display for Track {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.0)
    }
}

impl FromStr for Track {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

fn with_own_games(folder: impl Into<PathBuf>) -> Tablebase {
    Tablebase::new(folder).with_game::<Queen>().with_game::<Track>()
}

fn exported(tables: &Tablebase, spec: &str) -> Vec<csv::StringRecord> {
    let mut text = Vec::new();
    tables.export(spec, &mut text).unwrap();
    csv::Reader::from_reader(&*text).into_records().map(Result::unwrap).collect()
}

/// Asserts that `object` has each field. The fields are separated by spaces, and `/` goes inwards.
fn assert_fields(object: &Json, fields: &str) {
    for field in fields.split_whitespace() {
        assert!(object.pointer(&format!("/{field}")).is_some(), "no {field} in {object}");
    }
}

const INFO_FIELDS: &str =
    "game metric file bytes positions wins losses draws format_version values_digest";
const RECEIPT_FIELDS: &str =
    "sha256 version checked stored_values random_positions random_losses seed";
const ABOUT_FIELDS: &str = "name aliases spec rules notation limits example_spec example_position";
const ANSWER_FIELDS: &str = "game position outcome finished source";
const MOVE_FIELDS: &str = "moves/0/move moves/0/position moves/0/outcome";

#[test]
fn stored_tables_open_and_verify_in_full() {
    let files = fs::read_dir(STORED).unwrap().map(|file| file.unwrap().path());
    let mut unread: HashSet<_> = files.filter(|it| it.extension() == Some("tb".as_ref())).collect();
    for (spec, metric, positions, losses) in TABLES {
        let (tables, spec) =
            (with_own_games(STORED).metric(metric), spec.replace("STORED", STORED));
        let info = tables.info(&spec).unwrap();
        assert_eq!((info.positions, info.losses, info.format_version), (positions, losses, 1));
        assert!(unread.remove(Path::new(&info.file)), "{spec}");
        let receipt = tables.verify(&spec).unwrap();
        assert!(receipt.checked.contains(&"all_values") && receipt.stored_values > 0, "{spec}");
        assert_eq!(receipt.table.values_digest, info.values_digest, "{spec}");
    }
    assert!(unread.is_empty(), "{unread:?}");
}

#[test]
fn stored_tables_answer_as_new_ones_do() {
    for (spec, metric, ..) in TABLES {
        let (folder, spec) = (tempdir().unwrap(), spec.replace("STORED", STORED));
        let [old, new] =
            [Path::new(STORED), folder.path()].map(|it| with_own_games(it).metric(metric));
        let digest = new.generate(&spec).unwrap().values_digest;
        // The changelog lists these, which now store less.
        let stores_less = ["cram:4x4", "domineering:3x4", "queen:40,40", "track:9"]
            .contains(&&*spec)
            || spec.starts_with("graph");
        assert_eq!(digest != old.info(&spec).unwrap().values_digest, stores_less, "{spec}");

        let (rows, prober) = (exported(&old, &spec), old.open(&spec).unwrap());
        assert!(!rows.is_empty() && rows == exported(&new, &spec), "{spec}");
        for row in rows.iter().step_by(rows.len().div_ceil(40)) {
            let answer = prober.probe(&row[0]).unwrap();
            assert_eq!(answer.outcome.to_string(), row[1], "{spec} {row:?}");
            assert_eq!(prober.position(&row[0]).unwrap().outcome().unwrap(), answer.outcome);
            if metric != Metric::Outcome {
                let number = answer.distance.or(answer.nimber);
                assert_eq!(number, row[2].parse().ok(), "{spec} {row:?}");
            }
        }
    }
}

#[test]
fn stored_tables_of_own_games_hold_the_known_values() {
    let golden_ratio = (1.0 + 5f64.sqrt()) / 2.0;
    for (suffix, metric) in [("", Metric::Outcome), (",indexed", Metric::Distance)] {
        let tables = with_own_games(STORED).metric(metric);
        let prober = tables.open(&format!("queen:40,40{suffix}")).unwrap();
        for (row, column) in (0..41 * 41u64).map(|square| (square / 41, square % 41)) {
            let is_loss = (row.abs_diff(column) as f64 * golden_ratio) as u64 == row.min(column);
            let position = prober.position(&format!("{row},{column}{suffix}")).unwrap();
            assert_eq!(position.outcome().unwrap() == Outcome::Loss, is_loss, "{row},{column}");
        }
        assert_eq!(prober.probe("start").unwrap().source, Source::Table);
    }
    let track = with_own_games(STORED).open("track:9").unwrap();
    let outcomes = (0..10).map(|at| track.probe(&at.to_string()).unwrap().outcome.to_string());
    assert_eq!(
        outcomes.collect::<Vec<_>>().join(" "),
        "loss win draw draw loss win draw win draw draw"
    );
}

#[test]
fn own_games_are_listed_and_pass_the_self_test() -> Result<()> {
    let _: fn() -> ExitCode = run::<Queen>;
    self_test::<Queen>("queen:5,7")?;
    self_test::<Queen>("queen:6,6,indexed")?;
    self_test::<Track>(Track::EXAMPLE)?;
    assert!(self_test::<Queen>("queen:five").is_err());
    assert_eq!(Queen { row: 0, column: 0, indexed: false }.ending(), Outcome::Loss);
    assert!(Track(9).symmetries().is_empty() && Track(9).index().is_none());
    assert_eq!(Track::DESCRIPTION, "");

    let queen = with_own_games(STORED).games().find(|game| game.name == "queen").unwrap();
    assert_eq!((queen.rules, queen.example_spec), (Queen::DESCRIPTION, Queen::EXAMPLE));
    Ok(())
}

#[test]
fn every_game_keeps_its_names() {
    let games: Vec<&'static About> = Tablebase::new(String::from(STORED)).games().collect();
    let names = "chomp cram domineering tictactoe divisor knight knight-tour hackenbush multiply \
                 coins blackboard triangle row ukodus subtraction octal graph";
    for wanted in names.split(' ') {
        let game = games.iter().find(|game| game.name == wanted).expect(wanted);
        let About { name, spec, rules, notation, limits, example_spec, example_position, .. } =
            **game;
        let texts: [&'static str; 7] =
            [name, spec, rules, notation, limits, example_spec, example_position];
        assert!(texts.iter().all(|text| !text.is_empty()), "{game:?}");
        assert_fields(&to_value(game).unwrap(), ABOUT_FIELDS);
    }
    let aliases = "domination ttt noughts-and-crosses divisors divisor-game knight-game knights \
                   knights-tour knight-tours tour multiplication coins-in-a-row subtract";
    let known: Vec<&'static [&'static str]> = games.iter().map(|game| game.aliases).collect();
    aliases.split(' ').for_each(|alias| assert!(known.concat().contains(&alias), "{alias}"));
}

#[test]
fn a_table_is_generated_described_verified_and_exported() -> Result<()> {
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path().join("new")).threads(2usize).memory(8u64 << 30);

    // The callback need be neither `Send` nor `Sync` nor `'static`.
    let reports = RefCell::new(Vec::<(u64, u64)>::new());
    tables.table("Chomp:8x10")?.generate(None, |event| {
        if let tablebase::Event::Progress { stage: "solving", done, total, .. } = event {
            reports.borrow_mut().push((done, total));
        }
    })?;
    let info: Info = tables.generate("Chomp:8x10")?;
    let reports = reports.into_inner();
    assert!(!reports.is_empty() && reports.is_sorted(), "{reports:?}");
    assert!(reports.iter().all(|&(solved, all)| solved <= all && all == 43_757), "{reports:?}");

    let Info { game, metric, file, values_digest, .. } = info.clone();
    let [game, metric, file, values_digest]: [String; 4] = [game, metric, file, values_digest];
    assert_eq!((&*game, &*metric), ("chomp:8x10", "outcome"));
    assert_eq!(Path::new(&file), folder.path().join("new/chomp_8x10.outcome.tb"));
    assert!(values_digest.len() == 64 && values_digest.starts_with("46c77e264eb60587"));
    let numbers: [u64; 5] = [info.positions, info.wins, info.losses, info.draws, info.bytes];
    assert_eq!(numbers, [43_757, 42_757, 1_000, 0, fs::metadata(&file)?.len()]);
    assert!(info.format_version >= 1u32);
    assert_fields(&to_value(&info).unwrap(), INFO_FIELDS);

    let receipt: Receipt =
        tables.table("chomp:8x10")?.verify(tablebase::Sampling::random(50, 7), |_| ())?;
    let Receipt { table, sha256, version, checked, .. } = receipt.clone();
    let (table, sha256, version, checked): (Info, String, &'static str, Vec<&'static str>) =
        (table, sha256, version, checked);
    assert_eq!((table.file, sha256.len(), version), (file.clone(), 64, env!("CARGO_PKG_VERSION")));
    assert_eq!(checked, ["checksums", "random_positions"]);
    assert_eq!([receipt.stored_values, receipt.seed], [0u64, 7]);
    assert!(receipt.random_positions >= 50u64 && receipt.random_losses > 0u64);
    assert_fields(&to_value(&receipt).unwrap(), &format!("{INFO_FIELDS} {RECEIPT_FIELDS}"));

    let mut text = Vec::new();
    tables.export("chomp:8x10", &mut text as &mut dyn Write)?;
    assert_eq!(text.lines().next().unwrap()?, "position,outcome");
    assert_eq!(text.lines().count(), 1 + 43_757);

    fs::write(&file, &fs::read(&file)?[..1100])?;
    assert_eq!(tables.verify("chomp:8x10").unwrap_err().kind(), ErrorKind::Damaged);
    assert_eq!(tables.clone().force(true).generate("chomp:8x10")?.values_digest, values_digest);
    tables.verify("chomp:8x10").map(drop)
}

#[test]
fn a_probe_gives_the_value_the_moves_and_a_line() -> Result<()> {
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path());
    let chomp: Prober = tables.clone().metric(Metric::Distance).open("chomp:2x2")?;
    let answer: Answer = chomp.probe("start")?;
    let texts: [&String; 2] = [&answer.game, &answer.position];
    assert_eq!(texts, ["chomp:2x2", "2,2"]);
    assert_eq!(
        (answer.outcome, answer.distance, answer.nimber),
        (Outcome::Win, Some(3u64), None::<u64>)
    );
    assert_eq!((answer.finished, answer.source), (false, Source::Solved));

    let moves: Vec<Move> = answer.moves.clone();
    let Move { name, position, outcome, distance, nimber, .. } = moves[0].clone();
    assert_eq!([name, position], [String::from("r2c2"), String::from("2,1")]);
    assert_eq!(
        (outcome, distance, nimber, moves.len()),
        (Outcome::Win, Some(2u64), None::<u64>, 3)
    );
    assert_fields(&to_value(&moves[0]).unwrap(), "move position outcome distance");
    assert_fields(&to_value(&answer).unwrap(), &format!("{ANSWER_FIELDS} {MOVE_FIELDS} distance"));

    let line: Vec<Step> = chomp.line("2,2")?;
    let Step { name, position, .. } = line[0].clone();
    assert_eq!([name, position], [String::from("r2c2"), String::from("2,1")]);
    assert_eq!((line.len(), &*line[2].position), (3, "1"));
    assert_eq!(to_value(&line[0]).unwrap(), json!({"move": "r2c2", "position": "2,1"}));

    let won = tables.open("tictactoe:3x3")?.probe("XXX/OO./...")?;
    let sides: [Option<&'static str>; 2] = [won.to_move, won.winner];
    assert_eq!((sides, won.finished, won.outcome), ([Some("O"), Some("X")], true, Outcome::Loss));
    assert_eq!(tables.open("hackenbush:BRR+GB")?.probe("start")?.source, Source::Theory);
    assert_eq!(tables.metric(Metric::Nimber).open("cram:1x4")?.probe("start")?.nimber, Some(2));
    Ok(())
}

#[test]
fn probers_and_positions_outlive_their_makers_and_cross_threads() -> Result<()> {
    let prober = Tablebase::new(STORED).open(&String::from("chomp:8x10"))?;
    let position: Position = prober.clone().position(&String::from("3,2"))?;
    let threads = [
        thread::spawn(move || position.outcome()),
        thread::spawn(move || prober.probe("3,1,1").map(|answer| answer.outcome)),
    ];
    for thread in threads {
        assert_eq!(thread.join().unwrap()?, Outcome::Loss);
    }
    Ok(())
}

#[test]
fn errors_keep_their_kinds() -> Result<()> {
    fn kind<T: Debug>(result: Result<T, Error>) -> ErrorKind {
        result.unwrap_err().kind()
    }
    let folder = tempdir()?;
    let tables = Tablebase::new(folder.path());
    assert_eq!(kind(tables.open("no-such-game:3")), ErrorKind::BadInput);
    assert_eq!(kind(tables.open("chomp:3x3")?.position("1,2,3")), ErrorKind::BadInput);
    assert_eq!(kind(tables.info("chomp:3x3")), ErrorKind::NoTable);
    assert_eq!(kind(tables.open("chomp:19x19")?.probe("start")), ErrorKind::NoTable);
    assert_eq!(kind(tables.clone().memory(1).generate("chomp:14x14")), ErrorKind::TooLarge);
    fs::write(folder.path().join("file"), "")?;
    let in_a_file = Tablebase::new(folder.path().join("file/tables"));
    assert_eq!(kind(in_a_file.generate("chomp:3x3")), ErrorKind::Io);

    let closed = Error::from(io::Error::from(io::ErrorKind::BrokenPipe));
    assert!(closed.kind() == ErrorKind::ClosedPipe && closed.kind() != ErrorKind::NotShown);
    assert_eq!(Error::bad_input(String::from("my words")).kind(), ErrorKind::BadInput);
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::bad_input("my words").into();
    assert_eq!(boxed.to_string(), "my words");
    Ok(())
}

#[test]
fn outcomes_metrics_and_sources_keep_their_names() {
    for (outcome, number, name) in
        [(Outcome::Win, 0, "win"), (Outcome::Loss, 1, "loss"), (Outcome::Draw, 2, "draw")]
    {
        // A match needs no other arm.
        let reversed = match outcome {
            Outcome::Win => Outcome::Loss,
            Outcome::Loss => Outcome::Win,
            Outcome::Draw => Outcome::Draw,
        };
        assert_eq!((outcome.reversed(), outcome as u8), (reversed, number));
        assert_eq!(format!("{outcome:>5}"), format!("{name:>5}"));
        assert_eq!(to_value(outcome).unwrap(), name);
    }
    let metrics = [Metric::default(), Metric::Outcome, Metric::Distance, Metric::Nimber];
    assert_eq!(metrics.map(|it| it.to_string()), ["outcome", "outcome", "distance", "nimber"]);
    let sources = to_value([Source::Table, Source::Solved, Source::Theory]).unwrap();
    assert_eq!(sources, json!(["table", "solved", "theory"]));
}

#[test]
fn values_are_read_added_and_compared() -> Result<()> {
    let [switch, stalk, zero] = ["{2|-1/2}", "BRRB", "0"].map(|it| Value::from_str(it).unwrap());
    let negated: Value = -stalk.clone();
    assert_eq!(switch.plus(&negated)?.to_string(), "{13/8|-7/8}");
    assert_eq!(stalk.plus(&negated)?, zero);
    assert_eq!((switch.compare(&zero)?, stalk.compare(&zero)?), (None, Some(Ordering::Greater)));
    assert!(stalk.is_number() && !switch.is_number());
    assert!(HashSet::from([stalk]).contains(&"0.375".parse()?));
    let error: Error = "{1|".parse::<Value>().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput);
    Ok(())
}

/// Checked by the compiler.
const _: () = {
    const fn shared<T: Debug + Send + Sync + Unpin + 'static>() {}
    const fn data<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {
    }
    const fn cloned<T: Clone>() {}
    const fn copied<T: Copy + Eq>() {}
    const fn compared<T: Eq>() {}
    const fn hashed<T: Eq + Hash + Display>() {}
    const fn serialized<T: Serialize>() {}
    const fn error<T: std::error::Error + From<io::Error>>() {}

    _ = (shared::<Tablebase>(), shared::<Prober>(), shared::<Position>(), shared::<About>());
    _ = (cloned::<Tablebase>(), cloned::<Prober>(), error::<Error>());
    _ = (data::<Answer>(), data::<Move>(), data::<Step>(), data::<Info>(), data::<Receipt>());
    _ = (data::<Outcome>(), data::<Metric>(), data::<Source>(), data::<&About>());
    _ = (data::<Error>(), data::<ErrorKind>(), data::<Value>(), compared::<Step>());
    _ = (copied::<Outcome>(), copied::<Metric>(), copied::<Source>(), copied::<ErrorKind>());
    _ = (hashed::<Outcome>(), hashed::<Metric>(), hashed::<Value>());
    _ = (serialized::<Answer>(), serialized::<Move>(), serialized::<Step>(), serialized::<About>());
    _ = (serialized::<Info>(), serialized::<Receipt>(), serialized::<Outcome>());
    serialized::<Source>();
};

fn program(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablebase"));
    command.current_dir(folder).env("TABLEBASE_DIR", "tables").env("NO_PROXY", "127.0.0.1");
    command.args(words.split(' '));
    command
}

#[test]
fn commands_keep_their_flags_and_json_fields() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("batch.txt"), "3,2\n").unwrap();
    let printed = |words: &str| {
        let output = program(folder.path(), words).output().unwrap();
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    for (words, fields) in [
        (
            "generate chomp:4x5 --threads 1 --memory 1GB --vectors plain --force -q",
            &[INFO_FIELDS][..],
        ),
        (
            "generate chomp:5x5 --dry-run",
            &["game metric positions memory_bytes least_memory_bytes disk_bytes seconds threads"],
        ),
        ("info --dir tables --quiet", &[INFO_FIELDS]),
        ("info chomp:4x5", &[INFO_FIELDS, "bits_per_position sha256"]),
        ("info chomp:4x5 --openings", &["rows columns several bites"]),
        ("info chomp:4x5 --counts", &["rows columns positions losses"]),
        ("verify chomp:4x5 --sample 5 --seed 1 --threads 1", &[INFO_FIELDS, RECEIPT_FIELDS]),
        ("probe chomp:4x5 --batch batch.txt", &[ANSWER_FIELDS, MOVE_FIELDS]),
        (
            "probe chomp:4x5 3,3 --line --metric distance",
            &[ANSWER_FIELDS, "distance moves/0/distance line/0/move line/0/position"],
        ),
        ("probe cram:3x3 --no-moves --metric nimber", &[ANSWER_FIELDS, "nimber"]),
        ("probe tictactoe:3x3 XXX/OO./...", &[ANSWER_FIELDS, "to_move winner moves"]),
        ("probe knight-tour:3x4 --count --closed --no-moves", &["tours"]),
        ("probe domineering:2x3 --value", &["class value to_move moves/0/value"]),
        (
            "probe hackenbush:BRR+GB",
            &["class outcomes/blue outcomes/red value is_number parts/0/edges parts/0/value"],
        ),
        ("probe row:8,15,3,7", &["margin moves/0/margin"]),
        ("scan coins:3..4 --generate", &[ANSWER_FIELDS, MOVE_FIELDS]),
        ("scan coins:3..4 --no-moves", &[ANSWER_FIELDS]),
        ("games", &[ABOUT_FIELDS]),
        ("value ^ --compare *", &["value class is_number comparison"]),
        ("stalk -5/4", &["stalk"]),
        ("prove in-a-row-pairing:9 --seconds 60", &["claim says shown covered certificate"]),
        ("publish site", &["written unchanged removed"]),
    ] {
        let lines = printed(&format!("{words} --json"));
        let first: Json = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
        assert_fields(first.get(0).unwrap_or(&first), &fields.join(" "));
    }
    assert!(printed("export chomp:4x5 --all --only loss").starts_with("position,outcome"));
    assert!(printed("info chomp:4x5 --counts --csv").starts_with("rows,columns,positions,losses"));
    for (command, flag) in [
        ("scan", "--b-file"),
        ("puzzles", "--generate"),
        ("play", "--second"),
        ("play", "--hints"),
        ("fetch", "--force"),
    ] {
        assert!(printed(&format!("{command} --help")).contains(flag), "{command} {flag}");
    }
    for (words, status) in [("verify chomp:9x9", 1), ("probe chomp:4x5 1,2,3", 2)] {
        assert_eq!(program(folder.path(), words).output().unwrap().status.code(), Some(status));
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn the_server_keeps_its_routes() {
    let folder = tempdir().unwrap();
    Tablebase::new(folder.path().join("tables")).generate("chomp:4x7").unwrap();
    let mut command = program(folder.path(), "serve --host 127.0.0.1 --port 0 --json --quiet");
    let (mut server, mut line) =
        (Server(command.stdout(Stdio::piped()).spawn().unwrap()), String::new());
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let url = serde_json::from_str::<Json>(&line).unwrap()["url"].take();
    let address = url.as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');

    let batch = r#"{"game":"chomp:4x7","positions":["3,2","?"],"metric":"outcome","moves":false}"#;
    for (request, body, status, fields) in [
        ("GET /api/tables", "", "200", "0/game 0/file 0/values_digest 0/served"),
        ("GET /api/games", "", "200", "0/name 0/rules 0/example_spec"),
        ("GET /api/probe?game=chomp:4x7&position=7,7,3", "", "200", MOVE_FIELDS),
        ("GET /api/probe?game=cram:2x2&metric=nimber&moves=false", "", "200", "outcome nimber"),
        ("POST /api/probe", batch, "200", "0/outcome 1/error"),
        ("GET /api/probe?game=chomp:4x7&position=1,2,3", "", "400", "error"),
        ("GET /api/probe?game=chomp:19x19", "", "404", "error"),
    ] {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        let headers = format!("Host: {address}\r\nContent-Length: {}", body.len());
        stream
            .write_all(format!("{request} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        assert_eq!(head.split(' ').nth(1), Some(status), "{request}: {body}");
        assert_fields(&serde_json::from_str(body).unwrap(), fields);
    }
}
