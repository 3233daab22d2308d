//! `ferz queens complete` and `ferz queens check`.

use std::io::Write;

use ferz_queens::{Monitor, Position, Queens, ReadError, ReadFault, Rule};

use super::arguments::{BoardFile, Completing, Counting};
use super::{count, solve};
use crate::input;
use crate::output::{Output, note};
use crate::status::{Failure, Status};

pub(super) fn complete(
    position: &Position,
    flags: &Completing,
    monitor: &Monitor,
    output: &mut Output,
) -> Result<Status, Failure> {
    let queens = flags.approach.apply(Queens::completing(position.clone())).monitor(monitor);
    let flaw = position.obstacle(flags.approach.rule);
    if flags.count {
        flaw.inspect(|flaw| note(format_args!("no completion: {flaw}")));
        return count::count(queens, &Counting::default(), monitor, output);
    }
    match flaw {
        Some(flaw) => note(format_args!("no completion: {flaw}")),
        None if solve::print_one(
            queens,
            &flags.solving,
            position.size(),
            Some(position),
            output,
        )? =>
        {
            return Ok(Status::Done);
        }
        None => note("no completion: the other queens cannot all be placed without an attack"),
    }
    Ok(Status::NoSolution)
}

/// Prints a verdict for each board of the file.
pub(super) fn check(file: &BoardFile, rule: Rule, output: &mut Output) -> Result<Status, Failure> {
    let mut status = Status::Done;
    for position in Position::parse_all(&input::text(&file.path)?, file.size) {
        let verdict = match position.map(|position| position.check(rule)) {
            Ok(Ok(())) => Ok(("valid".to_owned(), Status::Done)),
            Ok(Err(flaw)) => Ok((format!("invalid: {flaw}"), Status::NoSolution)),
            Err(error) => Err(file.refusal(&error)),
        };
        status = status.max(match verdict {
            Ok((line, status)) => output.print(|out| writeln!(out, "{line}")).map(|()| status)?,
            Err(refusal) => output.flush().map(|()| refusal.report())?,
        });
    }
    Ok(status)
}

impl BoardFile {
    pub(super) fn read_one(&self) -> Result<Position, Failure> {
        Position::parse(&input::text(&self.path)?, self.size).map_err(|error| self.refusal(&error))
    }

    fn refusal(&self, error: &ReadError) -> Failure {
        let advice = if error.cause == ReadFault::SizeNeeded { ": add --size N" } else { "" };
        Failure::Error(format!("{}: {error}{advice}", input::name(&self.path)))
    }
}
