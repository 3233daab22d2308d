//! How a schedule's heuristic keeps to the side constraints.
//!
//! Most side constraints are never broken, as those that define an end or repeat a resource. So a
//! task's start or mode is watched only once a candidate has broken one by it.

use fixedbitset::FixedBitSet;

use super::instance::Task;
use super::{Candidate, Instance};
use crate::engine::store::{Atom, View};
use crate::subsolvers::side_constraints::SideConstraints;

pub(crate) struct Oracle {
    pub side: SideConstraints,
    pub watched_starts: FixedBitSet,
    pub watched_modes: FixedBitSet,
    /// Whether the engine has refused a candidate. Until then, none is checked here.
    pub is_alert: bool,
}

impl Oracle {
    pub(super) fn new(side: SideConstraints, instance: &Instance) -> Self {
        let none = FixedBitSet::with_capacity(instance.tasks.len());
        Self { side, watched_starts: none.clone(), watched_modes: none, is_alert: false }
    }

    /// The earliest start from `from` on that the task may have in this mode, as far as is known.
    #[inline]
    pub(super) fn next_allowed(
        &mut self,
        task: &Task,
        number: usize,
        mode: usize,
        mut from: i64,
    ) -> Option<i64> {
        if let Some(calendar) = &task.calendar {
            from = calendar.range_from(from).map_or(from, |open| open.0.max(from));
        }
        if !self.is_watched(number) {
            return Some(from);
        }
        let level = self.side.level();
        let is_allowed = self.side.assume(task.modes[mode].atoms.iter().copied());
        let next = match self.watched_starts[number] {
            true if is_allowed => self.side.next_allowed(task.start, from),
            _ => is_allowed.then_some(from),
        };
        self.side.backtrack(level);
        next
    }

    /// Notes where a task is placed, for the questions about the later ones.
    #[inline]
    pub(crate) fn note(&mut self, task: &Task, number: usize, mode: usize, start: i64) {
        if self.is_watched(number) {
            let start = self.watched_starts[number].then(|| task.start.is(start));
            self.side.assume(task.modes[mode].atoms.iter().copied().chain(start));
        }
    }

    /// How many starts and modes are watched.
    pub(crate) fn watched(&self) -> usize {
        self.watched_starts.count_ones(..) + self.watched_modes.count_ones(..)
    }

    /// Forgets all that was noted.
    pub(crate) fn forget(&mut self) {
        self.side.backtrack(0);
    }

    #[inline]
    fn is_watched(&self, task: usize) -> bool {
        self.is_alert && (self.watched_starts[task] || self.watched_modes[task])
    }

    /// The least value of `objective` that `candidate` leaves, if the side constraints allow it.
    pub(crate) fn evaluate(
        &mut self,
        instance: &Instance,
        candidate: &Candidate,
        objective: View,
    ) -> Option<i64> {
        let value =
            self.side.assume(candidate.atoms(instance)).then(|| self.side.state().min(objective));
        self.forget();
        value
    }

    /// Finds the first start or mode of `candidate` that the side constraints refute, and watches
    /// it. The watched ones are assumed first, so the blame moves on to the rest of a constraint.
    pub(crate) fn blame(&mut self, instance: &Instance, candidate: &Candidate) {
        let mut order: Vec<usize> = (0..instance.tasks.len()).collect();
        order.sort_by_key(|&task| candidate.starts[task]);
        let choices =
            order.iter().map(|&task| (task, false)).chain(order.iter().map(|&task| (task, true)));
        let watched = [&self.watched_modes, &self.watched_starts];
        let (old, new): (Vec<_>, Vec<_>) =
            choices.partition(|&(task, is_start)| watched[usize::from(is_start)][task]);
        let is_refuted = |&(task, is_start): &(usize, bool)| {
            let start: [Atom; 1] = [instance.tasks[task].start.is(candidate.starts[task])];
            let atoms = if is_start { &start[..] } else { &candidate.mode(instance, task).atoms };
            !atoms.is_empty() && !self.side.assume(atoms.iter().copied())
        };
        match old.into_iter().chain(new).find(is_refuted) {
            Some((task, true)) => self.watched_starts.insert(task),
            Some((task, false)) => self.watched_modes.insert(task),
            None => {}
        }
        self.is_alert = true;
        self.forget();
    }
}
