//! Writing a picture as TikZ.

use std::collections::BTreeSet;

use super::picture::{Picture, Point, Shape, printable};
use super::style::{Anchor, Colour, Style};
use crate::text::as_latex;

/// A pixel, in thousandths of a point.
const PIXEL: i64 = 750;
/// A larger picture is shrunk to this many points, since TeX has no length above 16,383.
const LONGEST_SIDE: i64 = 12_000;

impl Picture {
    /// A `tikzpicture` for a LaTeX document that has `\usepackage{tikz}`.
    pub fn tikz(&self) -> String {
        let longest = self.size[0].max(self.size[1]).max(1);
        let page = Page { height: self.size[1], pixel: PIXEL.min(1000 * LONGEST_SIDE / longest) };
        let mut colours = BTreeSet::new();
        for (style, _) in &self.shapes {
            colours.insert(style.colour);
            colours.extend(style.border);
        }
        let define = |colour| format!("\\definecolor{{{}}}{{HTML}}{{{colour:06X}}}", name(colour));

        let mut lines = vec![
            format!("% {}", printable(&self.title).replace("^^", "^ ^")),
            r"\begin{tikzpicture}[x=1pt, y=1pt, line cap=round, line join=round]".to_owned(),
        ];
        lines.extend(colours.into_iter().map(define));
        lines.extend(self.shapes.iter().map(|(style, shape)| page.command(style, shape)));
        lines.push("\\end{tikzpicture}\n".to_owned());
        lines.join("\n")
    }
}

fn name(colour: Colour) -> String {
    format!("tb{colour:06x}")
}

/// Turns pixels from the top into points from the bottom.
struct Page {
    height: i64,
    pixel: i64,
}

impl Page {
    fn length(&self, pixels: i64) -> f64 {
        (pixels * self.pixel) as f64 / 1000.0
    }

    fn point(&self, [x, y]: Point) -> String {
        format!("({},{})", self.length(x), self.length(self.height - y))
    }

    fn command(&self, style: &Style, shape: &Shape) -> String {
        match *shape {
            Shape::Rectangle { corner: [x, y], size: [width, height] } => {
                let [from, to] = [[x, y], [x + width, y + height]].map(|it| self.point(it));
                format!("{} {from} rectangle {to};", self.area(style))
            }
            Shape::Circle { centre, radius } => {
                let (centre, radius) = (self.point(centre), self.length(radius));
                format!("{} {centre} circle[radius={radius}];", self.area(style))
            }
            Shape::Line(ref points) => {
                let points: Vec<String> = points.iter().map(|&it| self.point(it)).collect();
                format!("{} {};", self.line(style), points.join(" -- "))
            }
            Shape::Curve(points) => {
                let [from, first, second, to] = points.map(|it| self.point(it));
                format!("{} {from} .. controls {first} and {second} .. {to};", self.line(style))
            }
            Shape::Text { at, ref text } => {
                format!("{} at {} {{{}}};", self.node(style), self.point(at), as_latex(text))
            }
        }
    }

    fn area(&self, style: &Style) -> String {
        let (fill, width) = (name(style.colour), self.length(style.width));
        match style.border.map(name) {
            Some(border) => format!(r"\draw[{border}, fill={fill}, line width={width}pt]"),
            None => format!(r"\fill[{fill}]"),
        }
    }

    fn line(&self, style: &Style) -> String {
        let dashes = style.dashes.map(|dashes| dashes.map(|it| self.length(it)));
        let dashes = dashes.map(|[dash, gap]| format!(", dash pattern=on {dash}pt off {gap}pt"));
        let (colour, width) = (name(style.colour), self.length(style.width));
        format!(r"\draw[{colour}, line width={width}pt{}]", dashes.unwrap_or_default())
    }

    /// Text is set in the document's own font.
    fn node(&self, style: &Style) -> String {
        let anchor = match style.anchor {
            Anchor::Start => "mid west",
            Anchor::Middle => "mid",
            Anchor::End => "mid east",
        };
        let (colour, size) = (name(style.colour), self.length(style.font_size).round().max(1.0));
        let weight = if style.is_bold { r"\bfseries" } else { "" };
        let font = format!(r"\fontsize{{{size}}}{{{size}}}\selectfont{weight}");
        format!(r"\node[{colour}, anchor={anchor}, inner sep=0, font={font}]")
    }
}
