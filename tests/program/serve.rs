//! The JSON API. `tests/browser` covers the explorer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::Response;
use ureq::{Agent, Body};

use crate::host::{Habit, Host};
use crate::support::Folder;

struct Server {
    process: Child,
    url: String,
    agent: Agent,
}

impl Server {
    fn start(folder: &Folder) -> Self {
        Self::of_command(folder.command("serve --port 0 --quiet"))
    }

    fn of_command(mut command: Command) -> Self {
        let process = command.stdout(Stdio::piped()).spawn();
        let mut process = process.unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Self { process, url, agent }
    }

    fn get(&self, path: &str) -> (u16, Value) {
        reply(self.agent.get(self.url.clone() + path).call().unwrap())
    }

    fn post(&self, body: impl ToString) -> (u16, Value) {
        reply(self.agent.post(self.url.clone() + "api/probe").send(body.to_string()).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn reply(mut response: Response<Body>) -> (u16, Value) {
    assert_eq!(response.headers()["content-type"], "application/json");
    (response.status().as_u16(), serde_json::from_reader(response.body_mut().as_reader()).unwrap())
}

#[track_caller]
fn assert_refused((status, body): (u16, Value), expected: u16, saying: &str) {
    assert_eq!(status, expected, "{body}");
    assert!(body["error"].as_str().unwrap().contains(saying), "{body}");
}

#[test]
fn head_is_answered_as_get_is_and_another_method_is_told_what_is_allowed() {
    let server = Server::start(&Folder::new());
    for (path, allowed) in
        [("", "GET,HEAD"), ("api/games", "GET,HEAD"), ("api/probe?game=nim:3", "GET,HEAD,POST")]
    {
        let url = server.url.clone() + path;
        let [got, head] =
            [server.agent.get(&url), server.agent.head(&url)].map(|it| it.call().unwrap());
        assert_eq!([got.status(), head.status()], [200; 2], "{path}");
        for name in ["content-type", "content-length"] {
            assert_eq!(got.headers()[name], head.headers()[name], "{path}");
        }
        let refused = server.agent.delete(&url).call().unwrap();
        assert_eq!(refused.headers()["allow"], allowed);
        assert_refused(reply(refused), 405, "no such route");
    }
    assert_refused(server.get("explorer/../Cargo.toml"), 404, "no such route");
}

#[test]
fn the_api_answers_as_the_command_line_does() {
    let folder = Folder::with_tables(&["chomp:5x5"]);
    let server = Server::start(&folder);
    assert!(server.url.starts_with("http://127.0.0.1:"));
    for (query, arguments) in [
        ("game=chomp:4x5&position=5,5,3", "chomp:4x5 5,5,3"),
        ("game=Chomp:4+x+5&position=5+5+3&moves=false", "chomp:4x5 5,5,3 --no-moves"),
        ("game=cram:3x3&position=&metric=Nimber", "cram:3x3 --metric nimber"),
        ("game=cram:3x3&line=true", "cram:3x3 --line"),
        ("game=subtraction:20,take=1+3", "subtraction:20,take=1+3"),
        ("game=row:8,+15,+3", "row:8,15,3"),
        ("game=hackenbush:BRR+GB", "hackenbush:BRR+GB"),
        ("game=hackenbush:BRR%2BGB", "hackenbush:BRR+GB"),
    ] {
        let expected = folder.json(&format!("probe {arguments}"));
        assert_eq!(server.get(&format!("api/probe?{query}")), (200, expected));
    }
    let (_, tables) = server.get("api/tables");
    assert_eq!(tables[0]["file"], "chomp_5x5.outcome.tb");
    assert_eq!(tables[0]["positions"], 251);
}

#[test]
fn a_batch_keeps_its_order_across_tables_solving_and_errors() {
    let folder = Folder::with_tables(&["chomp:3x3"]);
    let positions = json!(["3,2", "4,3", "9", 1, [], null, "2,2"]);
    let body = json!({"game": "chomp:4x4", "positions": positions, "moves": false});
    let (status, answers) = Server::start(&folder).post(body);
    let brief = |answer: &Value| match answer.get("error") {
        Some(_) => "error".to_owned(),
        None => format!("{} {}", answer["outcome"], answer["source"]).replace('"', ""),
    };
    let briefs: Vec<_> = answers.as_array().unwrap().iter().map(brief).collect();
    let expected = "loss table, loss solved, error, loss table, error, win solved, win table";
    assert_eq!((status, &*briefs.join(", ")), (200, expected));
    assert!(answers[0].get("moves").is_none());
}

#[test]
fn each_kind_of_failure_has_its_status() {
    let folder = Folder::with_tables(&["tictactoe:3x3"]);
    folder.damage("tables/tictactoe_3x3.outcome.tb");
    let server = Server::start(&folder);
    for (path, status, saying) in [
        ("api/probe", 400, "missing field `game`"),
        ("api/probe?game=chimp:3x3", 400, "did you mean"),
        ("api/probe?game=chomp:3x3&position=4", 400, "bad position"),
        ("api/probe?game=chomp:3x3&postion=1", 400, "unknown field"),
        ("api/probe?game=chomp:3x3&metric=speed", 400, "no metric"),
        ("api/probe?game=chomp:20x20", 404, "tablebase generate"),
        ("api/probe?game=tictactoe:3x3", 500, "checksum"),
        ("tables/tictactoe_3x3.outcome.tb", 404, "no such route"),
    ] {
        assert_refused(server.get(path), status, saying);
    }
    assert_refused(server.post("{"), 400, "bad body");

    folder.stdout("generate tictactoe:3x3 --force");
    assert_eq!(server.get("api/probe?game=tictactoe:3x3").1["outcome"], "draw");
}

#[test]
fn a_failure_gives_its_reason_and_remedy_apart() {
    let server = Server::start(&Folder::with_tables(&[]));
    let (_, body) = server.get("api/probe?game=chomp:20x20");
    let remedy = json!({"action": "generate", "spec": "chomp:20x20", "metric": "outcome"});
    assert_eq!((&body["kind"], &body["remedy"]), (&json!("no_table"), &remedy));
    assert!(!body["reason"].as_str().unwrap().contains("generate"), "{body}");
}

#[test]
fn a_situation_has_the_picture_and_the_moves_with_no_table() {
    let server = Server::start(&Folder::with_tables(&[]));
    let (_, situation) = server.get("api/situation?game=domineering:2x2&position=x./..");
    assert_eq!(situation["diagram"]["cells"], json!(["#", ".", ".", "."]));
    assert_eq!(situation["sides"], json!(["vertical", "horizontal"]));
    let only = json!({
        "move": "r1c2-r2c2", "position": "xx/.x:h", "cells": [1, 3], "keeps_turn": false,
        "ends_game": true,
    });
    assert_eq!(situation["moves"], json!([only]));
    let (_, unsolved) = server.get("api/situation?game=chomp:20x20");
    assert_eq!(unsolved["moves"].as_array().unwrap().len(), 399);
    assert_refused(server.get("api/situation?game=chomp:3x3&position=4"), 400, "bad position");
    assert_refused(server.get("api/situation?game=chomp:1000x20"), 400, "smaller position");
}

#[test]
fn requests_past_a_limit_are_refused() {
    let server = Server::start(&Folder::with_tables(&[]));
    let batch = |game: &str, count| json!({"game": game, "positions": vec!["start"; count]});
    assert_refused(server.post(batch("chomp:2x2", 10_001)), 400, "10000 positions");
    assert_refused(server.get("api/probe?game=chomp:100000x1"), 400, "moves=false");
    assert_refused(server.post(batch(&"b".repeat(1001), 1)), 400, "1000 bytes");
    assert_refused(server.post(batch("knight:40x40", 100)), 400, "answers pass the limit");
    assert_refused(server.post(" ".repeat((1 << 20) + 1)), 413, "1048576 bytes");
    assert_eq!(server.post(batch("chomp:2x2", 10_000)).1.as_array().unwrap().len(), 10_000);
}

#[test]
fn no_request_reads_a_file() {
    let folder = Folder::with_tables(&[]);
    let server = Server::start(&folder);
    let files = [
        ("hackenbush", "G a blue", ["drawing", "./brr", "B R"]),
        ("row", "1 2", ["coins", "./12", "e1"]),
        ("graph", "a b", ["moves", "12", "brr"]),
    ];
    for (game, content, names) in files {
        for name in names {
            folder.save(name, content);
            let spec = format!("{game}:{name}");
            assert!(folder.command("probe").arg(&spec).output().unwrap().status.success());
            let batch = json!({"game": spec, "positions": ["start"]});
            assert_refused(server.post(batch), 400, "name no file");
        }
        assert_refused(
            server.get(&format!("api/probe?game={game}:{}", names[0])),
            400,
            "name no file",
        );
    }
}

#[test]
fn every_built_in_game_that_needs_no_file_is_served() {
    let folder = Folder::with_tables(&[]);
    let mut games = folder.json("games");
    games
        .as_array_mut()
        .unwrap()
        .retain(|about| about["name"] != "graph" && about["name"] != "packing");
    assert_eq!(Server::start(&folder).get("api/games"), (200, games));
}

#[test]
fn a_table_generated_meanwhile_comes_into_use() {
    let folder = Folder::with_tables(&[]);
    let server = Server::start(&folder);
    let source = || server.get("api/probe?game=chomp:3x3").1["source"].clone();
    assert_eq!(source(), "solved");
    folder.stdout("generate chomp:4x4");
    let mut tries = (0..100).inspect(|_| thread::sleep(Duration::from_millis(100)));
    assert!(tries.any(|_| source() == "table"));
}

#[test]
fn a_table_may_be_overwritten_while_it_is_served() {
    let folder = Folder::with_tables(&["chomp:14x14", "chomp:2x2"]);
    let (name, server) = ("tables/chomp_14x14.outcome.tb", Server::start(&folder));
    let (whole, other) = (folder.bytes(name), folder.bytes("tables/chomp_2x2.outcome.tb"));
    // Two equal arms are a loss. Each length lies in another block.
    let probe = |arm: usize| {
        let position = format!("{arm}{}", ",1".repeat(arm - 1));
        server.get(&format!("api/probe?game=chomp:14x14&position={position}&moves=false"))
    };
    for (content, arm) in [(&[][..], 12), (&whole[..2000], 13), (&other[..], 14)] {
        assert_eq!(probe(3).1["source"], "table");
        folder.save(name, content);
        assert_refused(probe(arm), 500, "cannot use");
        folder.save(name, &whole);
        let (_, answer) = probe(arm);
        assert_eq!((&answer["outcome"], &answer["source"]), (&json!("loss"), &json!("table")));
    }
}

#[test]
fn a_port_in_use_is_explained() {
    let folder = Folder::with_tables(&[]);
    let server = Server::start(&folder);
    let port = server.url.trim_end_matches('/').rsplit(':').next().unwrap();
    folder.refuses(&format!("serve --port {port}"), 1, &["choose another --port"]);
}

#[test]
fn a_table_published_later_on_a_site_comes_into_use() {
    let folder = Folder::published(&["chomp:2x2"]);
    let host = Host::new(folder.at("site"), Habit::Sound);
    let command = folder.command(&format!("serve --port 0 --quiet --dir {}", host.url));
    let server = Server::of_command(command);
    let source = || server.get("api/probe?game=chomp:3x4").1["source"].clone();
    assert_eq!(source(), "solved");
    folder.generate("chomp:3x4");
    folder.stdout("publish site");
    let mut waits = (0..300).map(|_| thread::sleep(Duration::from_millis(100)));
    assert!(waits.any(|()| source() == "table"));
}

#[test]
fn a_game_from_a_file_is_served_if_the_command_names_it() {
    let folder = Folder::with_tables(&[]);
    folder.save("moves", "a b\nb c\n");
    folder.save("other", "a b\n");
    folder.generate("graph:moves --metric distance");
    let server = Server::of_command(folder.command("serve graph:moves --port 0 --quiet"));
    assert_eq!(server.get("api/probe?game=graph:moves&position=b").1["outcome"], "win");
    let listed = &server.get("api/tables").1[0];
    assert_eq!((&listed["game"], &listed["served"]), (&json!("graph:moves"), &json!(true)));
    assert_refused(server.get("api/probe?game=graph:other"), 400, "name no file");
    folder.refuses("serve graph:missing --port 0", 2, &["missing"]);
}
