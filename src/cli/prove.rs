//! `tablebase prove`.

use std::io::Write;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::answer::visible;
use super::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::prove::{CLAIMS, Means, PATIENCE, prove};

const WIDTH: usize = 100;

/// Check a strategy or claim in full, for one size
///
/// The exit status is 0 if the claim is shown, and 1 with a counter-example or the reason if not.
#[derive(Args)]
#[command(after_help = help())]
pub(super) struct Arguments {
    /// The claim, such as knight-pairing:8x8
    claim: String,
    /// How long to search for a certificate
    #[arg(long, value_name = "N", default_value_t = PATIENCE.as_secs() as u32)]
    seconds: u32,
}

fn help() -> String {
    let mut help = "Claims:\n".to_owned();
    for claim in CLAIMS {
        help += &hanging(&format!("  {:27}", format!("{}:{}", claim.name, claim.form)), claim.says);
    }
    help + "\nExamples:\n  tablebase prove knight-pairing:8x8\n  tablebase prove cards-end:10,9 --json"
}

/// Whole lines of `text`, filled to the right of `label`.
pub(super) fn hanging(label: &str, text: &str) -> String {
    let indent = " ".repeat(label.len());
    let layout = textwrap::Options::new(WIDTH).initial_indent(label).subsequent_indent(&indent);
    visible(&textwrap::fill(text, layout.word_splitter(textwrap::WordSplitter::NoHyphenation)))
        + "\n"
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let patience = Duration::from_secs(arguments.seconds.into());
    let means = Means { catalogue: &context.catalogue, store: context.store()?, patience };
    let (claim, verdict) = prove(&arguments.claim, &means)?;
    let typed = arguments.claim.trim();
    if !verdict.shown {
        context.count_error(&Error::new(ErrorKind::NotShown, &verdict.grounds));
    }
    let grounds = if verdict.shown { "covered" } else { "reason" };
    if context.json {
        let mut object = json!({"claim": typed, "says": claim.says, "shown": verdict.shown});
        object[grounds] = json!(verdict.grounds);
        if let Some(certificate) = verdict.certificate {
            object["certificate"] = json!(certificate.lines().collect::<Vec<_>>());
        }
        return context.print_json(&object);
    }
    let result = if verdict.shown { "shown" } else { "not shown" };
    for (label, text) in
        [("claim", typed), ("says", claim.says), ("result", result), (grounds, &verdict.grounds)]
    {
        write!(context.out, "{}", hanging(&format!("{label:9}"), text))?;
    }
    if let Some(certificate) = verdict.certificate {
        write!(context.out, "\n{certificate}")?;
    }
    Ok(())
}
