//! A picture as a list of shapes, in whole pixels so that its bytes are the same on every machine.

use super::style::Style;

/// From the left and from the top.
pub(super) type Point = [i64; 2];

/// A picture of a position or of a value, to be written as [SVG](Picture::svg) or as
/// [TikZ](Picture::tikz).
///
/// ```
/// let chomp = tablebase::Tablebase::new("tables").open("chomp:4x7")?;
/// assert!(chomp.draw("7,7,3")?.svg().starts_with("<svg"));
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) title: String,
    pub(crate) size: Point,
    /// From the back to the front.
    pub(super) shapes: Vec<(Style, Shape)>,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Rectangle {
        corner: Point,
        size: Point,
    },
    Circle {
        centre: Point,
        radius: i64,
    },
    Line(Vec<Point>),
    /// A cubic Bézier curve: its start, two control points and its end.
    Curve([Point; 4]),
    Text {
        at: Point,
        text: String,
    },
}

/// Each shape is added with the name of its [`Style`].
impl Picture {
    pub(crate) fn new(title: impl Into<String>, size: Point) -> Self {
        Self { title: title.into(), size, shapes: Vec::new() }
    }

    pub(crate) fn rectangle(&mut self, style: &str, corner: Point, size: Point) {
        self.add(style, Shape::Rectangle { corner, size });
    }

    pub(super) fn circle(&mut self, style: &str, centre: Point, radius: i64) {
        self.add(style, Shape::Circle { centre, radius });
    }

    pub(crate) fn dot(&mut self, style: &str, centre: Point) {
        self.circle(style, centre, 3);
    }

    pub(crate) fn line(&mut self, style: &str, points: impl Into<Vec<Point>>) {
        self.add(style, Shape::Line(points.into()));
    }

    pub(super) fn curve(&mut self, style: &str, points: [Point; 4]) {
        self.add(style, Shape::Curve(points));
    }

    /// One line, level with `at`. Control characters become replacement characters.
    pub(crate) fn text(&mut self, style: &str, at: Point, text: impl ToString) {
        self.add(style, Shape::Text { at, text: printable(&text.to_string()) });
    }

    fn add(&mut self, style: &str, shape: Shape) {
        self.shapes.push((Style::named(style), shape));
    }

    /// Widens the picture to at least `width`, with what it holds in the middle.
    pub(super) fn widen(&mut self, width: i64) {
        let shift = (width - self.size[0]).max(0) / 2;
        for (_, shape) in &mut self.shapes {
            shape.points_mut().iter_mut().for_each(|point| point[0] += shift);
        }
        self.size[0] = self.size[0].max(width);
    }
}

impl Shape {
    fn points_mut(&mut self) -> &mut [Point] {
        match self {
            Self::Rectangle { corner: point, .. }
            | Self::Circle { centre: point, .. }
            | Self::Text { at: point, .. } => std::slice::from_mut(point),
            Self::Line(points) => points,
            Self::Curve(points) => points,
        }
    }
}

/// Without the characters that XML forbids or that would end a LaTeX comment.
pub(super) fn printable(text: &str) -> String {
    let is_unprintable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unprintable, "\u{fffd}")
}

/// Enough room for a line of text in a style. The reader picks the font, so this errs on the wide side.
pub(super) fn text_width(style: &str, text: &str) -> i64 {
    let tenths = |letter: char| match letter {
        'A'..='Z' | 'm' | 'w' | '%' | '@' | '#' | '&' | '<' | '>' | '+' | '=' => 9,
        _ if letter.len_utf8() > 2 => 12,
        ' ' | ',' | '.' | ':' | 'i' | 'l' => 4,
        _ => 7,
    };
    text.chars().map(tenths).sum::<i64>() * Style::named(style).font_size / 10
}
