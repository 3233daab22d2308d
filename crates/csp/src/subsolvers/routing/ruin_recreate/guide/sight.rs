//! What the side constraints can see of a plan.

use crate::engine::store::{Atom, State, View};
use crate::model::DEPOT;
use crate::structure::tour::Encoding;
use crate::subsolvers::routing::instance::Instance;
use crate::subsolvers::routing::ruin_recreate::plan::Plan;
use crate::subsolvers::routing::source::Source;

/// Which variables some side constraint speaks of.
pub(super) struct Watched {
    /// For each place, whether that is so of its successor, and of its arrival.
    successors: Vec<bool>,
    arrivals: Vec<bool>,
    /// The stops whose being first is watched.
    firsts: Vec<usize>,
    /// The watched positions of a tour that is given by the order of its visits.
    positions: Vec<usize>,
    used: Option<View>,
    cost: Option<View>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Sight {
    /// The watched places, in order, each with its successor.
    pub arcs: Vec<(usize, usize)>,
    /// The visits whose arrivals are watched, in the order of their stops.
    pub visits: Vec<Timed>,
    /// The values of the other variables, each with the place that it is about.
    pub facts: Vec<(usize, Atom)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Timed {
    pub stop: usize,
    pub route: usize,
    pub rank: usize,
    pub earliest: i64,
    pub latest: i64,
    /// The time that it takes to get here from the depot without waiting.
    pub travel: i64,
}

impl Watched {
    pub(super) fn new(source: &Source, is_watched: impl Fn(View) -> bool) -> Self {
        let (places, routing) = (0..source.places(), source.routing());
        let among = |views: &[View]| (0..views.len()).filter(|&at| is_watched(views[at])).collect();
        let arrival = |place: usize| routing?.arrivals.get(place).copied();
        let is_open = |view: Option<View>| view.is_some_and(&is_watched);
        Self {
            successors: places.clone().map(|place| is_open(source.successor(place))).collect(),
            arrivals: places.map(|place| is_open(arrival(place))).collect(),
            firsts: routing.map_or(Vec::new(), |routing| among(&routing.is_first)),
            positions: match source {
                Source::Tour { tour, .. } => match &tour.encoding {
                    Encoding::Order(order) => among(order),
                    Encoding::Successors(_) => Vec::new(),
                },
                Source::Fleet { .. } => Vec::new(),
            },
            used: routing.map(|routing| routing.used).filter(|&view| is_watched(view)),
            cost: routing.map(|routing| routing.cost).filter(|&view| is_watched(view)),
        }
    }

    pub(super) fn look(
        &self,
        source: &Source,
        state: &State,
        instance: &Instance,
        plan: &Plan,
    ) -> Sight {
        let mut sight = Sight::default();
        for (number, route) in plan.routes.iter().enumerate() {
            let mut travel = 0;
            for (rank, arc) in route.visits.windows(2).enumerate() {
                let (from, to) = (arc[0].place, arc[1].place);
                sight.arcs.extend(self.successors[from].then_some((from, to)));
                let Some(timing) = &instance.limits.timing else { continue };
                travel += timing.durations.get(from, to);
                let (earliest, latest) = (arc[1].earliest, arc[1].latest);
                let visit = Timed { stop: to, route: number, rank, earliest, latest, travel };
                sight.visits.extend(self.arrivals[to].then_some(visit));
            }
        }
        let skipped = plan.absent.iter().filter(|&&stop| self.successors[stop]);
        sight.arcs.extend(skipped.map(|&stop| (stop, stop)));
        sight.arcs.sort_unstable();
        sight.visits.sort_unstable_by_key(|visit| visit.stop);
        sight.facts = self.facts(source, state, instance, plan);
        sight
    }

    fn facts(
        &self,
        source: &Source,
        state: &State,
        instance: &Instance,
        plan: &Plan,
    ) -> Vec<(usize, Atom)> {
        let mut facts = Vec::new();
        if !self.positions.is_empty() {
            let order = source.atoms(state, &plan.to_routes());
            facts.extend(self.positions.iter().filter_map(|&at| Some((DEPOT, *order.get(at)?))));
        }
        let Some(routing) = source.routing() else { return facts };
        for &stop in &self.firsts {
            let begins = |number: usize| plan.routes[number].visits[1].place == stop;
            let is_first = plan.route_of(stop).is_some_and(begins);
            facts.push((stop, routing.is_first[stop].is(is_first.into())));
        }
        if let Some(windows) = &routing.fleet.windows {
            let skipped = plan.absent.iter().filter(|&&stop| self.arrivals[stop]);
            facts.extend(skipped.map(|&stop| (stop, routing.arrivals[stop].is(windows[stop].0))));
        }
        facts.extend(self.used.map(|used| (DEPOT, used.is(plan.used as i64))));
        facts.extend(self.cost.map(|cost| (DEPOT, cost.is(plan.cost(instance)))));
        facts
    }
}

impl Sight {
    /// All that is so of the watched variables, each with its place. Arrivals have only bounds.
    pub(super) fn all_facts<'a>(
        &'a self,
        source: &'a Source,
    ) -> impl Iterator<Item = (usize, Atom)> + Clone + use<'a> {
        let bounds = source.routing().into_iter().flat_map(|routing| {
            self.visits.iter().flat_map(|&Timed { stop, earliest, latest, .. }| {
                let arrival = routing.arrivals[stop];
                [(stop, arrival.at_least(earliest)), (stop, arrival.at_most(latest))]
            })
        });
        let arcs = self.arcs.iter().map(|&(from, to)| (from, source.arc(from, to)));
        arcs.chain(bounds).chain(self.facts.iter().copied())
    }
}
