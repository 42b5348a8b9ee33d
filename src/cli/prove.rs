//! `tablebase prove`.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::context::Context;
use super::terminal::filled;
use crate::{Claim, Error, ErrorKind, Result};

/// Check a strategy or claim in full, for one size
///
/// The exit status is 0 if the claim is shown, and 1 with a counter-example or the reason if not.
#[derive(Args)]
#[command(after_help = help())]
pub(super) struct Arguments {
    /// The claim, such as knight-pairing:8x8
    claim: String,
    /// How long to search for a certificate, for a claim that makes a search [default: 25]
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
}

fn help() -> String {
    let mut help = "Claims:\n".to_owned();
    for claim in Claim::ALL {
        let label = format!("  {:27}", format!("{}:{}", claim.name, claim.form));
        help += &(filled(&label, claim.says) + "\n");
    }
    help + "\nExamples:\n  tablebase prove knight-pairing:8x8\n  tablebase prove cards-end:10,9 --json"
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let patience = arguments.seconds.map(|seconds| Duration::from_secs(seconds.into()));
    let verdict = context.tables.prove(&arguments.claim, patience)?;
    let typed = arguments.claim.trim();
    if !verdict.shown {
        context.count_error(&Error::new(ErrorKind::NotShown, &verdict.grounds));
    }
    let grounds = if verdict.shown { "covered" } else { "reason" };
    if context.json {
        let mut object = json!({"claim": typed, "says": verdict.says, "shown": verdict.shown});
        object[grounds] = json!(verdict.grounds);
        if let Some(certificate) = verdict.certificate {
            object["certificate"] = json!(certificate.lines().collect::<Vec<_>>());
        }
        return context.print_json(&object);
    }
    let result = if verdict.shown { "shown" } else { "not shown" };
    for (label, text) in
        [("claim", typed), ("says", verdict.says), ("result", result), (grounds, &verdict.grounds)]
    {
        writeln!(context.out, "{}", filled(&format!("{label:9}"), text))?;
    }
    if let Some(certificate) = verdict.certificate {
        write!(context.out, "\n{certificate}")?;
    }
    Ok(())
}
