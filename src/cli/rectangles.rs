//! `tablebase info --openings` and `--counts`.

use std::io::Write;

use super::context::Context;
use crate::text::grouped;
use crate::{Opening, Rectangle, Result};

pub(super) fn print_openings(
    openings: &[Opening],
    as_csv: bool,
    context: &mut Context,
) -> Result<()> {
    if context.json {
        return context.print_json(&openings);
    }
    let heading = if as_csv {
        "rows,columns,several,bites"
    } else {
        "     bar  winning bites (* marks several)"
    };
    writeln!(context.out, "{heading}")?;
    for Opening { rows, columns, several, bites } in openings {
        let (bar, bites) = (format!("{rows}x{columns}"), bites.join(" "));
        match (as_csv, several) {
            (true, _) => writeln!(context.out, "{rows},{columns},{several},{bites}")?,
            (false, true) => writeln!(context.out, "{bar:>8}  {bites} *")?,
            (false, false) if bites.is_empty() => writeln!(context.out, "{bar:>8}  none")?,
            (false, false) => writeln!(context.out, "{bar:>8}  {bites}")?,
        }
    }
    Ok(())
}

pub(super) fn print_counts(
    counts: &[Rectangle],
    as_csv: bool,
    context: &mut Context,
) -> Result<()> {
    if context.json {
        return context.print_json(&counts);
    }
    let aligned = |bar: &str, positions: &str, losses: &str| {
        format!("{bar:>8}  {positions:>22}  {losses:>18}")
    };
    let heading = if as_csv {
        "rows,columns,positions,losses"
    } else {
        &aligned("bar", "positions", "losses")
    };
    writeln!(context.out, "{heading}")?;
    for &Rectangle { rows, columns, positions, losses } in counts {
        let line = if as_csv {
            format!("{rows},{columns},{positions},{losses}")
        } else {
            aligned(&format!("{rows}x{columns}"), &grouped(positions), &grouped(losses))
        };
        writeln!(context.out, "{line}")?;
    }
    Ok(())
}
