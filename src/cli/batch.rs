//! `tablebase probe --batch`: one answer for each line of positions, in order, as each arrives.
//!
//! Lines that have arrived together are answered together, which is many times quicker.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;
use smallvec::SmallVec;

use super::answer::print_brief;
use super::arrivals::{Limit, groups};
use super::context::Context;
use super::terminal::visible;
use crate::text::{Batch, Entry, Lines};
use crate::{Answer, Error, Prober, Request, Result};

/// The lines that are held at once, where only values are asked for. More would decode each block
/// of a large table less often, and take more memory.
const VALUES: Limit = Limit { items: 1 << 20, bytes: 64 << 20 };
/// Longer answers could take any amount of memory, and gain little from being sorted.
const LONG_ANSWERS: Limit = Limit { items: 1, bytes: usize::MAX };
/// Answers to a pipe are sent on whenever they have taken this long.
const FLUSH_EVERY: Duration = Duration::from_millis(1);

/// An answer as it is printed. Most need no heap, so those of a batch lie in the order of printing.
type Printed = SmallVec<[u8; 64]>;

pub(super) fn run(
    file: &Path,
    prober: &Prober,
    request: &Request,
    context: &mut Context,
) -> Result<()> {
    prober.check(request)?;
    let reader = prober.clone();
    let entries = Batch::new(Lines::open(file)?, move |text: &str| reader.position(text).is_ok());
    let limit = if request.is_brief() { VALUES } else { LONG_ANSWERS };
    let bytes = |(_, entry): &(u64, Entry)| position(entry).map_or(0, str::len);
    let is_live = !file.is_file();
    let mut printer = Printer { prober, request, context, is_live };
    for lines in groups(entries, is_live, limit, bytes) {
        printer.answer(&lines)?;
    }
    Ok(())
}

fn position(entry: &Entry) -> Option<&str> {
    match entry {
        Entry::Position(position) => Some(position),
        _ => None,
    }
}

struct Printer<'a> {
    prober: &'a Prober,
    request: &'a Request,
    context: &'a mut Context,
    is_live: bool,
}

impl Printer<'_> {
    fn answer(&mut self, lines: &[(u64, Entry)]) -> Result<()> {
        let json = self.context.json;
        let as_text = |answer: Answer| -> io::Result<Printed> {
            let mut text =
                Printed::with_capacity(answer.position.len() + if json { 128 } else { 16 });
            if json {
                serde_json::to_writer(&mut text, &answer)?;
                text.push(b'\n');
            } else {
                print_brief(&mut text, &answer)?;
            }
            Ok(text)
        };
        let positions = lines.iter().filter_map(|(_, entry)| position(entry));
        let mut answers = self.prober.ask_each(positions, self.request, as_text);
        let mut flushed = Instant::now();
        for (number, entry) in lines {
            match entry {
                Entry::Position(_) => match answers.next().expect("each position has an answer") {
                    Ok(text) => self.context.out.write_all(&text?)?,
                    Err(error) => self.print_error(*number, &error)?,
                },
                Entry::Error(error) => self.print_error(*number, error)?,
            }
            if self.is_live && flushed.elapsed() >= FLUSH_EVERY {
                self.context.out.flush()?;
                flushed = Instant::now();
            }
        }
        if self.is_live {
            self.context.out.flush()?;
        }
        Ok(())
    }

    /// On standard output, so that its lines go on matching the input's.
    fn print_error(&mut self, number: u64, error: &Error) -> Result<()> {
        self.context.count_error(error);
        let error = self.context.describe(error);
        if self.context.json {
            return self.context.print_json(&json!({"input_line": number, "error": error}));
        }
        Ok(writeln!(self.context.out, "error: line {number}: {}", visible(&error))?)
    }
}
