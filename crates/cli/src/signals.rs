//! Ctrl-C and SIGTERM.

use std::time::Duration;
use std::{process, thread};

use crate::status::{Failure, Status};

/// How long a command has to end by itself. It may be stuck writing to a pipe that nobody reads.
const GRACE: Duration = Duration::from_secs(2);

/// Calls `cancel` when the process is asked to end, so that the command can say how far it got.
/// A process can do this once.
pub(crate) fn on_interrupt(cancel: impl Fn() + Send + 'static) -> Result<(), Failure> {
    let handler = move || {
        cancel();
        thread::sleep(GRACE);
        process::exit(Status::Stopped.code().into());
    };
    ctrlc::set_handler(handler)
        .map_err(|error| Failure::Error(format!("cannot handle signals: {error}")))
}
