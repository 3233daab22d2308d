//! The cost of the routes, as a sum with a variable for the arc out of each stop.
//!
//! Each stop is entered once, and the depot once for each route. So the cheapest arc into a place is
//! paid in any case, and the terms need only count what an arc costs beyond that: its reduced cost.

use std::sync::Arc;

use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why};
use crate::model::{DEPOT, Routing, Sense};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, routing: &Arc<Routing<View>>) -> Outcome {
    let fleet = &routing.fleet;
    let tolls = cheapest_entries(&builder.state, routing);
    let departure = |stop: usize| fleet.cost(DEPOT, stop) - tolls[stop];
    let least_departure = fleet.stops().map(departure).min().unwrap_or(0);
    let mut terms = vec![(-1, routing.cost), (tolls[DEPOT] + least_departure, routing.used)];
    for stop in fleet.stops() {
        let next = routing.next[stop];
        let reduced = |to: i64| (fleet.cost(stop, to as usize) - tolls[to as usize], to);
        let mut arcs: Vec<_> = builder.state.values(next).map(reduced).collect();
        arcs.sort_unstable();
        let cost = builder.new_var(arcs[0].0..=arcs[arcs.len() - 1].0);
        let ends = builder.state.cells.add([0, arcs.len() as i64]);
        let order = arcs.iter().map(|&(_, to)| to as u16).collect();
        let (routing, tolls) = (Arc::clone(routing), Arc::clone(&tolls));
        terms.extend([(1, cost), (departure(stop) - least_departure, routing.is_first[stop])]);
        builder.add(Leg { routing, tolls, stop, cost, order, ends })?;
    }
    let paid: i64 = tolls[fleet.stops()].iter().sum();
    builder.linear(Atom::TRUE, terms, Sense::Equal, (-paid).into())
}

/// For each place, the least cost of an arc into it.
fn cheapest_entries(state: &State, Routing { next, fleet, .. }: &Routing<View>) -> Arc<[i64]> {
    let mut tolls: Vec<i64> = (0..fleet.places()).map(|to| fleet.cost(DEPOT, to)).collect();
    tolls[DEPOT] = fleet.stops().map(|stop| fleet.cost(stop, DEPOT)).min().unwrap_or(0);
    for stop in fleet.stops() {
        for to in state.values(next[stop]).map(|to| to as usize) {
            tolls[to] = tolls[to].min(fleet.cost(stop, to));
        }
    }
    tolls.into()
}

/// The reduced cost of the arc out of one stop. Unlike a lookup, most runs take constant time.
#[derive(Clone)]
struct Leg {
    routing: Arc<Routing<View>>,
    tolls: Arc<[i64]>,
    stop: usize,
    cost: View,
    /// The places that may follow the stop, cheapest first.
    order: Arc<[u16]>,
    /// The start and the end of the part of `order` outside which no place is left.
    ends: Cell,
}

impl Leg {
    fn cost_to(&self, to: i64) -> i64 {
        self.routing.fleet.cost(self.stop, to as usize) - self.tolls[to as usize]
    }
}

impl Propagator for Leg {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_domain([&self.routing.next[self.stop]]);
        subscriber.on_bounds([&self.cost]);
        subscriber.costs(8);
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (next, cost) = (self.routing.next[self.stop], self.cost);
        let place = |rank: i64| i64::from(self.order[rank as usize]);
        let (mut start, mut end) = (state.cells.get(self.ends), state.cells.get(self.ends.nth(1)));
        while !state.is_fixed(next) && self.cost_to(place(end - 1)) > state.max(cost) {
            end -= 1;
            let affordable = cost.at_most(self.cost_to(place(end)) - 1);
            state.remove(next, place(end), |why| why.cite(affordable))?;
        }
        if let Some(to) = state.value(next) {
            state.set_min(cost, self.cost_to(to), |why| why.cite_value(next))?;
            state.set_max(cost, self.cost_to(to), |why| why.cite_value(next))?;
            return Ok(Progress::Entailed);
        }
        while !state.contains(next, place(start)) {
            start += 1;
        }
        state.cells.update(self.ends, start);
        state.cells.update(self.ends.nth(1), end);
        state.set_min(cost, self.cost_to(place(start)), |why| why.later(0))?;
        Ok(Progress::Stable)
    }

    fn explain(&mut self, _: usize, atom: Atom, why: &mut Why) {
        let (next, least) = (self.routing.next[self.stop], self.cost.least_by(atom));
        let places = self.order.iter().map(|&to| i64::from(to));
        why.cite_all(places.take_while(|&to| self.cost_to(to) < least).map(|to| next.is_not(to)));
    }
}
