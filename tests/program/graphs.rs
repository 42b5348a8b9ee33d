use serde_json::json;

use crate::support::Folder;

/// From `a`, going round by `b` keeps the win, but only `c` makes progress.
const RING: &str = "a b\nb a\na c\nc d\nd end\nstuck stuck\n";

#[test]
fn a_line_follows_distances_and_a_drawn_one_stops_at_a_repeat() {
    let folder = Folder::new();
    folder.save("ring", RING);
    let moves = |position: &str| {
        let line = folder.json(&format!("probe graph:ring {position} --line"))["line"].take();
        line.as_array().unwrap().iter().map(|step| step["move"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(moves("a"), ["c", "d", "end"]);
    assert_eq!(moves("stuck"), ["stuck"]);
    assert_eq!(folder.json("probe graph:ring b --metric distance")["distance"], 4);
    folder.rejects("probe graph:ring --metric nimber", "can repeat");
}

#[test]
fn a_table_is_tied_to_the_content_of_its_file() {
    let folder = Folder::new();
    folder.save("ring", RING);
    folder.stdout("generate graph:ring");
    folder.save(
        "saved",
        format!("\u{feff}From;To\r\n{}a;b\r\n", RING.replace(' ', ";").replace('\n', "\r\n")),
    );
    folder.stdout("verify graph:saved");
    folder.save("ring", format!("{RING}end = win\n"));
    folder.streams(1, "info graph:ring");
    let answer = folder.json("probe graph:ring d");
    assert_eq!((&answer["outcome"], &answer["source"]), (&json!("loss"), &json!("solved")));
}

#[test]
fn names_are_free_text_and_stay_text() {
    let folder = Folder::new();
    folder.save("names", "始め,=1+1\n=1+1,\"a, \"\"b\"\"\"\n始め,@Конец\n@Конец = draw\n");
    folder.stdout("generate graph:names");
    let rows = folder.stdout("export graph:names");
    assert_eq!(
        rows,
        "position,outcome\n始め,draw\n'=1+1,win\n\"a, \"\"b\"\"\",loss\n'@Конец,draw\n"
    );
    folder.save("rows.csv", rows);
    let answers = folder.json_lines("probe graph:names --batch rows.csv");
    let names: Vec<_> = answers.iter().map(|answer| &answer["position"]).collect();
    assert_eq!(names, ["始め", "=1+1", "a, \"b\"", "@Конец"]);
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let folder = Folder::new();
    for (content, cause) in [
        ("a b\n\nc\n", "line 3: `c` has one name"),
        ("a b\nb c 7\n", "line 2: `b c 7` has more than two"),
        ("a b\nb = won\n", "line 2: `b = won` is neither"),
        ("a b\na = win\n", "line 2: `a` has moves"),
        ("a b\nb = win\nb = draw\n", "line 3: `b` is already a win on line 2"),
        ("My game\nfrom,to\na,b\n", "line 2: `from,to` is a header"),
        ("# nothing\n", "no moves"),
    ] {
        folder.save("bad", content);
        folder.rejects("probe graph:bad", cause);
    }
}

#[test]
fn a_graph_with_cycles_is_solved_under_the_least_cap_that_is_named() {
    let folder = Folder::new();
    folder.save("ring.txt", "a b\nb c\nc a\n");
    let words = "generate graph:ring.txt --threads 1";
    let least = folder.json(&format!("{words} --dry-run"))["least_memory_bytes"].take();
    assert_eq!(folder.json(&format!("{words} --memory {least}"))["draws"], 3);
}
