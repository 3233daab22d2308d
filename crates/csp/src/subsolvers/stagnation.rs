//! The progress of a heuristic, which proves nothing.

use super::Turn;
use crate::parameters::heuristics::FADING;

/// A heuristic deserves the more time the more recently it has improved, as a share of all the work.
/// So it dominates a large problem, and soon leaves a small one to the proof.
#[derive(Default)]
pub(super) struct Stagnation {
    improved_at: u64,
}

impl Stagnation {
    /// Notes the end of a step, which may have found a better solution.
    pub(super) fn note(&mut self, turn: &Turn, has_improved: bool) {
        if has_improved || self.improved_at == 0 {
            self.improved_at = turn.engine.budget.spent();
        }
    }

    pub(super) fn progress(&self, turn: &Turn) -> f64 {
        (self.improved_at as f64 / turn.engine.budget.spent().max(1) as f64).powf(FADING)
    }
}
