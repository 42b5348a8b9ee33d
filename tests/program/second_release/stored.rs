//! Its tables, one of each layout that it added, and a site that it published.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread;

use tablebase::Metric::{Distance, Nimber, Outcome};
use tablebase::{Attempt, Metric, Mirror, Result, Source, Tablebase};

use super::STORED;
use super::dots::Dots;

/// The spec, metric, positions and losses of each table.
const TABLES: [(&str, Metric, u64, u64); 32] = [
    ("chomp:4x5,misere", Distance, 125, 16),
    ("chomp:2x3x3", Outcome, 174, 23),
    ("chomp:2x3x3,misere", Nimber, 174, 37),
    ("connect4:4x3", Outcome, 6_000, 261),
    ("quixo:3x3", Outcome, 19_683, 6_935),
    ("tictactoe:3x4,line=3", Distance, 79_591, 11_793),
    ("tictactoe:2x2x3,line=3,misere", Outcome, 121_387, 2_592),
    ("cram:3x3,misere", Nimber, 512, 222),
    ("cram:3x4,cylinder", Outcome, 4_096, 1_552),
    ("cram:3x4,torus", Nimber, 4_096, 1_292),
    ("cram:3x4,shape=x.../..../...x", Distance, 1_024, 370),
    ("domineering:3x3,misere,torus", Outcome, 1_024, 392),
    ("domineering:3x4,shape=x..x/..../....", Outcome, 2_048, 781),
    ("knight:3x3,misere", Nimber, 2_305, 928),
    ("packing:STORED/packing.txt", Outcome, 64, 20),
    ("misere-packing:STORED/packing.txt", Nimber, 64, 28),
    ("packing:STORED/partizan.txt", Distance, 64, 35),
    ("packing:STORED/quoted.txt", Nimber, 32, 14),
    ("nim:3,4,5", Distance, 120, 18),
    ("nim:3,4,5,misere", Nimber, 120, 18),
    ("kayles:12,misere", Nimber, 272, 66),
    ("subtraction:30,take=1+3+4,misere", Nimber, 31, 9),
    ("misere-graph:STORED/graph.txt", Nimber, 4, 1),
    ("graph:STORED/quoted.txt", Outcome, 5, 3),
    ("dots:1x3", Outcome, 1_209, 381),
    ("dots:1x2,turn,bounded", Outcome, 141, 21),
    ("dots:2x2,key", Outcome, 5_105, 778),
    ("dots:2x2,key,tiers,turn,bounded", Outcome, 5_105, 778),
    ("dots:1x3,key,tiers,turn,bounded", Distance, 1_209, 381),
    ("dots:1x3,index,tiers,turn", Outcome, 1_408, 410),
    ("dots:1x3,index,bounded", Outcome, 1_401, 407),
    ("dots:1x2,key,version=3", Outcome, 141, 21),
];

#[test]
fn tables_open_and_verify_in_full() {
    let files = fs::read_dir(STORED).unwrap().map(|file| file.unwrap().path());
    let mut unread: HashSet<_> = files.filter(|it| it.extension() == Some("tb".as_ref())).collect();
    for (spec, metric, positions, losses) in TABLES {
        let tables = Tablebase::new(STORED).with_game::<Dots>().metric(metric);
        let spec = spec.replace("STORED", STORED);
        let info = tables.info(&spec).unwrap();
        assert_eq!((info.positions, info.losses), (positions, losses), "{spec}");
        assert!(unread.remove(Path::new(&info.file)), "{spec}");
        let receipt = tables.verify(&spec).unwrap();
        assert!(receipt.checked.contains(&"all_values") && receipt.stored_values > 0, "{spec}");
        let prober = tables.open(&spec).unwrap();
        assert_eq!(prober.probe("start").unwrap().source, Source::Table, "{spec}");
    }
    assert!(unread.is_empty(), "{unread:?}");
}

/// The site has a manifest of version 2, and this table in parts.
const IN_PARTS: &str = "cram:4x5,misere";

fn site_file(name: &str) -> Vec<u8> {
    fs::read(format!("{STORED}/site/{name}")).unwrap()
}

/// The URL of a host for the site, which ignores ranges.
fn host() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = request.first().and_then(|it| it.split(' ').nth(1)) else { continue };
            let file = fs::read(format!("{STORED}/site{path}"));
            let (status, body) = file.map_or(("404 Not Found", Vec::new()), |it| ("200 OK", it));
            let head = format!("Connection: close\r\nContent-Length: {}", body.len());
            _ = write!(stream, "HTTP/1.1 {status}\r\n{head}\r\n\r\n");
            _ = stream.write_all(&body);
        }
    });
    url
}

#[test]
fn a_site_in_parts_is_probed_and_fetched() {
    let (folder, url) = (tempfile::tempdir().unwrap(), host());
    let json = |words: &str| super::commands::json(folder.path(), &words.replace("URL", &url));
    let answer = json(&format!("probe {IN_PARTS} --metric nimber --dir URL"));
    json(&format!("fetch URL {IN_PARTS} --metric nimber"));
    assert_eq!(answer["source"], "table");
    assert_eq!(answer, json(&format!("probe {IN_PARTS} --metric nimber")));
    json(&format!("verify {IN_PARTS} --metric nimber --sample 100 --seed 1"));
}

#[test]
fn a_site_in_parts_is_mirrored() -> Result<()> {
    let mirror = Mirror::new("site", &site_file("manifest.json"))?;
    let cram = Tablebase::mirrored(&mirror).metric(Nimber).open(IN_PARTS)?;
    let answer = loop {
        match mirror.attempt(6, || cram.probe("start"))? {
            Attempt::Done(answer) => break answer,
            Attempt::Lacks(ranges) => {
                for range in ranges {
                    let bytes = &site_file(&range.file)[range.start as usize..range.end as usize];
                    mirror.supply(&range.file, range.start, bytes.to_vec())?;
                }
            }
        }
    };
    assert_eq!((answer.source, answer.nimber), (Source::Table, Some(0)));
    Ok(())
}
