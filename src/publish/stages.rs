//! The figure of wins and losses by stage of the game.

use std::ops::RangeInclusive;

use super::figure::{Figure, csv};
use crate::text::grouped;
use crate::{Counts, Picture, Result, StageCounts, Stats, Table};

/// More stages than this are gathered into bands. A sample gets fewer, to quiet its noise.
const MOST_BANDS: u64 = 200;
const MOST_SAMPLED_BANDS: u64 = 40;
/// The edges of the plot.
const LEFT: i64 = 56;
const RIGHT: i64 = 690;
const TOP: i64 = 40;
const BOTTOM: i64 = 290;

type Band = (RangeInclusive<u64>, Counts);

pub(super) fn figure(table: &Table) -> Result<Figure> {
    let name = table.about().stage;
    let stats = table.quick_stats()?;
    let bands = bands(&stats);
    let mut caption =
        format!("Positions by {name} and by outcome for the player to move, on a log scale.");
    if let Some((stages, _)) = bands.first().filter(|(stages, _)| stages.start() < stages.end()) {
        caption += &format!(" A point covers {} stages.", stages.end() - stages.start() + 1);
    }
    caption += &match stats.sample {
        None => " Every position is counted.".to_owned(),
        Some(slots) => format!(
            " These are estimates from a sample of {} slots, which misses the rarest stages.",
            grouped(slots)
        ),
    };
    let method = if stats.sample.is_some() { "estimated" } else { "counted" };
    let rows = bands.iter().map(|(stages, counts)| {
        let [first, last, wins, losses, draws] =
            [*stages.start(), *stages.end(), counts.wins, counts.losses, counts.draws]
                .map(|number| number.to_string());
        vec![name.to_owned(), first, last, wins, losses, draws, method.to_owned()]
    });
    let header = ["stage", "from", "to", "wins", "losses", "draws", "method"];
    let csv = csv(&header, &Vec::from_iter(rows))?;
    Ok(Figure { name: "stages", caption, picture: plot(&bands, name), csv })
}

fn bands(Stats { stages, stage_width, sample, .. }: &Stats) -> Vec<Band> {
    let Some((first, last)) = stages.first().zip(stages.last()) else { return Vec::new() };
    let (first, last) = (first.stage, last.stage + (stage_width - 1));
    let most = if sample.is_some() { MOST_SAMPLED_BANDS } else { MOST_BANDS };
    let width = ((last - first) / most + 1).next_multiple_of(*stage_width);
    let empty = |band: u64| {
        let start = first + band * width;
        (start..=last.min(start.saturating_add(width - 1)), Counts::default())
    };
    let mut bands: Vec<Band> = (0..=(last - first) / width).map(empty).collect();
    for &StageCounts { stage, wins, losses, draws, .. } in stages {
        let (_, sum) = &mut bands[((stage - first) / width) as usize];
        *sum = *sum + Counts { wins, losses, draws };
    }
    bands
}

fn plot(bands: &[Band], stage_name: &str) -> Picture {
    let mut picture = Picture::new("Wins and losses by stage", [RIGHT + 40, BOTTOM + 50]);
    let largest = bands.iter().map(|(_, counts)| counts.positions()).max().unwrap_or(0);
    let decades = largest.max(1).ilog10() + 1;
    let x = |band: usize| LEFT + (RIGHT - LEFT) * band as i64 / (bands.len() as i64 - 1).max(1);
    let y = |power: f64| BOTTOM - ((BOTTOM - TOP) as f64 * power / f64::from(decades)) as i64;

    for power in 0..=decades {
        let height = y(power.into());
        let label = if power < 4 { 10u32.pow(power).to_string() } else { format!("1e{power}") };
        picture.line("rule", [[LEFT, height], [RIGHT, height]]);
        picture.text("end", [LEFT - 10, height], label);
    }
    for (band, (stages, _)) in bands.iter().enumerate().step_by(bands.len() / 8 + 1) {
        picture.line("rule", [[x(band), TOP], [x(band), BOTTOM + 5]]);
        picture.text("", [x(band), BOTTOM + 16], grouped(*stages.start()));
    }
    picture.text("", [(LEFT + RIGHT) / 2, BOTTOM + 36], stage_name);

    for (series, (class, name)) in
        [("win", "wins"), ("loss", "losses"), ("draw", "draws")].into_iter().enumerate()
    {
        let point = |(band, (_, counts)): (usize, &Band)| {
            let count = [counts.wins, counts.losses, counts.draws][series];
            (count > 0).then(|| [x(band), y((count as f64).log10())])
        };
        let points: Vec<_> = bands.iter().enumerate().map(point).collect();
        if points.iter().all(Option::is_none) {
            continue;
        }
        // A log scale has no zero, so the line breaks there.
        for run in points.split(Option::is_none) {
            match run.iter().flatten().copied().collect::<Vec<_>>()[..] {
                [] => {}
                [alone] => picture.dot(class, alone),
                ref run => picture.line(class, run),
            }
        }
        let key = LEFT + 110 * series as i64;
        picture.line(class, [[key, 18], [key + 30, 18]]);
        picture.text("start", [key + 36, 18], name);
    }
    picture
}
