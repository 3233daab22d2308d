//! A schedule that a heuristic has made.

use super::Instance;
use super::modes::Mode;
use crate::engine::store::{Assignment, Atom};

#[derive(Clone)]
pub(crate) struct Candidate {
    pub starts: Vec<i64>,
    /// The place of each task's mode among its modes.
    pub modes: Vec<usize>,
    pub cost: Cost,
}

/// The less the better, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    /// It is zero if no constraint is known to be broken.
    pub violation: i64,
    /// The makespan, or else the objective.
    pub value: i64,
}

impl Candidate {
    pub(crate) fn blank(instance: &Instance) -> Self {
        let count = instance.tasks.len();
        Self { starts: vec![0; count], modes: vec![0; count], cost: Cost::default() }
    }

    /// The schedule of a solution, whose cost is `value`.
    pub(crate) fn of(instance: &Instance, solution: &Assignment, value: i64) -> Self {
        let is_chosen = |mode: &Mode| mode.atoms.iter().all(|&atom| solution.satisfies(atom));
        let tasks = instance.tasks.iter();
        Self {
            starts: tasks.clone().map(|task| solution.of_view(task.start)).collect(),
            modes: tasks.map(|task| task.modes.iter().position(is_chosen).unwrap_or(0)).collect(),
            cost: Cost { violation: 0, value },
        }
    }

    #[inline]
    pub(crate) fn mode<'a>(&self, instance: &'a Instance, task: usize) -> &'a Mode {
        &instance.tasks[task].modes[self.modes[task]]
    }

    #[inline]
    pub(crate) fn end(&self, instance: &Instance, task: usize) -> i64 {
        self.starts[task] + self.mode(instance, task).duration
    }

    pub(crate) fn makespan(&self, instance: &Instance) -> i64 {
        let tails = instance.tasks.iter().enumerate();
        tails
            .filter_map(|(number, task)| Some(task.tail? + self.end(instance, number)))
            .max()
            .unwrap_or(0)
    }

    /// What fixes every mode and start.
    pub(crate) fn atoms(&self, instance: &Instance) -> impl Iterator<Item = Atom> {
        instance.tasks.iter().enumerate().flat_map(|(number, task)| {
            self.mode(instance, number)
                .atoms
                .iter()
                .copied()
                .chain([task.start.is(self.starts[number])])
        })
    }

    /// How far the tasks are from where `other` has them, in all.
    pub(super) fn distance(&self, other: &Self) -> u64 {
        let gaps = self.starts.iter().zip(&other.starts).map(|(a, b)| a.abs_diff(*b));
        gaps.fold(0, u64::wrapping_add)
    }
}
