//! `tablebase games`.

use std::io::Write;

use clap::Args;

use super::context::Context;
use super::terminal::filled;
use crate::Result;

/// List the games with their rules, notation and limits
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase games
  tablebase games cram")]
pub(super) struct Arguments {
    /// Show this game only
    name: Option<String>,
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let games = match &arguments.name {
        Some(name) => vec![context.tables.about(name)?],
        None => context.tables.games().collect(),
    };
    if context.json {
        return context.print_json(&games);
    }
    for (number, about) in games.into_iter().enumerate() {
        writeln!(context.out, "{}{}", if number > 0 { "\n" } else { "" }, about.spec)?;
        let (aliases, example) = (
            about.aliases.join(", "),
            format!("tablebase probe {} '{}'", about.example_spec, about.example_position),
        );
        let facts = [
            ("also", &*aliases),
            ("rules", about.rules),
            ("notation", about.notation),
            ("limits", about.limits),
            ("example", &example),
        ];
        for (label, fact) in facts.into_iter().filter(|(_, fact)| !fact.is_empty()) {
            writeln!(context.out, "{}", filled(&format!("  {label:10}"), fact))?;
        }
    }
    Ok(())
}
