//! Overload checking in O(n log n) (Wolf and Schrader, 2005): the tasks that lie within a window need
//! no more energy than the resource has in it. An optional task that would overload it is absent.

use std::sync::Arc;

use super::Part;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View, Why};
use crate::model::MAX_VALUE;
use crate::parameters::reasoning::{ENERGY_CREDIT, ENERGY_REWARD, SHALLOW_LEVEL};
use crate::propagators::scheduling::Task;
use crate::propagators::scheduling::theta_tree::{Lambda, Summary, Theta, Tree};

/// The work for one task and one level of the tree.
const LEVEL_COST: usize = 4;

#[derive(Clone)]
pub(super) struct Energy {
    tasks: Arc<[Task]>,
    capacity: View,
    /// The tasks that are not absent, with their places, in the order of their releases.
    parts: Vec<(Part, usize)>,
    by_deadline: Vec<(i64, usize)>,
    tree: Tree<Lambda<i128>>,
    /// The checks that are left below the root. Time-tabling sees all that matters on most
    /// resources, so once they are used up, they stay so.
    credit: u64,
}

impl Part {
    fn energy(&self) -> i128 {
        i128::from(self.duration) * i128::from(self.demand)
    }
}

impl Energy {
    pub(super) fn new(tasks: Arc<[Task]>, capacity: View) -> Self {
        let (parts, by_deadline) = (Vec::new(), Vec::new());
        Self { tasks, capacity, parts, by_deadline, tree: Tree::new(), credit: ENERGY_CREDIT }
    }

    fn survey(&mut self, state: &State) {
        let tasks = self.tasks.iter().zip(0..).filter(|(task, _)| !task.is_absent(state));
        self.parts.clear();
        self.parts.extend(tasks.map(|(task, place)| (Part::new(state, task), place)));
        self.parts.sort_unstable_by_key(|(part, _)| part.earliest);
        self.by_deadline.clear();
        self.by_deadline
            .extend(self.parts.iter().map(|(part, _)| part.latest + part.duration).zip(0..));
        self.by_deadline.sort_unstable();
    }

    fn reward(&mut self) {
        self.credit += if self.credit > 0 { ENERGY_REWARD } else { 0 };
    }

    /// Cites the shortest window up to `deadline` that the present tasks overload, with the task at
    /// the leaf `optional` if there is one.
    fn cite_overload(&self, deadline: i64, optional: Option<usize>, why: &mut Why) {
        let capacity = why.max(self.capacity);
        let is_inside = |&(leaf, (part, _)): &(usize, &(Part, usize))| {
            (part.is_present || Some(leaf) == optional) && part.latest + part.duration <= deadline
        };
        let inside = self.parts.iter().enumerate().rev().filter(is_inside).map(|found| found.1);
        let mut energy = 0;
        let last = inside.clone().enumerate().find(|(_, (part, _))| {
            energy += part.energy();
            energy > i128::from(capacity) * i128::from(deadline - part.earliest)
        });
        let (last, (first, _)) = last.expect("some window is overloaded");
        // The window is widened for as long as it stays overloaded.
        let width = (energy - 1) / i128::from(capacity.max(1));
        let spare = (width - i128::from(deadline - first.earliest)).clamp(0, MAX_VALUE.into());
        for (part, place) in inside.take(last + 1) {
            let (task, latest) = (&self.tasks[*place], deadline + spare as i64 - part.duration);
            why.cite_all([task.start.at_least(first.earliest), task.start.at_most(latest)]);
            part.cite_size(task, why);
        }
        why.cite_max(self.capacity);
    }
}

impl Propagator for Energy {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        super::subscribe(&self.tasks, self.capacity, subscriber);
        subscriber.costs(0);
        Priority::Slowest
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        if state.level() > SHALLOW_LEVEL {
            // Retiring lasts until the search is back above this level.
            let Some(credit) = self.credit.checked_sub(1) else { return Ok(Progress::Entailed) };
            self.credit = credit;
        }
        let count = self.tasks.len();
        state.extra_work += (LEVEL_COST * count * (1 + count.ilog2() as usize)) as u64;
        self.survey(state);
        self.tree.clear(self.parts.len());
        let capacity = i128::from(state.max(self.capacity));
        for turn in 0..self.parts.len() {
            let (deadline, leaf) = self.by_deadline[turn];
            let (part, available) = (self.parts[leaf].0, capacity * i128::from(deadline));
            let task = Theta::task(capacity * i128::from(part.earliest), part.energy());
            self.tree.set(leaf, Lambda::new(task, part.is_present));
            if self.tree.root().white.finish > available {
                self.reward();
                return state.fail(|why| self.cite_overload(deadline, None, why));
            }
            while self.tree.root().with_grey.finish > available {
                let leaf = self.tree.worst_grey();
                self.tree.set(leaf, Lambda::EMPTY);
                if let Some(absence) = self.tasks[self.parts[leaf].1].absence(state) {
                    self.reward();
                    state.watchdog.poll(count)?;
                    state.enforce(absence, |why| self.cite_overload(deadline, Some(leaf), why))?;
                }
            }
        }
        Ok(Progress::Pruned)
    }
}
