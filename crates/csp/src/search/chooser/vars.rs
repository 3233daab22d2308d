//! Choosing a variable.

use crate::VarChoice;
use crate::propagate::Engine;
use crate::search::Random;
use crate::store::{State, Var, View};

/// What the choices need besides the domains. Each table is empty unless a choice uses it.
#[derive(Clone)]
pub(super) struct Scores {
    degrees: Vec<u32>,
    /// The degree of each variable, plus the failures of its constraints.
    weights: Vec<u32>,
    pub random: Random,
}

impl Scores {
    pub(super) fn new(
        engine: &Engine,
        choices: impl Iterator<Item = VarChoice> + Clone,
        random: Random,
    ) -> Self {
        let table_for = |users: &[VarChoice]| {
            if choices.clone().any(|choice| users.contains(&choice)) {
                engine.degrees()
            } else {
                Vec::new()
            }
        };
        Self {
            degrees: table_for(&[VarChoice::Occurrence, VarChoice::MostConstrained]),
            weights: table_for(&[VarChoice::DomWdeg]),
            random,
        }
    }

    #[inline]
    pub(super) fn counts_failures(&self) -> bool {
        !self.weights.is_empty()
    }

    pub(super) fn blame(&mut self, var: Var) {
        self.weights[var.index()] = self.weights[var.index()].saturating_add(1);
    }

    /// The variable with the least key is chosen. A fixed one has the greatest.
    #[inline]
    pub(super) fn key(&mut self, choice: VarChoice, state: &State, view: View) -> u64 {
        const MIDDLE: u64 = 1 << 62;
        let slot = state.slot(view.var());
        if slot.is_fixed() {
            return u64::MAX;
        }
        let few_constraints = || u64::from(!self.degrees[view.var().index()]);
        match choice {
            VarChoice::InputOrder => 0,
            VarChoice::FirstFail => slot.size(),
            VarChoice::AntiFirstFail => MIDDLE - slot.size(),
            VarChoice::Smallest => MIDDLE.wrapping_add_signed(state.min(view)),
            VarChoice::Largest => MIDDLE.wrapping_add_signed(-state.max(view)),
            VarChoice::MaxRegret => {
                let min = state.min(view);
                MIDDLE - state.next_value(view, min + 1).unwrap_or(min).abs_diff(min)
            }
            VarChoice::Occurrence => few_constraints(),
            VarChoice::MostConstrained => slot.size().min(1 << 31) << 32 | few_constraints(),
            // Positive floats are ordered as their bits are.
            VarChoice::DomWdeg => {
                (slot.size() as f64 / (f64::from(self.weights[view.var().index()]) + 1.0)).to_bits()
            }
            VarChoice::Random => self.random.word() >> 1,
        }
    }

    /// The best of a few variables, of which the first is not fixed.
    #[inline]
    pub(super) fn scan(&mut self, choice: VarChoice, state: &State, views: &[View]) -> View {
        if choice == VarChoice::FirstFail {
            // A fixed variable's key wraps around, so the commonest choice needs no branch.
            least(views, |view| state.size(view).wrapping_sub(2))
        } else {
            least(views, |view| self.key(choice, state, view))
        }
    }
}

#[inline]
fn least(views: &[View], mut key: impl FnMut(View) -> u64) -> View {
    let mut best = (u64::MAX, 0);
    for (place, &view) in views.iter().enumerate() {
        let key = key(view);
        best = std::hint::select_unpredictable(key < best.0, (key, place), best);
    }
    views[best.1]
}
