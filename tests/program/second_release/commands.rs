//! The commands, flags, JSON fields and routes that it added.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value as Json;
use tempfile::tempdir;

use super::STORED;

fn program(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tablebase"));
    command.current_dir(folder).env("TABLEBASE_DIR", "tables").env("NO_PROXY", "127.0.0.1");
    command.args(words.split(' ').map(|word| word.replace("STORED", STORED)));
    command
}

fn printed(folder: &Path, words: &str) -> String {
    let output = program(folder, words).output().unwrap();
    assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn json(folder: &Path, words: &str) -> Json {
    serde_json::from_str(&printed(folder, &format!("{words} --json"))).unwrap()
}

/// The fields are separated by spaces, and `/` goes inwards. One may be followed by `=` and its value.
fn assert_fields(object: &Json, fields: &str) {
    for field in fields.split_whitespace() {
        let (name, value) = field.split_once('=').unzip();
        let found = object.pointer(&format!("/{}", name.unwrap_or(field)));
        let found = found.unwrap_or_else(|| panic!("no {field} in {object}")).to_string();
        assert!(value.is_none_or(|it| it == found.trim_matches('"')), "not {field} in {object}");
    }
}

#[test]
fn commands_keep_their_flags_and_json_fields() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("apart.txt"), "a b\nc d\n").unwrap();
    for (words, fields) in [
        ("generate chomp:2x2 --dry-run", "positions=5 table_bytes"),
        ("generate chomp:2x2 --metric nimber", "losses=2"),
        ("info chomp_2x2.nimber.tb", "game=chomp:2x2 metric=nimber"),
        ("verify tables/chomp_2x2.nimber.tb --memory 1G --receipt receipt.json", "sha256"),
        ("probe chomp:3x3 --after r2c2", "position=3,1,1 after/0/move=r2c2 after/0/position"),
        (
            "probe chomp:2x2 --why --no-moves",
            "why/turn/0/move=r2c2 why/defences/1/turn/0/move why/defences/1/reply/0/position=1",
        ),
        (
            "probe cram:1x5 ..x.. --why",
            "parts/1/corner parts/1/game parts/1/position parts/1/value parts/1/nimber=1",
        ),
        ("probe graph:apart.txt", "outcome=win warnings/0"),
        (
            "stats chomp:2x2 --metric nimber --threads 1",
            "game metric values/2/outcome=win values/2/nimber=2 values/2/positions=1 \
             values/2/example=2,2 stages/1/stage=2 stages/1/positions=2 stages/1/wins=2 \
             stages/1/losses=0 stages/1/draws=0",
        ),
        ("stats chomp:2x2 --metric distance", "values/0/distance"),
        ("draw chomp:4x7 7,7,3 --marks", "svg"),
        ("draw cram:3x4 --after r1c2-r2c2 --format tikz", "tikz"),
        ("draw --thermograph {3||1|0}", "svg"),
        (
            "publish site --part-size 25M --author A --year 2000 --url https://example.org",
            "written unchanged removed=0",
        ),
    ] {
        assert_fields(&json(folder.path(), words), fields);
    }
    assert!(folder.path().join("receipt.json").exists());

    for (words, start) in [
        ("export chomp:2x2 --nimber 2.. --threads 1", "position,outcome,nimber\n\"2,2\",win,2\n"),
        ("export chomp:2x2 --distance 3..3", "position,outcome,distance\n\"2,2\",win,3\n"),
        (
            "export chomp:2x2 --reachable --winning-moves 1 --stage 4 --sample 1 --seed 1 \
             --limit 1 --with stage,winning-moves,best-move",
            "position,outcome,stage,winning-moves,best-move\n\"2,2\",win,4,1,r2c2\n",
        ),
        ("export domineering:2x2 --hottest", "position,outcome,value,temperature\n"),
        ("export domineering:2x2 --value", "position,outcome,value,temperature\n"),
        ("stats chomp:2x2 --by stage --format csv", "stage,positions,wins,losses,draws\n"),
        ("stats chomp:2x2 --by value --format markdown", "|"),
        ("scan cram:NxN --n 1..2 --metric nimber --format latex", "\\begin{tabular}"),
        ("info chomp:2x2 --metric nimber --bibtex --author A --year 2000", "@"),
    ] {
        let text = printed(folder.path(), words);
        assert!(text.starts_with(start), "{words}: {text}");
    }
}

#[test]
fn games_keep_their_notation() {
    for (words, fields) in [
        ("chomp:2x3x3,misere 3,3/2 --after l2r1c2 --metric nimber", "position=3,3/1"),
        ("connect4:4x4 ..../..../.O../.XX. --after 3", "position=..../..../.OO./.XX. to_move=X"),
        ("quixo:3x3 X.O/.../..X:o --after r1c2-r3c2", "position=X.O/.../.OX:x"),
        ("tictactoe:3x4,line=3 --metric distance --after r2c2", "outcome=loss"),
        ("nim:3,4,5 --after 3>1", "position=1,4,5 outcome=loss"),
        ("kayles:12,misere 9 --after 9>3+4 --metric nimber", "position"),
        ("dawson:10 --metric nimber", "nimber=3"),
        ("misere-packing:STORED/packing.txt empty --metric nimber", "nimber=1"),
        ("packing:STORED/partizan.txt b,c:right", "outcome=loss"),
    ] {
        assert_fields(&json(Path::new(STORED), &format!("probe {words} --dir .")), fields);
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
    let mut command = program(folder.path(), "serve graph:STORED/graph.txt --port 0 --json -q");
    let (mut server, mut line) =
        (Server(command.stdout(Stdio::piped()).spawn().unwrap()), String::new());
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let url = serde_json::from_str::<Json>(&line).unwrap()["url"].take();
    let address = url.as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');

    for (route, fields) in [
        (
            "situation?game=tictactoe:3x3&position=X../.../...",
            "game position solitaire=false sides/0=O diagram/board diagram/cells diagram/form=grid \
             diagram/rows_rise moves/7/move moves/7/position moves/7/cells \
             moves/7/keeps_turn=false moves/7/ends_game=false",
        ),
        ("probe?game=chomp:2x2&line=true", "line/0/move=r2c2"),
        (
            "probe?game=chomp:19x19",
            "error kind reason remedy/action=generate remedy/spec=chomp:19x19 remedy/metric=outcome",
        ),
    ] {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        let request = format!("GET /api/{route} HTTP/1.0\r\nHost: {address}\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (_, body) = reply.split_once("\r\n\r\n").unwrap();
        assert_fields(&serde_json::from_str(body).unwrap(), fields);
    }
}
