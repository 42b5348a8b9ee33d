//! What each step of `docs/your-own-game.md` buys: the example's game with only the first few of its
//! optional methods. Each step runs in a process of its own, so that it has its own peak of memory.

use std::ops::ControlFlow;
use std::process::Command;
use std::time::Instant;

use tablebase::game::{About, Game, Key, Spec, Visit};
use tablebase::{Outcome, Result, Tablebase};

#[allow(dead_code, reason = "its `main` is the example's")]
#[path = "../examples/dots_and_boxes.rs"]
mod example;
use example::Dots;

const STEPS: [&str; 5] = ["rules", "key", "tier", "symmetries", "longest_play"];

type Position = <Dots as Game>::Position;

struct Grown {
    game: Dots,
    has: [bool; STEPS.len()],
}

impl Game for Grown {
    type Position = Position;
    type Move = <Dots as Game>::Move;
    const ABOUT: About = Dots::ABOUT;

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let game = Dots::from_spec(spec)?;
        let last = spec.setting("step", |text| tablebase::game::whole_number(text, "it", 0..=4))?;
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

    fn ending(&self, position: &Position) -> Outcome {
        self.game.ending(position)
    }

    fn parse(&self, text: &str) -> Result<Position> {
        self.game.parse(text)
    }

    fn write(&self, position: &Position) -> String {
        self.game.write(position)
    }

    fn key(&self) -> Option<impl Key<Position> + 'static> {
        self.game.key().filter(|_| self.has[1])
    }

    fn tier(&self, position: &Position) -> u32 {
        if self.has[2] { self.game.tier(position) } else { 0 }
    }

    fn symmetries(&self, position: &Position, visit: impl FnMut(&Position)) {
        if self.has[3] {
            self.game.symmetries(position, visit);
        }
    }

    fn longest_play(&self) -> Option<u64> {
        self.game.longest_play().filter(|_| self.has[4])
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
    let info = tables.generate(&format!("dots:2x4,step={step}"))?;
    let (name, positions, bytes) = (STEPS[step], info.positions, info.bytes);
    let used = used().unwrap_or_else(|| format!("{:.2?}", started.elapsed()));
    println!("{name}: {positions} positions, {bytes} bytes, {used}");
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
