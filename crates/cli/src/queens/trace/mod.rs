//! `ferz queens trace`: one page that has its style, its script and its data.

use std::io::{self, IsTerminal, Write};

use ferz_queens::{Reasoning, Step, Trace};
use serde_json::{Value, json};

use super::arguments::Tracing;
use super::failure;
use crate::output::{Output, note};
use crate::status::{Failure, Status};

pub(super) fn trace(flags: &Tracing, output: &mut Output) -> Result<Status, Failure> {
    if flags.output.is_none() && io::stdout().is_terminal() {
        return Err(Failure::Error(
            "the result is a web page: add --output trace.html, or redirect it".to_owned(),
        ));
    }
    let record = |reasoning| {
        Trace::record(flags.size, reasoning, if flags.all { usize::MAX } else { 1 })
            .map_err(|error| failure(error, ""))
    };
    let traces = [record(Reasoning::Backtracking)?, record(Reasoning::Propagation)?];
    let page = page(flags, &traces);
    match flags.output.as_ref().filter(|path| path.as_os_str() != "-") {
        Some(path) => std::fs::write(path, page)
            .map_err(|error| Failure::Error(format!("cannot write {}: {error}", path.display())))?,
        None => output.print(|out| out.write_all(page.as_bytes()))?,
    }
    if traces.iter().any(Trace::is_cut_short) {
        note(format_args!(
            "warning: the page is partial: it shows the first {} steps of each search",
            Trace::MAX_STEPS
        ));
    }
    Ok(Status::Done)
}

/// Only numbers are filled in, so nothing needs escaping.
fn page(flags: &Tracing, traces: &[Trace; 2]) -> String {
    let search = |trace: &Trace| json!({ "isCutShort": trace.is_cut_short(), "steps": trace.steps().iter().map(step).collect::<Value>() });
    let data = json!({ "size": flags.size, "findsAll": flags.all, "searches": traces.iter().map(search).collect::<Value>() });
    include_str!("page.html")
        .replace("{{size}}", &flags.size.to_string())
        .replace("{{queen}}", include_str!("../../queen.path"))
        .replace("{{style}}", include_str!("page.css"))
        .replace(
            "{{script}}",
            &[include_str!("board.js"), include_str!("tree.js"), include_str!("player.js")]
                .join("\n"),
        )
        .replace("{{data}}", &data.to_string())
}

/// The parent, the row, the column, 1 for a dead end or 2 for a solution, and the possible squares.
fn step(step: &Step) -> Value {
    let (parent, row, column) = step.origin.map_or((-1, -1, -1), |(parent, queen)| {
        (parent as i64, queen.row as i64, queen.column as i64)
    });
    json!([
        parent,
        row,
        column,
        u8::from(step.is_dead_end) + 2 * u8::from(step.is_solution),
        step.possible
    ])
}
