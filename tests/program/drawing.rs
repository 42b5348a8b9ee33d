//! Pictures of positions and of values.

use tablebase::{Picture, Request, Tablebase};

use crate::support::Folder;

/// The elements of an SVG file that have this name.
fn elements<'a>(svg: &'a str, name: &str) -> Vec<&'a str> {
    svg.lines().filter(|line| line.starts_with(&format!("<{name} "))).collect()
}

fn number(element: &str, attribute: &str) -> i64 {
    let (_, rest) = element.split_once(&format!(" {attribute}=\"")).unwrap();
    rest.split('"').next().unwrap().parse().unwrap()
}

#[test]
fn every_game_draws_the_same_shapes_in_both_formats_with_no_table() {
    let folder = Folder::new();
    folder.save("moves", "a b\n");
    for (position, shapes) in [
        ("chomp:18x18 3,1", "rect"),
        ("chomp:1000x1000", "rect"),
        ("chomp:100000x3", "rect"),
        ("cram:1x1000", "rect"),
        ("domineering:8x8", "rect"),
        ("tictactoe:3x3x3", "rect"),
        ("knight:64x64", "rect"),
        ("ukodus:4", "rect"),
        ("hackenbush:BRR+GB", "path"),
        ("hackenbush:BRR+GB empty", "text"),
        ("row:8,15,3,7", "circle"),
        ("row:8,15,3,7 empty", "text"),
        ("nim:3,0,1000000", "circle"),
        ("kayles:20 5,7", "circle"),
        ("kayles:20 0", "text"),
        ("subtraction:9,take=1+3", "circle"),
        ("coins:9", "circle"),
        ("divisor:1000000000", "text"),
        ("graph:moves", "text"),
    ] {
        let svg = folder.stdout(&format!("draw {position}"));
        let tikz = folder.stdout(&format!("draw {position} --format tikz"));
        let count = |name| elements(&svg, name).len();
        // One rectangle is the background.
        assert!(count(shapes) > usize::from(shapes == "rect"), "{position}");
        let drawn: usize = ["rect", "circle", "polyline", "path", "text"].map(count).iter().sum();
        assert_eq!(tikz.lines().filter(|it| it.ends_with(';')).count(), drawn - 1, "{position}");
        assert!(drawn < 5000, "{position}");
    }
    assert_eq!(folder.files(), ["moves"]);
}

#[test]
fn the_winning_moves_are_marked_where_they_lie_or_else_named() {
    let folder = Folder::new();
    // The only winning bite is r2c3, and the first row is at the bottom.
    let svg = folder.stdout("draw chomp:2x3 --marks");
    let [dot] = elements(&svg, "circle")[..] else { panic!("{svg}") };
    let squares = &elements(&svg, "rect")[1..];
    assert_eq!(number(dot, "cx") - 16, squares.iter().map(|it| number(it, "x")).max().unwrap());
    assert_eq!(number(dot, "cy") - 16, squares.iter().map(|it| number(it, "y")).min().unwrap());
    assert!(elements(&folder.stdout("draw chomp:2x3"), "circle").is_empty());

    assert_eq!(elements(&folder.stdout("draw cram:1x4 --marks"), "polyline").len(), 1);
    assert!(folder.stdout("draw chomp:2x3 --after r2c3 --marks").contains(">no move wins<"));
    assert!(folder.stdout("draw nim:3,4,5 --marks").contains(">winning move: 3&gt;1<"));
    assert!(folder.stdout("draw quixo:3x3 --marks").contains("winning moves"));
    assert!(!folder.stdout("draw cram:3x4 --marks").contains("winning moves"));
    folder.refuses("draw chomp:18x18 --marks", 1, &["generate"]);
}

#[test]
fn an_answer_without_moves_has_the_plain_picture() {
    let prober = Tablebase::new(Folder::new().path()).open("domineering:2x3").unwrap();
    let mut request = Request::default();
    request.drawing = true;
    let answer = prober.ask("..x/...:h", &request).unwrap();
    assert_eq!(answer.picture().svg(), prober.draw("..x/...:h").unwrap().svg());
    assert!(answer.picture().svg().contains(">horizontal to move<"));
}

#[test]
fn names_from_a_file_stay_text() {
    let folder = Folder::new();
    folder.save("moves", "<b>&\\input{x}%$ end\n");
    folder.save("edges", "G <b>&\\input{x}%$ blue\n");
    for spec in ["graph:moves", "hackenbush:edges"] {
        let svg = folder.stdout(&format!("draw {spec}"));
        assert!(svg.contains(r">&lt;b&gt;&amp;\input{x}%$<") && !svg.contains("<b>"), "{svg}");
        let tikz = folder.stdout(&format!("draw {spec} --format tikz"));
        let (comment, body) = tikz.split_once('\n').unwrap();
        assert!(comment.starts_with('%') && !body.contains(r"\input"), "{tikz}");
        assert!(body.contains(r"\&\textbackslash{}input\{x\}\%\$"), "{tikz}");
    }
}

#[test]
fn a_thermograph_has_its_walls_to_scale() {
    let svg = Picture::thermograph(&"{3||1|0}".parse().unwrap()).unwrap().svg();
    let thick = elements(&svg, "polyline").into_iter().filter(|it| it.contains("width=\"3\""));
    let steps = |line: &str| {
        let list = line.split('"').nth(1).unwrap().split([' ', ',']);
        let list: Vec<i64> = list.map(|it| it.parse().unwrap()).collect();
        Vec::from_iter(list.iter().zip(&list[2..]).map(|(from, to)| to - from))
    };
    // The temperature, 5/4, is 160 high. Right's wall is upright as far as 1/2.
    assert_eq!(Vec::from_iter(thick.take(2).map(steps)), [vec![160, -160], vec![0, -64, -96, -96]]);

    let folder = Folder::new();
    assert!(folder.stdout("draw --thermograph -3/4").contains("temperature -1/4, mean -3/4"));
    assert!(folder.stdout("draw --thermograph ^ --format tikz").contains("temperature 0, mean 0"));
    folder.rejects("draw chomp:2x2 --thermograph 1", "cannot be used with");
}
