//! Random packing games against the general solver, and the ways to write one.

use std::io::Cursor;

use super::*;
use crate::games::tests::{every_position_follows_from_its_children, kernel_agrees_on};
use crate::model::Model;

fn read(text: &str, is_misere: bool) -> Result<Packing> {
    Packing::new("test", Lines::new(Cursor::new(text.to_owned()), Path::new("test"))?, is_misere)
}

fn packing(text: &str) -> Packing {
    read(text, false).unwrap()
}

/// Each move comes with its images under flipping the bits `flips` of the cells' numbers, which
/// makes those symmetries. In a partizan game, flipping the lowest bit swaps the sides.
fn random_file(random: &mut fastrand::Rng, cells: usize, is_partizan: bool) -> String {
    let flips = random.usize(..8) % (1 << cells.trailing_zeros());
    let (least, spread) = (random.usize(1..=3), random.usize(..3));
    let mut file = String::new();
    for _ in 0..random.usize(1..=(4 * cells) >> flips.count_ones()) {
        let size = random.usize(least..=least + spread);
        let (piece, side) = (random.choose_multiple(0..cells, size), random.usize(..3));
        for flip in (0..8).filter(|flip| flip & !flips == 0) {
            if is_partizan && side < 2 {
                file += ["left:", "right:"][side ^ (flip % 2)];
            }
            file.extend(piece.iter().map(|cell| format!(" c{}", cell ^ flip)));
            file.push('\n');
        }
    }
    file
}

#[test]
fn random_games_equal_the_general_solver() {
    let mut random = fastrand::Rng::with_seed(18);
    for (case, cells) in
        [1, 2, 3, 4, 6, 8, 8, 9, 10, 11, 12, 12, 12, 14, 16].into_iter().enumerate()
    {
        let game = read(&random_file(&mut random, cells, case % 2 == 1), case % 3 == 1).unwrap();
        kernel_agrees_on::<_, SubsetIndex>(&game);
        if cells <= 12 {
            let metric = if game.list.has_sides { Metric::Distance } else { Metric::Nimber };
            every_position_follows_from_its_children(&Model::tuned(game.clone()), metric);
        }
    }
}

#[test]
fn every_way_to_save_a_file_gives_one_table() {
    let name = packing("a b\nleft: b c d\nright: a\n").table_name();
    for text in [
        "\u{feff}# A game\r\n\r\na,b,,\r\nLeft:,b,c,d\r\nRIGHT:,a,,\r\n",
        "a;b\nleft : b;c;d # three\nright:a",
        "\"a\",\"b\"\n\"left:\",\"b\",\"c\",\"d\"\n\"right: a\"",
        "a\tb\t\nleft:\tb\tc\td\nright:\ta",
        "'a', 'b'\nleft: \"b\", c, d\nright: a",
        "['a', 'b']\nleft: ('b', 'c', 'd')\nright: ('a',)",
        "left: a b\nright: b a\nright: a\nleft: b c d\nleft: d c b",
    ] {
        let game = packing(text);
        assert_eq!(game.table_name(), name, "{text:?}");
    }
    for other in ["a b\nright: b c d\nright: a", "a b\nb c d\na", "a b\nleft: b c e\nright: a"] {
        assert_ne!(packing(other).table_name(), name, "{other:?}");
    }
    assert_ne!(read("a b", true).unwrap().table_name(), packing("a b").table_name());
}

#[test]
fn names_may_have_commas_and_spaces() {
    for (text, names) in [
        ("1,1 1,2\n2,1 2,2\n1,1 2,1\n1,2 2,2\n2,2", "1,1|1,2|2,1|2,2"),
        (
            "New York,San Jose\nSan Jose,El Paso\nEl Paso,New York\nEl Paso",
            "New York|San Jose|El Paso",
        ),
        ("\"(0, 1)\" start\nstart a:b\na:b \"say \"\"x\"\"\"", "(0, 1)|start|a:b|say \"x\""),
    ] {
        let game = packing(text);
        assert_eq!(game.list.names.join("|"), names);
        for free in (0..1 << game.cells()).map(Cells::from_bits) {
            let field = Field { free, plane: Some(0) };
            assert_eq!(game.parse(&game.write(&field)).unwrap(), field);
        }
    }
}

#[test]
fn a_bad_file_gets_its_line_and_the_limit() {
    let many_cells: String = (0..40).map(|cell| format!("c{cell} c{}\n", cell + 1)).collect();
    for (text, phrases) in [
        ("a b\n\nleft: # none", ["line 3", "from 1 to 36 cells"]),
        (&many_cells, ["line 36: `c36`", "limited to 36 cells"]),
        (&"a b\n".repeat(10_001), ["line 10001", "limited to 10000 moves"]),
        ("a b\nblue: a c", ["line 2", "`blue:` is no cell"]),
        ("a b\nc c", ["line 2", "`c` twice"]),
        ("\u{1b}[1m# a title\na b", ["line 1", "control character"]),
        ("# nothing", ["no moves", "one a line"]),
    ] {
        let message = read(text, false).err().unwrap().to_string();
        assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
    }
}

#[test]
fn lists_and_edges_are_read_as_programs_print_them() {
    for (text, names) in [
        ("(1, 2)\n(2, 3)", "1|2|3"),
        ("[1,2],\n[2,3],", "1|2|3"),
        ("1 2 {}\n2 3 {'weight': 1, 'colour': 'red'}", "1|2|3"),
        ("(1, 2, {})\n(2, 3, {})", "1|2|3"),
        ("1 -- 2;\n2 -- 3;", "1|2|3"),
        ("r1c1-r1c2\nr1c2-r1c3", "r1c1|r1c2|r1c3"),
        ("(0, 0) (0, 1) {}\n(0, 1) (0, 2) {}", "(0, 0)|(0, 1)|(0, 2)"),
        ("[(0, 0), (0, 1)]\n[(0, 1), (0, 2)]", "(0, 0)|(0, 1)|(0, 2)"),
        ("\"0,0\" \"0,1\"\n\"0,1\" \"0,2\"", "0,0|0,1|0,2"),
        ("a A\nA b", "a|A|b"),
        ("a-1 a-2\na-2 a-3", "a-1|a-2|a-3"),
    ] {
        let list = &packing(text).list;
        assert_eq!(list.names.join("|"), names, "{text:?}");
        assert_eq!(list.sets_by_side(), [[0b011, 0b110]], "{text:?}");
    }
}

#[test]
fn a_file_with_two_readings_is_refused_unless_meant_as_written() {
    for (text, phrase) in [
        ("from,to\na,b\nb,c", "line 1: `from,to` shares no cell"),
        ("u v\n1 2\n3 4", "line 1: `u v` shares no cell"),
        ("a b\nb A", "line 2: `A` may be meant for `a`"),
        ("1 2\n２ 1", "line 2: `２` may be meant for `2`"),
        ("1 2\n2.0 3", "line 2: `2.0` may be meant for `2`"),
        ("a b\nleft a c", "line 2: `left` may be a side"),
        ("1 2 {}\n2 3", "line 1: `{}` may be an edge's weight or attributes"),
        ("1 2 0.5\n2 3 1.5", "line 1: `0.5` may be an edge's weight"),
        ("\"a,b\"\n\"b,c\"", "line 1: `a,b` may be several cells"),
        ("1-2\n2-3", "line 1: `1-2` may be several cells"),
        ("1 2\n(2, 3)", "line 2: `(2, 3)` may be several cells"),
        ("[(1, 2), (3, 4)]", "may be several cells"),
        ("(1, 2), (3, 4)", "may be a list of lines"),
        ("[(1, 2),\n (2, 3)]", "line 1: `[(1` has a lone bracket"),
        ("1 – 2\n2 – 3", "line 1: `–` may be punctuation"),
        ("1. a b\n2. b c", "line 1: `1.` may be punctuation"),
        ("ab\nbc", "line 1: `ab` looks like two cells"),
        ("110\n011", "line 1: `110` looks like a row of a matrix"),
        ("1,0\n0,1", "line 1: `1,0` looks like a row of a matrix"),
        (",0,1\n0,a,b\n1,b,c", "line 1: `0,1` looks like a header over numbered rows"),
        ("c path\np edge 3 2\ne 1 2\ne 2 3", "line 2: `p edge 3 2` looks like DIMACS"),
        ("..x\n...", "line 1: `..x` looks like a picture of a board"),
    ] {
        let message = read(text, false).err().expect(text).to_string();
        assert!(message.contains(phrase) && message.contains("`# as written`"), "{message}");
        packing(&format!("# as written\n{text}"));
    }
}

#[test]
fn a_position_is_read_as_people_type_it() {
    let game = packing("left: a b\nright: b c");
    for typed in ["a,c:right", " c a : Right ", "A; C:r", "\"a,c:right\"", "[a, c:right]"] {
        assert_eq!(game.write(&game.parse(typed).unwrap()), "a,c:right", "{typed}");
    }
    for (typed, written) in [("start", "a,b,c:left"), ("Empty:right", "empty:right")] {
        assert_eq!(game.write(&game.parse(typed).unwrap()), written);
    }
    for (typed, phrase) in [("a,d", "no cell `d`"), ("a,a", "twice"), ("a:up", ":left or :right")] {
        assert!(game.parse(typed).unwrap_err().to_string().contains(phrase), "{typed}");
    }
    assert!(packing("a b").parse("a:left").is_err());
}

#[test]
fn cells_named_by_their_places_are_drawn() {
    let drawn = |text: &str| {
        let game = packing(text);
        let diagram = game.diagram(&game.options(&game.start())[0].1)?;
        let letters = String::from_iter(diagram.cells.iter().map(|cell| cell.letter()));
        Some(format!("{} {letters}", diagram.board))
    };
    for text in ["r1c1 r1c2\nr2c2", "0_0 0_1\n1_1", "a1 b1\nb2"] {
        assert_eq!(drawn(text).unwrap(), "2x2 ## .", "{text:?}");
    }
    assert_eq!(drawn("l1r1c1 l2r1c2\nl2r1c1").unwrap(), "1x2 # .#");
    for text in ["a b", "r1c1 x1y1", "r1c1 r1c99999999999999999999"] {
        assert_eq!(drawn(text), None, "{text:?}");
    }
}
