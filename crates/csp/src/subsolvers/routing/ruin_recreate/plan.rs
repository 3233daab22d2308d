//! Routes that are cheap to change, and to restore from a copy.

use crate::model::DEPOT;
use crate::subsolvers::routing::instance::{FORBIDDEN, Instance};

/// The route of a stop that is on none.
const NOWHERE: usize = usize::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub place: usize,
    /// The cost of the arc to it.
    pub leg: i64,
    /// The arrivals with which the rest of the route keeps its windows.
    pub earliest: i64,
    pub latest: i64,
}

#[derive(Clone, Default)]
pub(super) struct Route {
    /// The first and the last are at the depot.
    pub visits: Vec<Visit>,
    /// The sum of the demands.
    pub load: i64,
    cost: i64,
    /// The number of rules that it breaks, each of which is in its cost.
    faults: usize,
}

impl Route {
    pub(super) fn len(&self) -> usize {
        self.visits.len() - 2
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn stops(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.visits[1..=self.len()].iter().map(|visit| visit.place)
    }

    /// Works out everything from the places.
    fn refresh(&mut self, instance: &Instance) {
        let limits = &instance.limits;
        let mut before = DEPOT;
        (self.load, self.cost, self.faults) = (0, 0, 0);
        for visit in &mut self.visits[1..] {
            visit.leg = instance.costs.get(before, visit.place);
            self.load += limits.demands[visit.place];
            self.cost += visit.leg;
            self.faults += usize::from(visit.leg > FORBIDDEN / 2);
            before = visit.place;
        }
        // Without the triangle inequality, even a removal can make a route late.
        if !self.schedule(instance) || self.load > limits.capacity {
            (self.cost, self.faults) = (self.cost + FORBIDDEN, self.faults + 1);
        }
    }

    /// Works out the arrivals, and returns whether they keep the windows.
    fn schedule(&mut self, instance: &Instance) -> bool {
        let Some(timing) = &instance.limits.timing else { return true };
        let (last, visits) = (self.visits.len() - 1, &mut self.visits[..]);
        (visits[0].earliest, visits[last].latest) = timing.windows[DEPOT];
        for rank in 1..=last {
            let (before, place) = (visits[rank - 1], visits[rank].place);
            let arrival = before.earliest + timing.durations.get(before.place, place);
            visits[rank].earliest = arrival.max(timing.windows[place].0);
        }
        for rank in (0..last).rev() {
            let (place, after) = (visits[rank].place, visits[rank + 1]);
            let start = after.latest - timing.durations.get(place, after.place);
            visits[rank].latest = start.min(timing.windows[place].1);
        }
        last == 1 || visits.iter().all(|visit| visit.earliest <= visit.latest)
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    /// Some may be empty. One is, if the fleet has a vehicle to spare.
    pub routes: Vec<Route>,
    route_of: Vec<usize>,
    /// The stops that are on no route, in no order.
    pub absent: Vec<usize>,
    /// The cost of the routes, and of skipping the absent stops.
    cost: i64,
    /// The number of routes that are not empty.
    pub used: usize,
    /// The routes that have changed since this was last equal to its copy.
    changed: Vec<usize>,
    /// The visits that have been read or written since this was last taken.
    pub steps: u64,
}

impl Plan {
    pub(super) fn new(instance: &Instance, routes: &[Vec<usize>]) -> Self {
        let mut plan = Self {
            routes: Vec::new(),
            route_of: vec![NOWHERE; instance.places()],
            absent: instance.stops().collect(),
            cost: instance.stops().map(|stop| instance.skipping_cost(stop)).sum(),
            used: 0,
            changed: Vec::new(),
            steps: 0,
        };
        plan.add_route(instance);
        for (number, stops) in routes.iter().enumerate().take(instance.limits.vehicles.1) {
            stops.iter().for_each(|&stop| plan.enter(instance, stop, number));
            let visits = stops.iter().map(|&place| Visit { place, ..Visit::default() });
            plan.change(instance, number, |route| drop(route.splice(1..1, visits)));
        }
        plan
    }

    pub(super) fn to_routes(&self) -> Vec<Vec<usize>> {
        let used = self.routes.iter().filter(|route| !route.is_empty());
        used.map(|route| route.stops().collect()).collect()
    }

    pub(super) fn cost(&self, instance: &Instance) -> i64 {
        self.cost + FORBIDDEN * instance.limits.vehicles.0.saturating_sub(self.used) as i64
    }

    /// Whether it breaks no rule of the instance.
    pub(super) fn is_valid(&self, instance: &Instance) -> bool {
        self.routes.iter().all(|route| route.faults == 0)
            && self.missing(instance).next().is_none()
            && (instance.limits.vehicles.0..=instance.limits.vehicles.1).contains(&self.used)
    }

    /// The absent stops that may not be skipped.
    pub(super) fn missing(&self, instance: &Instance) -> impl Iterator<Item = usize> {
        self.absent.iter().copied().filter(|&stop| instance.is_required(stop))
    }

    #[inline]
    pub(super) fn route_of(&self, stop: usize) -> Option<usize> {
        Some(self.route_of[stop]).filter(|&number| number != NOWHERE)
    }

    /// The number of the route of `stop`, and its place among the visits.
    pub(super) fn find(&self, stop: usize) -> Option<(usize, usize)> {
        let number = self.route_of(stop)?;
        Some((number, self.routes[number].visits.iter().position(|visit| visit.place == stop)?))
    }

    /// Puts the absent `stop` before the visit at `rank`.
    pub(super) fn insert(&mut self, instance: &Instance, stop: usize, number: usize, rank: usize) {
        self.enter(instance, stop, number);
        let visit = Visit { place: stop, ..Visit::default() };
        self.change(instance, number, |visits| visits.insert(rank, visit));
    }

    /// Takes off a route the stops for which `is_removed` holds, given their ranks and places.
    pub(super) fn remove(
        &mut self,
        instance: &Instance,
        number: usize,
        is_removed: impl Fn(usize, usize) -> bool,
    ) {
        let first = self.absent.len();
        let ranked = (1..).zip(self.routes[number].stops());
        self.absent.extend(ranked.filter(|&(rank, stop)| is_removed(rank, stop)).map(|at| at.1));
        for &stop in &self.absent[first..] {
            self.route_of[stop] = NOWHERE;
            self.cost += instance.skipping_cost(stop);
        }
        let (route, route_of) = (&mut self.routes[number], &self.route_of);
        let was_used = !route.is_empty();
        route.visits.retain(|visit| visit.place == DEPOT || route_of[visit.place] != NOWHERE);
        self.refresh(instance, number, was_used);
    }

    pub(super) fn remove_stop(&mut self, instance: &Instance, stop: usize) {
        if let Some(number) = self.route_of(stop) {
            self.remove(instance, number, |_, place| place == stop);
        }
    }

    /// Rearranges the stops within a route.
    pub(super) fn change(
        &mut self,
        instance: &Instance,
        number: usize,
        rearrange: impl FnOnce(&mut Vec<Visit>),
    ) {
        let was_used = !self.routes[number].is_empty();
        rearrange(&mut self.routes[number].visits);
        self.refresh(instance, number, was_used);
    }

    /// Exchanges the ends of two routes, from the given ranks on.
    pub(super) fn exchange_tails(&mut self, instance: &Instance, cuts: [(usize, usize); 2]) {
        let [a, b] = cuts.map(|(number, rank)| self.routes[number].visits[rank..].to_vec());
        for ((number, rank), tail) in cuts.into_iter().zip([b, a]) {
            tail[..tail.len() - 1].iter().for_each(|visit| self.route_of[visit.place] = number);
            self.change(instance, number, |visits| drop(visits.splice(rank.., tail)));
        }
    }

    /// Makes `copy` equal to this, if `keeps` the changes, and else this equal to `copy`.
    pub(super) fn settle(&mut self, instance: &Instance, copy: &mut Self, keeps: bool) {
        while copy.routes.len() < self.routes.len() {
            copy.add_route(instance);
        }
        let mut changed = std::mem::take(&mut self.changed);
        let (source, target) = if keeps { (&*self, copy) } else { (&*copy, &mut *self) };
        for number in changed.drain(..) {
            let (from, to) = (&source.routes[number], &mut target.routes[number]);
            to.visits.clone_from(&from.visits);
            (to.load, to.cost, to.faults) = (from.load, from.cost, from.faults);
            from.stops().for_each(|stop| target.route_of[stop] = number);
        }
        target.absent.clone_from(&source.absent);
        source.absent.iter().for_each(|&stop| target.route_of[stop] = NOWHERE);
        (target.cost, target.used) = (source.cost, source.used);
        self.changed = changed;
    }

    fn enter(&mut self, instance: &Instance, stop: usize, number: usize) {
        let place = self.absent.iter().rposition(|&other| other == stop);
        self.absent.swap_remove(place.expect("only an absent stop is inserted"));
        self.route_of[stop] = number;
        self.cost -= instance.skipping_cost(stop);
    }

    fn refresh(&mut self, instance: &Instance, number: usize, was_used: bool) {
        let route = &mut self.routes[number];
        self.cost -= route.cost;
        route.refresh(instance);
        self.cost += route.cost;
        self.used = self.used + usize::from(!route.is_empty()) - usize::from(was_used);
        self.steps +=
            route.visits.len() as u64 * if instance.limits.timing.is_some() { 6 } else { 2 };
        if !self.changed.contains(&number) {
            self.changed.push(number);
        }
        if self.used == self.routes.len() && self.used < instance.limits.vehicles.1 {
            self.add_route(instance);
        }
    }

    fn add_route(&mut self, instance: &Instance) {
        let mut route = Route { visits: vec![Visit::default(); 2], ..Route::default() };
        route.refresh(instance);
        self.cost += route.cost;
        self.routes.push(route);
    }
}
