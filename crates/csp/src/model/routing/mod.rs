//! The routes of a fleet of vehicles, as a global constraint.
//!
//! The depot has no copy for each vehicle, so the vehicles have no symmetry. A route begins at a
//! stop that is marked as first, and ends at one whose successor is the depot.

mod evaluate;
mod fleet;

use std::sync::Arc;

pub use fleet::Fleet;
pub(crate) use fleet::Pair;

/// The place at which every route begins and ends.
pub(crate) const DEPOT: usize = 0;

/// With these two limits, a sum of a few amounts for each place is far from overflowing.
pub(crate) const MAX_AMOUNT: i64 = 1 << 40;
pub(crate) const MAX_PLACES: usize = 1 << 15;

/// The operands of the constraint. Each list has an entry for every place, and the depot's are
/// constants. A variable is declared with only those values that the fleet allows it alone.
#[derive(Clone, Debug)]
pub(crate) struct Routing<V> {
    /// The place after each stop, which is the stop itself if it is skipped.
    pub next: Vec<V>,
    /// Whether each stop begins a route.
    pub is_first: Vec<V>,
    /// This is empty without time windows. A skipped stop has the opening of its window.
    pub arrivals: Vec<V>,
    /// The number of routes.
    pub used: V,
    pub cost: V,
    pub fleet: Arc<Fleet>,
}

impl<V> Routing<V> {
    pub(crate) fn map<'a, W>(&'a self, mut change: impl FnMut(&'a V) -> W) -> Routing<W> {
        Routing {
            next: self.next.iter().map(&mut change).collect(),
            is_first: self.is_first.iter().map(&mut change).collect(),
            arrivals: self.arrivals.iter().map(&mut change).collect(),
            used: change(&self.used),
            cost: change(&self.cost),
            fleet: Arc::clone(&self.fleet),
        }
    }
}
