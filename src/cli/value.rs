//! `tablebase value`.

use std::cmp::Ordering;
use std::io::Write;

use clap::Args;
use serde_json::json;

use super::context::Context;
use crate::Result;
use crate::values::Value;

/// Add, subtract and compare the values of short games
///
/// Prints the canonical form. An expression may hold numbers (-5/4, 0.375, 1 1/4), nimbers (*, *2),
/// ups and downs (^, v*), forms ({2|-1/2}), Hackenbush stalks (BRRB), brackets, and what CGSuite
/// prints (Tiny(1), ^[2], +-{1,1*}). --json adds the temperature, the mean and the stops.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase value '{1/4|1/2} - BRRB + *'
  tablebase value 'GB + GB' --json
  tablebase value '^' --compare '*'")]
pub(super) struct Arguments {
    #[command(flatten)]
    expression: Expression,
    /// Print how the value compares with this one: <, =, > or || (confused)
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    compare: Option<String>,
}

/// Text that may start with a minus sign, and that the shell may have split at its spaces.
#[derive(Args)]
pub(super) struct Expression {
    /// The value, in quotes if it has signs that the shell reads, such as * or |
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    first: String,
    #[arg(hide = true, allow_negative_numbers = true)]
    rest: Vec<String>,
}

impl Expression {
    pub(super) fn text(&self) -> String {
        self.rest.iter().fold(self.first.clone(), |text, word| text + " " + word)
    }
}

pub(super) fn run(arguments: &Arguments, context: &mut Context) -> Result<()> {
    let value: Value = arguments.expression.text().parse()?;
    let compare = |other: &str| value.compare(&other.parse()?).map(sign);
    let comparison = arguments.compare.as_deref().map(compare).transpose()?;
    if !context.json {
        let result = comparison.map_or_else(|| value.to_string(), str::to_owned);
        return Ok(writeln!(context.out, "{result}")?);
    }
    let class = value.class()?;
    let mut facts = json!({
        "value": value.to_string(),
        "class": class,
        "is_number": value.is_number(),
        "temperature": value.temperature().to_string(),
        "mean": value.mean().to_string(),
        "left_stop": value.left_stop().to_string(),
        "right_stop": value.right_stop().to_string(),
    });
    if let Some(comparison) = comparison {
        facts["comparison"] = comparison.into();
    }
    context.print_json(&facts)
}

fn sign(order: Option<Ordering>) -> &'static str {
    match order {
        Some(Ordering::Less) => "<",
        Some(Ordering::Equal) => "=",
        Some(Ordering::Greater) => ">",
        None => "||",
    }
}
