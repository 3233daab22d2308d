//! How a command ends.

use std::io;
use std::process::ExitCode;

use crate::output::note;

/// The exit statuses that scripts rely on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Status {
    Done = 0,
    NoSolution = 1,
    Error = 2,
    Stopped = 3,
}

impl Status {
    pub(crate) const HELP: &str = "\
Exit status:
  0  done
  1  there is no solution, or a board is invalid
  2  bad arguments or input, or the output cannot be written
  3  stopped by a time limit or a signal before the answer was known, or shards are missing";
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command has no whole answer.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The message names the cause.
    Error(String),
    /// The message says why, and how far the command got.
    Stopped(String),
    /// The reader of standard output has all that it wants.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn report(self) -> Status {
        match self {
            Self::Error(message) => {
                note(format_args!("error: {message}"));
                Status::Error
            }
            Self::Stopped(message) => {
                note(format_args!("stopped: {message}"));
                Status::Stopped
            }
            Self::ClosedPipe => Status::Done,
        }
    }

    pub(crate) fn writing(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(format!("cannot write the output: {error}")),
        }
    }
}
