//! Tells a user's listener how a search is getting on.

use std::sync::{Arc, Mutex};

use crate::search::{Milestone, Progress};
use crate::sync::{Instant, lock};

/// It is called by one thread at a time.
pub(crate) type Listener = Arc<Mutex<dyn FnMut(&Progress) + Send>>;

pub(crate) struct Log {
    listener: Listener,
    began: Instant,
    /// The search minimises the user's objective times this.
    sign: i64,
    /// The best cost and bound that were reported, so that neither is seen to get worse.
    reported: Mutex<(Option<i64>, Option<i64>)>,
}

impl Log {
    pub(crate) fn new(listener: &Listener, began: Instant, sign: i64) -> Self {
        Self { listener: Arc::clone(listener), began, sign, reported: Mutex::default() }
    }

    /// Reports `milestone`, with a new cost if there is one. A bound that is no news is left out.
    pub(crate) fn report(&self, milestone: Milestone, cost: Option<i64>, bound: Option<i64>) {
        let mut reported = lock(&self.reported);
        if matches!(milestone, Milestone::Bound(_)) && bound <= reported.1 {
            return;
        }
        *reported = (cost.or(reported.0), bound.max(reported.1));
        let [objective, bound] =
            [reported.0, reported.1].map(|value| value.map(|value| self.sign * value));
        let time = self.began.elapsed();
        lock(&self.listener)(&Progress { milestone, time, objective, bound });
    }
}
