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
        ("a,left foot\nleft foot,\n", "line 2: `left foot` has one name"),
        (",from,to\n0,a,b\n1,b,\n", "line 3: the cell under `to` is empty"),
        ("from,to\na,b\n#REF!,c\n", "line 3: `#REF!` is a spreadsheet's error"),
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

/// The start's name and outcome, and the warnings.
fn reading(folder: &Folder, content: &str) -> (String, String) {
    folder.save("game", content);
    let answer = folder.json("probe graph:game");
    let [start, outcome] = ["position", "outcome"].map(|field| answer[field].as_str().unwrap());
    (
        format!("{start} {outcome}"),
        answer.get("warnings").map(|it| it.to_string()).unwrap_or_default(),
    )
}

#[test]
fn one_separator_holds_for_a_whole_file() {
    let folder = Folder::new();
    for (content, expected) in [
        ("start 1,1\n1,1 1\n1 0", "start win"),
        ("start x;y\nx;y x\nx end", "start win"),
        ("2,1 1,1\n1,1 0,1\n0,1 = draw", "2,1 draw"),
        ("start,left foot\nleft foot,end\nend stop", "start win"),
        ("a,b;c\nb;c,d\nd,e", "a win"),
        ("a b\nb,c\nc;d\nd\te\ne,the end", "a win"),
        ("1,1 -> 1\n1 → the end", "1,1 loss"),
        ("{1,2} {1}\n{1} {}", "{1,2} loss"),
        ("turn: 1,turn: 2\nturn: 2,end", "turn: 1 loss"),
        ("0 1\n1 2", "0 loss"),
        ("0,1\n0,1\n1,2", "0 loss"),
        ("from,to\n0,1\n1,2", "0 loss"),
        ("from,to\nhead,tail\ntail,end", "head loss"),
        ("(0, 0) (0, 1) {}\n(0, 1) (0, 2) {}", "(0, 0) loss"),
    ] {
        assert_eq!(reading(&folder, content), (expected.into(), String::new()), "{content}");
    }
}

#[test]
fn an_edge_list_from_any_tool_has_one_table() {
    let folder = Folder::new();
    folder.save("game", "a b\nb c");
    folder.stdout("generate graph:game");
    for content in [
        "state,next_state\na,b\nb,c",
        "Next State;State\nb;a\nc;b",
        "a b {}\nb c {}",
        "a b {'weight': 1, 'colour': 'red'}\nb c {'weight': 2, 'colour': 'red'}",
        "a,b,{}\nb,c,{}",
        ",source,target\n0,a,b\n1,b,c",
        "\"\",\"from\",\"to\"\n\"1\",\"a\",\"b\"\n\"2\",\"b\",\"c\"",
        "from,to,weight\na,b,\nb,c,0.5\nc = loss",
        "weight from to\n1 a b\n2 b c",
        "from,note,to\na,\"two\nlines\",b\nb,,c",
        "a -> b\nb->c;",
        "(a, b)\n(b, c)",
        "['a', 'b'],\n['b', 'c'],",
    ] {
        assert_eq!(reading(&folder, content), ("a loss".into(), String::new()), "{content}");
        assert_eq!(folder.json("probe graph:game")["source"], "table", "{content}");
    }
}

#[test]
fn an_ending_is_known_however_it_was_saved() {
    let folder = Folder::new();
    for ending in [
        "the end = win",
        "the end=WIN,",
        "\"the end\"=win # over",
        "the end,=,win",
        "\"the end\",\"=\",\"win\"",
    ] {
        let content = format!("a,the end\n{ending}\nb,a\na,b");
        assert_eq!(reading(&folder, &content), ("a draw".into(), String::new()), "{ending}");
    }
    assert_eq!(reading(&folder, "a,b=win").0, "a win");
}

#[test]
fn a_position_out_of_reach_gets_a_warning() {
    let folder = Folder::new();
    for (content, expected, warning) in [
        ("von,nach\na,b", "von win", "line 2: `a` cannot be reached"),
        ("a,A\nA,b\nB,a", "a loss", "line 3: `B` cannot be reached"),
    ] {
        let (start, warnings) = reading(&folder, content);
        assert_eq!(start, expected, "{content}");
        assert!(warnings.contains(warning), "{content}: {warnings}");
        assert!(folder.streams(0, "probe graph:game")[1].contains(warning), "{content}");
    }
}

#[test]
fn a_file_with_two_readings_is_refused_unless_meant_as_written() {
    let folder = Folder::new();
    for (content, as_written, doubt) in [
        ("head tail\ntail end", "head loss", "line 1: `head tail` may be a header or a move"),
        ("source,target\nsource,a\na,target", "source loss", "may be a header or a move"),
        ("0,1\n1,0", "0 draw", "line 1: `0,1` may be the header that pandas writes"),
        ("source,target\n2,1.0\n1,0.0", "2 win", "line 3: `1` may be meant for `1.0`"),
        ("a,b\nb,c\nC = win", "a loss", "line 3: `C` may be meant for `c`"),
        ("start 1,1\n1,1 end", "start 1 loss", "may be `start 1` and `1`, or `start` and `1,1`"),
        ("parent,from,to\nx,a,b", "a win", "line 1: either `from` or `parent`"),
        ("[(1, 2),\n(2, 3)]", "[(1 win", "line 1: `[(1` has a lone bracket"),
        ("a <-> b\nb <-> c", "a < win", "line 1: `a <-> b` may have an arrow"),
    ] {
        folder.save("game", content);
        folder.refuses("probe graph:game", 2, &[doubt, "`# as written`"]);
        assert_eq!(reading(&folder, &format!("# as written\n{content}")).0, as_written);
    }
}

#[test]
fn another_format_is_refused_by_name() {
    let folder = Folder::new();
    for (content, format) in [
        ("digraph {\na -> b\n}", "DOT"),
        ("strict digraph G { a -> b }", "DOT"),
        ("{\"a\": [\"b\"]}", "JSON"),
        ("[\n[1, 2]\n]", "JSON"),
        ("[[1,2],\n[2,3]]", "JSON"),
        ("a: b\nb: c", "adjacency list"),
        ("a: b,c\nb: c", "adjacency list"),
        ("a b c\nb c", "adjacency list"),
        ("a,b,1\nb,c,2", "three columns"),
    ] {
        folder.save("bad", content);
        folder.refuses("probe graph:bad", 2, &["line 1", format, "save an edge list"]);
    }
}
