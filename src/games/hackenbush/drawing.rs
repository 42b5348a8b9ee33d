//! A drawing: coloured edges between numbered nodes, and the text form of a set of its edges.

use std::fmt::Write;
use std::path::Path;

use super::file;
use crate::error::{Error, Result};
use crate::input::{self, Lines, normalise, quote};
use crate::values::Colour;

pub(super) const GROUND: u32 = 0;
pub(super) const MOST_EDGES: usize = 10_000_000;
/// Above this many edges, a probe shows one winning cut, and runs of edges are written as ranges.
pub(super) const MOST_EDGES_LISTED: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Edge {
    /// From 1, in the order written.
    pub(super) number: u32,
    pub(super) ends: [u32; 2],
    pub(super) colour: Colour,
}

/// Nodes are numbered as they first appear, so their names leave no trace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Drawing {
    edges: Vec<Edge>,
}

impl Drawing {
    /// A sum of stalks such as `BRR+GB`, or else the path of a file.
    pub(super) fn open(text: &str) -> Result<Self> {
        if let Some(stalks) = stalks_in(text) {
            return Self::from_stalks(&stalks);
        }
        let lines = Lines::open(Path::new(text)).map_err(|error| {
            Error::bad_input(format!("{error}, or write stalks of B, R and G, such as BRR+GB"))
        })?;
        file::read(lines).map_err(|error| error.at(quote(text)))
    }

    fn from_stalks(stalks: &[Vec<Colour>]) -> Result<Self> {
        let mut drawing = Self::default();
        for stalk in stalks {
            let mut below = GROUND;
            for &colour in stalk {
                let above = drawing.edges.len() as u32 + 1;
                drawing.add([below, above], colour)?;
                below = above;
            }
        }
        Ok(drawing)
    }

    pub(super) fn add(&mut self, ends: [u32; 2], colour: Colour) -> Result<()> {
        if self.edges.len() == MOST_EDGES {
            return Err(Error::bad_input(format!(
                "the drawing passes the limit of {MOST_EDGES} edges; probe its parts one by one"
            )));
        }
        self.edges.push(Edge { number: self.edges.len() as u32 + 1, ends, colour });
        Ok(())
    }

    pub(super) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Changes with any edge's ends, colour or place in the list, and with nothing else.
    pub(super) fn digest(&self) -> blake3::Hash {
        let words = |edge: &Edge| [edge.ends[0], edge.ends[1], edge.colour.letter().into()];
        let bytes: Vec<u8> = self.edges.iter().flat_map(words).flat_map(u32::to_le_bytes).collect();
        blake3::hash(&bytes)
    }

    /// The edges that `start`, `empty` or a list like `1,2,5-9` names, in the order of the drawing.
    pub(super) fn edges_named(&self, text: &str) -> Result<Vec<Edge>> {
        let text = normalise(text);
        match text.as_str() {
            "start" | "" => return Ok(self.edges.clone()),
            "empty" => return Ok(Vec::new()),
            _ => {}
        }
        let mut is_named = vec![false; self.edges.len()];
        for word in text.split([',', ';', ' ', '\n']).filter(|word| !word.is_empty()) {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            let run = self.place(first).zip(self.place(last)).filter(|(first, last)| first <= last);
            let (first, last) = run.ok_or_else(|| {
                Error::bad_input(format!(
                    "{} is not an edge of this drawing; a position is `start`, `empty`, or the \
                     numbers of the edges left, from 1 to {}",
                    quote(word),
                    self.edges.len()
                ))
            })?;
            if let Some(place) = (first..=last).find(|&place| is_named[place]) {
                let twice = format!("edge {} is listed twice; list each edge once", place + 1);
                return Err(Error::bad_input(twice));
            }
            is_named[first..=last].fill(true);
        }
        Ok(self
            .edges
            .iter()
            .zip(is_named)
            .filter(|&(_, named)| named)
            .map(|(&edge, _)| edge)
            .collect())
    }

    fn place(&self, number: &str) -> Option<usize> {
        let place = usize::try_from(input::number(number).ok()?).ok()?.checked_sub(1)?;
        (place < self.edges.len()).then_some(place)
    }

    /// The text that names the edges with these rising numbers.
    pub(super) fn name_of(&self, numbers: &[u32]) -> String {
        match numbers.len() {
            0 => "empty".to_owned(),
            _ if self.edges.len() > MOST_EDGES_LISTED => ranges(numbers),
            _ => numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
        }
    }
}

/// Rising numbers, with each run of three or more written as a range: `1,2,5-9`.
pub(super) fn ranges(numbers: &[u32]) -> String {
    let mut text = String::new();
    for run in numbers.chunk_by(|number, next| number + 1 == *next) {
        let _ = match run {
            [first, _, .., last] => write!(text, "{first}-{last},"),
            _ => run.iter().try_for_each(|number| write!(text, "{number},")),
        };
    }
    text.pop();
    text
}

/// The colours of each stalk, if `text` is a sum of stalks.
pub(super) fn stalks_in(text: &str) -> Option<Vec<Vec<Colour>>> {
    let colours = |stalk: &str| stalk.trim().chars().map(Colour::from_letter).collect();
    normalise(text).split('+').map(colours).collect()
}

/// One more than the highest node.
pub(super) fn node_count(edges: &[Edge]) -> usize {
    edges.iter().flat_map(|edge| edge.ends).max().unwrap_or(GROUND) as usize + 1
}
