//! Heaps of counters, rows of coins, and mancala boards.

use std::collections::HashSet;

use super::picture::{Picture, text_width};

const MARGIN: i64 = 8;
/// A longer row goes on below.
const ROW_WIDTH: i64 = 800;
const COUNTER: i64 = 16;
/// A taller heap is drawn with a gap in it.
const TALLEST_HEAP: u64 = 16;

fn style(marked: &HashSet<usize>, place: usize) -> &'static str {
    if marked.contains(&place) { "winning counter" } else { "tile" }
}

/// Each heap is a column of counters, with its size below.
pub(super) fn draw_heaps(picture: &mut Picture, sizes: &[u64], marked: &HashSet<usize>) {
    let largest = sizes.iter().copied().max().unwrap_or(0);
    let pitch = (text_width("", &largest.to_string()) + 12).max(2 * COUNTER);
    let height = largest.min(TALLEST_HEAP) as i64 * COUNTER + 30;
    let in_a_row = (ROW_WIDTH / pitch).min(sizes.len() as i64);
    for (place, &size) in sizes.iter().enumerate() {
        let x = MARGIN + place as i64 % in_a_row * pitch + pitch / 2;
        let floor = MARGIN + (place as i64 / in_a_row + 1) * height - 30;
        for level in 0..size.min(TALLEST_HEAP) {
            let y = floor - level as i64 * COUNTER - COUNTER / 2;
            if size > TALLEST_HEAP && level == TALLEST_HEAP - 3 {
                [-4, 0, 4].into_iter().for_each(|step| picture.circle("", [x, y + step], 1));
            } else {
                picture.circle(style(marked, place), [x, y], COUNTER / 2 - 1);
            }
        }
        picture.line("axis", [[x - COUNTER * 3 / 4, floor + 1], [x + COUNTER * 3 / 4, floor + 1]]);
        picture.text("", [x, floor + 13], size);
        picture.size = [2 * MARGIN + in_a_row * pitch, floor + 30];
    }
}

/// Each coin bears its value.
pub(super) fn draw_coins(picture: &mut Picture, values: &[i64], marked: &HashSet<usize>) {
    let widest = values.iter().map(|value| text_width("", &value.to_string())).max().unwrap_or(0);
    let radius = (widest / 2 + 5).max(16);
    let pitch = 2 * radius + 6;
    let in_a_row = (ROW_WIDTH / pitch).min(values.len() as i64);
    for (place, value) in values.iter().enumerate() {
        let steps = [place as i64 % in_a_row, place as i64 / in_a_row];
        let centre = steps.map(|steps| MARGIN + steps * pitch + pitch / 2);
        picture.circle(style(marked, place), centre, radius);
        picture.text("", centre, value);
        picture.size = [2 * MARGIN + in_a_row * pitch, centre[1] + pitch / 2 + MARGIN];
    }
}

/// The mover's pits run along the bottom to its store, and the opponent's back along the top.
pub(super) fn draw_pits(
    picture: &mut Picture,
    seeds: &[u64],
    stores: [u64; 2],
    marked: &HashSet<usize>,
) {
    let widest = seeds.iter().chain(&stores).map(|it| text_width("", &it.to_string())).max();
    let radius = (widest.unwrap_or(0) / 2 + 5).max(16);
    let (pitch, pits) = (2 * radius + 6, seeds.len().div_ceil(2) as i64);
    let centre = |halves: [i64; 2]| halves.map(|halves| MARGIN + halves * pitch / 2);
    for (place, count) in seeds.iter().enumerate() {
        let nth = place as i64;
        let at = centre(if nth < pits { [2 * nth + 4, 3] } else { [4 * pits - 2 * nth + 2, 1] });
        picture.circle(style(marked, place), at, radius);
        picture.text("", at, count);
    }
    for (count, across) in stores.into_iter().zip([4 * pits + 9, 3]) {
        let at = [MARGIN + across * pitch / 4, MARGIN + pitch];
        picture.circle("tile", at, radius * 3 / 2);
        picture.text("", at, count);
    }
    picture.size = [2 * MARGIN + (pits + 3) * pitch, 2 * MARGIN + 2 * pitch];
}
