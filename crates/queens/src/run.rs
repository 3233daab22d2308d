//! What every method is given: the board's size, the resources and the limits of one job.

use std::time::Instant;

use fearless_simd::Level;

use crate::monitor::Effort;
use crate::{Monitor, StopReason};

/// One job under way. Its size is within the limit of the method that gets it.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) size: usize,
    pub(crate) threads: usize,
    pub(crate) level: Level,
    pub(crate) deadline: Option<Instant>,
    pub(crate) monitor: Monitor,
}

impl Run {
    /// Fails if the search must stop. It reads the clock, so keep it out of inner loops.
    pub(crate) fn check(&self) -> Result<(), StopReason> {
        if self.monitor.is_cancelled() {
            Err(StopReason::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(StopReason::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Moves `effort` to the monitor.
    pub(crate) fn report(&self, effort: &mut Effort) {
        self.monitor.add(std::mem::take(effort));
    }
}
