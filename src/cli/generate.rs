//! `tablebase generate`.

use std::io::Write;
use std::time::Instant;

use clap::Args;

use super::cluster::in_cluster;
use super::context::Context;
use super::info::print_info;
use super::options::Resources;
use super::progress::Progress;
use crate::text::{bytes, counted, duration, grouped, rounded};
use crate::{Cluster, Generated, Result, Table};

/// Solve games and store their tables
///
/// A run that is interrupted goes on where it stopped when the same command is given again.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase generate chomp:18x18
  tablebase generate cram:5x6 chomp:12x12 --metric nimber
  tablebase generate cram:6x6 --dry-run
  tablebase generate chomp:20x20 --memory 256M --threads 8")]
pub(super) struct Arguments {
    /// The games, such as chomp:16x16; `tablebase games` lists them
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
    /// Solve again even if the table is there; it stays until the new one is whole
    #[arg(long)]
    force: bool,
    /// Print the positions, memory, disk and a rough time, and solve nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    resources: Resources,
    /// The vector instructions to use: avx512, avx2, avx2-no-pext, neon or plain [default: the quickest]
    #[arg(long, value_name = "WIDTH")]
    vectors: Option<String>,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    if !arguments.dry_run {
        return in_cluster(context, |cluster, context| run_in(cluster, arguments, context));
    }
    // The first process prints the plan, and no other waits for it.
    let cluster = Cluster::join()?;
    if cluster.rank() == 0 { run_in(&cluster, arguments, context) } else { Ok(()) }
}

fn run_in(cluster: &Cluster, arguments: &Arguments, context: &mut Context) -> Result<()> {
    context.set_options(|tables| arguments.resources.apply(tables).force(arguments.force));
    if let Some(name) = &arguments.vectors {
        context.tables =
            context.tables.clone().vectors(name).map_err(|error| error.at("--vectors"))?;
    }
    // A mistake in the last spec should not come to light hours later.
    let tables: Vec<_> =
        arguments.specs.iter().map(|spec| context.table(spec)).collect::<Result<_>>()?;
    tables[1..].iter().try_for_each(|table| table.plan(Some(cluster)).map(drop))?;
    for (number, table) in tables.iter().enumerate() {
        if number > 0 && !context.json && (arguments.dry_run || !context.quiet) {
            writeln!(context.out)?;
        }
        if arguments.dry_run {
            print_plan(table, cluster, context)?;
        } else {
            generate(table, cluster, context)?;
        }
        context.out.flush()?;
    }
    Ok(())
}

fn print_plan(table: &Table, cluster: &Cluster, context: &mut Context) -> Result<()> {
    let plan = table.plan(Some(cluster))?;
    if context.json {
        context.print_json(&plan)?;
    } else if plan.is_lower_bound {
        context.print_facts(&[
            ("game", format!("{}, by {}", plan.game, plan.metric)),
            ("positions", format!("unknown, but more than {}", rounded(plan.positions as f64))),
            ("memory", format!("at least {}", bytes(plan.least_memory_bytes))),
            ("disk", format!("unknown, but more than {}", bytes(plan.disk_bytes))),
            ("time", "unknown".to_owned()),
        ])?;
    } else {
        let mut memory = format!("about {}", bytes(plan.memory_bytes));
        if plan.least_memory_bytes < plan.memory_bytes {
            memory += &format!(" (at least {})", bytes(plan.least_memory_bytes));
        }
        let positions = match plan.is_estimated {
            true => format!("about {}", rounded(plan.positions as f64)),
            false => grouped(plan.positions),
        };
        let [peak, table] = [plan.disk_bytes, plan.table_bytes].map(bytes);
        let threads = counted(plan.threads, "thread");
        context.print_facts(&[
            ("game", format!("{}, by {}", plan.game, plan.metric)),
            ("positions", positions),
            ("memory", memory),
            ("disk", format!("about {peak} at the peak, and {table} afterwards")),
            ("time", format!("roughly {} on {threads}", duration(plan.seconds))),
        ])?;
    }
    if plan.is_lower_bound {
        context.say("these are lower bounds: only solving this game will tell its size");
    }
    if let Some(refusal) = &plan.refusal {
        context.complain(refusal);
    }
    Ok(())
}

fn generate(table: &Table, cluster: &Cluster, context: &mut Context) -> Result<()> {
    let (started, progress) = (Instant::now(), Progress::new(table.spec(), context.quiet));
    let generated = table.generate(Some(cluster), |event| progress.show(event))?;
    drop(progress);
    let info = match generated {
        Generated::Now(info) => {
            let seconds = started.elapsed().as_secs_f64();
            let rate = rounded(info.positions as f64 / seconds);
            context.say(format!(
                "{}: done in {}, {rate} positions/s",
                info.game,
                duration(seconds)
            ));
            info
        }
        Generated::Before(info) => {
            context
                .say(format!("{}: the table is there already; --force solves it again", info.game));
            info
        }
        Generated::Elsewhere => return Ok(()),
    };
    match (context.json, context.quiet) {
        (true, _) => context.print_json(&info),
        (false, true) => Ok(()),
        (false, false) => print_info(&info, &[], context),
    }
}

/// Generates a table that another command needs, with progress but no summary.
pub(super) fn generate_aloud(table: &Table, context: &Context) -> Result<()> {
    let progress = Progress::new(table.spec(), context.quiet);
    table.generate(None, |event| progress.show(event)).map(drop)
}
