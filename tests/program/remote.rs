//! `--dir URL` and `fetch`.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use crate::host::{Habit, Host};
use crate::support::{Folder, streams};

/// Too large to be read in one request.
const SPEC: &str = "chomp:14x14";
const FILE: &str = "chomp_14x14.outcome.tb";

/// The table and the manifest of a site with that one table.
static SITE: LazyLock<(Vec<u8>, String)> = LazyLock::new(|| {
    let manifest = fs::read_to_string("tables/manifest.json").unwrap();
    let entry = manifest.lines().find(|line| line.contains(FILE)).unwrap().trim_end_matches(',');
    let table = fs::read(format!("tables/{FILE}")).unwrap();
    (table, format!(r#"{{"manifest_version":1,"tables":[{entry}]}}"#))
});

fn hosted(habit: Habit) -> (Folder, Host) {
    let folder = Folder::with_tables(&[]);
    folder.save(&format!("site/{FILE}"), &SITE.0);
    folder.save("site/manifest.json", &SITE.1);
    let host = Host::new(folder.at("site"), habit);
    (folder, host)
}

fn fetch(folder: &Folder, host: &Host) {
    folder.stdout(&format!("fetch {} {SPEC}", host.url));
    assert_eq!(folder.names_in("tables"), [FILE]);
    assert!(folder.bytes(&format!("tables/{FILE}")) == SITE.0);
}

#[test]
fn a_site_answers_as_its_folder_does_on_any_kind_of_host() {
    for habit in [
        Habit::Sound,
        Habit::IgnoresRanges,
        Habit::Redirects,
        Habit::RedirectsBriefly,
        Habit::Falters,
        Habit::ShortensRanges(100),
        Habit::HangsUpAfter(100),
        Habit::HangsUpTwice,
        Habit::AsksToWait("Sun, 06 Nov 1994 08:49:37 GMT"),
    ] {
        let (folder, host) = hosted(habit);
        let probe = |dir: &str| folder.json(&format!("probe chomp:3x9 9,4,1 --line --dir {dir}"));
        let answer = probe(&host.url);
        assert_eq!(answer, probe("site"), "{habit:?}");
        assert_eq!(answer["source"], "table");
    }
}

#[test]
fn a_probe_reads_a_small_part_of_the_table() {
    let (folder, host) = hosted(Habit::Sound);
    let answer = folder.json(&format!("probe {SPEC} --no-moves --dir {}", host.url));
    assert_eq!(answer["outcome"], "win");
    assert!(host.take_sent() < 8000);
    folder.stdout(&format!("probe {SPEC} --dir {}", host.url));
    assert!(host.take_sent() < SITE.0.len() / 2);
}

#[test]
fn a_faulty_host_gives_an_error_and_no_answer() {
    for (habit, saying) in [
        (Habit::RedirectsForEver, "redirects without end"),
        (Habit::MisplacesRanges, "the host sent bytes 0-"),
        (Habit::HangsUpAfter(0), "broke off"),
        (Habit::AsksToWait("3600"), "try again in 3600 seconds"),
        (Habit::AsksToWait("Fri, 01 Jan 2100 00:00:00 GMT"), "as it asks"),
    ] {
        let (folder, host) = hosted(habit);
        folder.refuses(&format!("probe {SPEC} --dir {}", host.url), 1, &[saying]);
    }
}

#[test]
fn a_host_that_asks_for_a_wait_is_given_it() {
    let (folder, host) = hosted(Habit::AsksToWait("1"));
    folder.stdout(&format!("info --dir {}", host.url));
    let requests = host.take_requests();
    assert!(requests[1].time - requests[0].time >= Duration::from_secs(1));
}

#[test]
fn a_file_is_followed_through_its_redirect_once() {
    let (folder, host) = hosted(Habit::Redirects);
    folder.stdout(&format!("probe {SPEC} --dir {}", host.url));
    let requests = host.take_requests();
    let count = |path: String| requests.iter().filter(|request| request.path == path).count();
    assert_eq!(count(format!("/{FILE}")), 1);
    assert!(count(format!("/moved/{FILE}")) >= 3);
}

#[test]
fn a_query_is_sent_and_never_shown() {
    let (folder, host) = hosted(Habit::WantsKey);
    let url = format!("{}/index.html?key=secret", host.url);
    for (status, words) in [(0, "info --json --dir"), (1, "probe chomp:20x20 --dir")] {
        assert!(!folder.streams(status, &format!("{words} {url}")).concat().contains("secret"));
    }
    folder.stdout(&format!("fetch {url} {SPEC}"));
}

#[test]
fn a_proxy_is_used_or_refused_and_never_passed_over() {
    let (folder, host) = hosted(Habit::Sound);
    // Only the proxy leads from this address to the site.
    let empty = Host::new(folder.at("nothing"), Habit::Sound);
    let url = empty.url.replace("127.0.0.1", "localhost");
    let through = |proxy: &str, status| {
        let mut command = folder.command(&format!("probe {SPEC} --dir {url}"));
        streams(status, command.env("ALL_PROXY", proxy).env("NO_PROXY", "")).concat()
    };
    assert!(through(&host.behind_socks(), 0).contains("win"));
    assert!(
        through(&empty.url.replace("http", "sox"), 2)
            .contains("ALL_PROXY is not the URL of a proxy")
    );
}

#[test]
fn hosts_in_no_proxy_are_reached_directly() {
    let (folder, host) = hosted(Habit::Redirects);
    let proxy = Host::new(folder.at("nothing"), Habit::Sound).behind_socks();
    for (list, status) in [
        ("localhost, 127.0.0.1", 0),
        ("localhost 127.0.0.1", 0),
        ("127.0.0.0/8", 0),
        ("localhost,127.1.0.0/16", 1),
    ] {
        let mut command = folder.command(&format!("info --dir {}", host.url));
        streams(status, command.env("ALL_PROXY", &proxy).env("NO_PROXY", list));
    }
}

#[test]
fn escapes_in_a_name_and_a_password_are_decoded() {
    let (folder, host) = hosted(Habit::RedirectsAndWantsPassword);
    let with_login = |url: &str| url.replace("://", "://%61nn:s%65cret@");
    folder.stdout(&format!("fetch {} {SPEC}", with_login(&host.url)));
    // The host takes a request for a tunnel as one for a file that it lacks.
    let mut command = folder.command(&format!("info --dir {}", host.url));
    host.take_requests();
    streams(1, command.env("ALL_PROXY", with_login(&host.url)).env("NO_PROXY", ""));
    assert!(host.take_requests()[0].has_password);
}

#[test]
fn the_certificates_to_trust_can_be_named() {
    let (folder, _) = hosted(Habit::Sound);
    let make = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out host.pem -subj /CN=host \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let mut openssl = Command::new("openssl");
    streams(
        0,
        openssl.args(make.split(' ')).current_dir(folder.path()).env("OPENSSL_CONF", "/dev/null"),
    );
    let host = Host::secure(folder.at("site"), &folder.at("host.pem"), &folder.at("key.pem"));
    for (file, status, saying) in [
        ("host.pem", 0, SPEC),
        ("", 1, "name the certificates to trust in SSL_CERT_FILE"),
        ("key.pem", 2, "SSL_CERT_FILE: key.pem has no certificate"),
        ("absent.pem", 1, "SSL_CERT_FILE: cannot read absent.pem"),
    ] {
        let mut command = folder.command(&format!("info --dir {}", host.url));
        let said = streams(status, command.env("SSL_CERT_FILE", file)).concat();
        assert!(said.contains(saying), "{said}");
    }
}

#[test]
fn a_wrong_address_is_explained() {
    let (folder, host) = hosted(Habit::Sound);
    let url = &host.url;
    folder.refuses(&format!("probe {SPEC} --dir {url}/elsewhere"), 1, &["status 404"]);
    folder.refuses(&format!("probe {SPEC} --dir ftp://127.0.0.1"), 2, &["not the URL of a site"]);
    folder.refuses(&format!("generate {SPEC} --dir {url}"), 2, &["needs a folder"]);
    folder.refuses(&format!("fetch {url} cram:5x5"), 1, &["no table of cram:5x5"]);
    folder.save("site/manifest.json", "<html>");
    folder.refuses(&format!("info --dir {url}"), 1, &["not a manifest"]);
}

#[test]
fn a_password_is_sent_and_never_shown() {
    let (folder, host) = hosted(Habit::WantsPassword);
    let url = host.url.replace("://", "://ann:secret@");
    let run = |status, words: &str| {
        let said = folder.streams(status, &words.replace("URL", &url)).concat();
        assert!(!said.contains("secret"), "{words}: {said}");
    };
    folder.refuses(&format!("info --dir {}", host.url), 1, &["status 401"]);
    run(0, "info --dir URL --json");
    run(0, "info chomp:14x14 --dir URL");
    run(0, "fetch URL chomp:14x14");
    run(1, "fetch URL cram:5x5");
    run(1, "probe chomp:20x20 --dir URL");
    run(1, "serve --dir URL/elsewhere");
    run(2, "generate chomp:3x3 --dir URL");
    run(2, "info --dir xURL");
    folder.damage(&format!("site/{FILE}"));
    run(1, "verify chomp:14x14 --dir URL");
    run(1, "fetch URL chomp:14x14 --dir other");
    folder.save("site/manifest.json", "<html>");
    run(1, "info --dir URL");
}

#[test]
fn a_manifest_cannot_name_a_file_elsewhere() {
    let (folder, host) = hosted(Habit::Sound);
    for name in ["../x.tb", "/x.tb", r"..\\x.tb", "%2e%2e/x.tb", &format!("{}/x.tb", host.url)] {
        folder.save("site/manifest.json", SITE.1.replace(FILE, name));
        for command in ["fetch URL chomp:14x14", "probe chomp:14x14 --dir URL"] {
            folder.refuses(&command.replace("URL", &host.url), 1, &["outside the site's folder"]);
        }
    }
    assert_eq!(folder.names_in(""), ["site"]);
}

#[test]
fn fetching_gives_the_same_bytes_from_any_kind_of_host() {
    for habit in [
        Habit::IgnoresRanges,
        Habit::Redirects,
        Habit::HangsUpAfter(50_000),
        Habit::ShortensRanges(50_000),
        Habit::Falters,
    ] {
        let (folder, host) = hosted(habit);
        fetch(&folder, &host);
    }
}

#[test]
fn fetching_asks_only_for_what_is_missing() {
    let (folder, host) = hosted(Habit::Sound);
    folder.save(&format!("tables/{FILE}.download"), &SITE.0[..100_000]);
    fetch(&folder, &host);
    assert_eq!(host.take_sent(), SITE.1.len() + SITE.0.len() - 100_000);
    fetch(&folder, &host);
    assert_eq!(host.take_sent(), SITE.1.len());
}

#[test]
fn fetching_recovers_from_whatever_was_left_behind() {
    let (folder, host) = hosted(Habit::IgnoresRanges);
    for left in [SITE.0[..999].to_vec(), vec![7; 999], vec![7; SITE.0.len() + 1]] {
        folder.save(&format!("tables/{FILE}"), "damaged");
        folder.save(&format!("tables/{FILE}.download"), left);
        fetch(&folder, &host);
    }
}

#[test]
fn a_damaged_download_is_not_kept() {
    let (folder, host) = hosted(Habit::Sound);
    folder.damage(&format!("site/{FILE}"));
    folder.refuses(&format!("fetch {} {SPEC}", host.url), 1, &["digest differs"]);
    assert!(folder.names_in("tables").is_empty());
}

#[test]
fn a_table_of_other_values_or_a_newer_format_is_replaced_only_by_force() {
    let (folder, host) = hosted(Habit::Sound);
    folder.stdout("generate chomp:2x2 --dir other");
    let (other, own) = (folder.bytes("other/chomp_2x2.outcome.tb"), format!("tables/{FILE}"));
    let newer = [&SITE.0[..8], &[9], &SITE.0[9..]].concat();
    for (table, saying) in [(other, "other values"), (newer, "newer format")] {
        folder.save(&own, &table);
        folder.refuses(&format!("fetch {} {SPEC}", host.url), 1, &[saying, "--force"]);
        assert!(folder.bytes(&own) == table);
        folder.stdout(&format!("fetch {} {SPEC} --force", host.url));
        assert!(folder.bytes(&own) == SITE.0);
    }
    folder.damage(&own);
    fetch(&folder, &host);
}
