//! What every method is given: the problem, the resources and the limits of one job.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use fearless_simd::Level;
use ferz_csp::Counting;

use crate::monitor::Effort;
use crate::{Limit, Monitor, Position, Rule};

/// One job under way. The method that gets it accepts it.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) size: usize,
    pub(crate) rule: Rule,
    /// The position to complete, if any.
    pub(crate) given: Option<Arc<Position>>,
    pub(crate) seed: Option<u64>,
    pub(crate) counting: Counting,
    pub(crate) threads: usize,
    pub(crate) level: Level,
    pub(crate) deadline: Option<Instant>,
    pub(crate) monitor: Monitor,
    /// Whether one thread has failed. Unlike the monitor's flag, it ends with the job.
    pub(crate) is_abandoned: Arc<AtomicBool>,
}

impl Run {
    /// A job on one thread that nothing stops.
    #[cfg(test)]
    pub(crate) fn unlimited(cap: Option<crate::InstructionSet>) -> Self {
        let level = crate::InstructionSet::widest_level(cap);
        Self {
            size: 0,
            rule: Rule::Classic,
            given: None,
            seed: None,
            counting: Counting::Auto,
            threads: 1,
            level,
            deadline: None,
            monitor: Monitor::new(),
            is_abandoned: Arc::default(),
        }
    }

    /// Whether it is plain without a search that there is no solution.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.rule.rules_out(self.size)
            || self.given.as_ref().is_some_and(|given| given.obstacle(self.rule).is_some())
    }

    /// Fails if the search must stop. It reads the clock, so keep it out of inner loops.
    pub(crate) fn check(&self) -> Result<(), Limit> {
        if self.monitor.is_cancelled() || self.is_abandoned.load(Relaxed) {
            Err(Limit::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// Stops the job's other threads.
    pub(crate) fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    /// Moves `effort` to the monitor.
    pub(crate) fn report(&self, effort: &mut Effort) {
        self.monitor.add(std::mem::take(effort));
    }
}
