//! A folder of tables, and the program pointed at it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_tablebase");

pub struct Folder {
    root: TempDir,
    tables: PathBuf,
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

pub fn streams(status: i32, command: &mut Command) -> [String; 2] {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {}", text(&output.stderr));
    [text(&output.stdout), text(&output.stderr)]
}

impl Folder {
    pub fn new() -> Self {
        let root = TempDir::new().unwrap();
        Self { tables: root.path().to_owned(), root }
    }

    /// With these tables, which it keeps apart in `tables`.
    pub fn with_tables(specs: &[&str]) -> Self {
        let folder = Self { tables: "tables".into(), ..Self::new() };
        specs.iter().for_each(|spec| _ = folder.generate(spec));
        folder
    }

    /// With these tables published in `site` as well.
    pub fn published(specs: &[&str]) -> Self {
        let folder = Self::with_tables(specs);
        folder.stdout("publish site");
        folder
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.at(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        text(&self.bytes(name))
    }

    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), content).unwrap();
    }

    /// Flips a bit in a table's directory, which any probe of a small table reads.
    pub fn damage(&self, name: &str) {
        let mut bytes = self.bytes(name);
        bytes[1030] ^= 1;
        self.save(name, bytes);
    }

    /// The program, working in this folder.
    pub fn program(&self) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(self.path()).env("TABLEBASE_DIR", &self.tables);
        command.env("NO_PROXY", "127.0.0.1");
        command
    }

    /// The program, with `words` split at spaces. A `~` stands for a space within one word.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.program();
        command.args(words.split(' ').map(|word| word.replace('~', " ")));
        command
    }

    /// Runs the program under a shell's `ulimit` option.
    pub fn run_limited(&self, limit: &str, words: &str) -> Output {
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {words}");
        Command::new("sh")
            .args(["-c", &script, PROGRAM])
            .env("TABLEBASE_DIR", self.path())
            .output()
            .unwrap()
    }

    pub fn run(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    /// Standard output and standard error of a command that must end with `status`.
    pub fn streams(&self, status: i32, words: &str) -> [String; 2] {
        streams(status, &mut self.command(words))
    }

    /// What a command that must succeed prints.
    pub fn stdout(&self, words: &str) -> String {
        let [printed, _] = self.streams(0, words);
        printed
    }

    /// The same, given this standard input.
    pub fn typing(&self, words: &str, input: impl Into<Vec<u8>>) -> String {
        let mut command = assert_cmd::Command::from_std(self.command(words));
        text(&command.write_stdin(input).assert().success().get_output().stdout)
    }

    pub fn json_lines(&self, words: &str) -> Vec<Value> {
        self.stdout(&format!("{words} --json"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn json(&self, words: &str) -> Value {
        self.json_lines(words).remove(0)
    }

    /// Asserts that a command ends with `status` and an error that has each of `phrases`.
    pub fn refuses(&self, words: &str, status: i32, phrases: &[&str]) {
        let [_, message] = self.streams(status, words);
        for phrase in phrases {
            assert!(message.contains(phrase), "{words}: no {phrase:?} in {message}");
        }
    }

    /// The same, for bad input.
    pub fn rejects(&self, words: &str, cause: &str) {
        self.refuses(words, 2, &[cause]);
    }

    /// Generates a table and returns its path.
    pub fn generate(&self, words: &str) -> PathBuf {
        self.json(&format!("generate {words}"))["file"].as_str().unwrap().into()
    }

    pub fn files(&self) -> Vec<String> {
        self.names_in("")
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.at(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The moves with this outcome, sorted.
    pub fn moves(&self, words: &str, outcome: &str) -> Vec<String> {
        let answer = self.json(&format!("probe {words}"));
        let moves =
            answer["moves"].as_array().unwrap().iter().filter(|it| it["outcome"] == outcome);
        let mut names: Vec<_> = moves.map(|it| it["move"].as_str().unwrap().to_owned()).collect();
        names.sort();
        names
    }

    pub fn assert_counts(&self, spec: &str, positions: u64, losses: u64) {
        let info = self.json(&format!("generate {spec}"));
        assert_eq!(
            (info["positions"].as_u64(), info["losses"].as_u64()),
            (Some(positions), Some(losses)),
            "{spec}"
        );
    }
}

/// The journals and the draft that an unfinished run has left for a `table`.
pub fn work_files(table: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(table.with_extension("tb.partial")).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

pub fn verify_sample(tables: &tablebase::Tablebase, spec: &str, positions: u64) {
    let sampling = tablebase::Sampling::random(positions, 1);
    tables.table(spec).unwrap().verify(sampling, |_| ()).unwrap();
}
