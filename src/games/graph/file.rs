//! Reads a game from a file with one move a line, `from to`. A line `name = win` or `name = draw`
//! gives the outcome of a position with no move.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::solve::Network;
use crate::text::{Lines, Record, quote, read_records};

const MOST_MOVES: usize = 100_000_000;

/// A title of two words reads as a move, but a header this soon after gives it away.
const MOST_TITLES: usize = 3;

const COLUMNS: [&[&str]; 2] = [
    &["from", "source", "src", "parent", "position", "before", "tail", "fromposition", "fromnode"],
    &[
        "to",
        "target",
        "dst",
        "dest",
        "destination",
        "child",
        "next",
        "after",
        "head",
        "toposition",
        "tonode",
    ],
];

/// Positions are numbered in order of first appearance.
pub(super) struct MoveList {
    pub(super) names: IndexSet<Box<str>>,
    /// Where each position's moves start in `targets`, and last where they all end.
    starts: Vec<u32>,
    targets: Vec<u32>,
    /// The endings that are not losses.
    endings: BTreeMap<u32, Outcome>,
}

#[derive(Default)]
struct Reader {
    names: IndexSet<Box<str>>,
    moves: Vec<(u32, u32)>,
    /// Each with the number of its line.
    endings: BTreeMap<u32, (Outcome, u64)>,
}

fn outcome_named(word: &str) -> Option<Outcome> {
    let outcomes = [Outcome::Win, Outcome::Loss, Outcome::Draw];
    outcomes.into_iter().find(|outcome| word.eq_ignore_ascii_case(outcome.name()))
}

fn is_plain_header(from: &str, to: &str) -> bool {
    let is = |(a, b): (&str, &str)| from.eq_ignore_ascii_case(a) && to.eq_ignore_ascii_case(b);
    is(("from", "to")) || is(("source", "target"))
}

impl Reader {
    fn number(&mut self, name: &str) -> u32 {
        self.names.get_index_of(name).unwrap_or_else(|| self.names.insert_full(name.into()).0)
            as u32
    }

    fn take(&mut self, record: &Record) -> Result<()> {
        if self.moves.len() + self.endings.len() >= MOST_MOVES {
            return Err(Error::bad_input(format!("a graph is limited to {MOST_MOVES} lines")));
        }
        let assignment = record.assignment();
        let ending =
            assignment.as_ref().and_then(|(name, word)| Some((name, outcome_named(word)?)));
        let fault = match (&record.fields[..], ending) {
            (_, Some((name, outcome))) => return self.end_at(name, outcome, record.line),
            ([from, to], _) if self.moves.len() <= MOST_TITLES && is_plain_header(from, to) => {
                "is a header, but not the first line; put # before the lines above it"
            }
            ([from, to], _) if from != "=" && to != "=" => {
                let step = (self.number(from), self.number(to));
                self.moves.push(step);
                return Ok(());
            }
            _ if assignment.is_some() || record.fields.iter().any(|field| field == "=") => {
                "is neither a move nor an ending; write `name = win`, `loss` or `draw`"
            }
            ([_], _) => "has one name, and a move needs two; write `from to`",
            _ => {
                "has more than two fields; write `from to`, with quotes round a name that has spaces"
            }
        };
        Err(Error::bad_input(format!("{} {fault}", quote(record.text))))
    }

    fn end_at(&mut self, name: &str, outcome: Outcome, line: u64) -> Result<()> {
        let position = self.number(name);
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
        read_records(lines, &COLUMNS, |record| reader.take(record))?;
        let Reader { names, mut moves, endings } = reader;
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
        Ok(Self { names, starts, targets: moves.into_iter().map(|(_, to)| to).collect(), endings })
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
