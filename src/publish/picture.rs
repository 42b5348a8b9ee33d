//! SVG pictures, in whole pixels so that their bytes are the same on every machine.

use askama::Template;

/// From the left and from the top.
pub(super) type Point = [i64; 2];

#[derive(Template)]
#[template(path = "picture.svg", config = "src/publish/askama.toml")]
pub(super) struct Picture {
    pub(super) title: &'static str,
    pub(super) size: Point,
    /// Each with its classes in the template's style sheet.
    shapes: Vec<(&'static str, Shape)>,
}

enum Shape {
    Rectangle { corner: Point, size: Point },
    Dot { centre: Point },
    Line { points: Vec<Point> },
    Text { at: Point, text: String },
}

impl Picture {
    pub(super) fn new(title: &'static str, size: Point) -> Self {
        Self { title, size, shapes: Vec::new() }
    }

    pub(super) fn rectangle(&mut self, class: &'static str, corner: Point, size: Point) {
        self.shapes.push((class, Shape::Rectangle { corner, size }));
    }

    pub(super) fn dot(&mut self, class: &'static str, centre: Point) {
        self.shapes.push((class, Shape::Dot { centre }));
    }

    pub(super) fn line(&mut self, class: &'static str, points: impl Into<Vec<Point>>) {
        self.shapes.push((class, Shape::Line { points: points.into() }));
    }

    /// Centred on `at`, unless the class is `start` or `end`.
    pub(super) fn text(&mut self, class: &'static str, at: Point, text: impl ToString) {
        self.shapes.push((class, Shape::Text { at, text: text.to_string() }));
    }
}
