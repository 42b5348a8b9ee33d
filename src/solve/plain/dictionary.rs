//! Sorted positions as a table stores them: by their text, which is the one form every game has.
//!
//! Section 0 is a zstd frame for each page of positions, with a zero byte between texts. Section 1
//! gives the offset of each frame, and of the end.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::table::{Keys, Section, TableFile};
use crate::text::quote;

const PAGE_POSITIONS: usize = 512;
const ZSTD_LEVEL: i32 = 3;
/// Pages coded between two appends to the section, which bounds the memory for loose frames.
const PAGES_AT_ONCE: usize = 1 << 10;

/// The two sections that hold `sorted`.
pub(super) fn sections<G: Game>(game: &G, sorted: &[G::Position]) -> Result<[Vec<u8>; 2]> {
    let pages: Vec<_> = sorted.chunks(PAGE_POSITIONS).collect();
    coded(pages.len(), &|page| texts(game, pages[page]))
}

fn coded(pages: usize, texts: &(dyn Fn(usize) -> Result<Vec<u8>> + Sync)) -> Result<[Vec<u8>; 2]> {
    let (mut frames, mut offsets) = (Vec::new(), 0_u64.to_le_bytes().to_vec());
    for first in (0..pages).step_by(PAGES_AT_ONCE) {
        let new_coder = || zstd::bulk::Compressor::new(ZSTD_LEVEL).expect("the level is valid");
        let pages = (first..pages.min(first + PAGES_AT_ONCE)).into_par_iter();
        let coded = pages.map_init(new_coder, |coder, page| {
            let mut frame = coder.compress(&texts(page)?)?;
            frame.shrink_to_fit();
            Ok(frame)
        });
        for frame in coded.collect::<Vec<Result<_>>>() {
            frames.extend(frame?);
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
    pub(super) fn open(file: &Arc<TableFile>) -> Result<Self> {
        let (frames, offsets) =
            (Section::open(file, 0)?, Keys::from_section(Section::open(file, 1)?));
        let pages = file.header().slots.div_ceil(PAGE_POSITIONS as u64);
        if pages == 0 || offsets.count() != pages + 1 {
            return Err(file.wrong_index());
        }
        let pages = (0..pages).map(|_| OnceLock::new()).collect();
        Ok(Self { file: file.clone(), frames, offsets, pages })
    }

    pub(super) fn count(&self) -> u64 {
        self.file.header().slots
    }

    pub(super) fn get(
        &self,
        game: &impl Game<Position = Position>,
        slot: u64,
    ) -> Result<&Position> {
        Ok(&self.page(game, slot as usize / PAGE_POSITIONS)?[slot as usize % PAGE_POSITIONS])
    }

    pub(super) fn find(
        &self,
        game: &impl Game<Position = Position>,
        position: &Position,
    ) -> Result<Option<u64>> {
        let (mut page, mut span) = (0, self.pages.len());
        while span > 1 {
            if self.page(game, page + span / 2)?[0] <= *position {
                page += span / 2;
            }
            span -= span / 2;
        }
        let place = self.page(game, page)?.binary_search(position).ok();
        Ok(place.map(|place| (page * PAGE_POSITIONS + place) as u64))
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
        let expected = (self.count() - number * PAGE_POSITIONS as u64).min(PAGE_POSITIONS as u64);
        // The game's text form or order may have changed since the table was made.
        let fits = |page: &Vec<Position>| page.len() as u64 == expected && page.is_sorted();
        texts.and_then(parse).filter(fits).map(Box::from).ok_or_else(|| self.file.wrong_index())
    }
}
