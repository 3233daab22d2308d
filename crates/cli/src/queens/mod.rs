//! `ferz queens`.

mod arguments;
mod chart;
mod compare;
mod count;
mod picture;
mod position;
mod render;
mod solve;
mod trace;
mod values;

use std::time::Instant;

pub(crate) use arguments::Command;
use ferz_queens::{Error, Job, Monitor};

use crate::arguments::SearchFlags;
use crate::output::{Output, note};
use crate::signals;
use crate::status::{Failure, Status};

impl Command {
    pub(crate) fn run(self, output: &mut Output) -> Result<Status, Failure> {
        match &self {
            Self::Solve { problem, solving } => {
                watch(&problem.approach.flags, output, |monitor, output| {
                    solve::solve(problem, solving, monitor, output)
                })
            }
            Self::All { problem, listing } => {
                watch(&problem.approach.flags, output, |monitor, output| {
                    solve::all(problem, listing, monitor, output)
                })
            }
            Self::Count { problem, counting } => {
                watch(&problem.approach.flags, output, |monitor, output| {
                    count::count(problem.queens(Job::Count, monitor)?.1, counting, monitor, output)
                })
            }
            Self::Merge { files, recheck, flags } => watch(flags, output, |monitor, output| {
                count::merge(files, *recheck, flags, monitor, output)
            }),
            Self::Complete { file, completing } => {
                let position = file.read_one()?;
                watch(&completing.approach.flags, output, |monitor, output| {
                    position::complete(&position, completing, monitor, output)
                })
            }
            Self::Compare(comparing) => compare::compare(comparing, &interruptible()?, output),
            Self::Trace(tracing) => trace::trace(tracing, output),
            Self::Check { file, rule } => position::check(file, *rule, output),
        }
    }
}

/// A monitor that a signal cancels.
fn interruptible() -> Result<Monitor, Failure> {
    let monitor = Monitor::new();
    let interrupted = monitor.clone();
    signals::on_interrupt(move || interrupted.cancel())?;
    Ok(monitor)
}

/// Runs a search that a signal can stop, and prints its statistics if they are wanted.
fn watch(
    flags: &SearchFlags,
    output: &mut Output,
    search: impl FnOnce(&Monitor, &mut Output) -> Result<Status, Failure>,
) -> Result<Status, Failure> {
    let (monitor, start) = (interruptible()?, Instant::now());
    let outcome = search(&monitor, output);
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

/// `how_far` is said if the search was stopped.
fn failure(error: Error, how_far: &str) -> Failure {
    match error {
        Error::Stopped(reason) => Failure::Stopped(format!("{reason}; {how_far}")),
        refusal => Failure::Error(refusal.to_string()),
    }
}
