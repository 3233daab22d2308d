//! `ferz colour`.

use std::io::{self, Write};
use std::path::Path;

use ferz_puzzles::{Colouring, Graph};

use super::arguments::ColourFormat;
use super::session::Session;
use super::text::join;
use crate::arguments::SearchFlags;
use crate::input;
use crate::output::{Output, note};
use crate::status::{Failure, Status};

pub(super) fn run(
    file: &Path,
    format: ColourFormat,
    flags: &SearchFlags,
    output: &mut Output,
) -> Result<Status, Failure> {
    let (name, session) = (input::name(file), Session::start(flags)?);
    let warn = |warning| note(format_args!("warning: {name}: {warning}"));
    let graph = session.reading(|| Ok(Graph::read(input::stream(file)?, warn)))?;
    let graph = graph.map_err(|error| Failure::Error(format!("{name}: {error}")))?;
    let best = graph.colour(&session.search(false).threads(session.threads));
    graph.check(&best.solution).map_err(|fault| {
        Failure::Error(format!("Ferz has a fault, since its colouring is wrong: {fault}"))
    })?;
    output.print(|out| write(&best, format, out))?;
    session.print_statistics(best.effort, output)?;
    if best.is_optimal() {
        return Ok(Status::Done);
    }
    let Colouring { colours, lower_bound, .. } = best;
    Err(Failure::Stopped(format!(
        "{}; the result is partial: the fewest colours are from {lower_bound} to {colours}",
        session.stop_reason()
    )))
}

fn write(best: &Colouring, format: ColourFormat, out: &mut impl Write) -> io::Result<()> {
    let Colouring { colours, lower_bound, .. } = *best;
    let status = if best.is_optimal() { "optimal" } else { "feasible" };
    let listed = |separator| join(best.solution.iter().map(|colour| colour + 1), separator);
    match format {
        ColourFormat::List => writeln!(out, "{}", listed(" ")),
        ColourFormat::Json => writeln!(
            out,
            r#"{{"status":"{status}","colours":{colours},"lower_bound":{lower_bound},"solution":[{}]}}"#,
            listed(",")
        ),
        ColourFormat::Board => {
            let mut classes = vec![Vec::new(); colours];
            best.solution
                .iter()
                .zip(1..)
                .for_each(|(&colour, vertex)| classes[colour].push(vertex));
            writeln!(out, "# {colours} colour{}, {status}", if colours == 1 { "" } else { "s" })?;
            (1..).zip(classes).try_for_each(|(colour, vertices): (usize, Vec<usize>)| {
                writeln!(out, "{colour}: {}", join(vertices, " "))
            })
        }
    }
}
