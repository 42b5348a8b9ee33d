//! Telling who wins Domineering by counting the moves that each side can be sure of, and the most
//! that the other can hope for. The idea is from Nathan Bullock's thesis on the game.
//!
//! A side marks out dominoes that share no cell. A *safe* one has no cell that the other side can
//! cover. The rest are *lone* if no move of the other's spoils a second one too, and else *paired*.

use crate::bits::Unsigned;
use crate::game::Outcome;

/// More than the dominoes of any board.
const SIDE: usize = 65;

pub(super) struct Counting {
    /// By the paired dominoes and the lone: how many of them a side lays, moving second and first.
    laid: Box<[[[u8; 2]; SIDE]; SIDE]>,
}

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

impl Counting {
    pub(super) fn new() -> Self {
        let mut laid = Box::new([[[0; 2]; SIDE]; SIDE]);
        for (paired, lone) in (0..SIDE * SIDE).map(|it| (it / SIDE, it % SIDE)).skip(1) {
            let left = |paired: usize, lone: usize, is_first: usize| laid[paired][lone][is_first];
            let first =
                1 + if paired > 0 { left(paired - 1, lone, 0) } else { left(0, lone - 1, 0) };
            let after_pair = (paired > 0).then(|| left(paired.saturating_sub(2), lone, 1));
            let after_lone = (lone > 0).then(|| left(paired, lone - 1, 1));
            laid[paired][lone] =
                [after_pair.into_iter().chain(after_lone).min().unwrap_or(0), first];
        }
        Self { laid }
    }

    /// The outcome for `mover`, if counting tells it, and how good the position looks. `steps` and
    /// `dominoes` are by side.
    #[inline(always)]
    pub(super) fn judge<B: Unsigned>(
        &self,
        free: B,
        mover: usize,
        steps: [usize; 2],
        dominoes: impl Fn(B) -> [B; 2],
    ) -> (Option<Outcome>, i32) {
        let (open, count) = (dominoes(free), |set: B| set.count_ones() as i32);
        let mut promise = 0;
        for side in [mover, 1 - mover] {
            let (other, is_first) = (1 - side, side == mover);
            let (step, across) = (steps[side], steps[other]);
            let exposed = open[other] | open[other] << across;
            let safe = packed(dominoes(free & !exposed)[side], step);
            let unsafe_ones = packed(dominoes(free & !(safe | safe << step))[side], step);
            let touching = dominoes(unsafe_ones | unsafe_ones << step)[other];
            let touching = touching | touching << across;
            let paired = count(unsafe_ones & (touching | touching >> step));
            let laid = self.laid[paired as usize][(count(unsafe_ones) - paired) as usize]
                [usize::from(is_first)];
            // Each that is laid takes two cells from the other side, or one if its second is safe.
            let (laid, half_safe) =
                (i32::from(laid), count(unsafe_ones & !(exposed & exposed >> step)));
            let room = (count(exposed) - 2 * laid + laid.min(half_safe)) / 2;
            let (least, most) = (count(safe) + laid, room.min(count(packed(open[other], across))));
            if least >= most + i32::from(is_first) {
                return (Some(if is_first { Outcome::Win } else { Outcome::Loss }), 0);
            }
            let worth = 2 * count(safe) + count(unsafe_ones);
            promise += if is_first { worth } else { -worth };
        }
        (None, promise)
    }
}
