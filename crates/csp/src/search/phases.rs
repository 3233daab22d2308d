//! The values that a free search steers towards: those of the best solution, or else those of the
//! longest recent branch without a conflict (Biere and Fleury, 2020). That is phase saving, kept from
//! being undone by every short branch.

use crate::store::{Atom, State, Test, Var, View};

#[derive(Clone, Debug, Default)]
pub(super) struct Phases {
    values: Vec<i64>,
    /// The entries of the log that `values` come from.
    longest: usize,
    /// Whether they are a solution, which only a better one replaces.
    is_solution: bool,
}

impl Phases {
    pub(super) fn new(state: &State) -> Self {
        Self { values: vec![0; state.var_count()], ..Self::default() }
    }

    /// Keeps what was known before the conflict's level, if no recent branch got as far.
    pub(super) fn note_conflict(&mut self, state: &State) {
        let entries = state.entries();
        let sound = entries.partition_point(|entry| (entry.level as usize) < state.level());
        if sound > self.longest && !self.is_solution {
            self.longest = sound;
            for var in entries[..sound].iter().map(|entry| entry.atom.var()) {
                self.values[var.index()] = nearest(state, var, self.values[var.index()]);
            }
        }
    }

    /// Lets a shorter branch take over, so that the search does not cling to a dead end.
    pub(super) fn release(&mut self) {
        self.longest = 0;
    }

    pub(super) fn note_solution(&mut self, state: &State) {
        self.is_solution = true;
        state.vars().for_each(|var| self.values[var.index()] = state.slot(var).min());
    }

    /// `atom` or its negation. If the wanted value is gone, trying another beats ruling it out.
    pub(super) fn orient(&self, state: &State, atom: Atom) -> Atom {
        let wanted = self.values[atom.var().index()];
        let tries_another = atom.test() == Test::Is && !state.var_contains(atom.var(), wanted);
        if tries_another || atom.accepts(wanted) { atom } else { !atom }
    }

    /// Turns a decision of the default search towards the best solution, if that is still possible.
    pub(super) fn steer(&self, state: &State, decision: Atom) -> Atom {
        let (var, wanted) = (decision.var(), self.values[decision.var().index()]);
        if self.is_solution && state.var_contains(var, wanted) { var.is(wanted) } else { decision }
    }
}

/// The value of `var` that is `wanted`, or else the next above it, or else the greatest.
#[inline]
fn nearest(state: &State, var: Var, wanted: i64) -> i64 {
    let slot = state.slot(var);
    if slot.is_fixed() {
        slot.min()
    } else {
        state.next_value(View::from(var), wanted).unwrap_or(slot.max())
    }
}
