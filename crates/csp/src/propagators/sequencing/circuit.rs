//! One round trip through all nodes, or through some.
//!
//! The fixed successors form paths, and a path may not be closed while a node outside it must be
//! visited (Caseau and Laburthe, 1997). The ends of the paths are kept, so a run reads only the
//! successors that were open at the last one.

use std::sync::Arc;

use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, View, Why};
use crate::propagators::{Builder, all_different};

pub(crate) fn install(builder: &mut Builder, successors: &[View], may_skip: bool) -> Outcome {
    all_different::install(builder, successors)?;
    let (nodes, cells) = (0..successors.len() as i64, &mut builder.state.cells);
    let propagator = NoShortCycle {
        successors: successors.into(),
        may_skip,
        nodes: (0..successors.len()).collect(),
        linked: cells.add([0]),
        skipped: cells.add([0]),
        other_ends: cells.add(nodes.clone()),
        lengths: cells.add(nodes.map(|_| 1)),
    };
    builder.add(propagator)
}

#[derive(Clone)]
struct NoShortCycle {
    successors: Arc<[View]>,
    may_skip: bool,
    /// The first `linked` nodes have been joined to their successors, and each other ends a path.
    /// Backtracking need not restore the order.
    nodes: Vec<usize>,
    linked: Cell,
    /// How many of the linked nodes are their own successors.
    skipped: Cell,
    /// For the first and for the last node of each path, the other one.
    other_ends: Cell,
    /// For the first node of each path, the number of its nodes. It is 0 for any other node.
    lengths: Cell,
}

impl NoShortCycle {
    fn other_end(&self, state: &State, node: usize) -> usize {
        state.cells.get(self.other_ends.nth(node)) as usize
    }

    fn length(&self, state: &State, first: usize) -> usize {
        state.cells.get(self.lengths.nth(first)) as usize
    }

    fn skip(&self, node: usize) -> Atom {
        self.successors[node].is(node as i64)
    }

    /// Joins the path that ends at `from` to another that begins at `to`.
    fn join(&self, state: &mut State, from: usize, to: usize) {
        let (first, last) = (self.other_end(state, from), self.other_end(state, to));
        let length = self.length(state, first) + self.length(state, to);
        state.cells.set(self.other_ends.nth(first), last as i64);
        state.cells.set(self.other_ends.nth(last), first as i64);
        state.cells.set(self.lengths.nth(first), length as i64);
    }

    /// Skips every node but the `length` on the cycle through `first`.
    fn skip_others(&self, state: &mut State, first: usize, length: usize) -> Outcome {
        if length == self.nodes.len() {
            return Ok(());
        }
        let (mut is_outside, mut node) = (vec![true; self.nodes.len()], first);
        while std::mem::take(&mut is_outside[node]) {
            node = state.min(self.successors[node]) as usize;
        }
        let nodes =
            |side| (0..self.nodes.len()).zip(&is_outside).filter(move |found| *found.1 == side);
        state.enforce_all(nodes(true).map(|(node, _)| self.skip(node)), |why| {
            nodes(false).for_each(|(node, _)| why.cite_value(self.successors[node]));
        })
    }

    /// Keeps each path that ends at one of `lasts` open, if it lacks a node that must be visited.
    fn keep_open(&self, state: &mut State, lasts: &[usize]) -> Outcome {
        let is_optional = |state: &State, node| self.may_skip && !state.holds(!self.skip(node));
        let optional = lasts.iter().filter(|&&node| is_optional(state, node)).count();
        let visited = self.nodes.len() - optional - state.cells.get(self.skipped) as usize;
        for &last in lasts {
            let first = self.other_end(state, last);
            if first != last
                && visited + usize::from(is_optional(state, last)) > self.length(state, first)
            {
                state.remove(self.successors[last], first as i64, |why| why.later(last))?;
            }
        }
        Ok(())
    }
}

impl Propagator for NoShortCycle {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        if self.may_skip {
            subscriber.on_domain(self.successors.iter());
        } else {
            subscriber.on_fixed(self.successors.iter());
        }
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let mut linked = state.cells.get(self.linked) as usize;
        let open = linked..self.nodes.len();
        for place in open {
            let from = self.nodes[place];
            let Some(to) = state.value(self.successors[from]).map(|to| to as usize) else {
                continue;
            };
            let length = self.length(state, to);
            if length == 0 {
                // Two nodes have one successor, which `all_different` is about to refute.
                state.cells.update(self.linked, linked as i64);
                return Ok(Progress::Stable);
            } else if from == to {
                state.cells.set(self.skipped, state.cells.get(self.skipped) + 1);
            } else if self.other_end(state, from) == to {
                return self.skip_others(state, to, length).map(|()| Progress::Entailed);
            } else {
                self.join(state, from, to);
            }
            state.cells.set(self.lengths.nth(to), 0);
            self.nodes.swap(place, linked);
            linked += 1;
        }
        state.cells.update(self.linked, linked as i64);
        self.keep_open(state, &self.nodes[linked..])?;
        Ok(Progress::Pruned)
    }

    /// Cites the path that ends at `last`, and the visit of a node outside it.
    fn explain(&mut self, last: usize, atom: Atom, why: &mut Why) {
        let mut is_outside = vec![true; self.nodes.len()];
        let mut node = self.successors[last].removed_by(atom) as usize;
        is_outside[last] = false;
        while std::mem::take(&mut is_outside[node]) {
            why.cite_value(self.successors[node]);
            node = why.min(self.successors[node]) as usize;
        }
        if self.may_skip {
            let visits =
                (0..self.nodes.len()).filter(|&node| is_outside[node]).map(|node| !self.skip(node));
            let earliest = visits.filter_map(|visit| Some((why.since(visit)?, visit))).min();
            why.cite(earliest.expect("a node outside the path had to be visited").1);
        }
    }

    fn reason_cost(&self) -> Option<u32> {
        Some(self.nodes.len() as u32)
    }
}
