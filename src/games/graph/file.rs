//! Reads a game from a file with one move a line, `from to`. A line `name = win` or `name = draw`
//! gives the outcome of a position with no move.

use std::collections::BTreeMap;

use bitvec::bitvec;
use indexmap::IndexSet;

use super::syntax::{FORMAT, ending_in, foreign_format};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::solve::Network;
use crate::text::{Lines, Record, quote};

const MOST_MOVES: usize = 100_000_000;

/// A title of two words reads as a move, but a header this soon after gives it away.
const MOST_TITLES: usize = 3;

const EDGE_LIST: &str =
    "save an edge list: one move a line, `from to`, as networkx's write_edgelist does";
const PANDAS_HEADER: &str = "line 1: `0,1` is read as a move, but may be the header that pandas \
    writes; if so, change it to `from,to`, and if not, put `from,to` above it";

/// Positions are numbered in order of first appearance.
pub(super) struct MoveList {
    pub(super) names: IndexSet<Box<str>>,
    /// Where each position's moves start in `targets`, and last where they all end.
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The endings that are not losses.
    endings: BTreeMap<u32, Outcome>,
    /// Doubts about how the file was read.
    pub(super) warnings: Vec<String>,
}

#[derive(Default)]
struct Reader {
    names: IndexSet<Box<str>>,
    /// Where each name first stands.
    lines: Vec<u64>,
    moves: Vec<(u32, u32)>,
    /// Each with the number of its line.
    endings: BTreeMap<u32, (Outcome, u64)>,
    warnings: Vec<String>,
}

fn is_plain_header(from: &str, to: &str) -> bool {
    let is = |(a, b): (&str, &str)| from.eq_ignore_ascii_case(a) && to.eq_ignore_ascii_case(b);
    is(("from", "to")) || is(("source", "target"))
}

impl Reader {
    fn number(&mut self, name: &str, line: u64) -> u32 {
        self.names.get_index_of(name).unwrap_or_else(|| {
            self.lines.push(line);
            self.names.insert_full(name.into()).0
        }) as u32
    }

    fn take(&mut self, &Record { line, fields, text }: &Record) -> Result<()> {
        if self.moves.len() + self.endings.len() >= MOST_MOVES {
            return Err(Error::bad_input(format!("a graph is limited to {MOST_MOVES} lines")));
        }
        if let Some((name, outcome)) = ending_in(text) {
            return self.end_at(&name, outcome, line);
        }
        if self.names.is_empty()
            && let Some(format) = foreign_format(text)
        {
            return Err(Error::bad_input(format!(
                "{} looks like {format}; {EDGE_LIST}",
                quote(text)
            )));
        }
        let fault = match fields {
            [from, to] if self.moves.len() <= MOST_TITLES && is_plain_header(from, to) => {
                "is a header, but not the first line; put # before the lines above it".into()
            }
            [from, to] if from != "=" && to != "=" => {
                if (line, text) == (1, "0,1") {
                    self.warnings.push(PANDAS_HEADER.into());
                }
                let step = (self.number(from, line), self.number(to, line));
                self.moves.push(step);
                return Ok(());
            }
            _ if fields.iter().any(|it| it == "=") || (fields.len() == 1 && text.contains('=')) => {
                "is neither a move nor an ending; write `name = win`, `loss` or `draw`".into()
            }
            [] | [_] => "has one name, and a move needs two; write `from to`".into(),
            _ => format!(
                "has more than two fields. Put quotes round a name that has spaces, or a header \
                 such as `from,to,weight` over three columns. For an adjacency list, {EDGE_LIST}"
            ),
        };
        Err(Error::bad_input(format!("{} {fault}", quote(text))))
    }

    fn end_at(&mut self, name: &str, outcome: Outcome, line: u64) -> Result<()> {
        let position = self.number(name, line);
        match *self.endings.entry(position).or_insert((outcome, line)) {
            (earlier, line) if earlier != outcome => Err(Error::bad_input(format!(
                "{} is already a {earlier} on line {line}; remove one of the two",
                quote(name)
            ))),
            _ => Ok(()),
        }
    }
}

impl MoveList {
    pub(super) fn read(lines: Lines) -> Result<Self> {
        let mut reader = Reader::default();
        let mut warnings = FORMAT.read(lines, |record| reader.take(record))?;
        warnings.append(&mut reader.warnings);
        let Reader { names, lines, mut moves, endings, .. } = reader;
        if names.is_empty() {
            return Err(Error::bad_input("the file has no moves; write one a line, as `from to`"));
        }
        moves.sort_unstable();
        moves.dedup();
        let mut starts = vec![0; names.len() + 1];
        moves.iter().for_each(|&(from, _)| starts[from as usize + 1] += 1);
        (1..starts.len()).for_each(|position| starts[position] += starts[position - 1]);
        let has_moves = |position: u32| starts[position as usize] < starts[position as usize + 1];
        if let Some((&position, (_, line))) =
            endings.iter().find(|(position, _)| has_moves(**position))
        {
            return Err(Error::bad_input(format!(
                "line {line}: {} has moves, so the game does not end there; remove them or this line",
                quote(&names[position as usize])
            )));
        }
        let endings = endings.into_iter().map(|(position, (outcome, _))| (position, outcome));
        let endings = endings.filter(|&(_, outcome)| outcome != Outcome::Loss).collect();
        let targets = moves.into_iter().map(|(_, to)| to).collect();
        let mut list = Self { names, starts, targets, endings, warnings };
        list.warnings.extend(list.unreached_warning(&lines));
        Ok(list)
    }

    /// Most slips, such as an unknown header or a name spelled in two ways, cut the graph in two.
    fn unreached_warning(&self, lines: &[u64]) -> Option<String> {
        let (mut is_reached, mut open) = (bitvec![0; self.names.len()], vec![0]);
        is_reached.set(0, true);
        while let Some(position) = open.pop() {
            let targets = self.targets(position).iter();
            open.extend(targets.filter(|&&target| !is_reached.replace(target as usize, true)));
        }
        let first = is_reached.first_zero()?;
        let name = &self.names[first];
        let is_twin = |other: &str| {
            other.eq_ignore_ascii_case(name)
                || other.parse::<f64>().is_ok_and(|other| name.parse() == Ok(other))
        };
        let advice = match is_reached.iter_ones().find(|&other| is_twin(&self.names[other])) {
            Some(twin) => format!("if it is {}, spell the two alike", quote(&self.names[twin])),
            None => format!(
                "check its spelling, and that line {} is the first move or a header `from,to`",
                lines[0]
            ),
        };
        Some(format!(
            "line {}: {} cannot be reached from the start, {}; {advice}",
            lines[first],
            quote(name),
            quote(&self.names[0])
        ))
    }

    pub(super) fn targets(&self, position: u32) -> &[u32] {
        let [start, end] = [position, position + 1].map(|at| self.starts[at as usize] as usize);
        &self.targets[start..end]
    }

    pub(super) fn move_count(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn is_normal_play(&self) -> bool {
        self.endings.is_empty()
    }

    /// The same for files that differ only in how they were saved.
    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let mut record = Vec::new();
        for (position, name) in (0..).zip(&self.names) {
            let targets = self.targets(position);
            record.extend(name.bytes().chain([0, self.ending(position) as u8]));
            record.extend(
                [targets.len() as u32].iter().chain(targets).flat_map(|it| it.to_le_bytes()),
            );
            if record.len() >= 1 << 16 {
                hasher.update(&record);
                record.clear();
            }
        }
        hasher.update(&record).finalize()
    }
}

impl Network for MoveList {
    const HAS_ROOM_FOR_PARENTS: bool = true;

    fn len(&self) -> usize {
        self.names.len()
    }

    fn children(&self, slot: u32, found: &mut Vec<u32>) {
        found.extend_from_slice(self.targets(slot));
    }

    fn ending(&self, slot: u32) -> Outcome {
        self.endings.get(&slot).copied().unwrap_or(Outcome::Loss)
    }
}
