//! The size of a neighbourhood, which settles where half of its searches are completed.

use crate::parameters::heuristics::{FIRST_NEIGHBOURHOOD, NEIGHBOURHOOD_GROWTH};

#[derive(Clone, Copy)]
pub(super) struct AdaptiveSize(f64);

impl Default for AdaptiveSize {
    fn default() -> Self {
        Self(FIRST_NEIGHBOURHOOD)
    }
}

impl AdaptiveSize {
    /// How many of so many things to set free.
    pub(super) fn of(&mut self, count: usize) -> usize {
        self.0 = self.0.max(2.0).min(count as f64);
        self.0 as usize
    }

    /// Notes whether a search has ended before its conflicts were used up.
    pub(super) fn note(&mut self, is_completed: bool) {
        self.0 *= if is_completed { NEIGHBOURHOOD_GROWTH } else { NEIGHBOURHOOD_GROWTH.recip() };
    }
}
