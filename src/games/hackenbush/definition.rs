//! Hackenbush as a [`Game`], from its rules and its notation.

use std::ops::ControlFlow;

use indexmap::IndexSet;

use super::drawing::{Drawing, GROUND, MOST_EDGES_LISTED};
use super::notation::{SIDES, edges_in, runs};
use super::rules::{EdgeSet, Hackenbush, Position, cuts};
use crate::error::{Error, Result};
use crate::game::{About, Diagram, Edge, Game, Spec, Visit};
use crate::text::{normalise, quote};
use crate::values::Side;

impl Game for Hackenbush {
    type Position = Position;
    type Move = u32;

    const ABOUT: About = About::new("hackenbush:BRR+GB", "1,2,4:red")
        .spec("hackenbush:STALK+STALK or hackenbush:FILE")
        .rules(
            "Blue cuts a blue or green edge, and Red a red or green one. Whatever loses its path \
             to the ground goes too. Whoever cannot cut loses.",
        )
        .notation(
            "A stalk is the letters B, R and G from the ground up. A file has one edge a line, \
             `end end colour`, and calls the ground G. A position is start, empty or the numbers \
             of the edges left, then :blue or :red. A move is an edge's number.",
        )
        .limits(
            "Ten million edges in green parts and red-blue trees. Any red-blue part of 26 edges; \
             others of up to 128 if a short search values them. A table takes 28 edges.",
        );

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { drawing: Drawing::named_by(spec)? })
    }

    fn start(&self) -> Position {
        self.position((1..=self.edge_count() as u32).collect(), Side::Left)
    }

    fn moves(&self, position: &Position, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        let EdgeSet::Bits(set) = position.edges else {
            let mut cuts = self.open_cuts(position).into_iter();
            return cuts.try_for_each(|number| visit(number, &self.after_cut(position, number)));
        };
        let side = position.side.other();
        cuts(self.drawing.edges(), set, position.side).try_for_each(|(place, left)| {
            visit(place as u32 + 1, &Position { edges: EdgeSet::Bits(left), side })
        })
    }

    fn is_finished(&self, position: &Position) -> bool {
        self.open_cuts(position).is_empty()
    }

    /// `start`, `empty` or edge numbers, then `:blue` or `:red`.
    fn parse(&self, text: &str) -> Result<Position> {
        let text = normalise(text);
        let (edges, side) = match text.rsplit_once(':').or_else(|| text.rsplit_once(' ')) {
            Some((edges, side)) if text.contains(':') || SIDES.contains(&side) => {
                (edges, side.trim())
            }
            _ if SIDES.contains(&&*text) => ("start", &*text),
            _ => (&*text, SIDES[0]),
        };
        let side = match side {
            "blue" | "b" => Side::Left,
            "red" | "r" => Side::Right,
            _ => return Err(Error::bad_input(format!("{} is not blue or red", quote(side)))),
        };
        let numbers = match normalise(edges).as_str() {
            "" if text.is_empty() => return Err(Error::bad_input("it is blank")),
            "start" | "" => (1..=self.edge_count() as u32).collect(),
            "empty" => Vec::new(),
            list => edges_in(list, self.edge_count())?,
        };
        Ok(self.position(numbers, side))
    }

    fn write(&self, position: &Position) -> String {
        let numbers = position.numbers();
        let edges = match numbers.len() {
            0 => "empty".to_owned(),
            count if count == self.edge_count() => "start".to_owned(),
            _ if self.edge_count() > MOST_EDGES_LISTED => runs(&numbers, 3),
            _ => runs(&numbers, usize::MAX),
        };
        format!("{edges}:{}", SIDES[position.side as usize])
    }

    fn write_move(&self, number: &u32, _: &Position) -> String {
        number.to_string()
    }

    fn diagram(&self, position: &Position) -> Option<Diagram> {
        if position.numbers().len() > MOST_EDGES_LISTED {
            return None;
        }
        // The diagram numbers only the nodes that are left.
        let (mut nodes, mut edges) = (IndexSet::from([GROUND]), Vec::new());
        for edge in self.edges_left(position) {
            let colour = edge.colour.owner().map_or("green", |side| SIDES[side as usize]);
            let ends = edge.ends.map(|node| nodes.insert_full(node).0);
            edges.push(Edge { number: edge.number, ends, colour });
        }
        let names = nodes.iter().filter_map(|&node| self.drawing.node_names.get(node as usize));
        Some(Diagram::graph(names.map(ToString::to_string).collect(), edges))
    }

    fn cells_touched(&self, position: &Position, number: &u32) -> Vec<usize> {
        position.numbers().binary_search(number).into_iter().collect()
    }

    fn sides(&self, position: &Position) -> Option<[&'static str; 2]> {
        Some([position.side, position.side.other()].map(|side| SIDES[side as usize]))
    }
}
