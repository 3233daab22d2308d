//! `guard -> x == y`. Without a guard, presolve has mostly made one a view of the other instead.

use crate::engine::propagate::{Inequalities, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, View};
use crate::propagators::sets::{keep_common, refute_if_disjoint};

#[derive(Clone)]
pub(super) struct Equal {
    pub guard: Atom,
    pub pair: [View; 2],
}

impl Propagator for Equal {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.on_true(self.guard);
        subscriber.on_domain(&self.pair);
        Priority::Constant
    }

    fn linearise(&self, rows: &mut Inequalities) {
        rows.equate(&[self.guard], self.pair[0], self.pair[1]);
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let [x, y] = self.pair;
        match state.truth(self.guard) {
            Some(false) => Ok(Progress::Entailed),
            Some(true) => keep_common(state, x, y, |why| why.cite(self.guard)),
            None if refute_if_disjoint(state, x, y, self.guard)? => Ok(Progress::Entailed),
            None => Ok(Progress::Stable),
        }
    }
}
