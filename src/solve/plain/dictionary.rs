//! Sorted positions as a table stores them: by their text, which is the one form every game has.
//!
//! Section 0 is a zstd frame for each page of positions, with a zero byte between texts. Section 1
//! gives the offset of each frame, and of the end.

use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::sys::try_in_parallel;
use crate::table::{Keys, Section, SectionBytes, TableFile};
use crate::text::quote;

const PAGE_POSITIONS: usize = 512;
const ZSTD_LEVEL: i32 = 3;
/// Pages coded between two appends to the section, which bounds the memory for loose frames.
const PAGES_AT_ONCE: usize = 1 << 10;

/// The positions of a table, whose slots are their places.
pub(super) enum Sorted<Position> {
    New { positions: Vec<Position>, sections: [Vec<u8>; 2] },
    Stored(Box<Dictionary<Position>>),
}

impl<Position: Ord + Clone + Sync> Sorted<Position> {
    pub(super) fn new(
        game: &impl Game<Position = Position>,
        positions: Vec<Position>,
    ) -> Result<Self> {
        let pages: Vec<_> = positions.chunks(PAGE_POSITIONS).collect();
        let sections = coded(pages.len(), &|page| texts(game, pages[page]))?;
        Ok(Self::New { positions, sections })
    }

    pub(super) fn open(file: &Arc<TableFile>) -> Result<Self> {
        Ok(Self::Stored(Box::new(Dictionary::open(file)?)))
    }

    /// All of them, for a solver.
    pub(super) fn unsolved(&self) -> &[Position] {
        let Self::New { positions, .. } = self else { unreachable!("only a new table is solved") };
        positions
    }

    pub(super) fn count(&self) -> u64 {
        match self {
            Self::New { positions, .. } => positions.len() as u64,
            Self::Stored(dictionary) => dictionary.file.header().slots,
        }
    }

    pub(super) fn get(&self, game: &impl Game<Position = Position>, slot: u64) -> Result<Position> {
        let place = slot as usize;
        Ok(match self {
            Self::New { positions, .. } => &positions[place],
            Self::Stored(dictionary) => {
                &dictionary.page(game, place / PAGE_POSITIONS)?[place % PAGE_POSITIONS]
            }
        }
        .clone())
    }

    pub(super) fn find(
        &self,
        game: &impl Game<Position = Position>,
        position: &Position,
    ) -> Result<Option<u64>> {
        let (first, page) = match self {
            Self::New { positions, .. } => (0, &positions[..]),
            Self::Stored(dictionary) => dictionary.page_of(game, position)?,
        };
        Ok(page.binary_search(position).ok().map(|place| (first + place) as u64))
    }

    pub(super) fn sections(&self) -> Vec<SectionBytes<'_>> {
        let Self::New { sections, .. } = self else { return Vec::new() };
        sections.iter().map(|bytes| SectionBytes::Slice(bytes)).collect()
    }
}

fn coded(pages: usize, texts: &(dyn Fn(usize) -> Result<Vec<u8>> + Sync)) -> Result<[Vec<u8>; 2]> {
    let (mut frames, mut offsets) = (Vec::new(), 0_u64.to_le_bytes().to_vec());
    for first in (0..pages).step_by(PAGES_AT_ONCE) {
        let code = |nth: usize| {
            let mut frame = zstd::bulk::compress(&texts(first + nth)?, ZSTD_LEVEL)?;
            frame.shrink_to_fit();
            Ok(frame)
        };
        for frame in try_in_parallel(PAGES_AT_ONCE.min(pages - first), &code)? {
            frames.extend(frame);
            offsets.extend((frames.len() as u64).to_le_bytes());
        }
    }
    Ok([frames, offsets])
}

/// A text that reads back as another position would get that one's value, so each is tried.
fn texts<G: Game>(game: &G, page: &[G::Position]) -> Result<Vec<u8>> {
    let mut texts = Vec::new();
    for position in page {
        let text = game.write(position);
        if text.contains('\0') || !game.parse(&text).is_ok_and(|read| read == *position) {
            return Err(Error::bad_input(format!(
                "the position written {} does not read back as itself; make the text form say \
                 all that tells positions apart",
                quote(&text)
            )));
        }
        texts.extend(text.bytes().chain([0]));
    }
    texts.pop();
    Ok(texts)
}

/// The positions of a stored table. A page is read when first needed, and then kept.
pub(super) struct Dictionary<Position> {
    file: Arc<TableFile>,
    frames: Section,
    offsets: Keys,
    pages: Vec<OnceLock<Box<[Position]>>>,
}

impl<Position: Ord> Dictionary<Position> {
    fn open(file: &Arc<TableFile>) -> Result<Self> {
        let (frames, offsets) =
            (Section::open(file, 0)?, Keys::from_section(Section::open(file, 1)?));
        let pages = file.header().slots.div_ceil(PAGE_POSITIONS as u64);
        if pages == 0 || offsets.count() != pages + 1 {
            return Err(file.wrong_index());
        }
        let pages = (0..pages).map(|_| OnceLock::new()).collect();
        Ok(Self { file: file.clone(), frames, offsets, pages })
    }

    /// The one page that could hold the position, and its first place.
    fn page_of(
        &self,
        game: &impl Game<Position = Position>,
        position: &Position,
    ) -> Result<(usize, &[Position])> {
        let (mut page, mut span) = (0, self.pages.len());
        while span > 1 {
            if self.page(game, page + span / 2)?[0] <= *position {
                page += span / 2;
            }
            span -= span / 2;
        }
        Ok((page * PAGE_POSITIONS, self.page(game, page)?))
    }

    #[inline]
    fn page(&self, game: &impl Game<Position = Position>, number: usize) -> Result<&[Position]> {
        if let Some(page) = self.pages[number].get() {
            return Ok(page);
        }
        let page = self.read_page(game, number as u64)?;
        Ok(self.pages[number].get_or_init(|| page))
    }

    #[cold]
    fn read_page(
        &self,
        game: &impl Game<Position = Position>,
        number: u64,
    ) -> Result<Box<[Position]>> {
        let (start, end) = (self.offsets.key(number)?, self.offsets.key(number + 1)?);
        let frame = self.frames.read(start, end.wrapping_sub(start))?;
        let texts = zstd::decode_all(&*frame).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        let parse = |texts: String| texts.split('\0').map(|text| game.parse(text).ok()).collect();
        let expected =
            (self.file.header().slots - number * PAGE_POSITIONS as u64).min(PAGE_POSITIONS as u64);
        // The game's text form or order may have changed since the table was made.
        let fits = |page: &Vec<Position>| page.len() as u64 == expected && page.is_sorted();
        texts.and_then(parse).filter(fits).map(Box::from).ok_or_else(|| self.file.wrong_index())
    }
}
