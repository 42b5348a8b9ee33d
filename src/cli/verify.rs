//! `tablebase verify`.

use clap::Args;

use super::context::Context;
use super::progress::Progress;
use crate::text::{grouped, normalise, number};
use crate::{Result, Sampling};

/// Check a table's checksums, and its values against the plain rules
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase verify chomp:12x12
  tablebase verify tables/cram_4x5.nimber.tb
  tablebase verify cram:6x6 --sample 1000000
  tablebase verify cram:6x6 --sample 1000000 --seed 7 --json > receipt.json")]
pub(super) struct Arguments {
    /// The game, or a table's file
    spec: String,
    /// Check N random positions, wins and losses alike, in place of all
    #[arg(long, value_name = "N", value_parser = parse_sample)]
    sample: Option<u64>,
    /// The seed of the random positions, to repeat a check [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use; 0 takes all cores
    #[arg(long, default_value_t = 0, value_name = "N")]
    threads: usize,
}

fn parse_sample(typed: &str) -> Result<u64, String> {
    match number(&normalise(typed)) {
        Ok(0) => Err("a sample needs at least one position".to_owned()),
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let Arguments { sample, seed, threads, .. } = *arguments;
    context.set_options(|tables| tables.threads(threads));
    let table = match context.table_file(&arguments.spec)? {
        // Damage is worth reporting even where the rules are missing.
        Some(file) => {
            context.table_in(&file).or_else(|no_rules| file.check().and(Err(no_rules)))?
        }
        None => context.table(&arguments.spec)?,
    };
    let seed = seed.unwrap_or(Sampling::default().seed);
    let progress = Progress::new(format!("{} (seed {seed})", table.spec()), context.quiet);
    let receipt =
        table.verify(Sampling { positions: sample, seed }, |event| progress.show(event))?;
    drop(progress);
    if context.json {
        return context.print_json(&receipt);
    }
    let values = match sample {
        None => format!(
            "all {} agree with the rules, the digest and the counts",
            grouped(receipt.stored_values)
        ),
        Some(_) => "only a sample was checked".to_owned(),
    };
    let [positions, losses] = [receipt.random_positions, receipt.random_losses].map(grouped);
    context.print_facts(&[
        ("verified", format!("{}, by {}", receipt.table.game, receipt.table.metric)),
        ("checksums", "all right".to_owned()),
        ("stored values", values),
        (
            "random positions",
            format!("{positions} agree with the rules ({losses} losses; seed {seed})"),
        ),
        ("values digest", receipt.table.values_digest),
        ("sha256", receipt.sha256),
    ])
}
