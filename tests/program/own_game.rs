use std::fmt;
use std::num::ParseIntError;
use std::ops::ControlFlow;
use std::str::FromStr;

use tablebase::game::{About, Visit, whole_number};
use tablebase::{Error, ErrorKind, Index, Metric, Outcome, Rules, Tablebase, self_test};

use crate::support::verify_sample;

const PLAIN: u8 = 0;
const FOLDED: u8 = 1;
const INDEXED: u8 = 2;
const FALSE_SYMMETRY: u8 = 3;
const CLASHING_INDEX: u8 = 4;
const SHORT_INDEX: u8 = 5;
const LOSSY_TEXT: u8 = 6;
const ENDLESS: u8 = 7;

/// Two heaps of Nim, written as `100 * a + b`. The first digits of the text choose the variant, so
/// that one type, compiled once, serves all the tests: 20304 is heaps 3 and 4, `INDEXED`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Nim {
    variant: u8,
    heaps: [u64; 2],
}

impl Rules for Nim {
    const EXAMPLE: &str = "nim:304";

    fn moves(&self) -> Vec<Self> {
        let [a, b] = self.heaps;
        let smaller = (0..a).map(|a| [a, b]).chain((0..b).map(|b| [a, b]));
        match self.variant {
            ENDLESS => (1..30)
                .map(|step| Nim { heaps: [a + step % 2 * step, b + step / 2], ..*self })
                .collect(),
            _ => smaller.map(|heaps| Nim { heaps, ..*self }).collect(),
        }
    }

    fn symmetries(&self) -> Vec<Self> {
        let [a, b] = self.heaps;
        match self.variant {
            FOLDED | INDEXED => vec![Nim { heaps: [b, a], ..*self }],
            FALSE_SYMMETRY => vec![Nim { heaps: [a, b ^ 1], ..*self }],
            _ => Vec::new(),
        }
    }

    fn index(&self) -> Option<Box<dyn Index<Self>>> {
        let has_index = [INDEXED, CLASHING_INDEX, SHORT_INDEX].contains(&self.variant);
        has_index.then(|| Box::new(Square { variant: self.variant, side: self.heaps[0] + 1 }) as _)
    }
}

struct Square {
    variant: u8,
    side: u64,
}

impl Index<Nim> for Square {
    fn slots(&self) -> u64 {
        self.side * self.side
    }

    fn slot(&self, &Nim { heaps: [a, b], .. }: &Nim) -> Option<u64> {
        match (self.variant, a, b) {
            (CLASHING_INDEX, 1, 1) => Some(0),
            (SHORT_INDEX, 1, 1) => None,
            _ => (a.max(b) < self.side).then_some(a * self.side + b),
        }
    }

    fn position(&self, slot: u64) -> Option<Nim> {
        Some(Nim { variant: self.variant, heaps: [slot / self.side, slot % self.side] })
    }
}

impl fmt::Display for Nim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [a, b] =
            self.heaps.map(|heap| if self.variant == LOSSY_TEXT { heap | 1 } else { heap });
        (10_000 * u64::from(self.variant) + 100 * a + b).fmt(out)
    }
}

impl FromStr for Nim {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let number: u64 = text.parse()?;
        Ok(Nim { variant: (number / 10_000) as u8, heaps: [number / 100 % 100, number % 100] })
    }
}

fn tables(folder: &tempfile::TempDir) -> Tablebase {
    Tablebase::new(folder.path()).with_game::<Nim>()
}

#[test]
fn symmetry_and_an_index_change_no_value() {
    let folder = tempfile::tempdir().unwrap();
    let tables = tables(&folder).metric(Metric::Nimber);
    for variant in [PLAIN, FOLDED, INDEXED] {
        self_test::<Nim>(&format!("nim:{variant}0606")).unwrap();
        let spec = format!("nim:{variant}3939");
        let info = tables.generate(&spec).unwrap();
        assert_eq!((info.positions, info.losses), (1600, 40));
        verify_sample(&tables, &spec, 200);
        let prober = tables.open(&spec).unwrap();
        for (a, b) in (0..1600).step_by(7).map(|at| (at / 40, at % 40)) {
            let answer = prober.probe(&format!(" \"{variant}{a:02}{b:02}\" ")).unwrap();
            assert_eq!(answer.nimber, Some(a ^ b));
        }
        let beyond = prober.probe(&format!("{variant}4001")).unwrap_err();
        assert!(beyond.to_string().contains("cannot be reached"), "{beyond}");
    }
}

#[test]
fn the_self_test_names_each_kind_of_mistake() {
    for (variant, fault) in [
        (FALSE_SYMMETRY, "symmetries"),
        (CLASHING_INDEX, "does not find it there"),
        (SHORT_INDEX, "has no slot for it"),
        (LOSSY_TEXT, "does not read back as itself"),
    ] {
        let message = self_test::<Nim>(&format!("nim:{variant}0505")).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

/// A subtraction game whose amounts are read when the program runs.
struct Subtract(Vec<u64>);

impl tablebase::game::Game for Subtract {
    type Position = u64;
    type Move = ();

    fn start(&self) -> u64 {
        20
    }

    fn moves(&self, heap: &u64, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        self.0.iter().filter_map(|&it| heap.checked_sub(it)).try_for_each(|left| visit((), &left))
    }

    fn parse(&self, text: &str) -> tablebase::Result<u64> {
        whole_number(text, "the heap", 0..=20)
    }

    fn write(&self, heap: &u64) -> String {
        heap.to_string()
    }
}

#[test]
fn a_game_can_be_defined_at_run_time_with_a_word_for_its_size() {
    let (folder, sets) = (tempfile::tempdir().unwrap(), [("odd", vec![1, 3]), ("few", vec![1, 2])]);
    let about = Box::leak(Box::new(About::new(format!("take:{}", sets[0].0).leak(), "4")));
    let tables = Tablebase::new(folder.path()).with_game_from(about, move |spec| {
        let (name, _) = (spec.sized(|size| Ok(size.to_owned()))?, spec.flag("fast"));
        let set = sets.iter().find(|(known, _)| *known == name);
        set.map(|(_, amounts)| Subtract(amounts.clone())).ok_or(Error::bad_input("no such set"))
    });
    let counted = ["take:odd", "take:FEW, fast"].map(|spec| tables.generate(spec).unwrap());
    let counted = counted.each_ref().map(|info| (&*info.game, info.losses));
    assert_eq!(counted, [("take:odd", 11), ("take:few,fast", 7)]);
    assert!(tables.table("take:all").unwrap_err().to_string().contains("no such set"));
}

#[test]
fn a_small_game_needs_no_table_and_an_endless_one_stops_at_the_memory_cap() {
    let folder = tempfile::tempdir().unwrap();
    let tables = tables(&folder);
    assert_eq!(tables.open("NIM:707").unwrap().probe("start").unwrap().outcome, Outcome::Loss);
    let endless = format!("nim:{ENDLESS}0000");
    assert_eq!(
        tables.open(&endless).unwrap().probe("start").unwrap_err().kind(),
        ErrorKind::NoTable
    );
    let tables = tables.threads(1);
    let least = tables.table(&endless).unwrap().plan(None).unwrap().least_memory_bytes;
    let refusal = tables.memory(least).generate(&endless).unwrap_err();
    assert!(refusal.to_string().contains("positions found so far"), "{refusal}");
}
