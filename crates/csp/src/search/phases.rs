//! Phase saving: the values that a free search steers towards. They are those of the best solution,
//! or else the last ones, or those of the longest branch without a conflict (Biere and Fleury,
//! 2020).

use std::ops::Range;

use crate::engine::store::{Assignment, Atom, State, Test, Var, View};

#[derive(Clone, Debug, Default)]
pub(crate) struct Phases {
    values: Vec<i64>,
    /// The number of log entries on the longest recent branch.
    longest: usize,
    /// Whether the saved values are a solution, which only a better solution replaces.
    is_solution: bool,
}

impl Phases {
    /// Makes room for every variable. A search calls this before it uses the phases.
    pub(crate) fn grow(&mut self, state: &State) {
        let known = self.values.len();
        self.values.resize(state.var_count(), 0);
        let origins = state.origins().iter().filter(|origin| origin.0.index() >= known);
        origins.for_each(|&(var, zero)| self.values[var.index()] = zero);
    }

    /// Keeps the values that the jump from a conflict back to `level` undoes.
    pub(crate) fn keep_last(&mut self, state: &State, level: usize) {
        self.longest = 0;
        self.keep(state, entries_up_to(state, level)..state.entries().len());
    }

    /// Keeps the values from before the level of a conflict, if no recent branch got as far.
    pub(crate) fn keep_longest(&mut self, state: &State) {
        let sound = entries_up_to(state, state.level() - 1);
        if sound > self.longest {
            self.longest = sound;
            self.keep(state, 0..sound);
        }
    }

    fn keep(&mut self, state: &State, entries: Range<usize>) {
        if !self.is_solution {
            for var in state.entries()[entries].iter().map(|entry| entry.atom.var()) {
                self.values[var.index()] = nearest(state, var, self.values[var.index()]);
            }
        }
    }

    pub(crate) fn note_solution(&mut self, solution: &Assignment) {
        self.is_solution = true;
        solution.values().clone_into(&mut self.values);
    }

    /// Steers towards the values of the atoms that fix a variable, until others are saved.
    pub(crate) fn suggest(&mut self, state: &State, atoms: &[Atom]) {
        self.grow(state);
        let fixing = atoms.iter().filter(|atom| atom.test() == Test::Is);
        fixing.for_each(|atom| self.values[atom.var().index()] = atom.value);
    }

    /// The saved values, if they are a solution.
    pub(crate) fn solution(&self) -> Option<&[i64]> {
        self.is_solution.then_some(&self.values)
    }

    pub(crate) fn values(&self) -> &[i64] {
        &self.values
    }

    /// `atom` or its negation, whichever agrees with the saved phase. If the saved value is gone,
    /// trying another value beats ruling it out.
    pub(crate) fn orient(&self, state: &State, atom: Atom) -> Atom {
        let wanted = self.values[atom.var().index()];
        let tries_another = atom.test() == Test::Is && !state.var_contains(atom.var(), wanted);
        if tries_another || atom.accepts(wanted) { atom } else { !atom }
    }

    /// Turns a decision of the default search towards the best solution, if that is still possible.
    pub(crate) fn steer(&self, state: &State, decision: Atom) -> Atom {
        let (var, wanted) = (decision.var(), self.values[decision.var().index()]);
        if self.is_solution && state.var_contains(var, wanted) { var.is(wanted) } else { decision }
    }
}

fn entries_up_to(state: &State, level: usize) -> usize {
    state.entries().partition_point(|entry| entry.level as usize <= level)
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
