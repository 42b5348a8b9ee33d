//! `tablebase info --openings`.

use std::io::Write;

use super::context::Context;
use crate::engine::Opening;
use crate::error::Result;

pub(super) fn print(openings: &[Opening], as_csv: bool, context: &mut Context) -> Result<()> {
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
            (false, false) => writeln!(
                context.out,
                "{bar:>8}  {}",
                if bites.is_empty() { "none" } else { &bites }
            )?,
        }
    }
    Ok(())
}
