//! A model's schedule as plain numbers, on which heuristics can work quickly.

use std::sync::Arc;

use super::modes::{Mode, modes};
use super::pools::Pools;
use crate::engine::propagate::Lists;
use crate::engine::store::{State, View};
use crate::model::{Domain, MAX_VALUE, Setups};
use crate::structure::schedule::Schedule;
use crate::subsolvers::side_constraints::SideConstraints;

/// All the durations and delays together stay below this, so no sum of times overflows.
const MAX_TOTAL: u128 = MAX_VALUE as u128 / 4;

pub(crate) struct Instance {
    /// Each task comes after its predecessors.
    pub tasks: Vec<Task>,
    pub predecessors: Lists<Link>,
    pub successors: Lists<Link>,
    /// The set-up times of each resource, which is a machine if it has any.
    pub setups: Vec<Option<Arc<Setups>>>,
    pub pools: Pools,
    /// The objective, if it is the makespan.
    pub makespan: Option<View>,
    /// Whether no task may start before a predecessor ends.
    pub is_end_to_start: bool,
}

pub(crate) struct Task {
    pub start: View,
    /// The values of the start, if they have holes.
    pub calendar: Option<Domain>,
    pub modes: Vec<Mode>,
    /// How long after its end the makespan is at least, if it counts towards that.
    pub tail: Option<i64>,
}

/// A precedence, as one of its tasks sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    pub other: usize,
    /// The least time from the end of the earlier task to the start of the later.
    pub delay: i64,
}

impl Instance {
    /// It is `None` if the precedences have a cycle, if a task cannot run, or if the times are huge.
    pub(crate) fn new(
        schedule: &Schedule,
        side: &mut SideConstraints,
        objective: Option<View>,
    ) -> Option<Self> {
        let count = schedule.tasks.len();
        let is_milestone = |&task: &usize| schedule.tasks[task].claims.is_empty();
        let objective = objective.filter(|objective| !objective.side.is_negated());
        let sink = objective.and_then(|view| schedule.task_of(view.var())).filter(is_milestone);
        let precedences = schedule.precedences.iter().enumerate();
        let leaving = Lists::grouped(count, precedences.map(|(place, arc)| (arc.before, place)));

        let pools = Pools::new(&schedule.resources, side.state());
        let (mut tasks, mut arcs) = (Vec::new(), Vec::new());
        for (before, task) in schedule.tasks.iter().enumerate() {
            let leaving =
                Vec::from_iter(leaving[before].iter().map(|&at| &schedule.precedences[at]));
            let (modes, delays) = modes(task, &leaving, &pools, side)?;
            let mut tail = sink.is_none().then_some(0);
            for (after, delay) in leaving.iter().map(|arc| arc.after).zip(delays) {
                // A negative lag is a deadline for the earlier task, which is left to the engine.
                if Some(after) == sink {
                    tail = tail.max(Some(delay));
                } else if Some(before) != sink
                    && modes.iter().all(|mode| mode.duration + delay >= 0)
                {
                    arcs.push((before, after, delay));
                }
            }
            let calendar = calendar(side.state(), task.start);
            tasks.push((Some(before) != sink).then_some(Task {
                start: task.start,
                calendar,
                modes,
                tail,
            }));
        }
        let setups = schedule.resources.iter().map(|resource| resource.setups.clone()).collect();
        let makespan = sink.map(|sink| schedule.tasks[sink].start);
        Self::sorted(tasks, &arcs, setups, pools, makespan)
            .filter(|instance| !instance.tasks.is_empty() && instance.is_modest())
    }

    /// Numbers the tasks in a topological order.
    fn sorted(
        mut tasks: Vec<Option<Task>>,
        arcs: &[(usize, usize, i64)],
        setups: Vec<Option<Arc<Setups>>>,
        pools: Pools,
        makespan: Option<View>,
    ) -> Option<Self> {
        let leaving = Lists::grouped(tasks.len(), arcs.iter().map(|arc| (arc.0, arc.1)));
        let (mut waiting, mut numbers) = (vec![0; tasks.len()], vec![0; tasks.len()]);
        arcs.iter().for_each(|arc| waiting[arc.1] += 1);
        let mut ready: Vec<usize> =
            (0..tasks.len()).rev().filter(|&task| waiting[task] == 0).collect();
        let mut sorted = Vec::new();
        while let Some(task) = ready.pop() {
            numbers[task] = sorted.len();
            sorted.extend(tasks[task].take());
            for &after in &leaving[task] {
                waiting[after] -= 1;
                ready.extend((waiting[after] == 0).then_some(after));
            }
        }
        let link =
            |own: usize, other: usize, delay| (numbers[own], Link { other: numbers[other], delay });
        tasks.iter().all(Option::is_none).then(|| Self {
            predecessors: Lists::grouped(
                sorted.len(),
                arcs.iter().map(|arc| link(arc.1, arc.0, arc.2)),
            ),
            successors: Lists::grouped(
                sorted.len(),
                arcs.iter().map(|arc| link(arc.0, arc.1, arc.2)),
            ),
            is_end_to_start: arcs.iter().all(|arc| arc.2 >= 0),
            tasks: sorted,
            setups,
            pools,
            makespan,
        })
    }

    fn is_modest(&self) -> bool {
        let size = |time: i64| u128::from(time.unsigned_abs());
        let setups = self.setups.iter().flatten().map(|setups| {
            size(setups.times.iter().copied().max().unwrap_or(0)) * setups.families.len() as u128
        });
        let delays = self.successors.iter().flatten().map(|link| size(link.delay));
        let tasks = self.tasks.iter().flat_map(|task| {
            let modes = task.modes.iter().map(|mode| size(mode.duration) + size(mode.release));
            modes.chain(task.tail.map(size))
        });
        setups.chain(delays).chain(tasks).sum::<u128>() < MAX_TOTAL
    }

    /// Whether each task needs at most one machine and nothing else, and the makespan is to be least.
    pub(crate) fn is_shop(&self) -> bool {
        let is_simple = |mode: &Mode| mode.demands.is_empty() && mode.machines.len() <= 1;
        self.makespan.is_some()
            && self.is_end_to_start
            && self.tasks.iter().flat_map(|task| &task.modes).all(is_simple)
    }

    /// The tasks in the order of their `keys`, which are first raised to those of their predecessors.
    pub(crate) fn order_by(&self, keys: &mut [i64]) -> Vec<usize> {
        for task in 0..keys.len() {
            let inherited = self.predecessors[task].iter().map(|link| keys[link.other]);
            keys[task] = inherited.fold(keys[task], i64::max);
        }
        let mut keyed: Vec<(i64, usize)> = keys.iter().copied().zip(0..).collect();
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, task)| task).collect()
    }
}

fn calendar(state: &State, start: View) -> Option<Domain> {
    let (min, max) = state.bounds(start);
    let shifted = |range: std::ops::RangeInclusive<i64>| {
        start.of_var(*range.start())..=start.of_var(*range.end())
    };
    (state.size(start) <= min.abs_diff(max))
        .then(|| state.domain(start.var()).ranges().map(shifted).collect())
}
