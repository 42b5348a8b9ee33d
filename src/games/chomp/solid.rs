//! Chomp on a solid block: a move eats a cube and all that lies beyond it in all three directions.
//!
//! A position is written as its layers, each a shape of flat Chomp, the poisoned one first. It is
//! held as *rods*, the lines of cubes along the block's longest side. Each rod's length is a field
//! of one integer, which is also the key. In a 2x2x3 block the rods are the rows:
//!
//! ```text
//! layer 1   layer 2
//!  o o                 3,2/1 = 0b00_01_10_11
//!  * o o     o
//! ```
//!
//! Every move eats cubes, so the number eaten is a tier.

use std::ops::ControlFlow;

use super::rules::{Chomp, Shape};
use crate::error::{Error, Result};
use crate::game::{About, Board, Cell, Diagram, Extent, Game, Key, Spec, Square, Visit};
use crate::text::{dimensions, normalise, numbers};

const LONGEST_SIDE: u64 = 1000;
/// The rods of any block with no more shapes than this fit in a key.
const MOST_SHAPES: f64 = 1e12;

/// A layer, a row and a column, or the numbers of them.
type Cube = [usize; 3];

pub(crate) struct SolidChomp {
    sides: Cube,
    /// The direction of the rods: 0 across the layers, 1 across the rows, 2 across the columns.
    along: usize,
    /// The bits of a rod's length.
    width: usize,
    /// Each rod's first cube, and the fields of the rods that a bite in it can shorten.
    rods: Vec<(Cube, u128)>,
    misere: bool,
}

/// Layer by layer, and then row by row.
fn cubes([layers, rows, columns]: Cube) -> impl Iterator<Item = Cube> {
    (0..layers * rows * columns)
        .map(move |at| [at / columns / rows, at / columns % rows, at % columns])
}

fn is_beyond(cube: Cube, bite: Cube) -> bool {
    (0..3).all(|axis| cube[axis] >= bite[axis])
}

/// The shapes in a block, the empty one included, by MacMahon's formula.
fn shapes_within([layers, rows, columns]: Cube) -> f64 {
    let factor =
        |[layer, row, _]: Cube| (layer + row + columns + 1) as f64 / (layer + row + 1) as f64;
    cubes([layers, rows, 1]).map(factor).product()
}

fn read_sides(size: &str) -> Result<Cube> {
    let sides: [u64; 3] = (dimensions(size)?.try_into())
        .map_err(|_| Error::bad_input("the size must be LAYERSxROWSxCOLUMNS"))?;
    let fault = if sides.contains(&0) {
        "a block needs at least one layer, one row and one column".to_owned()
    } else if sides.iter().any(|&side| side > LONGEST_SIDE) {
        format!("a block's side is limited to {LONGEST_SIDE}")
    } else if shapes_within(sides.map(|side| side as usize)) > MOST_SHAPES {
        format!("a block is limited to {MOST_SHAPES:e} shapes, and this one holds more")
    } else {
        return Ok(sides.map(|side| side as usize));
    };
    Err(Error::bad_input(fault))
}

impl SolidChomp {
    fn new(sides: Cube, misere: bool) -> Self {
        let along = (0..3).max_by_key(|&axis| sides[axis]).unwrap_or(0);
        let (width, mut face) = (sides[along].ilog2() as usize + 1, sides);
        face[along] = 1;
        let beyond = |rod: Cube| {
            let others = cubes(face).enumerate().filter(|&(_, other)| is_beyond(other, rod));
            others.map(|(other, _)| ((1 << width) - 1) << (other * width)).sum()
        };
        Self { sides, along, width, rods: cubes(face).map(|it| (it, beyond(it))).collect(), misere }
    }

    #[inline(always)]
    fn length(&self, position: u128, rod: usize) -> usize {
        (position >> (rod * self.width)) as usize & ((1 << self.width) - 1)
    }

    /// The cube of a rod that has so many `before` it.
    #[inline(always)]
    fn cube(&self, rod: usize, before: usize) -> Cube {
        let mut cube = self.rods[rod].0;
        cube[self.along] = before;
        cube
    }

    fn cell(&self, [layer, row, column]: Cube) -> usize {
        (layer * self.sides[1] + row) * self.sides[2] + column
    }

    /// The position whose cubes are those that it `has`.
    fn position(&self, has: impl Fn(Cube) -> bool) -> u128 {
        let field = |rod: usize| {
            let cubes = (0..self.sides[self.along]).take_while(|&at| has(self.cube(rod, at)));
            (cubes.count() as u128) << (rod * self.width)
        };
        (0..self.rods.len()).map(field).sum()
    }

    /// Without the empty layers and rows.
    fn layers(&self, position: u128) -> Vec<Shape> {
        let mut layers = vec![Shape::from_elem(0, self.sides[1]); self.sides[0]];
        for rod in 0..self.rods.len() {
            for [layer, row, _] in (0..self.length(position, rod)).map(|at| self.cube(rod, at)) {
                layers[layer][row] += 1;
            }
        }
        layers.iter_mut().for_each(|layer| layer.retain(|length| *length > 0));
        layers.retain(|layer| !layer.is_empty());
        layers
    }

    /// The rules by which one layer is read and written.
    fn flat(&self) -> Chomp {
        Chomp::new(self.sides[1], self.sides[2])
    }

    fn read_layer(&self, text: &str) -> Result<Shape> {
        if text.trim().is_empty() {
            return Err(Error::bad_input("its row lengths are missing"));
        }
        match numbers(text.trim())? {
            lengths if lengths.iter().all(|&length| length == 0) => Ok(Shape::new()),
            lengths => self.flat().parse_numbers(&lengths),
        }
    }
}

fn has(layers: &[Shape], [layer, row, column]: Cube) -> bool {
    layers.get(layer).and_then(|rows| rows.get(row)).is_some_and(|&length| column < length as usize)
}

/// The smallest block that holds the layers.
fn bounds(layers: &[Shape]) -> Cube {
    [layers.len(), layers[0].len(), layers[0][0] as usize]
}

impl Game for SolidChomp {
    type Position = u128;
    type Move = Cube;

    const ABOUT: About = About::new("chomp:3x3x3", "3,3,2/3,1/1")
        .spec("chomp:AxBxC[,misere]")
        .rules(
            "The block has A layers of B rows of C cubes. A move eats a cube and all that lies \
             beyond it in all three directions. The corner cube is poisoned: whoever has only that \
             left has lost, or with misere won.",
        )
        .notation(
            "A position is its layers, joined by /, the poisoned one first. A layer is its row \
             lengths. A move is the bitten cube, such as l2r1c2.",
        )
        .limits("Sides up to 1,000 and 10^12 shapes. Time and disk end it sooner.")
        .stage("cubes left")
        .only_for_sizes(|size| dimensions(size).is_ok_and(|sides| sides.len() > 2));

    fn from_spec(spec: &mut Spec) -> Result<Self> {
        let sides = read_sides(&spec.size()?)?;
        spec.sized(|_| Ok(sides.map(|side| side.to_string()).join("x")))?;
        Ok(Self::new(sides, spec.flag("misere")))
    }

    fn start(&self) -> u128 {
        self.position(|_| true)
    }

    #[inline(always)]
    fn moves(&self, &position: &u128, mut visit: impl Visit<Self>) -> ControlFlow<()> {
        // The position with no rod longer than `kept`.
        let mut clipped = 0;
        for kept in 0..self.length(position, 0) {
            let mut longer = 0;
            for (rod, (_, beyond)) in self.rods.iter().enumerate() {
                if self.length(position, rod) > kept {
                    longer |= 1 << (rod * self.width);
                    if rod + kept > 0 {
                        visit(self.cube(rod, kept), &(position & !beyond | clipped & beyond))?;
                    }
                }
            }
            clipped += longer;
        }
        ControlFlow::Continue(())
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn key(&self) -> Option<impl Key<u128> + 'static> {
        Some((|&position: &u128| position, |key: u128| key))
    }

    #[inline(always)]
    fn tier(&self, position: &u128) -> u32 {
        (self.rods.len() * self.sides[self.along]) as u32 - self.stage(position) as u32
    }

    fn longest_play(&self) -> Option<u64> {
        Some(self.sides.iter().product::<usize>() as u64 - 1)
    }

    /// The average shape is half the block.
    fn extent(&self) -> Option<Extent> {
        let shapes = shapes_within(self.sides).round() as u64 - 1;
        Some(Extent::new(shapes, shapes * self.longest_play()? / 2))
    }

    /// The layers, with any number of empty ones after them.
    fn parse(&self, text: &str) -> Result<u128> {
        let read = |(number, text)| {
            let named = |cause: &str| format!("in layer {number}, {cause}");
            self.read_layer(text).map_err(|error| error.reworded(named))
        };
        let text = normalise(text);
        let texts = text.trim_end_matches(['/', ' ']).split(['/', '|', '\n']);
        let mut layers = (1..).zip(texts).map(read).collect::<Result<Vec<_>>>()?;
        let lies_on = |pair: &[Shape]| {
            pair[1].len() <= pair[0].len() && pair[1].iter().zip(&pair[0]).all(|(a, b)| a <= b)
        };
        let overhanging = layers.windows(2).position(|pair| !lies_on(pair));
        layers.retain(|layer| !layer.is_empty());
        let fault = match (overhanging, layers.len()) {
            (Some(layer), _) => format!(
                "layer {} has a cube where layer {} has none, but the poisoned layer comes first \
                 and is the largest",
                layer + 2,
                layer + 1
            ),
            (_, 0) => "the block is empty, but the poisoned cube is never eaten".to_owned(),
            (_, count) if count > self.sides[0] => {
                format!("it has {count} layers and the block has {}", self.sides[0])
            }
            _ => return Ok(self.position(|cube| has(&layers, cube))),
        };
        Err(Error::bad_input(fault))
    }

    fn legend(&self) -> &'static str {
        " o"
    }

    fn parse_cells(&self, codes: &[u8], _: usize) -> Result<u128> {
        let has = |cube| codes[self.cell(cube)] == 1;
        let is_held_up = |cube: Cube| {
            let before =
                |axis| std::array::from_fn(|it| cube[it].saturating_sub((it == axis).into()));
            (0..3).map(before).all(has)
        };
        if has([0; 3]) && cubes(self.sides).filter(|&cube| has(cube)).all(is_held_up) {
            return Ok(self.position(has));
        }
        Err(Error::bad_input("no bites leave this shape; the poisoned cube comes first"))
    }

    fn action(&self, _: &u128, &bite: &Cube) -> Option<usize> {
        Some(self.cell(bite))
    }

    fn write(&self, &position: &u128) -> String {
        let layers = self.layers(position);
        layers.iter().map(|layer| self.flat().write(layer)).collect::<Vec<_>>().join("/")
    }

    fn write_move(&self, &[layer, row, column]: &Cube, _: &u128) -> String {
        format!("l{}{}", layer + 1, Square { row, column })
    }

    fn diagram(&self, &position: &u128) -> Option<Diagram> {
        let layers = self.layers(position);
        let shown = |cube: Cube| match cube {
            [0, 0, 0] => Cell::Mark('*'),
            _ if has(&layers, cube) => Cell::Tile,
            _ => Cell::Absent,
        };
        let sides @ [count, rows, columns] = bounds(&layers);
        let cells: Vec<Cell> = cubes(sides).map(shown).collect();
        Some(Diagram::layered(count, Board { rows, columns }, |cell| cells[cell]).rising())
    }

    fn cells_touched(&self, &position: &u128, &bite: &Cube) -> Vec<usize> {
        let layers = self.layers(position);
        let is_eaten = |cube| is_beyond(cube, bite) && has(&layers, cube);
        let cells = cubes(bounds(&layers)).enumerate();
        cells.filter_map(|(cell, cube)| is_eaten(cube).then_some(cell)).collect()
    }

    #[inline(always)]
    fn stage(&self, &position: &u128) -> u64 {
        (0..self.rods.len()).map(|rod| self.length(position, rod) as u64).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_within_the_limits_fits_in_a_key() {
        for [layers, rows] in (1..30).flat_map(|rows| (1..=rows).map(move |it| [it, rows])) {
            let blocks = (rows..=LONGEST_SIDE as usize).map(|columns| [layers, rows, columns]);
            if let Some(sides) = blocks.take_while(|&it| shapes_within(it) <= MOST_SHAPES).last() {
                assert!(layers * rows * SolidChomp::new(sides, false).width <= 128, "{sides:?}");
            }
        }
        assert!(shapes_within([1, 30, 30]) > MOST_SHAPES);
    }

    /// Against a block held as a plain list of cubes.
    #[test]
    fn a_bite_eats_what_lies_beyond_it_whichever_way_the_rods_run() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..40 {
            let game = SolidChomp::new([(); 3].map(|()| random.usize(1..=4)), false);
            let (mut position, mut left) = (game.start(), Vec::from_iter(cubes(game.sides)));
            loop {
                assert_eq!(position, game.position(|cube| left.contains(&cube)));
                assert_eq!(game.parse(&game.write(&position)).unwrap(), position);
                let mut options = game.options(&position);
                options.sort_unstable();
                assert!(options.iter().map(|(bite, _)| bite).eq(&left[1..]));
                let Some((bite, after)) = random.choice(options) else { break };
                left.retain(|&cube| !is_beyond(cube, bite));
                assert_eq!(game.stage(&after), left.len() as u64);
                let eaten = game.cells_touched(&position, &bite).len() as u64;
                assert_eq!(game.stage(&position) - eaten, game.stage(&after));
                position = after;
            }
        }
    }
}
