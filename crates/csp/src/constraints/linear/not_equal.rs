//! `guard -> sum != bound`, which can prune only when one term is left.

use smallvec::SmallVec;

use super::term::Term;
use crate::propagate::{Filter, Priority, Progress, Wiring};
use crate::store::{Atom, Outcome, State, View, Why};

#[derive(Clone)]
pub(super) struct NotEqual {
    guard: Atom,
    terms: SmallVec<[Term; 2]>,
    bound: i64,
}

impl NotEqual {
    pub(super) fn new(guard: Atom, terms: &[Term], bound: i64) -> Self {
        Self { guard, terms: terms.into(), bound }
    }

    fn cite_values(&self, except: Option<View>, why: &mut Why) {
        let others = self.terms.iter().map(|term| term.view()).filter(|&view| Some(view) != except);
        others.for_each(|view| why.cite_value(view));
    }
}

impl Filter for NotEqual {
    fn wire(&self, wiring: &mut Wiring) -> Priority {
        wiring.on_true(self.guard);
        self.terms.iter().for_each(|term| wiring.on_fixed([&term.view()]));
        if self.terms.len() <= 3 { Priority::Constant } else { Priority::Linear }
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let (mut rest, mut open) = (self.bound, None);
        for term in &self.terms {
            if state.is_fixed(term.view()) {
                rest -= term.least(state);
            } else if open.replace(term.view()).is_some() {
                return Ok(Progress::Stable);
            }
        }
        match open {
            None if rest == 0 => state.enforce(!self.guard, |why| self.cite_values(None, why))?,
            Some(last) if state.holds(self.guard) => state.remove(last, rest, |why| {
                why.cite(self.guard);
                self.cite_values(open, why);
            })?,
            Some(last) if state.contains(last, rest) => return Ok(Progress::Stable),
            _ => {}
        }
        Ok(Progress::Entailed)
    }
}
