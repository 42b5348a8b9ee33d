//! `tablebase probe --batch`: one answer for each line of positions, in order, as each arrives.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::answer::{print_brief, visible};
use super::context::Context;
use crate::text::{Lines, PositionList};
use crate::{Prober, Request, Result};

pub(super) fn run(
    file: &Path,
    prober: &Prober,
    request: &Request,
    context: &mut Context,
) -> Result<()> {
    prober.check(request)?;
    let (mut list, is_live) = (PositionList::default(), !file.is_file());
    let reads = |text: &str| prober.position(text).is_ok();
    for (number, line) in Lines::open(file)? {
        let Some(position) = line.and_then(|line| list.position_in(&line, reads)).transpose()
        else {
            continue;
        };
        match position.and_then(|position| prober.ask(&position, request)) {
            Ok(answer) if context.json => context.print_json(&answer)?,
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
