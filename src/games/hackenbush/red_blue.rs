//! Red-blue parts with cycles, by a search of every set of edges that play can reach.
//!
//! Each set is worth the simplest number between Blue's best cut and Red's. The numbers that few
//! edges can make form a search tree with 0 at its root, and a number is kept as its rank in that
//! tree. Ranks compare as the numbers do, and the simplest is the one that ends in the most zeros:
//!
//! ```text
//! number   -2   -1   -1/2   0    1/2   1    2
//! rank     001  010  011    100  101   110  111
//! ```

use super::parts::Part;
use super::reach::Reach;
use crate::values::{Binary, Dyadic, Side};

/// The search keeps four bytes for each set of edges: 256 MiB at this size.
pub(super) const MOST_EDGES: usize = 26;

const UNKNOWN: u32 = 0;
const BELOW_ALL: u32 = 0;
const ABOVE_ALL: u32 = 1 << 31;

/// The part's value, and the value left by cutting each of its edges.
pub(super) fn solve(part: &Part) -> (Dyadic, Vec<Dyadic>) {
    let mut search = RedBlueSearch {
        reach: Reach::new(&part.edges),
        ranks: vec![UNKNOWN; 1 << part.edges.len()],
    };
    let all = (1 << part.edges.len()) - 1;
    let mut value = |set| number_with(search.rank(set));
    (value(all), (0..part.edges.len()).map(|place| value(all ^ 1 << place)).collect())
}

struct RedBlueSearch {
    reach: Reach,
    ranks: Vec<u32>,
}

impl RedBlueSearch {
    #[inline]
    fn rank(&mut self, set: u32) -> u32 {
        match self.ranks[set as usize] {
            UNKNOWN => self.find_rank(set),
            known => known,
        }
    }

    fn find_rank(&mut self, set: u32) -> u32 {
        let standing = self.reach.standing(set);
        let rank = if standing == set {
            let low = self
                .reach
                .cuts(set, Side::Left)
                .fold(BELOW_ALL, |low, cut| low.max(self.rank(cut)));
            let high = self
                .reach
                .cuts(set, Side::Right)
                .fold(ABOVE_ALL, |high, cut| high.min(self.rank(cut)));
            let first_difference = (low ^ (high - 1)).ilog2();
            (high - 1) >> first_difference << first_difference
        } else {
            self.rank(standing)
        };
        self.ranks[set as usize] = rank;
        rank
    }
}

/// The bits before a rank's last 1 are the way down the tree, and so the stalk of its number.
fn number_with(rank: u32) -> Dyadic {
    let mut number = Binary::default();
    for bit in rank.trailing_zeros() + 1..ABOVE_ALL.ilog2() {
        number.stand_on(if rank >> bit & 1 == 1 { Side::Left } else { Side::Right });
    }
    number.to_dyadic()
}
