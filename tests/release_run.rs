//! A program written against version 0.1.0 that calls `tablebase::run`, and the test of it.
//!
//! `run` reads the process's own arguments, so this file has its own `main` and starts itself again
//! for each command. As with `tests/program/release.rs`, mend the library and leave the file as it is.

use std::num::ParseIntError;
use std::process::{Command, ExitCode};
use std::{env, fmt, str::FromStr};

use serde_json::Value as Json;

/// Set when this process is to be the user's program, not the test.
const AS_PROGRAM: &str = "RELEASE_RUN_AS_PROGRAM";

/// Take a square number of counters from a heap.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Heap(u32);

impl tablebase::Rules for Heap {
    const EXAMPLE: &str = "squares:30";

    fn moves(&self) -> Vec<Self> {
        (1..=self.0.isqrt()).map(|root| Heap(self.0 - root * root)).collect()
    }
}

impl fmt::Display for Heap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl FromStr for Heap {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Heap)
    }
}

fn main() -> ExitCode {
    if env::var_os(AS_PROGRAM).is_some() {
        return tablebase::run::<Heap>();
    }
    let folder = tempfile::tempdir().unwrap();
    let printed = |status: i32, words: &str| {
        let mut program = Command::new(env::current_exe().unwrap());
        program.env(AS_PROGRAM, "1").env("TABLEBASE_DIR", folder.path()).args(words.split(' '));
        let output = program.output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{words}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let json = |words: &str| -> Json {
        serde_json::from_str(&printed(0, &format!("{words} --json"))).unwrap()
    };

    // The losses are 0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34 and 39.
    assert_eq!(json("generate squares:40")["losses"], 12);
    assert_eq!(json("verify squares:40")["stored_values"], 41);
    let answer = json("probe squares:40 34");
    assert!(answer["outcome"] == "loss" && answer["source"] == "table", "{answer}");
    assert_eq!(printed(0, "export squares:40 --only loss").lines().count(), 1 + 12);
    assert!(printed(0, "games").contains("squares"));
    assert_eq!(json("probe chomp:2x2")["outcome"], "win");
    printed(1, "verify squares:50");
    printed(2, "probe squares:40 many");
    println!("test run_gives_a_game_of_your_own_the_command_line ... ok");
    ExitCode::SUCCESS
}
