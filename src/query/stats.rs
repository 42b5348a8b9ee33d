//! A table's positions counted by value and by stage of the game.

use std::ops::Range;

use fastrand::Rng;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::positions::Positions;
use super::selection::Selection;
use super::workers::Workers;
use crate::error::Result;
use crate::game::{Metric, Outcome, Value};
use crate::model::{CountPart, Group, Tally};
use crate::progress::Event;
use crate::table::STRIPE_SLOTS;

/// Counting this many one by one takes a few seconds.
pub(crate) const MOST_SLOTS_IN_SECONDS: u64 = 50_000_000;
const MOST_SLOTS_UNREPORTED: u64 = 1 << 20;
const SLOTS_SAMPLED: u64 = 200_000;
const SAMPLES_A_PART: u64 = 1000;

/// The positions of a table by value and by stage, symmetric copies included. It serializes to the
/// object that `stats --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// The spec.
    pub game: String,
    /// What the values are.
    #[serde(serialize_with = "metric_name")]
    pub metric: Metric,
    /// By rising nimber, distance or score. Among equals, losses come first and draws last.
    pub values: Vec<ValueCount>,
    /// By rising [stage](crate::game::Game::stage), without those that have no position.
    pub stages: Vec<StageCounts>,
    /// How many stages each of those stands for, from its own on. It is 1 unless there are more
    /// than 2^20.
    #[serde(skip_serializing_if = "is_one")]
    pub stage_width: u64,
    /// If the counts are only estimates: how many slots of the table were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<u64>,
    /// Signs of a slip in the game's file that leave no value in doubt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The positions that have one value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueCount {
    /// For the player to move.
    pub outcome: Outcome,
    /// With [`Metric::Distance`], unless the game is drawn.
    pub distance: Option<u64>,
    /// With [`Metric::Nimber`].
    pub nimber: Option<u64>,
    /// With [`Metric::Score`].
    pub score: Option<i64>,
    /// How many there are.
    pub positions: u64,
    /// One of them.
    pub example: String,
    metric: Metric,
}

impl ValueCount {
    /// The outcome, with the distance, the nimber or the score.
    pub fn value(&self) -> Value {
        let Self { outcome, distance, nimber, score, .. } = *self;
        Value { distance, nimber, score, ..outcome.into() }
    }
}

/// The positions at one stage of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StageCounts {
    /// What [`About::stage`](field@crate::About::stage) names.
    pub stage: u64,
    /// How many there are.
    pub positions: u64,
    /// Won by the player to move.
    pub wins: u64,
    /// Lost by the player to move.
    pub losses: u64,
    /// Drawn.
    pub draws: u64,
}

/// Gives estimates if more than `most_counted` slots would have to be counted one by one.
pub(crate) fn stats(
    positions: &Positions,
    most_counted: u64,
    workers: &Workers,
    report: &dyn Fn(Event),
) -> Result<Stats> {
    let (metric, slots) = (positions.metric, positions.slots());
    let count_parts = |parts: u64, count: CountPart| {
        let mut total = Tally::new(metric);
        for first in (0..parts).step_by(workers.batch()) {
            let done = (slots as f64 * first as f64 / parts as f64) as u64;
            if slots > MOST_SLOTS_UNREPORTED {
                report(Event::Progress { stage: "counting", unit: "slots", done, total: slots });
            }
            let count = |part: usize| {
                let mut tally = Tally::new(metric);
                count(first + part as u64, &mut tally).map(|()| tally)
            };
            let batch = (parts - first).min(workers.batch() as u64) as usize;
            workers.run(batch, &count)?.into_iter().try_for_each(|tally| total.merge(tally))?;
        }
        Ok(total)
    };
    let (tally, sample) = match positions.quick_tally(&count_parts) {
        Some(tally) => (tally?, None),
        None if slots > most_counted.max(SLOTS_SAMPLED) => {
            let count = |part, tally: &mut _| count_sample(positions, part, tally);
            (count_parts(SLOTS_SAMPLED / SAMPLES_A_PART, &count)?, Some(SLOTS_SAMPLED))
        }
        None => {
            let parts = slots.div_ceil(STRIPE_SLOTS as u64 / 4);
            let count = |part, tally: &mut _| positions.tally(share(slots, parts, part), 1, tally);
            (count_parts(parts, &count)?, None)
        }
    };
    let (values, stages) = (values(positions, &tally)?, stages(&tally));
    let (game, stage_width) = (positions.game.spec.clone(), 1 << tally.band_bits);
    Ok(Stats { game, metric, values, stages, stage_width, sample, warnings: Vec::new() })
}

/// One of so many nearly equal `parts` of the slots.
fn share(slots: u64, parts: u64, part: u64) -> Range<u64> {
    let start = |part: u64| (u128::from(slots) * u128::from(part) / u128::from(parts)) as u64;
    start(part)..start(part + 1)
}

/// Lets one slot of each run stand for the run. The seed is fixed, so that the result can be
/// reproduced.
fn count_sample(positions: &Positions, part: u64, tally: &mut Tally) -> Result<()> {
    let mut random = Rng::with_seed(part);
    (part * SAMPLES_A_PART..(part + 1) * SAMPLES_A_PART).try_for_each(|number| {
        let run = share(positions.slots(), SLOTS_SAMPLED, number);
        let slot = random.u64(run.clone());
        positions.tally(slot..slot + 1, run.end - run.start, tally)
    })
}

fn values(positions: &Positions, tally: &Tally) -> Result<Vec<ValueCount>> {
    let count = |(&value, group): (&Value, &Group)| {
        let Value { outcome, distance, nimber, score, .. } = value;
        let example = example(positions, value, group.example.unwrap_or(0))?;
        let metric = positions.metric;
        Ok(ValueCount {
            outcome,
            distance,
            nimber,
            score,
            positions: group.positions,
            example,
            metric,
        })
    };
    let mut values = tally.by_value.iter().map(count).collect::<Result<Vec<_>>>()?;
    values.sort_unstable_by_key(|it| {
        (it.score, it.outcome == Outcome::Draw, it.value().number(), it.outcome == Outcome::Win)
    });
    Ok(values)
}

/// The first position with this value, from slot `first` on.
fn example(positions: &Positions, value: Value, first: u64) -> Result<String> {
    let exactly = |number: Option<u64>| number.map(|number| number..=number);
    let selection = Selection {
        only: Some(value.outcome),
        distance: exactly(value.distance),
        nimber: exactly(value.nimber),
        score: value.score.map(|score| score..=score),
        ..Selection::default()
    };
    let (mut rows, mut slots) = (Vec::new(), first..positions.slots());
    while rows.is_empty()
        && let Some(slot) = slots.next()
    {
        positions.select(slot, &selection, &mut rows)?;
    }
    Ok(rows.pop().map(|row| row.position).unwrap_or_default())
}

fn stages(tally: &Tally) -> Vec<StageCounts> {
    let bands = tally.by_band.iter().map(|(band, counts)| StageCounts {
        stage: band << tally.band_bits,
        positions: counts.positions(),
        wins: counts.wins,
        losses: counts.losses,
        draws: counts.draws,
    });
    let mut stages: Vec<_> = bands.collect();
    stages.sort_unstable_by_key(|counts| counts.stage);
    stages
}

fn metric_name<S: Serializer>(metric: &Metric, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(metric.name())
}

fn is_one(number: &u64) -> bool {
    *number == 1
}

impl Serialize for ValueCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("outcome", &self.outcome)?;
        if self.metric != Metric::Outcome {
            map.serialize_entry(self.metric.name(), &self.value().number())?;
        }
        map.serialize_entry("positions", &self.positions)?;
        map.serialize_entry("example", &self.example)?;
        map.end()
    }
}
