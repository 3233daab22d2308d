//! Tasks that share a machine or a resource.

pub(crate) mod cumulative;
pub(crate) mod disjunctive;
mod theta_tree;

use crate::engine::store::{Atom, State, Var, View, Why};

/// A duration or a demand. A task is absent where one of them is 0.
#[derive(Clone, Copy)]
struct Amount {
    view: View,
    /// The least positive value that the view had when the task was loaded.
    least: i64,
}

impl Amount {
    fn new(state: &State, view: View) -> Option<Self> {
        Some(Self { view, least: state.next_value(view, 1)? })
    }

    #[inline]
    fn is_positive(self) -> Atom {
        self.view.at_least(1)
    }

    /// The least that the amount is, if the task is present.
    #[inline]
    fn if_present(self, state: &State) -> i64 {
        self.least.max(state.min(self.view))
    }

    /// Cites that the amount is `value` or more, unless it may be 0. The least needs no reason then.
    #[inline]
    fn cite(self, value: i64, why: &mut Why) {
        if self.view.var() != Var::ZERO && why.min(self.view) > 0 {
            why.cite(self.view.at_least(value));
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Task {
    /// Its place among the operands of its constraint.
    number: usize,
    start: View,
    duration: Amount,
    demand: Amount,
}

impl Task {
    #[inline]
    fn is_present(&self, state: &State) -> bool {
        state.min(self.duration.view) > 0 && state.min(self.demand.view) > 0
    }

    #[inline]
    fn is_absent(&self, state: &State) -> bool {
        state.max(self.duration.view) <= 0 || state.max(self.demand.view) <= 0
    }

    /// The atom that makes an optional task absent, unless there are two ways to do that.
    fn absence(&self, state: &State) -> Option<Atom> {
        let [lasts, demands] = [self.duration, self.demand].map(Amount::is_positive);
        match (state.holds(lasts), state.holds(demands)) {
            (true, _) => Some(!demands),
            (_, true) => Some(!lasts),
            _ => (lasts == demands).then_some(!lasts),
        }
    }
}

/// The tasks that can take up room. Without `demands`, each demands 1.
pub(crate) fn tasks(
    state: &State,
    starts: &[View],
    durations: &[View],
    demands: &[View],
) -> Vec<Task> {
    let task = |number: usize| {
        let demand = demands.get(number).copied().unwrap_or(View::constant(1));
        Some(Task {
            number,
            start: starts[number],
            duration: Amount::new(state, durations[number])?,
            demand: Amount::new(state, demand)?,
        })
    };
    (0..starts.len()).filter_map(task).collect()
}
