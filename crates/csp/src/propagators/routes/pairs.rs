//! Pairs of stops share a route, and a shipment is picked up before it is delivered.

use std::sync::Arc;

use super::paths::{self, Paths};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View, Why};
use crate::model::{DEPOT, Pair, Routing};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, routing: &Arc<Routing<View>>) -> Outcome {
    if routing.fleet.pairs.is_empty() {
        return Ok(());
    }
    for pair in &routing.fleet.pairs {
        let [a, b] = pair.stops.map(|stop| routing.arc(stop, stop));
        builder.equivalence(a, b)?;
    }
    let (paths, visits, changes) = Default::default();
    builder.add(Pairs { routing: Arc::clone(routing), paths, visits, changes })
}

#[derive(Clone)]
struct Pairs {
    routing: Arc<Routing<View>>,
    /// Scratch: the paths, and for each stop the number of its path and its rank there.
    paths: Paths,
    visits: Vec<Option<(usize, usize)>>,
    /// Scratch: for each stop, what is on board for it when its path begins, and
    /// how the load changes there.
    changes: Vec<(i64, i64)>,
}

impl Pairs {
    /// Propagates that the path `late` follows `early` on one route, wherever `premise` holds.
    fn order(&self, state: &mut State, [early, late]: [&[usize]; 2], premise: Atom) -> Outcome {
        let routing = &*self.routing;
        let ((early_head, early_tail), (late_head, late_tail)) =
            (paths::ends(early), paths::ends(late));
        let arcs = [(early_tail, DEPOT), (DEPOT, late_head), (late_tail, early_head)];
        state.enforce_all(arcs.map(|(from, to)| !routing.arc(from, to)), |why| {
            why.cite(premise);
            [early, late].iter().for_each(|path| paths::cite(&routing.next, path, why));
        })
    }

    fn join(&self, state: &mut State, Pair { stops, shipment }: Pair) -> Outcome {
        let routing = &*self.routing;
        // A stop without a path is on a cycle, which another propagator refutes.
        let [Some(from), Some(to)] = stops.map(|stop| self.visits[stop]) else { return Ok(()) };
        let [a, b] = [from.0, to.0].map(|number| self.paths.get(number));
        if from.0 == to.0 {
            let backwards = |why: &mut Why| paths::cite(&routing.next, &a[to.1..=from.1], why);
            return if shipment.is_some() && from > to { state.fail(backwards) } else { Ok(()) };
        }
        if shipment.is_some() {
            return self.order(state, [a, b], Atom::TRUE);
        }
        for [early, late] in [[a, b], [b, a]] {
            let premises = [routing.arc(DEPOT, early[0]), routing.arc(paths::ends(late).1, DEPOT)];
            if let Some(premise) = premises.into_iter().find(|&premise| state.holds(premise)) {
                self.order(state, [early, late], premise)?;
            }
        }
        Ok(())
    }

    /// Fails if a path is overloaded by its own stops. The pairs within a path must be in order.
    fn check_loads(&mut self, state: &mut State) -> Outcome {
        let Routing { next, fleet, .. } = &*self.routing;
        self.changes.clear();
        self.changes.extend(fleet.demands.iter().map(|&demand| (demand, -demand)));
        for &Pair { stops: [from, to], shipment } in &fleet.pairs {
            let (amount, path_of) = (shipment.unwrap_or(0), |at: usize| Some(self.visits[at]?.0));
            self.changes[from].1 += amount;
            self.changes[to].1 -= amount;
            self.changes[to].0 += if path_of(from) == path_of(to) { 0 } else { amount };
        }
        for path in self.paths.iter().filter(|path| path.len() > 1) {
            let mut load: i64 = path.iter().map(|&stop| self.changes[stop].0).sum();
            let mut peak = load;
            for &stop in path {
                load += self.changes[stop].1;
                peak = peak.max(load);
            }
            if peak > fleet.capacity {
                return state.fail(|why| paths::cite(next, path, why));
            }
        }
        Ok(())
    }
}

impl Propagator for Pairs {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        let Routing { next, is_first, fleet, .. } = &*self.routing;
        subscriber.on_fixed(next.iter().chain(is_first));
        subscriber.costs(4 * (next.len() + fleet.pairs.len()));
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Routing { next, fleet, .. } = &*self.routing;
        self.paths.find(next, |view| state.value(view));
        self.visits.clear();
        self.visits.resize(next.len(), None);
        for (number, path) in self.paths.iter().enumerate() {
            for (rank, &stop) in path.iter().enumerate() {
                self.visits[stop] = Some((number, rank));
            }
        }
        fleet.pairs.iter().try_for_each(|&pair| self.join(state, pair))?;
        self.check_loads(state).map(|()| Progress::Pruned)
    }
}
