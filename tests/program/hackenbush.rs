//! Hackenbush and the calculator of values, run as a user would.

use serde_json::{Value as Json, json};

use crate::support::{Folder, streams};

/// Two legs, a body, an arm each way and a loop for a head.
const FIGURE: &str = "G hip blue\nG hip red\nhip neck blue\nneck left red\nneck right red\n\
                      neck neck blue\n";

/// A folder to work in, with the file `drawing`.
struct Desk(Folder);

impl Desk {
    fn with(drawing: impl AsRef<[u8]>) -> Self {
        let desk = Self(Folder::new());
        desk.save(drawing);
        desk
    }

    fn save(&self, drawing: impl AsRef<[u8]>) {
        self.0.save("drawing", drawing);
    }

    /// What the program prints, on standard error if it is meant to fail.
    fn run(&self, status: i32, arguments: &[&str]) -> String {
        let [printed, message] = streams(status, self.0.program().args(arguments));
        if status == 0 { printed } else { message }
    }

    fn json(&self, arguments: &[&str]) -> Json {
        serde_json::from_str(&self.run(0, &[arguments, &["--json"]].concat())).unwrap()
    }

    fn probe(&self, position: &str) -> Json {
        self.json(&["probe", "hackenbush:drawing", position])
    }
}

/// So many edges of the colours in turn, each between two of `nodes` nodes or the ground.
fn tangle(colours: &[&str], nodes: usize, edges: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let line = |edge: usize| {
        let far = edge % nodes + 1;
        let near = if edge.is_multiple_of(9) { 0 } else { random.usize(1..=far.max(2) - 1) };
        format!("n{near} n{far} {}\n", colours[edge % colours.len()]).replace("n0", "G")
    };
    (0..edges).map(line).collect()
}

#[test]
fn a_probe_gives_the_class_the_parts_and_the_cuts_best_first() {
    let answer = Desk::with("").json(&["probe", "Hackenbush:brr + BG", "start:red"]);
    let cut = |edge, position, value| json!({"move": edge, "position": position, "outcome": "loss", "value": value});
    let expected = json!({
        "game": "hackenbush:BRR+BG", "position": "start:red", "outcome": "loss", "class": "blue",
        "outcomes": {"blue": "win", "red": "loss"}, "value": "5/4*", "is_number": false,
        "parts": [{"edges": [1, 2, 3], "value": "1/4"}, {"edges": [4, 5], "value": "1*"}],
        "finished": false, "to_move": "red", "source": "theory",
        "moves": [cut("5", "1,2,3,4:blue", "5/4"), cut("3", "1,2,4,5:blue", "3/2*"),
                  cut("2", "1,4,5:blue", "2*")],
    });
    assert_eq!(answer, expected);
}

#[test]
fn people_are_told_of_loose_edges_and_of_values_that_are_not_numbers() {
    let desk = Desk::with("G a green\na b blue\nx y red\n");
    let text = desk.run(0, &["probe", "hackenbush:drawing"]);
    for fact in ["value ^*", "not a number", "no path to the ground: edge 3"] {
        assert!(text.contains(fact), "{text}");
    }
    assert_eq!(desk.probe("2,3")["ungrounded"], json!([2, 3]));
    assert_eq!(desk.probe("empty:red")["winner"], "blue");
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let desk = Desk::with(FIGURE);
    let expected = desk.probe("start");
    let sheet = format!("From;To;Colour;\r\n{}", FIGURE.replace(' ', ";").replace('\n', ";\r\n"));
    let wide = format!("\u{feff}{}", FIGURE.replace(' ', "\t"));
    for saved in [
        format!("\u{feff}{sheet};;;\r\n").into_bytes(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        FIGURE.replace(' ', ",").replace("hip", "\"the hip, or waist\"").into(),
        String::from_iter(FIGURE.lines().map(|edge| format!("({})\n", edge.replace(' ', ", "))))
            .into(),
        FIGURE.replace("blue", "Straight").replace("red", "R # cut").replace('G', "ground").into(),
    ] {
        desk.save(&saved);
        assert_eq!(desk.probe("start"), expected, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn bad_drawings_and_positions_are_refused_with_the_cause() {
    let large = tangle(&["blue", "red"], 20, 200);
    for (drawing, position, cause) in [
        ("# none\n", "start", "no edges"),
        ("\na b blue\nb c red\n", "start", "line 2 to line 3 touches the ground"),
        ("G a blue\na b pink\n", "start", "line 2: `pink` is an unknown colour"),
        ("G a blue\n\na b\n", "start", "line 3: `a b` is too short"),
        ("G a blue 7\n", "start", "line 1: `G a blue 7` has 4 fields"),
        ("G a b\na b black\n", "start", "`b` on line 1 is ambiguous"),
        ("G hip blue\nHip neck red\n", "start", "line 2: `Hip` may be meant for `hip`"),
        ("ground f blue\nf g red\n", "start", "line 2: `g` may be the ground or the node"),
        ("(G, a) blue\n", "start", "line 1: `(G, a) blue` is too short"),
        ("u,v,colour,type\nG,a,blue,red\n", "start", "either `colour` or `type`"),
        (FIGURE, "1,7", "from 1 to 6"),
        (FIGURE, "1,1", "twice"),
        (FIGURE, "start:green", "blue or red"),
        (&large, "start", "limit of 128"),
    ] {
        let message = Desk::with(drawing).run(2, &["probe", "hackenbush:drawing", position]);
        assert!(message.contains(cause), "{message}");
    }
    let desk = Desk::with(tangle(&["green"], 9, 29));
    assert!(desk.run(2, &["generate", "hackenbush:drawing"]).contains("limit of 28"));
    assert!(desk.run(2, &["probe", "hackenbush:BXR"]).contains("stalks of B, R and G"));
}

#[test]
fn a_table_answers_for_its_own_drawing_only() {
    let desk = Desk::with(FIGURE);
    let mut expected = desk.probe("start");
    expected["source"] = "table".into();
    desk.run(0, &["generate", "hackenbush:drawing"]);
    assert_eq!(desk.probe("start"), expected);
    assert_eq!(desk.json(&["info", "hackenbush:drawing"])["positions"], 128);

    desk.save(FIGURE.replace("blue", "red"));
    let edited = desk.probe("start");
    assert_eq!((&edited["source"], &edited["value"]), (&json!("solved"), &json!("-6")));
    desk.run(1, &["info", "hackenbush:drawing"]);
}

#[test]
fn a_table_of_many_slabs_passes_verification() {
    let desk = Desk::with(tangle(&["blue", "green", "red"], 12, 22));
    desk.run(0, &["generate", "hackenbush:drawing"]);
    let receipt = desk.json(&["verify", "hackenbush:drawing", "--sample", "20000"]);
    assert!(receipt["random_losses"].as_u64().unwrap() > 1000);
}

#[test]
fn a_value_out_of_reach_still_leaves_the_outcomes_of_a_small_drawing() {
    let answer = Desk::with(tangle(&["blue", "green", "red"], 8, 22)).probe("start");
    assert_eq!((&answer["source"], answer.get("value")), (&json!("solved"), None));
    assert_eq!(answer["outcome"], answer["outcomes"]["blue"]);
    assert_eq!(answer["outcome"], answer["moves"][0]["outcome"]);
}

#[test]
fn a_large_drawing_gets_one_cut_that_wins() {
    let cycle: String = (0..5001).map(|node| format!("{node} {} g\n", (node + 1) % 5001)).collect();
    let desk = Desk::with(format!("G 0 g\nG x g\n{cycle}"));
    let answer = desk.probe("start");
    assert_eq!((&answer["value"], answer["moves"].as_array().unwrap().len()), (&json!("*3"), 1));
    let left = desk.probe(answer["moves"][0]["position"].as_str().unwrap());
    assert_eq!((&left["value"], &left["moves"]), (&json!("0"), &json!([])));
}

#[test]
fn lines_of_play_and_other_metrics_are_offered() {
    let desk = Desk::with("");
    let line = desk.json(&["probe", "hackenbush:BR+BR+R", "--line"]);
    assert_eq!((&line["class"], line["line"].as_array().unwrap().len()), (&json!("second"), 4));
    assert_eq!(desk.json(&["probe", "hackenbush:BB+R", "--metric", "distance"])["distance"], 3);
    assert_eq!(desk.json(&["probe", "hackenbush:GGGG+G", "--metric", "nimber"])["nimber"], 5);
    desk.run(2, &["probe", "hackenbush:GB", "--metric", "nimber"]);
}

#[test]
fn the_calculator_prints_values_comparisons_and_stalks() {
    let desk = Desk::with("");
    for (arguments, expected) in [
        (&["value", "{1/4|1/2} - BRRB + *"][..], "*"),
        (&["value", "-1/2", "-", "BR", "+", "^"], "-1^"),
        (&["value", "^", "--compare", "*"], "||"),
        (&["value", "--compare", "-1/2", "-1"], "<"),
        (&["stalk", "-5/4"], "RRBB"),
        (&["stalk", "-1", "1/4"], "RRBB"),
        (&["stalk", "0.375"], "BRRB"),
        (&["stalk", "0"], ""),
    ] {
        assert_eq!(desk.run(0, arguments), format!("{expected}\n"), "{arguments:?}");
    }
    assert_eq!(
        desk.json(&["value", "-GB"]),
        json!({"value": "v*", "class": "first", "is_number": false,
            "temperature": "0", "mean": "0", "left_stop": "0", "right_stop": "0"})
    );
    let hot = desk.json(&["value", "{3||1|0}"]);
    let facts = ["temperature", "mean", "left_stop", "right_stop"].map(|field| &hot[field]);
    assert_eq!(facts, ["5/4", "7/4", "3", "1"]);
    for words in ["value 3+-1", "value 2 --compare 3+-1", "stalk 3+-1", "draw --thermograph 3+-1"] {
        desk.0.rejects(words, "{4|2}");
    }
    assert!(desk.run(2, &["stalk", "1/3"]).contains("no finite stalk"));
}

#[test]
fn domineering_values_agree_with_the_outcomes_of_its_tables() {
    let desk = Desk::with("");
    let answer = desk.json(&["probe", "domineering:2x3", "start:h", "--value", "--line"]);
    assert_eq!((&answer["value"], &answer["class"]), (&json!("{2|-1/2}"), &json!("first")));
    assert_eq!(answer["moves"][0]["value"], "-1/2");
    assert_eq!(answer["line"][0]["move"], answer["moves"][0]["move"]);

    let mut random = fastrand::Rng::with_seed(1);
    let mut row =
        || (0..5).map(|_| if random.u8(..4) == 0 { 'x' } else { '.' }).collect::<String>();
    let position = |side| format!("{}:{side}\n", [row(), row(), row(), row()].join("/"));
    desk.save(["v", "h"].repeat(100).into_iter().map(position).collect::<String>());
    let classes = |flags: &[&str]| -> Vec<Json> {
        let batch = ["probe", "domineering:4x5", "--json", "--batch", "drawing"];
        let lines = desk.run(0, &[&batch, flags].concat());
        lines
            .lines()
            .map(|line| serde_json::from_str::<Json>(line).unwrap()["class"].take())
            .collect()
    };
    assert_eq!(classes(&["--value"]), classes(&[]));
    assert!(desk.run(2, &["probe", "domineering:9x9", "--value"]).contains("64 cells"));
}

#[test]
fn a_drawing_may_stand_in_quotes() {
    let folder = Folder::new();
    folder.save("edges", "G a blue\na b red\n");
    for drawing in ["\"edges\"", "'edges'", "“edges”", "\"BR\""] {
        assert_eq!(folder.json(&format!("probe hackenbush:{drawing}"))["value"], "1/2");
    }
}
