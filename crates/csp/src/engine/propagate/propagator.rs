//! The trait of the built-in propagators.

use super::watches::{Subscriptions, Trigger};
use crate::engine::store::{Atom, Cell, Outcome, Side, State, Test, Var, View, Why};
use crate::model::Error;

/// A propagator over compiled variables. A user's [`Propagator`](crate::Propagator) works on handles
/// instead, and is wrapped in one of these that checks its every step.
pub(crate) trait Propagator: ClonePropagator + Send {
    /// Declares every variable that the propagator uses, and says how soon it should run.
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority;

    /// Prunes. When all its variables are fixed, it must fail unless they satisfy the constraint.
    fn propagate(&mut self, state: &mut State) -> Outcome<Progress>;

    /// Gives a reason that was left for [`Why::later`]. `atom` is what was pruned, or for a bound
    /// perhaps a weaker one; for a failure it is [`Atom::FALSE`].
    fn explain(&mut self, _hint: usize, _atom: Atom, _why: &mut Why) {
        unreachable!("a propagator that defers a reason implements `explain`");
    }

    /// The work of a deferred reason, if it is not that of a few runs.
    fn reason_cost(&self) -> Option<u32> {
        None
    }

    /// Is told that a side which it [follows](Subscriber::follow) has risen. The change may be undone
    /// before the next run. It is not told of its own changes in a run that was [`Progress::Stable`].
    fn notice(&mut self, _side: Side) {}

    /// Is told that any side which it follows may have risen.
    fn notice_all(&mut self) {}

    /// States the linear inequalities that it enforces, for resolving bounds that creep.
    fn linearise(&self, _rows: &mut super::Inequalities) {}

    /// The variables to blame for its last conflict, if they are only a part of its scope.
    fn culprits(&self) -> Option<[Var; 4]> {
        None
    }

    /// The error that the last conflict stands for, if it was not a real one.
    fn take_fault(&mut self) -> Option<Error> {
        None
    }
}

/// Lets each thread have its own copy of a boxed propagator.
pub(crate) trait ClonePropagator {
    fn boxed_clone(&self) -> Box<dyn Propagator>;
}

impl<F: Propagator + Clone + 'static> ClonePropagator for F {
    fn boxed_clone(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Propagator> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// What a propagator knows after a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// The propagator's own prunings may let it prune more, so they wake it like any others.
    Pruned,
    /// Running again at once would prune nothing. The engine doubts this if a variable occurs twice.
    Stable,
    /// The constraint holds whatever values are chosen.
    Entailed,
}

/// Propagators run in this order, which follows their cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    /// A run reads a few variables.
    Constant,
    /// A run makes one pass over the variables.
    Linear,
    /// A run sorts, or makes several passes.
    Slow,
    /// A run takes quadratic time or worse.
    Slowest,
}

/// Collects one propagator's declarations. Declare each occurrence of a variable exactly once.
pub(crate) struct Subscriber<'a> {
    pub(super) propagator: u32,
    pub(super) state: &'a State,
    pub(super) subscriptions: &'a mut Subscriptions,
    pub(super) scope: &'a mut Vec<Var>,
    /// The work of one run, if it is not proportional to the scope.
    pub(super) cost: Option<u32>,
}

impl Subscriber<'_> {
    fn on(&mut self, var: Var, trigger: Trigger) {
        let slot = self.state.slot(var);
        if !slot.is_fixed() {
            let any_change = slot.is_boolean() && trigger == Trigger::Fixed;
            let trigger = if any_change { Trigger::Domain } else { trigger };
            self.subscriptions.watchers.push((var, trigger, self.propagator));
            self.scope.push(var);
        }
    }

    /// Wakes the propagator when `side` gains a higher lower bound.
    pub(crate) fn on_lower(&mut self, side: Side) {
        self.on(side.var(), if side.is_negated() { Trigger::Max } else { Trigger::Min });
    }

    /// Wakes the propagator when `atom` becomes true.
    pub(crate) fn on_true(&mut self, atom: Atom) {
        match atom.test() {
            Test::AtLeast => self.on_lower(atom.side()),
            Test::Is => self.on(atom.var(), Trigger::Fixed),
            Test::IsNot => self.on(atom.var(), Trigger::Domain),
        }
    }

    /// Wakes the propagator when `atom` becomes true or false.
    pub(crate) fn on_decided(&mut self, atom: Atom) {
        let is_bound = atom.test() == Test::AtLeast;
        self.on(atom.var(), if is_bound { Trigger::Bounds } else { Trigger::Domain });
    }

    pub(crate) fn on_bounds<'v>(&mut self, views: impl IntoIterator<Item = &'v View>) {
        views.into_iter().for_each(|view| self.on(view.var(), Trigger::Bounds));
    }

    pub(crate) fn on_domain<'v>(&mut self, views: impl IntoIterator<Item = &'v View>) {
        views.into_iter().for_each(|view| self.on(view.var(), Trigger::Domain));
    }

    pub(crate) fn on_fixed<'v>(&mut self, views: impl IntoIterator<Item = &'v View>) {
        views.into_iter().for_each(|view| self.on(view.var(), Trigger::Fixed));
    }

    /// Declares a variable whose changes need not wake the propagator.
    pub(crate) fn reads(&mut self, var: Var) {
        if !self.state.slot(var).is_fixed() {
            self.scope.push(var);
        }
    }

    /// Has the engine subtract `weight` from `slack` for each step that the lower bound of `side`
    /// rises, and wake the propagator only when `slack` is less than the cell after it.
    pub(crate) fn tally(&mut self, side: Side, weight: i64, slack: Cell) {
        self.subscriptions.tallies.push((side, weight, slack, self.propagator));
        self.scope.push(side.var());
    }

    /// Like [`Self::on_lower`] for each of `sides`, which are sorted, but the propagator is also told
    /// which have risen; see [`Propagator::notice`].
    pub(crate) fn follow(&mut self, sides: impl IntoIterator<Item = Side>) {
        for side in sides {
            self.subscriptions.followers.push((side, self.propagator));
            self.scope.extend(Some(side.var()).filter(|var| self.scope.last() != Some(var)));
        }
    }

    /// States the work of one run, so that limits are noticed in time.
    pub(crate) fn costs(&mut self, work: usize) {
        self.cost = Some(work.try_into().unwrap_or(u32::MAX));
    }
}
