//! `tablebase probe --batch`: one answer for each line of positions, in order, as each arrives.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::answer::{print_brief, visible};
use super::context::{Context, warn};
use crate::text::{Batch, Entry, Lines};
use crate::{Prober, Request, Result};

pub(super) fn run(
    file: &Path,
    prober: &Prober,
    request: &Request,
    context: &mut Context,
) -> Result<()> {
    prober.check(request)?;
    let (is_live, mut warnings) = (!file.is_file(), Vec::new());
    let is_position = |text: &str| prober.position(text).is_ok();
    for (number, entry) in Batch::new(Lines::open(file)?, is_position) {
        let position = match entry {
            Entry::Position(position) => Ok(position),
            Entry::Error(error) => Err(error),
            Entry::Warning(warning) => {
                let warning = format!("line {number}: {warning}");
                warn(&warning);
                warnings.push(warning);
                continue;
            }
        };
        match position.and_then(|position| prober.ask(&position, request)) {
            Ok(mut answer) if context.json => {
                answer.warnings.append(&mut warnings);
                context.print_json(&answer)?;
            }
            Ok(answer) => print_brief(&mut context.out, &answer)?,
            Err(error) => {
                context.count_error(&error);
                // On standard output, so that its lines go on matching the input's.
                if context.json {
                    context.print_json(
                        &json!({"input_line": number, "error": context.describe(&error)}),
                    )?;
                } else {
                    writeln!(
                        context.out,
                        "error: line {number}: {}",
                        visible(&context.describe(&error))
                    )?;
                }
            }
        }
        if is_live {
            context.out.flush()?;
        }
    }
    Ok(())
}
