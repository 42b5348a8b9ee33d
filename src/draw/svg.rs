//! Writing a picture as SVG.

use super::picture::{Picture, Point, Shape, printable};
use super::style::{Anchor, Colour, Style};

impl Picture {
    /// A whole SVG file. It has no style sheet and no ids, so it can also stand inside a page.
    pub fn svg(&self) -> String {
        let ([width, height], title) = (self.size, escaped(&printable(&self.title)));
        let shapes: String =
            self.shapes.iter().map(|(style, it)| element(style, it) + "\n").collect();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" stroke-linecap="round" stroke-linejoin="round">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
{shapes}</svg>
"##
        )
    }
}

fn element(style: &Style, shape: &Shape) -> String {
    match shape {
        Shape::Rectangle { corner: [x, y], size: [width, height] } => {
            format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {}/>"#, area(style))
        }
        Shape::Circle { centre: [x, y], radius } => {
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#, area(style))
        }
        Shape::Line(points) => format!(r#"<polyline points="{}" {}/>"#, list(points), line(style)),
        Shape::Curve(points) => {
            format!(
                r#"<path d="M{} C{}" {}/>"#,
                list(&points[..1]),
                list(&points[1..]),
                line(style)
            )
        }
        Shape::Text { at: [x, y], text } => {
            // Not every converter heeds `dominant-baseline`, so the baseline is placed here.
            let baseline = y + (style.font_size * 7 + 10) / 20;
            format!(r#"<text x="{x}" y="{baseline}" {}>{}</text>"#, font(style), escaped(text))
        }
    }
}

fn list(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

fn fill(colour: Colour) -> String {
    format!(r##"fill="#{colour:06x}""##)
}

fn stroke(colour: Colour, width: i64) -> String {
    format!(r##" stroke="#{colour:06x}" stroke-width="{width}""##)
}

fn area(style: &Style) -> String {
    fill(style.colour) + &style.border.map(|colour| stroke(colour, style.width)).unwrap_or_default()
}

fn line(style: &Style) -> String {
    let dashes = style.dashes.map(|[dash, gap]| format!(r#" stroke-dasharray="{dash} {gap}""#));
    format!(r#"fill="none"{}{}"#, stroke(style.colour, style.width), dashes.unwrap_or_default())
}

fn font(style: &Style) -> String {
    let anchor = match style.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let (size, weight) =
        (style.font_size, if style.is_bold { r#" font-weight="bold""# } else { "" });
    format!(r#"{} font-size="{size}" text-anchor="{anchor}"{weight}"#, fill(style.colour))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
