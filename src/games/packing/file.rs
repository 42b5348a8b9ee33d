//! Reads a packing game from a file with one move a line: the names of the cells that it uses, after
//! `left:` or `right:` if only one side may make it.

use foldhash::HashMap;

use super::notation::side_named;
use crate::error::{Error, Result};
use crate::kernels::subset::MOST_CELLS;
use crate::text::{Format, Lines, Record, is_gap, plain, quote};

const MOST_LINES: usize = 10_000;
const FORMAT: Format = Format { trim: |row| split_side(row).1, ..Format::new(&[]) };

/// One move.
pub(super) struct Piece {
    /// In the order of the first line that has them.
    pub(super) cells: Vec<usize>,
    pub(super) set: u64,
    /// Whether Left may make it, and whether Right may.
    pub(super) is_open_to: [bool; 2],
}

/// Cells are numbered in order of first appearance.
#[derive(Default)]
pub(super) struct PieceList {
    pub(super) names: Vec<String>,
    pub(super) pieces: Vec<Piece>,
    /// Whether any line names a side.
    pub(super) has_sides: bool,
    /// Doubts about how the file was read.
    pub(super) warnings: Vec<String>,
}

struct Line {
    number: u64,
    side: Option<usize>,
    /// All that follows the side.
    text: String,
    names: Vec<String>,
}

/// The side that a row starts with, if any, and the rest.
fn split_side(row: &str) -> (Option<usize>, &str) {
    let (word, rest) = row.split_once([':', '：']).unwrap_or_default();
    side_named(word.trim_matches(is_gap)).map_or((None, row), |side| (Some(side), rest))
}

impl Line {
    fn new(&Record { line: number, fields, text }: &Record) -> Result<Self> {
        let ((mut side, rest), mut names) = (split_side(text), fields.to_vec());
        // A spreadsheet may have put the side in quotes, by itself or with the first cell.
        if let (None, Some((Some(quoted), name))) = (side, fields.first().map(|it| split_side(it)))
        {
            side = Some(quoted);
            names.splice(..1, Some(name.trim().to_owned()).filter(|name| !name.is_empty()));
        }
        if names.is_empty() {
            return Err(Error::bad_input(format!(
                "{} is a move with no cell; a move uses from 1 to {MOST_CELLS} cells",
                quote(text)
            )));
        }
        if let Some(name) = names.iter().find(|name| name.ends_with([':', '：'])) {
            return Err(Error::bad_input(format!(
                "{} is no cell; only `left:` or `right:` may stand before the cells of a move",
                quote(name)
            )));
        }
        if let Some(name) = names.iter().find(|name| name.contains(char::is_control)) {
            let fault =
                format!("{} has a control character; save the file as plain text", quote(name));
            return Err(Error::bad_input(fault));
        }
        Ok(Self { number, side, text: rest.trim_matches(is_gap).to_owned(), names })
    }
}

impl PieceList {
    pub(super) fn read(source: Lines) -> Result<Self> {
        let mut lines = Vec::new();
        let warnings = FORMAT.read(source, |record| {
            if lines.len() == MOST_LINES {
                let limit = format!("a packing game is limited to {MOST_LINES} moves");
                return Err(Error::bad_input(limit));
            }
            Line::new(record).map(|line| lines.push(line))
        })?;
        if lines.is_empty() {
            return Err(Error::bad_input(
                "the file has no moves; write one a line, as the names of the cells that it uses",
            ));
        }
        keep_lone_names_whole(&mut lines);
        let (mut list, mut place_of_set) =
            (Self { warnings, ..Self::default() }, HashMap::default());
        for line in &lines {
            let piece =
                list.piece(line).map_err(|it| it.at(format_args!("line {}", line.number)))?;
            let place = *place_of_set.entry(piece.set).or_insert(list.pieces.len());
            match list.pieces.get_mut(place) {
                Some(same) => {
                    (0..2).for_each(|side| same.is_open_to[side] |= piece.is_open_to[side])
                }
                None => list.pieces.push(piece),
            }
            list.has_sides |= line.side.is_some();
        }
        list.warnings.extend(list.doubts(&lines));
        Ok(list)
    }

    fn piece(&mut self, line: &Line) -> Result<Piece> {
        let is_open_to = [0, 1].map(|side| line.side.is_none_or(|only| only == side));
        let mut piece = Piece { cells: Vec::new(), set: 0, is_open_to };
        for name in &line.names {
            let cell = self.names.iter().position(|it| it == name).unwrap_or(self.names.len());
            if cell == MOST_CELLS {
                return Err(Error::bad_input(format!(
                    "{} is one cell too many, as a packing game is limited to {MOST_CELLS} cells; \
                     use fewer, and spell each alike on every line",
                    quote(name)
                )));
            }
            if piece.cells.contains(&cell) {
                return Err(Error::bad_input(format!(
                    "the move names {} twice; name each cell once, and put a name with a comma or \
                     a space in quotes",
                    quote(name)
                )));
            }
            self.names.extend((cell == self.names.len()).then(|| name.clone()));
            piece.cells.push(cell);
            piece.set |= 1 << cell;
        }
        Ok(piece)
    }

    /// Any word is a cell, so a slip makes another game and no error. These are the likely ones.
    fn doubts(&self, lines: &[Line]) -> Vec<String> {
        let mut doubts = Vec::new();
        let (first, others) = (&self.pieces[0], &self.pieces[1..]);
        let uses: u32 = others.iter().map(|piece| piece.set.count_ones()).sum();
        let other_cells = others.iter().fold(0, |cells, piece| cells | piece.set);
        if first.set & other_cells == 0 && uses > other_cells.count_ones() {
            doubts.push(format!(
                "line {}: {} is read as a move, though no other shares a cell with it; if it is a \
                 title or a header, put # before it",
                lines[0].number,
                quote(&lines[0].text)
            ));
        }
        for (cell, name) in self.names.iter().enumerate() {
            let is_twin = |other: &&String| {
                plain(other) == plain(name)
                    || other.parse::<f64>().is_ok_and(|other| name.parse() == Ok(other))
            };
            let mut with_name = lines.iter().filter(|line| line.names.contains(name));
            let advice = if let Some(twin) = self.names[..cell].iter().find(is_twin) {
                format!("if it is {}, spell the two alike", quote(twin))
            } else if side_named(name).is_some() && with_name.clone().all(|it| it.names[0] == *name)
            {
                "if it is a side, put a colon after it".to_owned()
            } else if name.starts_with('{') {
                "if networkx wrote it, save the edges with data=False".to_owned()
            } else {
                continue;
            };
            doubts.extend(with_name.next().map(|Line { number, .. }| {
                format!("line {number}: {} is read as a cell of its own; {advice}", quote(name))
            }));
        }
        doubts
    }

    /// The moves of each side, or one list for both.
    pub(super) fn sets_by_side(&self) -> Vec<Vec<u64>> {
        let of_side = |side: usize| {
            let pieces = self.pieces.iter().filter(|piece| piece.is_open_to[side]);
            pieces.map(|piece| piece.set).collect()
        };
        (0..=usize::from(self.has_sides)).map(of_side).collect()
    }

    /// The same for files that differ only in how they were saved.
    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.names.join("\n").as_bytes());
        for mut sets in self.sets_by_side() {
            sets.sort_unstable();
            // No name has a zero byte, and no move is the empty set.
            hasher.update(&[0; 8]).update(bytemuck::cast_slice(&sets));
        }
        hasher.finalize()
    }
}

/// A line with one cell has no separator, so it is cut at any comma or space in that name. Other
/// lines show that the name is one.
fn keep_lone_names_whole(lines: &mut [Line]) {
    let names = lines.iter().flat_map(|line| &line.names).filter(|name| name.contains(is_gap));
    let with_gaps: foldhash::HashSet<String> = names.cloned().collect();
    for line in lines.iter_mut().filter(|line| with_gaps.contains(&line.text)) {
        line.names = vec![line.text.clone()];
    }
}
