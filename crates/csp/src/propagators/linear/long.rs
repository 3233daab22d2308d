//! `guard -> sum <= bound` over many terms.
//!
//! The engine keeps the slack (the bound less the least sum) up to date, and wakes the propagator
//! only when that falls below the greatest reach of a term, so most changes cost one subtraction.

use std::cmp::Reverse;
use std::sync::Arc;

use super::term::{self, Term};
use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Cell, Outcome, State, Why};
use crate::propagators::Builder;

/// The threshold until the first run has added up the sum.
const UNKNOWN: i64 = i64::MAX;

pub(super) fn install(builder: &mut Builder, guard: Atom, terms: Vec<Term>, bound: i64) -> Outcome {
    let mut terms: Vec<_> =
        terms.into_iter().map(|term| (term, term.reach(&builder.state))).collect();
    terms.sort_by_key(|&(_, reach)| Reverse(reach));
    let slack = builder.state.cells.add([0, UNKNOWN, 0]);
    builder.add(Long { guard, terms: terms.into(), bound, slack })
}

#[derive(Clone)]
struct Long {
    guard: Atom,
    /// The terms with their initial reaches, the greatest reach first.
    terms: Arc<[(Term, i64)]>,
    bound: i64,
    /// The slack. The next cells hold the threshold for waking, and the number of leading terms
    /// that are fixed.
    slack: Cell,
}

impl Propagator for Long {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_true(self.guard);
        self.terms
            .iter()
            .for_each(|(term, _)| subscriber.tally(term.side, term.weight, self.slack));
        // A run mostly ends after the first few terms.
        subscriber.costs(8 + self.terms.len() / 16);
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (threshold, fixed) = (self.slack.nth(1), self.slack.nth(2));
        if state.cells.get(threshold) == UNKNOWN {
            let least: i64 = self.terms.iter().map(|(term, _)| term.least(state)).sum();
            state.cells.set(self.slack, self.bound - least);
            state.cells.set(threshold, 0);
        }
        let slack = state.cells.get(self.slack);
        if slack < 0 {
            state.enforce(!self.guard, |why| why.later(self.terms.len()))?;
            return Ok(Progress::Entailed);
        }
        if !state.holds(self.guard) {
            return Ok(Progress::Stable);
        }
        let (mut first_open, mut greatest_reach) = (state.cells.get(fixed) as usize, 0);
        for (place, &(term, first_reach)) in self.terms.iter().enumerate().skip(first_open) {
            if first_reach <= slack {
                greatest_reach = greatest_reach.max(first_reach);
                break;
            }
            if term.reach(state) > slack {
                term.limit(state, slack, place)?;
            }
            greatest_reach = greatest_reach.max(term.reach(state));
            first_open += usize::from(greatest_reach == 0);
        }
        state.cells.update(threshold, greatest_reach);
        state.cells.update(fixed, first_open as i64);
        Ok(Progress::Pruned)
    }

    fn linearise(&self, rows: &mut Inequalities) {
        term::linearise(self.terms.iter().map(|term| term.0), self.bound, self.guard, rows);
    }

    fn reason_cost(&self) -> Option<u32> {
        Some(2 * self.terms.len() as u32)
    }

    fn explain(&mut self, place: usize, atom: Atom, why: &mut Why) {
        let terms = self.terms.iter().map(|&(term, _)| term);
        term::explain(terms, self.bound, self.guard, (place, atom), why);
    }
}
