//! The least cost of routes through a few stops, by dynamic programming over their subsets (Held and
//! Karp, 1962). It ignores the side constraints, so it is a bound, and without them the optimum.

use super::instance::{FORBIDDEN, Instance};
use super::source::Source;
use crate::engine::propagate::Budget;
use crate::engine::store::View;
use crate::model::{DEPOT, Error, Limit, Pair};
use crate::parameters::routing::{MAX_LABELS, MAX_SUBSET_STOPS};
use crate::search::assume;
use crate::subsolvers::{Step, Subsolver, Turn};

/// The cost of what cannot be done. Two of them can be added.
const IMPOSSIBLE: i64 = i64::MAX / 2;

struct RouteSubsets {
    instance: Instance,
    cost: View,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let source =
        Source::read_fleet(turn).filter(|source| source.places() <= 1 + MAX_SUBSET_STOPS)?;
    Some(Box::new(RouteSubsets { cost: source.routing()?.cost, instance: source.instance(turn) }))
}

impl Subsolver for RouteSubsets {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let budget = &mut turn.engine.budget;
        let least = self.single_routes(budget).and_then(|single| self.partition(&single, budget));
        let least = least.map_err(Limit::error)?;
        // The engine is still at the root, whose domains the instance has.
        if least == IMPOSSIBLE
            || assume(turn.engine, self.cost.at_least(least)).is_err()
            || !turn.go_to_root()?
        {
            return Ok(Step::Finished);
        }
        if let Some(objective) = turn.problem.objective() {
            turn.shared.raise_bound(turn.engine.state.min(objective), turn.method);
        }
        Ok(Step::Retired)
    }
}

/// One way from a stop through some others to the depot.
#[derive(Clone, Copy)]
struct Label {
    cost: i64,
    /// The latest arrival at its first place.
    latest: i64,
}

fn bit(stop: usize) -> usize {
    1 << (stop - 1)
}

impl RouteSubsets {
    /// For each set of stops, the cost of its best route. A route is built from its end, since the
    /// load there depends only on the stops that are still to come.
    fn single_routes(&self, budget: &mut Budget) -> Result<Vec<i64>, Limit> {
        let Instance { limits, .. } = &self.instance;
        let (places, stops) = (self.instance.places(), self.instance.stops());
        let mut costs = vec![IMPOSSIBLE; 1 << stops.len()];
        let mut labels = vec![Vec::new(); costs.len() * places];
        let close = limits.timing.as_ref().map_or(0, |timing| timing.windows[DEPOT].1);
        labels[DEPOT].push(Label { cost: 0, latest: close });
        for set in (0..costs.len()).filter(|&set| self.may_end_a_route(set)) {
            let is_whole =
                |&Pair { stops: [a, b], .. }: &Pair| (set & bit(a) == 0) == (set & bit(b) == 0);
            let may_begin = set != 0 && limits.pairs.iter().all(is_whole);
            for first in 0..places {
                for label in std::mem::take(&mut labels[set * places + first]) {
                    for stop in stops.clone().filter(|&stop| set & bit(stop) == 0) {
                        if let Some(longer) = self.prepend(stop, first, label) {
                            keep(&mut labels[(set | bit(stop)) * places + stop], longer);
                        }
                    }
                    if let Some(route) = self.prepend(DEPOT, first, label).filter(|_| may_begin) {
                        costs[set] = costs[set].min(route.cost);
                    }
                    budget.spend(places as u32);
                }
            }
            budget.check_if_due()?;
        }
        Ok(costs)
    }

    /// Whether a vehicle can carry what these stops receive, and no shipment leaves them for another.
    fn may_end_a_route(&self, set: usize) -> bool {
        let (limits, has) = (&self.instance.limits, |stop: usize| set & bit(stop) != 0);
        let mut load: i64 =
            self.instance.stops().filter(|&at| has(at)).map(|at| limits.demands[at]).sum();
        for pair in &limits.pairs {
            match (pair.stops.map(has), pair.shipment) {
                ([true, false], Some(_)) => return false,
                ([false, true], Some(amount)) => load += amount,
                _ => {}
            }
        }
        load <= limits.capacity
    }

    /// The label that begins at `place`, and goes on as `label` does from `first`.
    fn prepend(&self, place: usize, first: usize, label: Label) -> Option<Label> {
        let cost = label.cost + self.arc_cost(place, first)?;
        let Some(timing) = &self.instance.limits.timing else {
            return Some(Label { cost, latest: 0 });
        };
        let (open, close) = timing.windows[place];
        let latest = close.min(label.latest - timing.durations.get(place, first));
        (open <= latest).then_some(Label { cost, latest })
    }

    fn arc_cost(&self, from: usize, to: usize) -> Option<i64> {
        Some(self.instance.costs.get(from, to)).filter(|&cost| cost < FORBIDDEN)
    }

    /// The least cost of dividing the stops among the vehicles, and skipping the rest.
    fn partition(&self, single: &[i64], budget: &mut Budget) -> Result<i64, Limit> {
        let skipping = |set: usize| -> Option<i64> {
            let skipped = self.instance.stops().filter(|&stop| set & bit(stop) == 0);
            skipped.map(|stop| self.arc_cost(stop, stop)).sum()
        };
        let (fewest, most) = self.instance.limits.vehicles;
        // For each set, the least cost of visiting it with exactly so many routes.
        let (mut covers, mut least) = (vec![IMPOSSIBLE; single.len()], IMPOSSIBLE);
        covers[0] = 0;
        for routes in 0..=most {
            if routes >= fewest {
                let totals =
                    covers.iter().enumerate().filter_map(|(set, cost)| Some(cost + skipping(set)?));
                least = totals.fold(least, i64::min);
            }
            // Each set reads only smaller ones, so they are replaced from the greatest down.
            for set in (1..single.len()).rev().filter(|_| routes < most) {
                let others = set & (set - 1);
                let rests = std::iter::successors(Some(others), |&rest| {
                    Some(rest.checked_sub(1)? & others)
                });
                covers[set] =
                    rests.map(|rest| covers[rest] + single[set ^ rest]).fold(IMPOSSIBLE, i64::min);
                budget.spend(1 + (1 << others.count_ones()) / 4);
                budget.check_if_due()?;
            }
            covers[0] = IMPOSSIBLE;
        }
        Ok(least)
    }
}

/// Adds `label` unless another is as cheap and as late. With too many, it takes on the best of one.
fn keep(labels: &mut Vec<Label>, mut label: Label) {
    let dominates = |a: &Label, b: &Label| a.cost <= b.cost && a.latest >= b.latest;
    if labels.iter().any(|other| dominates(other, &label)) {
        return;
    }
    labels.retain(|other| !dominates(&label, other));
    if labels.len() == MAX_LABELS
        && let Some(other) = labels.pop()
    {
        label = Label { cost: label.cost.min(other.cost), latest: label.latest.max(other.latest) };
    }
    labels.push(label);
}
