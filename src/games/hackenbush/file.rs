//! Reads a drawing from stalks, or from a file with one edge a line: `end end colour`.

use std::path::Path;

use foldhash::HashMap;

use super::drawing::{Drawing, GROUND};
use crate::error::{Error, Result};
use crate::game::Spec;
use crate::text::{Format, Lines, Record, as_path, normalise, quote};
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
    let warnings = FORMAT.read(lines, |record| reader.add(record))?;
    let Some((first, last)) = reader.lines else {
        return Err(Error::bad_input("the file has no edges; write one a line, like `G a blue`"));
    };
    if !reader.drawing.edges().iter().any(|edge| edge.ends.contains(&GROUND)) {
        return Err(Error::bad_input(format!(
            "no edge from line {first} to line {last} touches the ground; name it `G` or `ground`"
        )));
    }
    let Reader { mut drawing, nodes, .. } = reader;
    drawing.warnings = warnings;
    drawing.node_names = vec![Box::default(); nodes.len() + 1];
    for (name, node) in nodes.into_iter().chain([("ground".into(), GROUND)]) {
        drawing.node_names[node as usize] = name;
    }
    Ok(drawing)
}

#[derive(Default)]
struct Reader {
    drawing: Drawing,
    nodes: HashMap<Box<str>, u32>,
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
        let ends = [self.node(first), self.node(second)];
        let colour = self.colour(colour, record.line)?;
        self.lines.get_or_insert((record.line, record.line)).1 = record.line;
        self.drawing.add(ends, colour)
    }

    fn node(&mut self, name: &str) -> u32 {
        if name.eq_ignore_ascii_case("g") || name.eq_ignore_ascii_case("ground") {
            return GROUND;
        }
        self.nodes.get(name).copied().unwrap_or_else(|| {
            let node = self.nodes.len() as u32 + 1;
            self.nodes.insert(name.into(), node);
            node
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
