//! Boards as arrays, and moves by number.

use std::ops::ControlFlow;

use tablebase::game::{About, Board, Diagram, Game, Spec, Visit};
use tablebase::{Metric, Outcome, Query, Result, Tablebase};

#[test]
fn arrays_get_the_answers_that_text_gets_in_every_game_with_a_grid() {
    let tables = Tablebase::new("no-such-folder");
    let specs = "connect4:3x4 tictactoe:3x3 tictactoe:2x2x2 quixo:3x3 cram:3x4 cram:3x3,torus \
        domineering:3x4,cylinder,shape=x.../..../.... knight:3x4 knight-tour:3x4 chomp:3x5 \
        chomp:2x2x3 ukodus:4 kalah:3x2 packing:examples/trominoes.txt";
    for spec in specs.split_whitespace() {
        let metric = match spec {
            "kalah:3x2" => Metric::Score,
            "knight-tour:3x4" => Metric::Outcome,
            _ => Metric::Distance,
        };
        let game = tables.clone().metric(metric).open(spec).unwrap();
        let boards = game.boards().unwrap();
        let stages = if spec == "ukodus:4" { 0..=8 } else { 0..=u64::MAX };
        let texts = boards.sample(12, stages, 31).unwrap();
        let arrays = Vec::from_iter(texts.iter().map(|text| boards.cells(text).unwrap()));
        let queries = Vec::from_iter(arrays.iter().map(|it| Query::Cells(&it.0, Some(it.1))));
        let mut moves = vec![Vec::new(); texts.len()];
        boards.move_values(&queries, |nth, action, it| moves[nth].push((action, it))).unwrap();
        let values = game.all_values(queries).unwrap();
        assert_eq!(values.len(), 12, "{spec}");
        for ((text, value), moves) in texts.iter().zip(values).zip(moves) {
            let answer = game.probe(text).unwrap();
            let value_of = |name| answer.moves.iter().find(|it| it.name == name).unwrap().value();
            let actions = boards.actions(text).unwrap().into_iter();
            let expected = Vec::from_iter(actions.map(|(action, name)| (action, value_of(name))));
            assert_eq!((value, moves), (answer.value(), expected), "{spec} {text}");
        }
    }
}

#[test]
fn a_bad_board_is_refused_with_its_cause() {
    let tables = Tablebase::new("no-such-folder");
    for (spec, cells, side, cause) in [
        ("connect4:2x2", &[0, 0, 0, 3][..], None, "cell [1, 1] has 3; write 0 for `.`, 1 for `X`"),
        ("connect4:2x2", &[1, 0, 0, 0], None, "an empty cell below"),
        ("connect4:2x2", &[0, 0, 0, 1], Some(0), "O is to move"),
        ("connect4:2x2", &[0, 0, 0], None, "3 cells, not 4"),
        ("cram:2x2", &[0, -1, 0, 0], None, "has -1"),
        ("domineering:2x2", &[0; 4], None, "0 for vertical"),
        ("quixo:2x2", &[0; 4], Some(2), "the side is 2"),
        ("chomp:2x2", &[1, 0, 1, 1], None, "longer"),
        ("chomp:2x2", &[0, 1, 0, 0], None, "a gap"),
        ("chomp:2x1x2", &[1, 0, 0, 1], None, "no bites"),
        ("kalah:2x2", &[1, -2, 0, 0], None, "a count of seeds"),
        ("coins:4", &[4], None, "no grid"),
    ] {
        let game = tables.open(spec).unwrap();
        let error = game.all_values([Query::Start, Query::Cells(cells, side)]).unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("at index 1") && error.contains(cause), "{spec}: {error}");
    }
}

/// Marks go on a strip, never side by side. It has a diagram, and nothing else for arrays.
struct Apart;

const STRIP: Board = Board { rows: 1, columns: 4 };

impl Game for Apart {
    type Position = Vec<char>;
    type Move = usize;
    const ABOUT: About = About::new("apart", "X...");

    fn from_spec(_: &mut Spec) -> Result<Self> {
        Ok(Self)
    }

    fn start(&self) -> Vec<char> {
        vec!['.'; 4]
    }

    fn moves(&self, strip: &Vec<char>, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let is_clear = |&at: &usize| (0..4).all(|it| at.abs_diff(it) > 1 || strip[it] == '.');
        (0..4).filter(is_clear).try_for_each(|at| {
            visit(at, &Vec::from_iter((0..4).map(|it| if it == at { 'X' } else { strip[it] })))
        })
    }

    fn parse(&self, text: &str) -> Result<Vec<char>> {
        let letters = STRIP.read(text, ".xo", "write X or `.`")?;
        Ok(letters.into_iter().map(|it| if it == '.' { '.' } else { 'X' }).collect())
    }

    fn write(&self, strip: &Vec<char>) -> String {
        strip.iter().collect()
    }

    fn diagram(&self, strip: &Vec<char>) -> Option<Diagram> {
        Some(Diagram::new(STRIP, |cell| strip[cell]))
    }

    fn cells_touched(&self, _: &Vec<char>, &cell: &usize) -> Vec<usize> {
        vec![cell]
    }
}

#[test]
fn a_diagram_is_all_that_a_game_of_your_own_needs() {
    let game = Tablebase::new("no-such-folder").with_game::<Apart>().open("apart").unwrap();
    let (boards, mut moves) = (game.boards().unwrap(), Vec::new());
    let board = Query::Cells(&[1, 0, 0, 0], None);
    boards.move_values(&[board], |_, cell, value| moves.push((cell, value.outcome))).unwrap();
    assert_eq!((boards.shape(), &*moves), (&[1, 4][..], &[2, 3].map(|it| (it, Outcome::Win))[..]));
    let misread = game.value(Query::Cells(&[2, 0, 0, 0], None)).unwrap_err();
    assert!(misread.to_string().contains("another board"), "{misread}");
}
