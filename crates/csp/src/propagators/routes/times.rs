//! A vehicle reaches each place no sooner than it can come from the one before.

use std::sync::Arc;

use super::paths::{self, Paths};
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Cell, Outcome, State, View};
use crate::model::{DEPOT, Routing};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, routing: &Arc<Routing<View>>) -> Outcome {
    let (fleet, arrivals) = (&routing.fleet, &routing.arrivals);
    let Some(windows) = &fleet.windows else { return Ok(()) };
    let (open, close) = windows[DEPOT];
    let earliest = reach(fleet.places(), open, |from, to, time| {
        (time + fleet.duration(from, to)).max(windows[to].0)
    });
    let latest = reach(fleet.places(), -close, |to, from, time| {
        (time + fleet.duration(from, to)).max(-windows[from].1)
    });
    for stop in fleet.stops() {
        builder.clause([routing.arc(stop, stop), arrivals[stop].at_least(earliest[stop])])?;
        builder.clause([routing.arc(stop, stop), arrivals[stop].at_most(-latest[stop])])?;
        let (out, back) = (fleet.duration(DEPOT, stop), fleet.duration(stop, DEPOT));
        builder.clause([!routing.arc(DEPOT, stop), arrivals[stop].at_least(open + out)])?;
        builder.clause([!routing.arc(stop, DEPOT), arrivals[stop].at_most(close - back)])?;
        builder.clause([!routing.arc(stop, stop), arrivals[stop].at_most(windows[stop].0)])?;
    }
    let seen = builder.state.cells.add(arrivals.iter().flat_map(|_| [i64::MIN, i64::MAX]));
    builder.add(Times { routing: Arc::clone(routing), seen, paths: Paths::default() })
}

/// The soonest time at each place, from the `start` at the depot, by Dijkstra's method. A detour may be quicker than an
/// arc, and without these bounds, a stop that no vehicle reaches in time is noticed only when all its arcs were tried.
fn reach(places: usize, start: i64, arrival: impl Fn(usize, usize, i64) -> i64) -> Vec<i64> {
    let (mut times, mut open) = (vec![i64::MAX; places], Vec::from_iter(0..places));
    times[DEPOT] = start;
    while let Some(nearest) = (0..open.len()).min_by_key(|&place| times[open[place]]) {
        let from = open.swap_remove(nearest);
        open.iter().for_each(|&to| times[to] = times[to].min(arrival(from, to, times[from])));
    }
    times
}

#[derive(Clone)]
struct Times {
    routing: Arc<Routing<View>>,
    /// For each stop, the bounds of its arrival when the arcs out of it and into it were filtered.
    seen: Cell,
    paths: Paths,
}

impl Times {
    /// Pushes the earliest arrivals forward along `path`, and the latest ones back.
    fn push(&self, state: &mut State, path: &[usize]) -> Outcome {
        let Routing { arrivals, fleet, .. } = &*self.routing;
        let forward = path.windows(2).map(|arc| (arc, arrivals[arc[0]], arrivals[arc[1]]));
        let backward = forward.clone().rev().map(|(arc, early, late)| (arc, -late, -early));
        for (arc, early, late) in forward.chain(backward) {
            state.set_min(late, state.min(early) + fleet.duration(arc[0], arc[1]), |why| {
                why.cite(self.routing.arc(arc[0], arc[1]));
                why.cite_min(early);
            })?;
        }
        Ok(())
    }

    /// Removes the arc between two stops if it would be too late.
    fn filter(&self, state: &mut State, from: usize, to: usize) -> Outcome {
        let Routing { next, arrivals, fleet, .. } = &*self.routing;
        let latest_start = state.max(arrivals[to]) - fleet.duration(from, to);
        if from == to || state.min(arrivals[from]) <= latest_start {
            return Ok(());
        }
        state.remove(next[from], to as i64, |why| {
            why.cite(arrivals[from].at_least(latest_start + 1));
            why.cite_max(arrivals[to]);
        })
    }
}

impl Propagator for Times {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_fixed(&self.routing.next);
        subscriber.on_bounds(&self.routing.arrivals);
        subscriber.costs(6 * self.routing.next.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let Routing { next, arrivals, .. } = &*self.routing;
        self.paths.find(next, |view| state.value(view));
        self.paths.iter().try_for_each(|path| self.push(state, path))?;
        for (head, tail) in self.paths.iter().map(paths::ends) {
            let (earliest, latest) = (state.min(arrivals[tail]), state.max(arrivals[head]));
            let (seen_earliest, seen_latest) =
                (self.seen.nth(2 * tail), self.seen.nth(2 * head + 1));
            if state.cells.get(seen_earliest) < earliest && !state.is_fixed(next[tail]) {
                state.watchdog.poll(self.paths.len())?;
                self.paths.iter().try_for_each(|other| self.filter(state, tail, other[0]))?;
                state.cells.set(seen_earliest, earliest);
            }
            if state.cells.get(seen_latest) > latest {
                state.watchdog.poll(self.paths.len())?;
                let mut tails = self.paths.iter().map(|other| paths::ends(other).1);
                tails.try_for_each(|from| {
                    if state.is_fixed(next[from]) { Ok(()) } else { self.filter(state, from, head) }
                })?;
                state.cells.set(seen_latest, latest);
            }
        }
        Ok(Progress::Pruned)
    }
}
