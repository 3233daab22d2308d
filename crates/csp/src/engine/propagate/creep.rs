//! Noticing bounds that creep: they chase each other round a cycle, a few values at a time.

use crate::engine::store::{Side, State};
use crate::parameters::creep::{LEAST_STEPS_LEFT, LEAST_WIDTH, STREAK};

/// Compares the bounds at the ends of stretches of one propagation.
#[derive(Clone, Default)]
pub(super) struct Creep {
    /// For each side, its lower bound at the last look, and in how many stretches in a row that rose.
    seen: Vec<(i64, u8)>,
}

/// A side, and how far its lower bound rose in the last stretch.
pub(super) type Rise = (Side, i64);

impl Creep {
    pub(super) fn begin(&mut self, state: &State) {
        self.seen.clear();
        self.seen.resize(2 * state.var_count(), (0, 0));
        sides(state).for_each(|side| self.seen[side.index()].0 = state.lower(side));
    }

    /// All the sides that have risen since the last look, if any of them creeps.
    pub(super) fn look(&mut self, state: &State) -> Option<Vec<Rise>> {
        let (mut rises, mut creeps) = (Vec::new(), false);
        for side in sides(state) {
            let (lower, streak) = &mut self.seen[side.index()];
            let rise = state.lower(side) - std::mem::replace(lower, state.lower(side));
            *streak = if rise > 0 { streak.saturating_add(1) } else { 0 };
            let width = state.slot(side.var()).width();
            creeps |= *streak >= STREAK && width >= LEAST_WIDTH && width / LEAST_STEPS_LEFT > rise;
            rises.extend((rise > 0 && width > 0).then_some((side, rise)));
        }
        creeps.then_some(rises)
    }
}

fn sides(state: &State) -> impl Iterator<Item = Side> + use<> {
    state.vars().flat_map(|var| [var.side(), -var.side()])
}
