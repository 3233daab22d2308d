//! What a search did.

use std::time::Duration;

/// The effort of one search, summed over its threads. The counts may change between releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The nodes of the search tree that were visited.
    pub nodes: u64,
    /// The nodes at which propagation found a conflict.
    pub failures: u64,
    /// The solutions that were found; when optimising, the improvements. A larger count is `u64::MAX`.
    pub solutions: u64,
    /// How often the search began again from the root.
    pub restarts: u64,
    /// The clauses that were learned from conflicts.
    pub learned_clauses: u64,
    /// How often a propagator ran. Masks and clauses are not counted.
    pub propagations: u64,
    /// The greatest number of decisions that were in force at once.
    pub peak_depth: u64,
    /// The time since the search began.
    pub time: Duration,
}

impl Statistics {
    /// Adds the effort of another thread.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.restarts += other.restarts;
        self.learned_clauses += other.learned_clauses;
        self.propagations += other.propagations;
        self.peak_depth = self.peak_depth.max(other.peak_depth);
    }
}
