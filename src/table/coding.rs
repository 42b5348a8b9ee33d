//! The codings of the bit planes of one block, and the choice between them.
//!
//! | Tag | Coding | Then |
//! |---|---|---|
//! | 0, 1 | every bit is 0, or 1 | nothing |
//! | 2 | raw | the bits |
//! | 3, 4 | gaps between the ones, or the zeros | low bits, count, length, code |
//! | 5 | zstd | length, one frame of the bits |
//! | 6 | zstd, for the first eight planes | length, one frame with a byte for each place |

use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::CParameter;

use super::gaps;
use crate::bits::{Planes, Simd, VECTOR_BITS, Vector, count_ones, ones, words, words_mut};

const ALL_ZEROS: u8 = 0;
const ALL_ONES: u8 = 1;
const RAW: u8 = 2;
const RARE_ONES: u8 = 3;
const RARE_ZEROS: u8 = 4;
const ZSTD: u8 = 5;
const BYTES: u8 = 6;

/// Gaps are tried when at most one bit in this many is of the rarer kind.
const RARE_ENOUGH_FOR_GAPS: usize = 12;
/// Below one rare bit in this many, zstd's level 1 wins too seldom to be worth its time.
const TOO_RARE_FOR_ZSTD: usize = 40;

/// Buffers and zstd contexts, kept from block to block.
#[derive(Default)]
pub(super) struct PlaneCoder {
    places: Vec<u32>,
    code: Vec<u64>,
    bytes: Vec<u8>,
    frame: Vec<u8>,
    compressor: Option<Compressor<'static>>,
    decompressor: Option<Decompressor<'static>>,
}

impl PlaneCoder {
    /// Appends the shortest coding tried for the first `length` of `bits`. The rest must be zero.
    #[inline(always)]
    pub(super) fn encode(
        &mut self,
        simd: impl Simd,
        bits: &[Vector],
        length: usize,
        zstd_level: i32,
        out: &mut Vec<u8>,
    ) {
        let set = count_ones(words(bits)) as usize;
        let (rare, mostly_ones) = (set.min(length - set), set > length - set);
        if rare == 0 {
            return out.push(if mostly_ones { ALL_ONES } else { ALL_ZEROS });
        }
        let raw = &bytemuck::cast_slice(bits)[..length.div_ceil(8)];
        let start = out.len();
        if rare * RARE_ENOUGH_FOR_GAPS <= length {
            ones(simd, bits, if mostly_ones { !0 } else { 0 }, &mut self.places);
            let tag = if mostly_ones { RARE_ZEROS } else { RARE_ONES };
            write_gaps(tag, &mut self.places[..rare], &mut self.code, out);
        } else {
            out.push(RAW);
            out.extend_from_slice(raw);
        }
        // The tag and the length take up to three bytes more.
        if (rare * TOO_RARE_FOR_ZSTD > length || zstd_level > 1)
            && self.compress(raw, zstd_level, 0).len() + 3 < out.len() - start
        {
            out.truncate(start);
            out.push(ZSTD);
            write_field(out, &self.frame);
        }
    }

    /// Appends the first eight planes of so many `values`, from vector `at` on.
    pub(super) fn encode_bytes(
        &mut self,
        values: &Planes,
        (at, length): (usize, usize),
        (zstd_level, least_repeat): (i32, u32),
        out: &mut Vec<u8>,
    ) {
        let mut bytes = std::mem::take(&mut self.bytes);
        bytes.resize(length.next_multiple_of(8), 0);
        values.copy_bytes(0, at, &mut bytes);
        out.push(BYTES);
        write_field(out, self.compress(&bytes[..length], zstd_level, least_repeat));
        self.bytes = bytes;
    }

    /// Appends a plane that [`is_listed`], from the `places` of its ones, which are overwritten.
    #[inline(always)]
    pub(super) fn encode_ones(&mut self, places: &mut [u32], out: &mut Vec<u8>) {
        write_gaps(RARE_ONES, places, &mut self.code, out);
    }

    #[inline(never)]
    fn compress(&mut self, raw: &[u8], level: i32, least_repeat: u32) -> &[u8] {
        let compressor = self.compressor.get_or_insert_default();
        self.frame.clear();
        self.frame.reserve(zstd::zstd_safe::compress_bound(raw.len()));
        (compressor.set_compression_level(level))
            .and_then(|()| compressor.set_parameter(CParameter::MinMatch(least_repeat)))
            .and_then(|()| compressor.compress_to_buffer(raw, &mut self.frame))
            .expect("zstd has the level, and room");
        &self.frame
    }

    /// Takes so many planes of `length` bits off the front of `coded`, into `values` from vector
    /// `at` on, which are zero. `None` if they are malformed.
    #[inline(always)]
    pub(super) fn decode(
        &mut self,
        coded: &mut &[u8],
        planes: usize,
        values: &mut Planes,
        (at, length): (usize, usize),
    ) -> Option<()> {
        let mut done = 0;
        if let Some(mut rest) = coded.strip_prefix(&[BYTES]) {
            self.bytes.clear();
            self.bytes.resize(length.next_multiple_of(8), 0);
            read_zstd(&mut self.decompressor, read_field(&mut rest)?, &mut self.bytes[..length])?;
            (*coded, done) = (rest, planes.min(u8::BITS as usize));
            values.insert_bytes(at * VECTOR_BITS, &self.bytes, 0..done);
        }
        for plane in done..planes {
            self.decode_plane(coded, length, &mut values.plane_mut(plane)[at..])?;
        }
        Some(())
    }

    #[inline(always)]
    fn decode_plane(
        &mut self,
        coded: &mut &[u8],
        length: usize,
        bits: &mut [Vector],
    ) -> Option<()> {
        let raw: &mut [u8] = &mut bytemuck::cast_slice_mut(bits)[..length.div_ceil(8)];
        match *coded.split_off_first()? {
            ALL_ZEROS => {}
            ALL_ONES => raw.fill(!0),
            RAW => raw.copy_from_slice(coded.split_off(..raw.len())?),
            tag @ (RARE_ONES | RARE_ZEROS) => {
                if tag == RARE_ZEROS {
                    raw.fill(!0);
                }
                for &place in self.read_gaps(coded, length)? {
                    raw[place as usize / 8] ^= 1 << (place % 8);
                }
            }
            ZSTD => read_zstd(&mut self.decompressor, read_field(coded)?, raw)?,
            _ => return None,
        }
        if !length.is_multiple_of(64) {
            words_mut(bits)[length / 64] &= (1 << (length % 64)) - 1;
        }
        Some(())
    }

    /// The places of the ones of a plane, if it is coded as just those.
    #[inline(always)]
    pub(super) fn listed_ones(&mut self, mut coded: &[u8], length: usize) -> Option<&[u32]> {
        (*coded.split_off_first()? == RARE_ONES).then_some(())?;
        self.read_gaps(&mut coded, length)
    }

    #[inline(always)]
    fn read_gaps(&mut self, coded: &mut &[u8], length: usize) -> Option<&[u32]> {
        let (low_bits, count) = (*coded.split_off_first()?, read_number(coded)?);
        self.bytes.clear();
        self.bytes.extend_from_slice(read_field(coded)?);
        self.bytes.extend([0; 8]);
        gaps::read(&self.bytes, count, low_bits.into(), length, &mut self.places)?;
        Some(&self.places)
    }
}

#[inline(never)]
fn read_zstd(context: &mut Option<Decompressor>, frame: &[u8], raw: &mut [u8]) -> Option<()> {
    let length = context.get_or_insert_default().decompress_to_buffer(frame, raw).ok()?;
    (length == raw.len()).then_some(())
}

/// Whether a plane of `length` bits with so many `ones` is sure to be coded as a list of them.
pub(super) fn is_listed(ones: usize, length: usize) -> bool {
    ones > 0 && ones * TOO_RARE_FOR_ZSTD <= length
}

#[inline(always)]
fn write_gaps(tag: u8, places: &mut [u32], code: &mut Vec<u64>, out: &mut Vec<u8>) {
    gaps::from_places(places);
    let (low_bits, code_bits) = gaps::fit(places);
    code.resize(code_bits / 64 + 2, 0);
    gaps::write(places, low_bits, code);
    out.extend([tag, low_bits as u8]);
    write_number(out, places.len());
    write_field(out, &bytemuck::cast_slice(code)[..code_bits.div_ceil(8)]);
}

/// LEB128: seven bits a byte, lowest first, with the top bit set on all bytes but the last.
pub(super) fn write_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn read_number(coded: &mut &[u8]) -> Option<usize> {
    let mut number = 0;
    for shift in [0, 7, 14, 21] {
        let byte = *coded.split_off_first()?;
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Appends the length of `bytes`, and then `bytes`.
pub(super) fn write_field(out: &mut Vec<u8>, bytes: &[u8]) {
    write_number(out, bytes.len());
    out.extend_from_slice(bytes);
}

/// Takes what [`write_field`] wrote off the front of `coded`.
pub(super) fn read_field<'a>(coded: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read_number(coded)?;
    coded.split_off(..length)
}
