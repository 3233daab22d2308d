//! Set-up times that depend on the sequence.

use std::sync::Arc;

/// The least pause on a machine between a running task and the next running one. It does not bind
/// tasks that have another between them, so the triangle inequality need not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setups {
    /// The family of each task, which is below `family_count`.
    pub families: Vec<usize>,
    pub family_count: usize,
    /// A row for each earlier family, with an entry in `0..=MAX_VALUE` for each later one.
    pub times: Arc<[i64]>,
}

impl Setups {
    /// The pause after the task `earlier`, if the task `later` is the next to run.
    #[inline]
    pub(crate) fn between(&self, earlier: usize, later: usize) -> i64 {
        self.times[self.families[earlier] * self.family_count + self.families[later]]
    }

    /// Whether each running task leaves its pause before the next.
    pub(crate) fn are_kept(&self, starts: &[i64], durations: &[i64]) -> bool {
        let mut order: Vec<usize> = (0..starts.len()).filter(|&task| durations[task] > 0).collect();
        order.sort_unstable_by_key(|&task| starts[task]);
        order.windows(2).all(|pair| {
            let (earlier, later) = (pair[0], pair[1]);
            starts[earlier] + durations[earlier] + self.between(earlier, later) <= starts[later]
        })
    }
}
