//! `tablebase serve`.

use std::io::Write;
use std::net::TcpListener;

use clap::Args;
use serde_json::json;

use super::context::Context;
use crate::text::quote;
use crate::{Error, ErrorKind, Result};

/// Serve the JSON API, and an explorer for the browser
#[derive(Args)]
#[command(after_help = "\
Examples:
  tablebase serve
  tablebase serve graph:moves.txt
  tablebase serve --port 9000 --dir https://example.org/tables
  curl 'http://127.0.0.1:8080/api/probe?game=chomp:4x7&position=7,7,3'")]
pub(super) struct Arguments {
    /// Games from files to serve as well, such as graph:moves.txt; no request can name another file
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 8080, value_name = "N")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
}

pub(super) fn run(
    Arguments { specs, port, host }: &Arguments,
    context: &mut Context,
) -> Result<()> {
    let offered = specs.iter().map(|spec| context.table(spec)).collect::<Result<_>>()?;
    let count = context.tables.list()?.count();
    let listener =
        TcpListener::bind((host.trim_matches([' ', '[', ']']), *port)).map_err(|cause| {
            let message = format!(
                "cannot listen on port {port} of {}: {cause}; choose another --port or --host",
                quote(host)
            );
            Error::new(ErrorKind::Io, message)
        })?;
    let url = format!("http://{}/", listener.local_addr()?);
    if context.json {
        context.print_json(&json!({"url": url}))?
    } else {
        writeln!(context.out, "{url}")?
    }
    context.out.flush()?;
    context.say(format!(
        "serving the tables in {} ({}); Ctrl-C stops",
        context.tables.place(),
        count
    ));
    context.tables.serve(listener, offered)
}
