//! What each step of `docs/your-own-game.md` buys: the example's game with only the first few of its
//! optional methods. Each step runs in a process of its own, so that it has its own peak of memory.

use std::ops::ControlFlow;
use std::process::Command;
use std::time::{Duration, Instant};

use tablebase::game::{About, Bounds, Game, Index, Key, Spec, Visit};
use tablebase::{Metric, Outcome, Result, Tablebase};

#[allow(dead_code, reason = "its `main` is the example's")]
#[path = "../examples/dots_and_boxes.rs"]
mod example;
use example::Dots;

const STEPS: [&str; 9] =
    ["rules", "key", "tier", "symmetries", "longest_play", "scores", "index", "search", "hints"];
/// What the last two steps search.
const SEARCHED: [&str; 2] = ["dots:3x4", "1000000100001000010010000101001"];

type Position = <Dots as Game>::Position;

struct Grown {
    game: Dots,
    has: [bool; STEPS.len()],
}

/// The steps that the example's index has taken the place of.
struct Replaced;

impl Replaced {
    fn key(&self) -> Option<impl Key<(u64, i8)> + 'static> {
        let pack = |&(drawn, lead): &(u64, i8)| drawn << 6 | (lead + 32) as u64;
        Some((pack, |key: u64| (key >> 6, (key % 64) as i8 - 32)))
    }

    fn tier(&self, (drawn, _): &(u64, i8)) -> u32 {
        drawn.count_ones()
    }
}

impl Game for Grown {
    type Position = Position;
    type Move = <Dots as Game>::Move;
    const ABOUT: About = Dots::ABOUT;

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let game = Dots::from_spec(spec)?;
        let last = spec.setting("step", |text| tablebase::game::whole_number(text, "it", 0..=8))?;
        Ok(Self { game, has: std::array::from_fn(|step| Some(step as u64) <= last) })
    }

    fn start(&self) -> Position {
        self.game.start()
    }

    fn moves(&self, position: &Position, visit: impl Visit<Self>) -> ControlFlow<()> {
        self.game.moves(position, visit)
    }

    fn keeps_turn(&self, position: &Position, step: &Self::Move) -> bool {
        self.game.keeps_turn(position, step)
    }

    fn ending(&self, &(_, lead): &(u64, i8)) -> Outcome {
        [Outcome::Loss, Outcome::Draw, Outcome::Win][(lead.signum() + 1) as usize]
    }

    fn is_scored(&self) -> bool {
        self.has[5]
    }

    fn points(&self, position: &Position, step: &Self::Move) -> i64 {
        if self.has[5] { self.game.points(position, step) } else { 0 }
    }

    fn split_lead(&self, position: &Position) -> Option<(i64, Position)> {
        self.game.split_lead(position).filter(|_| self.has[5])
    }

    fn index(&self) -> Option<impl Index<Position> + 'static> {
        self.game.index().filter(|_| self.has[6])
    }

    fn parse(&self, text: &str) -> Result<Position> {
        self.game.parse(text)
    }

    fn write(&self, position: &Position) -> String {
        self.game.write(position)
    }

    fn key(&self) -> Option<impl Key<Position> + 'static> {
        Replaced.key().filter(|_| self.has[1])
    }

    fn tier(&self, position: &Position) -> u32 {
        if self.has[2] { Replaced.tier(position) } else { 0 }
    }

    fn symmetries(&self, position: &Position, visit: impl FnMut(&Position)) {
        if self.has[3] {
            self.game.symmetries(position, visit);
        }
    }

    fn longest_play(&self) -> Option<u64> {
        self.game.longest_play().filter(|_| self.has[4])
    }

    fn search_moves(
        &self,
        position: &Position,
        mut visit: impl FnMut(i8, &Position, i32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.has[8] {
            return self.game.search_moves(position, visit);
        }
        self.moves(position, |closed, reached: &_| visit(closed, reached, 0))
    }

    fn bounds(&self, position: &Position) -> Bounds {
        if self.has[8] { self.game.bounds(position) } else { Bounds::UNKNOWN }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let asked = std::env::args().find_map(|word| STEPS.iter().position(|&step| step == word));
    let Some(step) = asked else {
        for step in STEPS {
            Command::new(std::env::current_exe()?).arg(step).status()?;
        }
        return Ok(());
    };
    let (folder, started) = (tempfile::tempdir()?, Instant::now());
    let tables = Tablebase::new(folder.path()).with_game::<Grown>();
    let result = if step < 7 {
        let info = tables.generate(&format!("dots:2x4,step={step}"))?;
        format!("{} positions, {} bytes", info.positions, info.bytes)
    } else {
        let ([spec, position], tables) = (SEARCHED, tables.metric(Metric::Score));
        let game = tables.time(Duration::MAX).open(&format!("{spec},step={step}"))?;
        format!("the score {:?}", game.value(position)?.score)
    };
    let used = used().unwrap_or_else(|| format!("{:.2?}", started.elapsed()));
    println!("{}: {result}, {used}", STEPS[step]);
    Ok(())
}

/// This process's processor time and peak memory, which only Linux tells.
fn used() -> Option<String> {
    let read = |name| std::fs::read_to_string(format!("/proc/self/{name}")).ok();
    let (stat, status) = (read("stat")?, read("status")?);
    // Fields 14 and 15 are the user and system time, in hundredths of a second. Field 2 ends in `)`.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let hundredths = times.map(|time| time.parse::<f64>().ok()).sum::<Option<f64>>()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim();
    Some(format!("{:.2} s of processor time, peak {peak}", hundredths / 100.0))
}
