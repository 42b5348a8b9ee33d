//! A value's thermograph, drawn as in the literature: stops rise to the left, and taxes upwards.

use super::caption::{LINE_LETTERS, shortened};
use super::picture::{Picture, Point, text_width};
use crate::error::{Error, Result};
use crate::values::{Corner, Value};

/// From the axis to the foot of the mast, in a hot game. Both axes have the same scale.
const WALL_HEIGHT: i64 = 160;
const MAST_HEIGHT: i64 = 56;
const MARGIN: i64 = 10;
const LONGEST_NUMBER: usize = 20;

impl Picture {
    /// The [thermograph](Value::thermograph) of a value, from a tax of 0 up.
    ///
    /// ```
    /// let picture = tablebase::Picture::thermograph(&"{3||1|0}".parse()?)?;
    /// assert!(picture.svg().contains("temperature 5/4, mean 7/4"));
    /// # Ok::<(), tablebase::Error>(())
    /// ```
    pub fn thermograph(value: &Value) -> Result<Self> {
        let graph = value.thermograph();
        let temperature = approximately(&graph.temperature)?;
        let scale = if temperature > 0.0 { WALL_HEIGHT as f64 / temperature } else { 0.0 };
        // From the point of the axis that is under the mast.
        let offset = |Corner { tax, stop, .. }: &Corner| -> Result<Point> {
            let from_mean = approximately(&stop.plus(&-graph.mean.clone())?)?;
            Ok([from_mean, approximately(tax)?].map(|length| -(length * scale).round() as i64))
        };
        let [left, right] = [&graph.left_wall, &graph.right_wall]
            .map(|wall| wall.iter().map(offset).collect::<Result<Vec<Point>>>());
        let (mut left, mut right) = (left?, right?);

        let name = |number: &Value| shortened(&number.to_string(), LONGEST_NUMBER);
        let corners = Vec::from_iter(graph.left_wall.iter().chain(&graph.right_wall));
        let widest = |number: fn(&Corner) -> &Value| {
            corners.iter().map(|it| text_width("", &name(number(it)))).max().unwrap_or(0)
        };
        let (axis, clearance) = (MARGIN + widest(|it| &it.tax) + 6, widest(|it| &it.stop) / 2 + 24);
        let mast = axis + clearance - left[0][0];
        let floor = MARGIN + MAST_HEIGHT - left[left.len() - 1][1];
        for point in left.iter_mut().chain(&mut right) {
            *point = [point[0] + mast, point[1] + floor];
        }
        let (end, foot) = (right[0][0] + clearance, left[left.len() - 1]);
        let title = shortened(&value.to_string(), 4 * LINE_LETTERS);
        let mut picture = Self::new(format!("Thermograph of {title}"), [end + MARGIN, floor + 32]);

        // Where numbers would overlap, the stops and the foot of the mast come first.
        let mut points = Vec::from_iter(left.iter().chain(&right).copied().zip(corners));
        points.sort_by_key(|&(point, _)| (point[1] != floor, point != foot));
        let (mut across, mut up) = (Vec::<[i64; 2]>::new(), Vec::<i64>::new());
        for ([x, y], corner) in points {
            let stop = name(&corner.stop);
            let reach = text_width("", &stop) / 2 + 2;
            if across.iter().all(|[other, room]| (other - x).abs() >= room + reach) {
                across.push([x, reach]);
                picture.line("guide", [[x, y], [x, floor]]);
                picture.line("axis", [[x, floor], [x, floor + 4]]);
                picture.text("", [x, floor + 15], stop);
            }
            if up.iter().all(|other| (other - y).abs() >= 14) {
                up.push(y);
                picture.line("guide", [[axis, y], [x, y]]);
                picture.line("axis", [[axis - 4, y], [axis, y]]);
                picture.text("end", [axis - 7, y], name(&corner.tax));
            }
        }
        picture.line("axis", [[axis, MARGIN], [axis, floor], [end, floor]]);
        for (style, wall) in [("blue", left), ("red", right)] {
            if wall.len() > 1 {
                picture.line(style, wall);
            }
        }
        picture.line("mast", [foot, [mast, MARGIN]]);
        picture.line("mast", [[mast - 5, MARGIN + 8], [mast, MARGIN], [mast + 5, MARGIN + 8]]);
        picture.caption("", &title);
        let (temperature, mean) = (name(&graph.temperature), name(&graph.mean));
        picture.caption("", &format!("temperature {temperature}, mean {mean}"));
        Ok(picture)
    }
}

fn approximately(number: &Value) -> Result<f64> {
    let is_drawable = |near: &f64| *near == 0.0 || (1e-300..1e300).contains(&near.abs());
    number.to_f64().filter(is_drawable).ok_or_else(|| {
        Error::bad_input("a thermograph is limited to lengths from 1e-300 to 1e300; scale the game")
    })
}
