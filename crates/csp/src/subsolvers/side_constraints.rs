//! The constraints that a heuristic does not understand, as a small engine of their own.
//!
//! It has the variables of the thread's engine, but none of the large propagators that a heuristic
//! satisfies by construction. So it judges a candidate in microseconds. It is only advice: the
//! thread's engine has the last word.

use fixedbitset::FixedBitSet;

use super::Turn;
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State, Var, View};
use crate::load::load_part;
use crate::model::{Item, Role};
use crate::parameters::heuristics::SETTLING_TRIES;
use crate::search::impose;

pub(crate) struct SideConstraints {
    /// Its level 0 has the search's assumptions, but no bound of the objective.
    engine: Engine,
    touched: FixedBitSet,
    /// The work that has been booked to the thread.
    booked: u64,
}

impl SideConstraints {
    /// Takes the items at the places that `is_understood` rejects. It fails if they have no solution.
    pub(super) fn new(turn: &mut Turn, is_understood: impl Fn(usize) -> bool) -> Option<Self> {
        let model = &turn.problem.model;
        let is_side = |place, item: &Item| item.role != Role::Implied && !is_understood(place);
        let mut domains = turn.engine.state.clone();
        domains.backtrack(0);
        let mut engine = load_part(model, &domains, is_side)?;
        engine.stop_at(turn.engine.budget.stop.clone());
        engine.wake_all();
        impose(&mut engine, turn.problem.assumptions.iter().copied()).ok()?;

        // Only the engine knows the variables of a user's propagator.
        let degrees = engine.degrees();
        let mut touched: FixedBitSet = (0..degrees.len()).filter(|&var| degrees[var] > 0).collect();
        touched.grow(degrees.len());
        for (_, item) in model.items.active().filter(|&(place, item)| is_side(place, item)) {
            item.for_each_var(|var| touched.insert(model.bindings.of(var).var().index()));
        }
        touched.remove(Var::ZERO.index());
        turn.engine.budget.spend_much(engine.size() as u64);
        Some(Self { engine, touched, booked: 0 })
    }

    /// Whether some side constraint speaks of `var`.
    pub(super) fn touches(&self, var: Var) -> bool {
        self.touched.contains(var.index())
    }

    /// The domains under the atoms that are assumed.
    pub(super) fn state(&self) -> &State {
        &self.engine.state
    }

    /// Assumes `atoms` as well, unless propagation refutes them. It returns whether it has.
    pub(super) fn assume(&mut self, atoms: impl IntoIterator<Item = Atom>) -> bool {
        let (level, engine) = (self.level(), &mut self.engine);
        engine.push_level();
        let holds = impose(engine, atoms).is_ok();
        if !holds {
            engine.backtrack(level);
        }
        holds
    }

    /// Whether `atoms` could be assumed as well.
    pub(super) fn allows(&mut self, atoms: impl IntoIterator<Item = Atom>) -> bool {
        let (level, holds) = (self.level(), self.assume(atoms));
        self.backtrack(level);
        holds
    }

    /// The least value of `view` from `from` on that could be assumed, if a short search finds it.
    pub(super) fn next_allowed(&mut self, view: View, mut from: i64) -> Option<i64> {
        let level = self.level();
        let mut found = None;
        for _ in 0..SETTLING_TRIES {
            // The bound alone often lets propagation skip many values.
            if found.is_some() || !self.assume([view.at_least(from)]) {
                break;
            }
            let least = self.state().min(view);
            (found, from) = (self.allows([view.is(least)]).then_some(least), least + 1);
        }
        self.backtrack(level);
        found
    }

    /// The value of `view` nearest to `wish` that could be assumed, if a short search finds one.
    pub(super) fn nearest_allowed(&mut self, view: View, wish: i64) -> Option<i64> {
        if self.allows([view.is(wish)]) {
            return Some(wish);
        }
        let below = self.next_allowed(-view, -wish).map(|negated| -negated);
        below
            .into_iter()
            .chain(self.next_allowed(view, wish))
            .min_by_key(|near| near.abs_diff(wish))
    }

    /// How many calls of [`Self::assume`] are in force.
    pub(super) fn level(&self) -> usize {
        self.engine.state.level()
    }

    /// Takes back all but the first `level` calls of [`Self::assume`].
    pub(super) fn backtrack(&mut self, level: usize) {
        self.engine.backtrack(level);
    }

    /// The work that it has done since the last call.
    pub(super) fn take_work(&mut self) -> u64 {
        let spent = self.engine.budget.spent();
        spent - std::mem::replace(&mut self.booked, spent)
    }
}
