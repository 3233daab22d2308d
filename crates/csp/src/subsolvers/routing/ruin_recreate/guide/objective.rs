//! An objective that is more than the cost of the routes, in the units of that cost.

use crate::engine::store::{State, View};
use crate::subsolvers::routing::instance::FORBIDDEN;
use crate::subsolvers::routing::source::Source;
use crate::subsolvers::side_constraints::SideConstraints;

/// The greatest surcharge, so that breaking a rule is always worse.
const MAX_SURCHARGE: i128 = FORBIDDEN as i128 / 4;

pub(super) enum Objective {
    /// The cost is all that matters.
    Cost,
    /// It is the cost of a tour and a rest, which is at least `floor`.
    Rest { floor: i128 },
    /// It is `weight` times the cost of the routes and a rest, which is at least `floor`.
    Weighted { view: View, weight: i128, floor: i128 },
    /// It does not grow with the cost, which only breaks its ties.
    Other { view: View, weight: i128, floor: i128 },
}

impl Objective {
    /// Finds out how `objective` follows the cost, by trying two costs.
    pub(super) fn new(
        objective: Option<View>,
        source: &Source,
        side: &mut SideConstraints,
    ) -> Self {
        let Some(view) = objective else { return Self::Cost };
        let cost = match source {
            Source::Tour { tour, .. } => return Self::Rest { floor: tour.rest.min(side.state()) },
            Source::Fleet { routing, .. } => routing.cost,
        };
        let (least, (min, max)) = (side.state().min(cost), side.state().bounds(view));
        let [low, high] = [least, least + 1].map(|value| {
            let objective = side.assume([cost.is(value)]).then(|| side.state().min(view));
            side.backtrack(0);
            objective.map(i128::from)
        });
        match low.zip(high).map(|(low, high)| (low, high - low)) {
            Some((low, weight @ 1..)) => {
                Self::Weighted { view, weight, floor: low - weight * i128::from(least) }
            }
            _ => {
                let weight = (MAX_SURCHARGE / i128::from(max - min + 1)).max(1);
                Self::Other { view, weight, floor: min.into() }
            }
        }
    }

    /// What to add to the `cost` of the plan that `state` has assumed.
    pub(super) fn surcharge(&self, source: &Source, state: &State, cost: i64) -> i64 {
        let surcharge = match (self, source) {
            (Self::Rest { floor }, Source::Tour { tour, .. }) => tour.rest.min(state) - floor,
            (&Self::Weighted { view, weight, floor }, _) => {
                (i128::from(state.min(view)) - floor) / weight - i128::from(cost)
            }
            (&Self::Other { view, weight, floor }, _) => {
                (i128::from(state.min(view)) - floor) * weight
            }
            _ => 0,
        };
        surcharge.clamp(0, MAX_SURCHARGE) as i64
    }
}
