//! Triangle: a move breaks a triangular piece off a bar ruled into unit triangles, along one grid
//! line. Handing over a single unit triangle loses, so it is not offered as a move.
//!
//! Every shape is a hexagon, in which a side of length 0 is a sharp corner. A piece can only come
//! off at a sharp corner: that side grows, and its two neighbours shrink by as much.
//!
//! ```text
//!      /\                   __
//!     /  \      1@2        /  \         3,0,3,0,3,0  becomes  2,1,2,0,3,0
//!    /____\               /____\
//! ```

use std::ops::ControlFlow;

use crate::error::{Error, Result};
use crate::game::numbers::within;
use crate::game::{About, Extent, Game, Spec, Visit};
use crate::text::{normalise, numbers};

const LONGEST_SIDE: u64 = 200;

/// The six sides, going round.
type Shape = [u8; 6];

pub(crate) struct Triangle {
    side: u8,
}

/// A piece of this side, from the sharp corner at this place in the shape.
pub(crate) struct Break {
    size: u8,
    corner: usize,
}

/// In unit triangles: a large triangle less its three corners.
fn area(shape: &Shape) -> i32 {
    let [a, b, c, _, e, _] = shape.map(i32::from);
    (a + b + c).pow(2) - a * a - c * c - e * e
}

/// The shape in each of its six turns, and their mirror images.
fn turns(&[a, b, c, d, e, f]: &Shape) -> impl Iterator<Item = Shape> {
    let turned =
        |twice: [u8; 11]| (0..6).map(move |by| std::array::from_fn(|side| twice[by + side]));
    turned([a, b, c, d, e, f, a, b, c, d, e]).chain(turned([f, e, d, c, b, a, f, e, d, c, b]))
}

impl Game for Triangle {
    type Position = Shape;
    type Move = Break;

    const ABOUT: About = About::new("triangle:6", "4,2,4,0,6,0")
        .spec("triangle:N")
        .rules(
            "An equilateral bar of side N is ruled into unit triangles. A move breaks a \
             triangular piece off along one grid line and hands over the rest, which may not be a \
             single unit triangle. Whoever cannot move loses.",
        )
        .notation(
            "A position is the lengths of six sides, going round, with 0 for a sharp corner. The \
             move 3@2 breaks a piece of side 3 off the corner that is second in the list.",
        )
        .limits("Sides up to 200.")
        .compared_by_size();

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        Ok(Self { side: spec.number("the side", 1..=LONGEST_SIDE)? as u8 })
    }

    fn start(&self) -> Shape {
        [self.side, 0, self.side, 0, self.side, 0]
    }

    fn moves(&self, shape: &Shape, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        for corner in (0..6).filter(|&corner| shape[corner] == 0) {
            let (before, after) = ((corner + 5) % 6, (corner + 1) % 6);
            for size in 1..=shape[before].min(shape[after]) {
                let mut rest = *shape;
                rest[corner] = size;
                rest[before] -= size;
                rest[after] -= size;
                if area(&rest) > 1 {
                    visit(Break { size, corner }, &rest)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn parse(&self, text: &str) -> Result<Shape> {
        let sides = match numbers(&normalise(text))?[..] {
            [side] => [side, 0, side, 0, side, 0],
            ref sides => sides.try_into().map_err(|_| {
                Error::bad_input("a shape has six sides, with 0 for each sharp corner")
            })?,
        };
        sides.iter().try_for_each(|&side| within("a side", side, 0, self.side.into()).map(drop))?;
        let ([a, b, c, d, e, f], shape) = (sides, sides.map(|side| side as u8));
        if a + b != d + e || b + c != e + f || area(&shape) == 0 {
            return Err(Error::bad_input("these sides do not enclose a shape"));
        }
        Ok(shape)
    }

    fn write(&self, [a, b, c, d, e, f]: &Shape) -> String {
        format!("{a},{b},{c},{d},{e},{f}")
    }

    fn write_move(&self, Break { size, corner }: &Break, _: &Self::Position) -> String {
        format!("{size}@{}", corner + 1)
    }

    fn symmetries(&self, shape: &Shape, mut visit: impl FnMut(&Shape)) {
        turns(shape).for_each(|turned| visit(&turned));
    }

    fn longest_play(&self) -> Option<u64> {
        Some(area(&self.start()) as u64)
    }

    /// Fitted to measured counts.
    fn extent(&self) -> Option<Extent> {
        let classes = u64::from(self.side).pow(3) / 8 + 1;
        Some(Extent::new(classes, 2 * classes))
    }
}
