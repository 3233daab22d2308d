//! The paths that the fixed successors form, none of which may close to a cycle.

use std::sync::Arc;

use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View, Why};
use crate::model::{DEPOT, Routing};
use crate::propagators::Builder;

pub(super) fn install(builder: &mut Builder, routing: &Arc<Routing<View>>) -> Outcome {
    builder.add(NoCycle { routing: Arc::clone(routing), paths: Paths::default() })
}

/// The paths at one moment. A stop that no fixed arc joins to another is a path by itself.
#[derive(Clone, Default)]
pub(super) struct Paths {
    /// The stops, path by path. Those on a cycle are missing.
    stops: Vec<usize>,
    /// Where each path ends in `stops`.
    ends: Vec<usize>,
    /// Scratch: for each stop, the stop that is fixed to come before it, or else the depot.
    previous: Vec<usize>,
}

impl Paths {
    /// Finds the paths, given the value of each successor that is fixed.
    pub(super) fn find(&mut self, next: &[View], value: impl Fn(View) -> Option<i64>) {
        let after = |stop: usize| value(next[stop]).map_or(DEPOT, |place| place as usize);
        self.previous.clear();
        self.previous.resize(next.len(), DEPOT);
        for stop in (DEPOT + 1..next.len()).filter(|&stop| after(stop) != stop) {
            self.previous[after(stop)] = stop;
        }
        self.stops.clear();
        self.ends.clear();
        for mut stop in (DEPOT + 1..next.len()).filter(|&stop| self.previous[stop] == DEPOT) {
            self.stops.push(stop);
            // Of two arcs into one stop, only one is followed. Another propagator refutes them.
            while after(stop) != DEPOT && self.previous[after(stop)] == stop {
                stop = after(stop);
                self.stops.push(stop);
            }
            self.ends.push(self.stops.len());
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, number: usize) -> &[usize] {
        &self.stops[number.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[number]]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[usize]> {
        (0..self.len()).map(|number| self.get(number))
    }

    /// A stop that is on no path, if there is one.
    fn stray(&self) -> Option<usize> {
        if self.stops.len() + 1 == self.previous.len() {
            return None;
        }
        let on_path: fixedbitset::FixedBitSet = self.stops.iter().copied().collect();
        (DEPOT + 1..self.previous.len()).find(|&stop| !on_path.contains(stop))
    }
}

/// The first and the last stop of a path.
pub(super) fn ends(path: &[usize]) -> (usize, usize) {
    (path[0], path[path.len() - 1])
}

/// Cites the arcs within `path`.
pub(super) fn cite(next: &[View], path: &[usize], why: &mut Why) {
    why.cite_all(path.windows(2).map(|arc| next[arc[0]].is(arc[1] as i64)));
}

#[derive(Clone)]
struct NoCycle {
    routing: Arc<Routing<View>>,
    paths: Paths,
}

impl Propagator for NoCycle {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_fixed(&self.routing.next);
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let next = &self.routing.next;
        self.paths.find(next, |view| state.value(view));
        if let Some(start) = self.paths.stray() {
            let before = |&stop: &usize| Some(self.paths.previous[stop]).filter(|&at| at != start);
            let cycle = std::iter::successors(Some(start), before);
            return state.fail(|why| cycle.for_each(|stop| why.cite_value(next[stop])));
        }
        for path in self.paths.iter().filter(|path| path.len() > 1) {
            let (head, tail) = ends(path);
            state.remove(next[tail], head as i64, |why| cite(next, path, why))?;
        }
        Ok(Progress::Pruned)
    }
}
