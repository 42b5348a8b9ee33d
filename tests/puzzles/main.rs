//! The small games, games from files, claims, scans and puzzles, run as a user would.

mod claims;
mod games;
mod graphs;
mod own_game;
mod scans;

use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

/// A folder to run the program in. Commands are split at spaces.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    /// Standard output and standard error of a command that must exit with `status`.
    fn streams(&self, status: i32, command: &str) -> [String; 2] {
        let mut program = Command::new(env!("CARGO_BIN_EXE_tablebase"));
        program.current_dir(self.0.path()).env_remove("TABLEBASE_DIR").args(command.split(' '));
        let output = program.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{command}: {message}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn run(&self, command: &str) -> String {
        let [output, _] = self.streams(0, command);
        output
    }

    fn json_lines(&self, command: &str) -> Vec<Json> {
        let output = self.run(&format!("{command} --json"));
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn json(&self, command: &str) -> Json {
        self.json_lines(command).remove(0)
    }

    fn refuses(&self, command: &str, cause: &str) {
        let [_, message] = self.streams(2, command);
        assert!(message.contains(cause), "{command}: {message}");
    }
}
