//! Thermographs: how a game's stops draw together as every move is taxed more.
//!
//! Under a tax `t`, Left's wall is the best of her options' right walls, less `t`, and Right's
//! likewise. The two meet at the game's temperature, and go on as one mast above its mean.

use super::dyadic::Dyadic;
use super::form::{Form, Value};

/// A game's stops under every tax from 0 up. Each wall is a line through its corners.
///
/// ```
/// use tablebase::values::Value;
///
/// let graph = "{3||1|0}".parse::<Value>()?.thermograph();
/// let corners = graph.right_wall.iter().map(|it| format!("{} at {}", it.stop, it.tax));
/// assert_eq!(Vec::from_iter(corners), ["1 at 0", "1 at 1/2", "7/4 at 5/4"]);
/// # Ok::<(), tablebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thermograph {
    /// As [`Value::temperature`] gives it, so below 0 for a number.
    pub temperature: Value,
    /// Where the mast stands.
    pub mean: Value,
    /// From the Left stop, at a tax of 0, to the foot of the mast.
    pub left_wall: Vec<Corner>,
    /// From the Right stop to the same point.
    pub right_wall: Vec<Corner>,
}

/// A point at which a wall starts or turns. Both fields are numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corner {
    /// The height, also called the ambient temperature.
    pub tax: Value,
    /// The stop under that tax.
    pub stop: Value,
}

impl Value {
    /// How much it is worth to move first. An integer's temperature is -1, that of m/2^n in lowest
    /// terms is -1/2^n, and that of a number plus an infinitesimal is 0.
    pub fn temperature(&self) -> Self {
        self.thermograph().temperature
    }

    /// The number that each copy is worth in a sum of many.
    pub fn mean(&self) -> Self {
        self.thermograph().mean
    }

    /// The number that best play first reaches when Left starts.
    pub fn left_stop(&self) -> Self {
        self.thermograph().left_wall.swap_remove(0).stop
    }

    /// The number that best play first reaches when Right starts.
    pub fn right_stop(&self) -> Self {
        self.thermograph().right_wall.swap_remove(0).stop
    }

    /// The stops under every tax, with the temperature and the mean.
    pub fn thermograph(&self) -> Thermograph {
        let (temperature, [left, right]) = walls(&self.0);
        let corner = |tax, stop| Corner { tax: Self::number(tax), stop: Self::number(stop) };
        Thermograph {
            mean: Self::number(left.at(&temperature.clone().max(Dyadic::default())).gain),
            temperature: Self::number(temperature),
            left_wall: left.0.into_iter().map(|it| corner(it.tax, it.gain)).collect(),
            right_wall: right.0.into_iter().map(|it| corner(it.tax, -&it.gain)).collect(),
        }
    }
}

/// A straight stretch of wall. It is measured as its own player's gain, so the two sides are alike:
/// as the tax rises, the gain stays or falls at the same rate.
#[derive(Clone)]
struct Segment {
    tax: Dyadic,
    gain: Dyadic,
    falls: bool,
}

/// The first segment starts at a tax of 0, and the last never ends.
struct Wall(Vec<Segment>);

/// The temperature, and Left's wall and Right's.
fn walls(form: &Form) -> (Dyadic, [Wall; 2]) {
    let options = match form {
        Form::Options(options) => options,
        Form::Simple(simple) => {
            let mast = |gain| Wall(vec![Segment { tax: Dyadic::default(), gain, falls: false }]);
            let temperature = Dyadic::new(-i32::from(simple.is_number()), simple.number.exponent());
            return (temperature, [mast(simple.number.clone()), mast(-&simple.number)]);
        }
    };
    let [left, right] = [scaffold(&options[0], 1), scaffold(&options[1], 0)];
    let temperature = left.meeting(&right);
    let walls = [left.with_mast(&temperature), right.with_mast(&temperature)];
    (temperature, walls)
}

/// What a player gains by moving to the best of `options`, after which `opponent` starts.
fn scaffold(options: &[Form], opponent: usize) -> Wall {
    let mut best: Option<Wall> = None;
    for option in options {
        let taxed = walls(option).1[opponent].taxed_and_reversed();
        best = Some(best.map(|best| best.max(&taxed)).unwrap_or(taxed));
    }
    best.expect("only numbers lack an option")
}

impl Wall {
    /// The segment that goes on from `tax`.
    fn at(&self, tax: &Dyadic) -> Segment {
        let segment = &self.0[self.0.partition_point(|it| it.tax <= *tax) - 1];
        let lost = if segment.falls { tax - &segment.tax } else { Dyadic::default() };
        Segment { tax: tax.clone(), gain: &segment.gain - &lost, falls: segment.falls }
    }

    /// The gain of the other player, who pays the tax to move here.
    fn taxed_and_reversed(&self) -> Self {
        let reversed = |it: &Segment| Segment {
            tax: it.tax.clone(),
            gain: -&(&it.gain + &it.tax),
            falls: !it.falls,
        };
        Self(self.0.iter().map(reversed).collect())
    }

    /// The stretches in which both walls are straight, each with the tax at which it ends.
    fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = ([Segment; 2], Option<Dyadic>)> + 'a {
        let mut taxes: Vec<&Dyadic> = self.0.iter().chain(&other.0).map(|it| &it.tax).collect();
        taxes.sort_unstable();
        taxes.dedup();
        (0..taxes.len()).map(move |place| {
            (
                [self, other].map(|wall| wall.at(taxes[place])),
                taxes.get(place + 1).copied().cloned(),
            )
        })
    }

    fn max(&self, other: &Self) -> Self {
        let mut segments = Vec::new();
        for ([one, other], end) in self.beside(other) {
            let is_lower = (&one.gain, !one.falls) <= (&other.gain, !other.falls);
            let [low, high] = if is_lower { [one, other] } else { [other, one] };
            let crossing = &high.tax + &(&high.gain - &low.gain);
            let crosses = high.falls && !low.falls && end.is_none_or(|end| crossing < end);
            segments.push(high);
            segments.extend(crosses.then_some(Segment { tax: crossing, ..low }));
        }
        segments.dedup_by_key(|segment| segment.falls);
        Self(segments)
    }

    /// The least tax at which this scaffold and the other player's meet.
    fn meeting(&self, other: &Self) -> Dyadic {
        let meeting = self.beside(other).find_map(|([one, other], end)| {
            let gap = &one.gain + &other.gain;
            let rise = match (one.falls, other.falls) {
                (true, true) => gap.halved(),
                (false, false) if !gap.is_zero() => return None,
                _ => gap,
            };
            Some(&one.tax + &rise).filter(|tax| end.is_none_or(|end| *tax <= end))
        });
        meeting.expect("in the end both scaffolds fall")
    }

    fn with_mast(mut self, temperature: &Dyadic) -> Self {
        let mast = Segment { falls: false, ..self.at(temperature) };
        self.0.retain(|segment| segment.tax < *temperature);
        self.0.push(mast);
        self
    }
}
