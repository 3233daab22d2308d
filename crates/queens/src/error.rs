//! Why a job has no answer.

use std::io;

use crate::{InstructionSet, Job, Method};

/// Why a job has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search ended before the answer was known. A [`Monitor`](crate::Monitor) tells how far
    /// it got.
    #[error(transparent)]
    Stopped(#[from] StopReason),

    /// The board is beyond [`Method::max_size`].
    #[error("n is too large: for {job}, `{method}` accepts n up to {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The method that refused.
        method: Method,
        /// What it was asked to do.
        job: Job,
        /// The largest n that it accepts for that job.
        limit: usize,
    },

    /// The text is not the name of a [`Method`].
    #[error("unknown method `{0}`: choose from {choices}", choices = list(Method::ALL))]
    UnknownMethod(String),

    /// `FERZ_SIMD` is set, but not to the name of an [`InstructionSet`].
    #[error("FERZ_SIMD is `{0}`: choose from {choices}", choices = list(InstructionSet::ALL))]
    UnknownInstructionSet(String),

    /// The system refused to start a thread.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

/// What ended a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StopReason {
    /// The [time limit](crate::Queens::time_limit) ran out.
    #[error("the time limit was reached")]
    TimeLimit,
    /// [`Monitor::cancel`](crate::Monitor::cancel) was called.
    #[error("the search was cancelled")]
    Cancelled,
}

fn list(choices: &[impl ToString]) -> String {
    choices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
