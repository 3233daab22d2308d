//! The demands of a route fit into its vehicle.

use std::sync::Arc;

use super::paths::{self, Paths};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why};
use crate::model::{Routing, div_ceil};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, routing: &Arc<Routing<View>>) -> Outcome {
    let fleet = &routing.fleet;
    for stop in fleet.stops().filter(|&stop| fleet.demands[stop] > fleet.capacity) {
        builder.enforce(routing.arc(stop, stop))?;
    }
    let is_required = |&stop: &usize| builder.state.holds(!routing.arc(stop, stop));
    let required = fleet.stops().filter(is_required).map(|stop| fleet.demands[stop]);
    if let Some(load) = required.reduce(|load, demand| load + demand) {
        let fewest = div_ceil(load.into(), fleet.capacity.max(1).into()).max(1);
        builder.enforce(routing.used.at_least(fewest as i64))?;
    }
    if fleet.stops().map(|stop| fleet.demands[stop]).sum::<i64>() <= fleet.capacity {
        return Ok(());
    }
    let seen = builder.state.cells.add(routing.next.iter().map(|_| 0));
    let (paths, loads) = Default::default();
    builder.add(Loads { routing: Arc::clone(routing), seen, paths, loads })
}

#[derive(Clone)]
struct Loads {
    routing: Arc<Routing<View>>,
    /// For each stop, the load plus the length of the path that began with it, when that was last filtered.
    seen: Cell,
    /// Scratch: the paths, and the load of each.
    paths: Paths,
    loads: Vec<i64>,
}

impl Propagator for Loads {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_fixed(&self.routing.next);
        subscriber.costs(3 * self.routing.next.len());
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Routing { next, fleet, .. } = &*self.routing;
        self.paths.find(next, |view| state.value(view));
        self.loads.clear();
        let load_of = |path: &[usize]| path.iter().map(|&stop| fleet.demands[stop]).sum::<i64>();
        self.loads.extend(self.paths.iter().map(load_of));
        for (path, &load) in self.paths.iter().zip(&self.loads) {
            if load > fleet.capacity && path.len() > 1 {
                return state.fail(|why| paths::cite(next, path, why));
            }
            // A path that has gained only stops without a demand has a new end.
            let ((head, tail), signature) = (paths::ends(path), load + path.len() as i64);
            if state.cells.get(self.seen.nth(head)) == signature {
                continue;
            }
            state.watchdog.poll(self.paths.len())?;
            for (other, other_load) in self.paths.iter().zip(&self.loads) {
                if load + other_load > fleet.capacity && other[0] != head {
                    for (from, to) in [(tail, other[0]), (paths::ends(other).1, head)] {
                        let (hint, is_open) = (from * next.len() + to, !state.is_fixed(next[from]));
                        state.remove(next[from], to as i64, |why| why.later(hint))?;
                        // A reason is worked out from the paths of its moment, which these no longer are.
                        if is_open && state.is_fixed(next[from]) {
                            return Ok(Progress::Pruned);
                        }
                    }
                }
            }
            state.cells.set(self.seen.nth(head), signature);
        }
        Ok(Progress::Pruned)
    }

    /// Cites the path that ends before the removed arc, and the one that begins after it.
    fn explain(&mut self, hint: usize, _: Atom, why: &mut Why) {
        let next = &self.routing.next;
        let (from, to) = (hint / next.len(), hint % next.len());
        self.paths.find(next, |view| Some(why.min(view)).filter(|&min| min == why.max(view)));
        for path in self.paths.iter().filter(|path| path.contains(&from) || path.contains(&to)) {
            paths::cite(next, path, why);
        }
    }
}
