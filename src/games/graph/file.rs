//! Reads a game from a file with one move a line, `from to`. A line `name = win` or `name = draw`
//! gives the outcome of a position with no move.

use bitvec::{bitvec, vec::BitVec};
use foldhash::HashMap;

use super::names::{NameList, Names};
use super::syntax::{FORMAT, ending_in, foreign_format};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::text::{Lines, Record, doubt, is_attributes, quote, twin_doubt, twins};

const MOST_MOVES: usize = 100_000_000;
const NAMES_AT_ONCE: usize = 1 << 9;

/// A title of two words reads as a move, but a header this soon after gives it away.
const MOST_TITLES: usize = 3;

const EDGE_LIST: &str =
    "save an edge list: one move a line, `from to`, as networkx's write_edgelist does";
const PANDAS_HEADER: &str = "`0,1` may be the header that pandas writes; if so, change it to \
    `from,to`, and if not, put `from,to` above it";

/// Positions are numbered in order of first appearance.
pub(super) struct MoveList {
    pub(super) names: Names,
    /// Where each position's moves start in `targets`, and last where they all end.
    starts: Vec<u32>,
    targets: Vec<u32>,
    pub(super) is_misere: bool,
    /// By position. Empty if all are the usual one: a loss, or in misère play a win.
    endings: Vec<Outcome>,
    /// Names a position that the start cannot reach.
    pub(super) warning: Option<String>,
}

#[derive(Default)]
struct Reader {
    names: Names,
    /// Where each name first stands.
    lines: Vec<u64>,
    /// Each with the number of its first name in the high half.
    moves: Vec<u64>,
    /// The names of the moves that have been read but not numbered, and each name's line.
    waiting: NameList,
    waiting_lines: Vec<u64>,
    /// Each with the number of its line.
    endings: HashMap<u32, (Outcome, u64)>,
    /// Whether the first line is `0,1`, and no later one says that it is a move.
    may_have_pandas_header: bool,
}

fn is_plain_header(from: &str, to: &str) -> bool {
    let is = |(a, b): (&str, &str)| from.eq_ignore_ascii_case(a) && to.eq_ignore_ascii_case(b);
    is(("from", "to")) || is(("source", "target"))
}

impl Reader {
    fn move_count(&self) -> usize {
        self.moves.len() + self.waiting.len() / 2
    }

    fn wait(&mut self, name: &str, line: u64) {
        self.waiting.push(name);
        self.waiting_lines.push(line);
    }

    fn number_waiting(&mut self) -> Vec<u32> {
        let numbers = self.names.number_all(&self.waiting);
        self.waiting.clear();
        for (&number, line) in numbers.iter().zip(self.waiting_lines.drain(..)) {
            self.lines.extend((number as usize == self.lines.len()).then_some(line));
        }
        numbers
    }

    fn number_moves(&mut self) {
        let numbers = self.number_waiting();
        let pairs = numbers.as_chunks().0.iter();
        self.moves.extend(pairs.map(|&[from, to]| u64::from(from) << 32 | u64::from(to)));
    }

    fn take(&mut self, &Record { line, fields, text }: &Record) -> Result<()> {
        if self.move_count() + self.endings.len() >= MOST_MOVES {
            return Err(Error::bad_input(format!("a graph is limited to {MOST_MOVES} lines")));
        }
        if let Some((name, outcome)) = ending_in(text) {
            return self.end_at(&name, outcome, line);
        }
        if self.names.list.len() + self.waiting.len() == 0
            && let Some(format) = foreign_format(text)
        {
            return Err(Error::bad_input(format!(
                "{} looks like {format}; {EDGE_LIST}",
                quote(text)
            )));
        }
        let fields = match fields {
            [_, _, last] if is_attributes(last) => &fields[..2],
            _ => fields,
        };
        let fault = match fields {
            [from, to] if self.move_count() <= MOST_TITLES && is_plain_header(from, to) => {
                "is a header, but not the first line; put # before the lines above it".into()
            }
            [from, to] if from != "=" && to != "=" => {
                if text == "0,1" {
                    self.may_have_pandas_header = line == 1;
                }
                self.wait(from, line);
                self.wait(to, line);
                if self.waiting.len() >= NAMES_AT_ONCE {
                    self.number_moves();
                }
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
        self.number_moves();
        self.wait(name, line);
        let position = self.number_waiting()[0];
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
    pub(super) fn read(lines: Lines, is_misere: bool) -> Result<Self> {
        let mut reader = Reader::default();
        let reading = FORMAT.read(lines, &mut |record| reader.take(record))?;
        if reader.may_have_pandas_header && reader.move_count() > 1 {
            reading.refuse(|| Some(doubt(1, PANDAS_HEADER, "a move")))?;
        }
        reader.number_moves();
        let Reader { names, lines, mut moves, endings: given, .. } = reader;
        if lines.is_empty() {
            return Err(Error::bad_input("the file has no moves; write one a line, as `from to`"));
        }
        moves.sort_unstable();
        moves.dedup();
        let mut starts = vec![0; names.list.len() + 1];
        moves.iter().for_each(|step| starts[(step >> 32) as usize + 1] += 1);
        (1..starts.len()).for_each(|position| starts[position] += starts[position - 1]);
        let has_moves = |position: u32| starts[position as usize] < starts[position as usize + 1];
        if let Some(position) = given.keys().copied().filter(|&it| has_moves(it)).min() {
            let (_, line) = given[&position];
            return Err(Error::bad_input(format!(
                "line {line}: {} has moves, so the game does not end there; remove them or this line",
                quote(&names.list[position as usize])
            )));
        }
        let (usual, mut endings) = (Outcome::without_move(is_misere), Vec::new());
        for (position, (outcome, _)) in given.into_iter().filter(|(_, it)| it.0 != usual) {
            endings.resize(names.list.len(), usual);
            endings[position as usize] = outcome;
        }
        let targets = moves.into_iter().map(|step| step as u32).collect();
        let mut list = Self { names, starts, targets, is_misere, endings, warning: None };
        let is_reached = list.reached();
        if let Some(first) = is_reached.first_zero() {
            reading.refuse(|| list.misspelling(&is_reached, &lines))?;
            list.warning = Some(format!(
                "line {}: {} cannot be reached from the start, {}; check its spelling, and that \
                 line {} is the first move or a header `from,to`",
                lines[first],
                quote(&list.names.list[first]),
                quote(&list.names.list[0]),
                lines[0]
            ));
        }
        Ok(list)
    }

    /// Which positions the start can reach.
    fn reached(&self) -> BitVec {
        let (mut is_reached, mut open) = (bitvec![0; self.names.list.len()], vec![0]);
        is_reached.set(0, true);
        while !open.is_empty() {
            // In order, the moves are read as they lie in memory.
            open.sort_unstable();
            let targets = open.iter().flat_map(|&position| self.targets(position)).copied();
            open = targets.filter(|&target| !is_reached.replace(target as usize, true)).collect();
        }
        is_reached
    }

    /// A name spelled in two ways cuts the graph in two. Where play reaches both of two such names,
    /// spelling counts in this file.
    fn misspelling(&self, is_reached: &BitVec, lines: &[u64]) -> Option<Error> {
        let (names, twins) = (&self.names.list, twins(self.names.list.iter()));
        let with_reached = |count| {
            twins.iter().find(|pair| pair.iter().filter(|&&it| is_reached[it]).count() == count)
        };
        let &[twin, name] = with_reached(1).filter(|_| with_reached(2).is_none())?;
        Some(twin_doubt(lines[name], &names[name], &names[twin]))
    }

    pub(super) fn targets(&self, position: u32) -> &[u32] {
        let [start, end] = [position, position + 1].map(|at| self.starts[at as usize] as usize);
        &self.targets[start..end]
    }

    pub(super) fn len(&self) -> usize {
        self.names.list.len()
    }

    /// The outcome for a player who has no move at `position`.
    pub(super) fn ending(&self, position: u32) -> Outcome {
        *self.endings.get(position as usize).unwrap_or(&Outcome::without_move(self.is_misere))
    }

    pub(super) fn move_count(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn has_other_endings(&self) -> bool {
        !self.endings.is_empty()
    }

    /// The same for files that differ only in how they were saved.
    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let mut record = Vec::new();
        for (position, name) in (0..).zip(self.names.list.iter()) {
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
