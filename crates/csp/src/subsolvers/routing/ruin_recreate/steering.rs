//! What the side constraints ask of the next insertions.

use fixedbitset::FixedBitSet;

use crate::subsolvers::routing::instance::FORBIDDEN;

#[derive(Clone)]
pub(super) enum Successors {
    Any,
    Only(usize),
    Among(FixedBitSet),
}

pub(super) struct Steering {
    /// For each place, what should follow it.
    pub successors: Vec<Successors>,
    /// For each place, when it should be reached. This is empty if time does not matter.
    pub windows: Vec<(i64, i64)>,
}

impl Steering {
    /// What to add to the cost of an arc.
    #[inline]
    pub(super) fn bias(&self, from: usize, to: usize) -> i64 {
        let is_wanted = match &self.successors[from] {
            Successors::Any => true,
            Successors::Only(next) => *next == to,
            Successors::Among(places) => places.contains(to),
        };
        if is_wanted { 0 } else { FORBIDDEN }
    }
}
