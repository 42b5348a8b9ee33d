//! `tablebase verify`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;

use super::cluster::in_cluster;
use super::context::Context;
use super::options::Resources;
use super::parsers::parse_number;
use super::progress::Progress;
use crate::text::grouped;
use crate::{Cluster, Error, ErrorKind, Receipt, Remedy, Result, Sampling};

/// A larger file is no receipt, and is not read to find that out.
const LONGEST_RECEIPT: u64 = 16 << 20;

/// Check a table's checksums, and its values against the plain rules
///
/// A full check that is interrupted goes on where it stopped when the same command is given again.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase verify chomp:12x12
  tablebase verify tables/cram_4x5.nimber.tb
  tablebase verify cram:6x6 --memory 256M --receipt cram.json
  tablebase verify cram:6x6 --sample 1000000 --seed 7")]
pub(super) struct Arguments {
    /// The game, or a table's file
    spec: String,
    /// Check N random positions, wins and losses alike, in place of all
    #[arg(long, value_name = "N", value_parser = parse_sample)]
    sample: Option<u64>,
    /// The seed of the random positions, to repeat a check [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    resources: Resources,
    /// If all is right, write a record of what was checked to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
    /// Write the receipt even over a file that is not a receipt
    #[arg(long, requires = "receipt")]
    force: bool,
}

fn parse_sample(typed: &str) -> Result<u64, String> {
    match parse_number(typed)? {
        0 => Err("a sample needs at least one position".to_owned()),
        positions => Ok(positions),
    }
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    in_cluster(context, |cluster, context| run_in(cluster, arguments, context))
}

fn run_in(cluster: &Cluster, arguments: &Arguments, context: &mut Context) -> Result<()> {
    let Arguments { sample, seed, force, .. } = *arguments;
    context.set_options(|tables| arguments.resources.apply(tables));
    // A mistake in the path should not come to light hours later.
    arguments.receipt.as_deref().map(|path| check_receipt_path(path, force)).transpose()?;
    let table = match context.table_file(&arguments.spec)? {
        // Damage is worth reporting even where the rules are missing.
        Some(file) => {
            context.table_in(&file).or_else(|no_rules| file.check().and(Err(no_rules)))?
        }
        None => context.table(&arguments.spec)?,
    };
    let seed = seed.unwrap_or(Sampling::default().seed);
    let progress = Progress::new(format!("{} (seed {seed})", table.spec()), context.quiet);
    let sampling = Sampling { positions: sample, seed };
    let receipt = table.verify_in(cluster, sampling, |event| progress.show(event))?;
    drop(progress);
    let Some(receipt) = receipt else { return Ok(()) };
    print(&receipt, sample, context)?;
    arguments.receipt.as_deref().map_or(Ok(()), |path| write_receipt(receipt, path, force))
}

fn check_receipt_path(path: &Path, force: bool) -> Result<()> {
    let folder = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let fault = if path.is_dir() {
        "it is a folder"
    } else if !folder.is_dir() {
        "its folder does not exist"
    } else if path.extension().is_some_and(|it| it == "tb") {
        "that is the name of a table"
    } else if force || is_spare(path) {
        return Ok(());
    } else {
        let message = format!("{} is there already, and is not a receipt", path.display());
        return Err(Error::new(ErrorKind::Io, message).with_remedy(Remedy::Force));
    };
    Err(Error::bad_input(format!(
        "cannot write a receipt to {}, since {fault}; name a file such as receipt.json",
        path.display()
    )))
}

/// Whether writing at `path` would destroy nothing but an earlier receipt.
fn is_spare(path: &Path) -> bool {
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "having these fields is what makes a receipt")]
    struct AnyReceipt {
        values_digest: String,
        checked: Vec<String>,
    }

    let is_receipt = |bytes: Vec<u8>| serde_json::from_slice::<AnyReceipt>(&bytes).is_ok();
    let length = path.metadata().ok().filter(|it| it.is_file()).map_or(0, |it| it.len());
    length == 0 || length <= LONGEST_RECEIPT && fs::read(path).is_ok_and(is_receipt)
}

/// The table's folder is left out, since a receipt is for others to read.
fn write_receipt(mut receipt: Receipt, path: &Path, force: bool) -> Result<()> {
    // The check may have taken hours.
    check_receipt_path(path, force)?;
    let name = Path::new(&receipt.table.file).file_name().unwrap_or_default();
    receipt.table.file = name.to_string_lossy().into_owned();
    let text = serde_json::to_string_pretty(&receipt).map_err(std::io::Error::from)?;
    fs::write(path, text + "\n").map_err(|cause| Error::io("write", path, cause))
}

fn print(receipt: &Receipt, sample: Option<u64>, context: &mut Context) -> Result<()> {
    if context.json {
        return context.print_json(receipt);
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
            format!("{positions} agree with the rules ({losses} losses; seed {})", receipt.seed),
        ),
        ("values digest", receipt.table.values_digest.clone()),
        ("sha256", receipt.sha256.clone()),
    ])
}
