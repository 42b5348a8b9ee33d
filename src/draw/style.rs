//! How shapes look: one style sheet for every picture and both formats.

/// Red, green and blue, a byte each.
pub(super) type Colour = u32;

pub(super) const WHITE: Colour = 0xffffff;
const INK: Colour = 0x33363b;
const GREY: Colour = 0x5c6068;
const BLUE: Colour = 0x1766ab;
const RUST: Colour = 0xb3470b;
const CHOCOLATE: Colour = 0x6b4226;
const CREAM: Colour = 0xecdcc8;

/// Which part of a text lies at its point.
#[derive(Clone, Copy, Debug)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// Of a line or a text, and of the inside of a rectangle or a circle.
    pub(super) colour: Colour,
    /// Of the border of a rectangle or a circle.
    pub(super) border: Option<Colour>,
    /// Of a line or a border.
    pub(super) width: i64,
    /// The lengths of a line's dashes and gaps.
    pub(super) dashes: Option<[i64; 2]>,
    pub(super) font_size: i64,
    pub(super) is_bold: bool,
    pub(super) anchor: Anchor,
}

impl Style {
    pub(super) fn named(name: &str) -> Self {
        let plain = Self {
            colour: INK,
            border: None,
            width: 2,
            dashes: None,
            font_size: 12,
            is_bold: false,
            anchor: Anchor::Middle,
        };
        let line = |colour, width| Self { colour, width, ..plain };
        let bordered = |colour, border| Self { border: Some(border), ..line(colour, 1) };
        match name {
            // Text and rules.
            "" => plain,
            "start" => Self { anchor: Anchor::Start, ..plain },
            "end" => Self { anchor: Anchor::End, ..plain },
            "inverse" => Self { colour: WHITE, is_bold: true, ..plain },
            "large" => Self { font_size: 18, ..plain },
            "number" => Self { colour: GREY, font_size: 10, ..plain },
            "name" => Self { is_bold: true, font_size: 10, anchor: Anchor::Start, ..plain },
            "rule" => line(0xdcdad4, 1),
            "axis" => line(INK, 1),
            "mast" => line(INK, 3),
            "guide" => Self { dashes: Some([2, 4]), ..line(GREY, 1) },
            // Charts.
            "win" => line(BLUE, 2),
            "loss" => Self { dashes: Some([7, 4]), ..line(RUST, 2) },
            "draw" => Self { dashes: Some([2, 4]), ..line(GREY, 2) },
            "bar" => line(CHOCOLATE, 2),
            "eaten" => line(CREAM, 2),
            "bite" => bordered(BLUE, WHITE),
            // Positions.
            "empty" => bordered(WHITE, INK),
            "covered" => bordered(0x9a9ea6, INK),
            "tile" => bordered(CREAM, CHOCOLATE),
            "ring" => Self { width: 2, ..bordered(WHITE, INK) },
            "winning" => line(BLUE, 5),
            "winning counter" => Self { width: 2, ..bordered(0xcfe2f3, BLUE) },
            "winning edge" => line(0xffdf6b, 11),
            // These differ in print without colour too: dark, pale and dashed.
            "blue" => line(0x14508f, 3),
            "red" => line(0xee6a55, 3),
            "green" => Self { dashes: Some([4, 5]), ..line(0x23863f, 3) },
            _ => unreachable!("no style is named {name:?}"),
        }
    }
}
