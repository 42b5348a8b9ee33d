//! A folder to run the program in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Scratch {
    /// With these tables in `tables`.
    pub fn with(specs: &[&str]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        specs.iter().for_each(|spec| _ = scratch.run(&format!("generate {spec}")).ok());
        scratch
    }

    /// With these tables published in `site` as well.
    pub fn published(specs: &[&str]) -> Self {
        let scratch = Self::with(specs);
        scratch.run("publish site").ok();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Flips a bit in a table's directory, which any probe of a small table reads.
    pub fn damage(&self, name: &str) {
        let mut bytes = self.bytes(name);
        bytes[1030] ^= 1;
        self.write(name, bytes);
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let files = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tablebase"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command.env_remove("TABLEBASE_DIR").env("NO_PROXY", "127.0.0.1");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.run_typing(line, "")
    }

    pub fn run_typing(&self, line: &str, input: impl Into<Vec<u8>>) -> Run {
        let output =
            assert_cmd::Command::from_std(self.command(line)).write_stdin(input).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code(), out, errors }
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, saying: &str) {
        assert_eq!(self.status, Some(status), "{}", self.errors);
        assert!(self.errors.contains(saying), "{}", self.errors);
    }
}
