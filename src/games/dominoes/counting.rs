//! Telling who wins Domineering by counting the moves that each side can be sure of, and the most
//! that the other can hope for. The idea is from Nathan Bullock's thesis on the game.
//!
//! A side marks out areas that share no cell:
//!
//! | Area | Is |
//! |---|---|
//! | safe | A domino with no cell that the other side can cover |
//! | protective | Two dominoes side by side against a wall, so that laying the outer makes the inner safe |
//! | lone | Any other domino, if no move of the other side's spoils a second such one too |
//! | paired | One of the rest |

use std::sync::LazyLock;

use crate::bits::Unsigned;
use crate::game::Outcome;

/// Any more areas of a kind go uncounted.
const MOST_PROTECTIVE: usize = 15;
const MOST_DOMINOES: usize = 31;

/// By the protective areas, the paired dominoes and the lone: how many moves a side gets from them,
/// moving second and moving first.
type Laid = [[[[u8; 2]; MOST_DOMINOES + 1]; MOST_DOMINOES + 1]; MOST_PROTECTIVE + 1];

static LAID: LazyLock<Box<Laid>> = LazyLock::new(|| {
    let mut laid =
        Box::new([[[[0; 2]; MOST_DOMINOES + 1]; MOST_DOMINOES + 1]; MOST_PROTECTIVE + 1]);
    let each = || 0..=MOST_DOMINOES;
    for areas in
        (0..=MOST_PROTECTIVE).flat_map(|a| each().flat_map(move |b| each().map(move |c| [a, b, c])))
    {
        let after = |change: [isize; 3], is_first: usize| {
            let [a, b, c] = [0, 1, 2].map(|kind| areas[kind].checked_add_signed(change[kind]));
            Some(laid[a?][b?][c?.min(MOST_DOMINOES)][is_first])
        };
        let own = [([-1, 0, 0], 2), ([0, -1, 0], 1), ([0, 0, -1], 1)];
        let first =
            own.into_iter().filter_map(|(change, moves)| Some(moves + after(change, 0)?)).max();
        // A move that spoils only the outer half of a protective area leaves a lone domino.
        let spoiling = [[-1, 0, 0], [-2, 0, 2], [-1, -1, 1], [0, -2, 0], [0, -1, 0], [0, 0, -1]];
        let second = spoiling.into_iter().filter_map(|change| after(change, 1)).min();
        laid[areas[0]][areas[1]][areas[2]] = [second, first].map(|moves| moves.unwrap_or(0));
    }
    laid
});

/// As many of these dominoes as share no cell.
#[inline(always)]
fn packed<B: Unsigned>(mut dominoes: B, step: usize) -> B {
    let mut chosen = B::zero();
    while !dominoes.is_zero() {
        let firsts = dominoes & !(dominoes << step);
        (chosen, dominoes) = (chosen | firsts, dominoes & !(firsts | firsts << step));
    }
    chosen
}

/// The outcome for `mover`, if counting tells it, and how good the position looks. `steps` and
/// `dominoes` are by side.
#[inline(always)]
pub(super) fn judge<B: Unsigned>(
    free: B,
    mover: usize,
    steps: [usize; 2],
    dominoes: impl Fn(B) -> [B; 2],
) -> (Option<Outcome>, i32) {
    let (open, count) = (dominoes(free), |set: B| set.count_ones() as i32);
    let (real, mut promise) =
        ([count(packed(open[0], steps[0])), count(packed(open[1], steps[1]))], 0);
    for side in [mover, 1 - mover] {
        let (other, is_first) = (1 - side, side == mover);
        let (step, across, theirs) = (steps[side], steps[other], open[other]);
        let exposed = theirs | theirs << across;
        let safe = packed(dominoes(free & !exposed)[side], step);
        let (mut rest, mut protective) = (free & !(safe | safe << step), 0);

        let is_walled = |beyond: B| !(beyond | beyond >> step);
        let mut squares =
            dominoes(rest)[other] & (is_walled(theirs >> across) | is_walled(theirs << across));
        loop {
            let open = dominoes(rest);
            squares = squares & open[side] & open[side] >> across;
            if squares.is_zero() || protective == MOST_PROTECTIVE {
                break;
            }
            let corner = squares & !(squares - B::one());
            let half = corner | corner << across;
            (rest, protective) = (rest & !(half | half << step), protective + 1);
        }

        let others = packed(dominoes(rest)[side], step);
        let touching = dominoes(others | others << step)[other];
        let touching = touching | touching << across;
        let paired = others & (touching | touching >> step);
        let counted = |set: B| MOST_DOMINOES.min(set.count_ones() as usize);
        let (paired, lone) = (counted(paired), counted(others ^ paired));
        let laid = i32::from(LAID[protective][paired][lone][usize::from(is_first)]);
        // Each of those moves takes two cells from the other side, or one if its second is safe.
        let half_safe = count(others & !(exposed & exposed >> step));
        let room = (count(exposed) - 2 * laid + laid.min(half_safe)) / 2;
        let (least, most) = (count(safe) + laid, room.min(real[other]));
        if least >= most + i32::from(is_first) {
            return (Some(if is_first { Outcome::Win } else { Outcome::Loss }), 0);
        }
        let worth = count(safe) + 2 * real[side];
        promise += if is_first { worth } else { -worth };
    }
    (None, promise)
}
