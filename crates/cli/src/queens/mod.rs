//! `ferz queens`.

mod arguments;
mod count;
mod render;

use std::num::NonZeroU64;
use std::time::Instant;

pub(crate) use arguments::Command;
use ferz_queens::{Error, Job, Monitor, Queens};
use render::Format;

use crate::output::{Output, note};
use crate::signals;
use crate::status::{Failure, Status};

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result<Status, Failure> {
        let monitor = Monitor::new();
        let interrupted = monitor.clone();
        signals::on_interrupt(move || interrupted.cancel())?;

        let start = Instant::now();
        let (flags, outcome) = match &self {
            Self::Solve { problem, format } => {
                (&problem.flags, solve(&problem.queens(Job::Solve, &monitor)?, *format, output))
            }
            Self::All { problem, limit, format } => (
                &problem.flags,
                all(&problem.queens(Job::List, &monitor)?, *limit, *format, output),
            ),
            Self::Count { problem, counting } => (
                &problem.flags,
                count::count(problem.queens(Job::Count, &monitor)?, counting, &monitor, output),
            ),
            Self::Merge { files, recheck, flags } => {
                (flags, count::merge(files, *recheck, flags, &monitor, output))
            }
        };
        if let Some(method) = monitor.method().filter(|_| flags.stats)
            && matches!(outcome, Ok(_) | Err(Failure::Stopped(_)))
        {
            output.flush()?;
            note(format_args!(
                "solver: {method}\nnodes: {}\nfailures: {}\ntime: {:.3} s",
                monitor.nodes(),
                monitor.failures(),
                start.elapsed().as_secs_f64(),
            ));
        }
        outcome
    }
}

fn solve(queens: &Queens, format: Option<Format>, output: &mut Output) -> Result<Status, Failure> {
    let solution = queens.solve().map_err(|error| failure(error, "no solution was found yet"))?;
    let Some(board) = solution else { return Ok(no_solution()) };
    let format = format.unwrap_or_else(|| Format::default_for(&board));
    output.print(|out| format.write_one(&board, out))?;
    Ok(Status::Done)
}

fn all(
    queens: &Queens,
    limit: Option<NonZeroU64>,
    format: Format,
    output: &mut Output,
) -> Result<Status, Failure> {
    let mut printed = 0;
    let outcome = match queens.solutions() {
        Ok(mut solutions) => loop {
            match solutions.next() {
                Some(Ok(board)) => output.print(|out| format.write_next(&board, printed, out))?,
                Some(Err(error)) => break Err(error),
                None => break Ok(()),
            }
            printed += 1;
            if limit.is_some_and(|limit| printed == limit.get()) {
                break Ok(());
            }
        },
        Err(error) => Err(error),
    };
    // A partial list is still well-formed.
    if matches!(outcome, Ok(()) | Err(Error::Stopped(_))) {
        output.print(|out| format.write_end(printed, out))?;
    }
    outcome.map_err(|error| failure(error, &format!("the list is partial ({printed} printed)")))?;
    Ok(if printed == 0 { no_solution() } else { Status::Done })
}

fn no_solution() -> Status {
    note("no solution: that many queens cannot share the board without an attack");
    Status::NoSolution
}

/// `how_far` is said if the search was stopped.
fn failure(error: Error, how_far: &str) -> Failure {
    match error {
        Error::Stopped(reason) => Failure::Stopped(format!("{reason}; {how_far}")),
        refusal => Failure::Error(refusal.to_string()),
    }
}
