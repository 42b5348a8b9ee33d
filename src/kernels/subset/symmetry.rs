//! Finding symmetries of a list of moves: the permutations of the cells that map it to itself.
//!
//! The index takes a group of up to eight. Any such group gives right values, so the search may stop
//! early. But the choice fixes a table's slots, and so must never change.

use crate::game::sets::members;

pub(super) const MOST_SYMMETRIES: usize = 8;
/// The search places at most so many cells, and keeps at most so many permutations.
const MOST_STEPS: usize = 20_000;
const MOST_CANDIDATES: usize = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Symmetry {
    /// Where each cell goes.
    pub(super) images: Vec<usize>,
    /// Whether it gives each side the other's moves, as transposing does in Domineering.
    pub(super) swaps_sides: bool,
}

impl Symmetry {
    pub(super) fn image_of(&self, set: u64) -> u64 {
        members(set).fold(0, |image, cell| image | 1 << self.images[cell])
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            images: self.images.iter().map(|&cell| next.images[cell]).collect(),
            swaps_sides: self.swaps_sides != next.swaps_sides,
        }
    }

    fn fixed_cells(&self) -> usize {
        self.images.iter().enumerate().filter(|&(cell, &image)| cell == image).count()
    }

    /// Each side's moves must be sorted.
    fn keeps(&self, sides: &[Vec<u64>]) -> bool {
        sides.iter().enumerate().all(|(side, moves)| {
            let images = &sides[side ^ usize::from(self.swaps_sides)];
            moves.len() == images.len()
                && moves.iter().all(|&set| images.binary_search(&self.image_of(set)).is_ok())
        })
    }
}

/// A group of 1, 2, 4 or 8 symmetries of the moves of one or two `sides`, the identity first. It is
/// doubled while it can be, each time so as to leave the fewest cells in place.
pub(super) fn group(cells: usize, sides: &[Vec<u64>]) -> Vec<Symmetry> {
    let mut sides = sides.to_vec();
    sides.iter_mut().for_each(|moves| moves.sort_unstable());
    let candidates = candidates(cells, &sides);
    let mut group = vec![Symmetry { images: (0..cells).collect(), swaps_sides: false }];
    while group.len() < MOST_SYMMETRIES {
        let mut cosets: Vec<_> = candidates.iter().filter_map(|it| doubling(&group, it)).collect();
        cosets.sort_by_cached_key(|coset| coset.iter().map(Symmetry::fixed_cells).sum::<usize>());
        let Some(coset) = cosets.into_iter().find(|coset| coset[0].keeps(&sides)) else { break };
        group.extend(coset);
    }
    group
}

/// The products of `new` with the group, if the two together are a group of twice the size.
fn doubling(group: &[Symmetry], new: &Symmetry) -> Option<Vec<Symmetry>> {
    if group.contains(new) || !group.contains(&new.then(new)) {
        return None;
    }
    let coset: Vec<_> = group.iter().map(|old| old.then(new)).collect();
    group.iter().all(|old| coset.contains(&new.then(old))).then_some(coset)
}

/// For each two cells, or one taken twice, a number that sums up the moves that use both.
type Links = Vec<Vec<u64>>;

fn links(cells: usize, sides: &[Vec<u64>], swaps_sides: bool) -> Links {
    let mut links = vec![vec![0; cells]; cells];
    for side in 0..sides.len() {
        for &set in &sides[side ^ usize::from(swaps_sides)] {
            let weight = u64::from(set.count_ones()).pow(3) << (32 * side);
            for first in members(set) {
                members(set).for_each(|second| links[first][second] += weight);
            }
        }
    }
    links
}

/// Permutations that keep the [`Links`]. Every symmetry does, but not only symmetries.
fn candidates(cells: usize, sides: &[Vec<u64>]) -> Vec<Symmetry> {
    let (own, mut found) = (links(cells, sides, false), Vec::new());
    // Each cell follows those that it has most links with, so that a wrong image fails soon.
    let mut order: Vec<usize> = Vec::new();
    while let Some(next) = (0..cells)
        .filter(|cell| !order.contains(cell))
        .max_by_key(|&cell| order.iter().filter(|&&earlier| own[cell][earlier] > 0).count())
    {
        order.push(next);
    }
    for swaps_sides in [false, true].into_iter().take(sides.len()) {
        let mut search = PermutationSearch {
            links: [&own, &links(cells, sides, swaps_sides)],
            order: &order,
            images: vec![0; cells],
            steps: 0,
            found: Vec::new(),
        };
        search.extend(0, (1 << cells) - 1);
        found.extend(search.found.into_iter().map(|images| Symmetry { images, swaps_sides }));
    }
    found
}

struct PermutationSearch<'a> {
    /// Those of the cells, and those that their images must have.
    links: [&'a Links; 2],
    order: &'a [usize],
    images: Vec<usize>,
    steps: usize,
    found: Vec<Vec<usize>>,
}

impl PermutationSearch<'_> {
    /// Tries each of the `unused` cells as the image of the next cell, after so many are `placed`.
    fn extend(&mut self, placed: usize, unused: u64) {
        let Some(&cell) = self.order.get(placed) else {
            return self.found.push(self.images.clone());
        };
        // Starting with the cell itself, a search that stops early has still found a whole group.
        for image in members(unused >> cell << cell).chain(members(unused % (1 << cell))) {
            if self.steps >= MOST_STEPS || self.found.len() >= MOST_CANDIDATES {
                return;
            }
            self.images[cell] = image;
            let (links, image_links) = (&self.links[0][cell], &self.links[1][image]);
            let mut so_far = self.order[..=placed].iter().rev();
            if so_far.all(|&other| links[other] == image_links[self.images[other]]) {
                self.steps += 1;
                self.extend(placed + 1, unused ^ 1 << image);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The dominoes that lie across a board, and those that lie down it.
    fn dominoes(rows: usize, columns: usize) -> Vec<Vec<u64>> {
        let across = (0..rows * columns).filter(|cell| cell % columns > 0).map(|it| 3 << (it - 1));
        let down = (0..(rows - 1) * columns).map(|cell| (1 | 1 << columns) << cell);
        vec![across.collect(), down.collect()]
    }

    #[test]
    fn the_symmetries_of_a_list_of_moves_are_found() {
        let every_pair = (0..36).flat_map(|high| (0..high).map(move |low| 1 << high | 1 << low));
        let fano_plane = [0x07, 0x19, 0x61, 0x2a, 0x52, 0x4c, 0x34];
        for (cells, sides, order, swapping, why) in [
            (32, vec![dominoes(4, 8).concat()], 4, 0, "Cram on a rectangle"),
            (36, vec![dominoes(6, 6).concat()], 8, 0, "Cram on a square"),
            (36, dominoes(6, 6), 8, 4, "transposing swaps the sides of Domineering"),
            (36, vec![every_pair.collect()], 8, 0, "too many to list"),
            (3, vec![vec![0b001, 0b011, 0b110]], 1, 0, "a path with one end marked"),
        ] {
            let group = group(cells, &sides);
            let swaps = group.iter().filter(|it| it.swaps_sides).count();
            assert_eq!((group.len(), swaps), (order, swapping), "{why}");
            assert!(
                group.iter().all(|a| group.iter().all(|b| group.contains(&a.then(b)))),
                "{why}"
            );
        }
        // Here every two cells share one move, so every permutation keeps the links.
        let group = group(7, &[fano_plane.to_vec()]);
        let keeps =
            |it: &Symmetry| fano_plane.iter().all(|&set| fano_plane.contains(&it.image_of(set)));
        assert!(group.len() > 1 && group.iter().all(keeps));
    }
}
