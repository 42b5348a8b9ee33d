//! Reads a packing game from a file with one move a line: the names of the cells that it uses, after
//! `left:` or `right:` if only one side may make it.

use foldhash::HashMap;

use super::doubts;
use super::line::{Line, keep_lone_names_whole, keep_only_cells, split_side};
use crate::error::{Error, Result};
use crate::kernels::subset::MOST_CELLS;
use crate::text::{Format, Lines, quote};

const MOST_LINES: usize = 10_000;
const FORMAT: Format = Format { trim: |row| split_side(row).1, ..Format::new(&[]) };

/// One move.
#[derive(Clone)]
pub(super) struct Piece {
    /// In the order of the first line that has them.
    pub(super) cells: Vec<usize>,
    pub(super) set: u64,
    /// Whether Left may make it, and whether Right may.
    pub(super) is_open_to: [bool; 2],
}

/// Cells are numbered in order of first appearance.
#[derive(Clone, Default)]
pub(super) struct PieceList {
    pub(super) names: Vec<String>,
    pub(super) pieces: Vec<Piece>,
    /// Whether any line names a side.
    pub(super) has_sides: bool,
}

impl PieceList {
    pub(super) fn read(source: Lines) -> Result<Self> {
        let mut lines = Vec::new();
        let reading = FORMAT.read(source, &mut |record| {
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
        if !reading.is_as_written {
            keep_only_cells(&mut lines);
        }
        reading.refuse(|| doubts::about_format(&lines))?;
        let (mut list, mut place_of_set) = (Self::default(), HashMap::default());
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
        reading.refuse(|| doubts::about_names(&lines, &list.names))?;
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
