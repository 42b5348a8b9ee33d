//! Reads a drawing from stalks, or from a file with one edge a line: `end end colour`.

use std::path::Path;

use foldhash::HashMap;

use super::drawing::{Drawing, GROUND};
use super::parts::{edge_numbers, parts};
use crate::error::{Error, Result};
use crate::game::Spec;
use crate::text::{Format, Lines, Record, as_path, doubt, normalise, quote, twin_doubt, twins};
use crate::values::Colour;

const END_TITLES: &[&str] = &[
    "from", "to", "source", "target", "src", "dst", "start", "end", "tail", "head", "u", "v", "a",
    "b", "end1", "end2", "node", "node1", "node2", "vertex1", "vertex2",
];
const COLOUR_TITLES: &[&str] = &["colour", "color", "type", "kind", "style", "player"];
const FORMAT: Format = Format::new(&[END_TITLES, END_TITLES, COLOUR_TITLES]);

impl Drawing {
    pub(super) fn named_by(spec: &mut Spec) -> Result<Self> {
        let text = spec.text();
        if stalks_in(&text).is_none() {
            spec.allow_file()?;
        }
        Self::open(&text)
    }

    /// A sum of stalks such as `BRR+GB`, or else the path of a file.
    pub(super) fn open(text: &str) -> Result<Self> {
        let text = as_path(text);
        if let Some(stalks) = stalks_in(text) {
            return Self::from_stalks(&stalks);
        }
        let lines = Lines::open(Path::new(text)).map_err(|error| {
            Error::bad_input(format!("{error}, or write stalks of B, R and G, such as BRR+GB"))
        })?;
        let mut drawing = read(lines)?;
        drawing.title = text.to_owned();
        Ok(drawing)
    }
}

/// The colours of each stalk, if `text` is a sum of stalks.
fn stalks_in(text: &str) -> Option<Vec<Vec<Colour>>> {
    let colours = |stalk: &str| stalk.trim().chars().map(Colour::from_letter).collect();
    normalise(text).split('+').map(colours).collect()
}

fn read(lines: Lines) -> Result<Drawing> {
    let mut reader = Reader::default();
    let reading = FORMAT.read(lines, &mut |record| reader.add(record))?;
    let Some((first, last)) = reader.lines else {
        return Err(Error::bad_input("the file has no edges; write one a line, like `G a blue`"));
    };
    if !reader.drawing.edges().iter().any(|edge| edge.ends.contains(&GROUND)) {
        return Err(Error::bad_input(format!(
            "no edge from line {first} to line {last} touches the ground; name it `G` or `ground`"
        )));
    }
    reading.refuse(|| reader.ground_among_letters())?;
    let Reader { mut drawing, nodes, node_lines, .. } = reader;
    drawing.node_names = vec![Box::default(); nodes.len() + 1];
    for (name, node) in nodes.into_iter().chain([("ground".into(), GROUND)]) {
        drawing.node_names[node as usize] = name;
    }
    reading.refuse(|| misspelling(&drawing, &node_lines))?;
    Ok(drawing)
}

/// A node spelled in two ways leaves the edges at one of them with no path to the ground.
fn misspelling(drawing: &Drawing, node_lines: &[u64]) -> Option<Error> {
    let names = &drawing.node_names;
    let twins = Some(twins(names.iter().map(|name| &**name))).filter(|it| !it.is_empty())?;
    let mut is_standing = vec![false; names.len()];
    for number in edge_numbers(&parts(drawing.edges())) {
        drawing.edge(number).end_indices().into_iter().for_each(|node| is_standing[node] = true);
    }
    let &[twin, node] =
        twins.iter().find(|&&[twin, node]| is_standing[twin] != is_standing[node])?;
    Some(twin_doubt(node_lines[node - 1], &names[node], &names[twin]))
}

#[derive(Default)]
struct Reader {
    drawing: Drawing,
    nodes: HashMap<Box<str>, u32>,
    /// Where each node but the ground first stands.
    node_lines: Vec<u64>,
    /// Where the ground is first written `g`, `G`, and in full.
    ground_lines: [Option<u64>; 3],
    /// The first and the last line with an edge.
    lines: Option<(u64, u64)>,
    line_with_b: Option<u64>,
    line_with_black: Option<u64>,
}

impl Reader {
    fn add(&mut self, record: &Record) -> Result<()> {
        let [first, second, colour] = record.fields else {
            let (text, count) = (quote(record.text), record.fields.len());
            return Err(Error::bad_input(if count < 3 {
                format!(
                    "{text} is too short; an edge is `end end colour`, and a comment starts with #"
                )
            } else {
                format!(
                    "{text} has {count} fields; an edge is `end end colour`, so quote a name with spaces"
                )
            }));
        };
        let ends = [first, second].map(|name| self.node(name, record.line));
        let colour = self.colour(colour, record.line)?;
        self.lines.get_or_insert((record.line, record.line)).1 = record.line;
        self.drawing.add(ends, colour)
    }

    fn node(&mut self, name: &str, line: u64) -> u32 {
        if name.eq_ignore_ascii_case("g") || name.eq_ignore_ascii_case("ground") {
            let spelling = ["g", "G"].iter().position(|&it| it == name).unwrap_or(2);
            self.ground_lines[spelling].get_or_insert(line);
            return GROUND;
        }
        self.nodes.get(name).copied().unwrap_or_else(|| {
            let node = self.nodes.len() as u32 + 1;
            self.nodes.insert(name.into(), node);
            self.node_lines.push(line);
            node
        })
    }

    /// Nodes that are lettered past `f` come to a `g`, which is in doubt if the ground has a name
    /// already.
    fn ground_among_letters(&self) -> Option<Error> {
        let has_two_names = self.ground_lines.iter().flatten().count() > 1;
        let mut letters = [("f", "g"), ("F", "G")].into_iter().zip(self.ground_lines);
        letters.find_map(|((before, letter), line)| {
            let line = line.filter(|_| has_two_names && self.nodes.contains_key(before))?;
            let fault = format!(
                "`{letter}` may be the ground or the node after `{before}`; rename the node, or \
                 spell the ground one way"
            );
            Some(doubt(line, fault, "the ground"))
        })
    }

    fn colour(&mut self, typed: &str, line: u64) -> Result<Colour> {
        let word = normalise(typed);
        let (colour, doubtful_use) = match word.as_str() {
            "blue" | "straight" => (Colour::Blue, None),
            "b" => (Colour::Blue, Some(&mut self.line_with_b)),
            "red" | "r" | "wavy" => (Colour::Red, None),
            "green" | "g" | "k" | "thick" => (Colour::Green, None),
            "black" => (Colour::Green, Some(&mut self.line_with_black)),
            _ => {
                let typed = quote(typed);
                return Err(Error::bad_input(format!(
                    "{typed} is an unknown colour; write blue, red or green"
                )));
            }
        };
        doubtful_use.map(|first_use| first_use.get_or_insert(line));
        match self.line_with_b.zip(self.line_with_black) {
            None => Ok(colour),
            Some((b, black)) => Err(Error::bad_input(format!(
                "`b` on line {b} is ambiguous beside `black` on line {black}; write `blue` or `black`"
            ))),
        }
    }
}
