//! The propagator that runs the rules about sets of tasks, in both directions of time.

use std::sync::Arc;

use super::Machine;
use super::job::Job;
use super::rules::Rules;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State};
use crate::propagators::resort;
use crate::propagators::scheduling::Task;

/// The work of reading and sorting one task, in one direction.
const TASK_COST: usize = 3;

#[derive(Clone)]
pub(super) struct Sets {
    tasks: Arc<[Task]>,
    pauses: Arc<[i64]>,
    /// The last release and the place of each task, in that order, in forward and in mirrored time.
    orders: [Vec<(i64, u32)>; 2],
    /// The tasks that are not absent, in the order of their releases.
    jobs: Vec<Job>,
    rules: Rules,
}

impl Sets {
    pub(super) fn new(machine: &Machine) -> Self {
        let order: Vec<_> = (0..machine.tasks.len() as u32).map(|place| (0, place)).collect();
        Self {
            tasks: Arc::clone(&machine.tasks),
            pauses: machine.least_setups().into(),
            orders: [order.clone(), order],
            jobs: Vec::new(),
            rules: Rules::new(),
        }
    }

    fn survey(&mut self, state: &State, is_mirrored: bool) {
        let job = |place: u32| {
            let job = Job::new(state, &self.tasks[place as usize], self.pauses[place as usize]);
            if is_mirrored { -job } else { job }
        };
        let order = &mut self.orders[usize::from(is_mirrored)];
        order.iter_mut().for_each(|(release, place)| *release = job(*place).release);
        resort(order, |(release, _)| release);
        let places = order.iter().map(|&(_, place)| place);
        self.jobs.clear();
        self.jobs
            .extend(places.filter(|&place| !self.tasks[place as usize].is_absent(state)).map(job));
    }
}

/// The number of first jobs that can all be finished before the next is released. The later jobs
/// cannot be delayed by them, so a schedule that is mostly fixed falls into small clusters.
fn first_cluster(jobs: &[Job]) -> usize {
    let mut finish = jobs[0].finish();
    let overlapping = jobs[1..].iter().take_while(|job| {
        let overlaps = job.release < finish;
        finish = finish.saturating_add(job.length);
        overlaps
    });
    1 + overlapping.count()
}

impl Propagator for Sets {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        for task in self.tasks.iter() {
            subscriber.on_bounds([&task.start, &task.duration.view]);
        }
        subscriber.costs(0);
        Priority::Slowest
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for is_mirrored in [false, true] {
            state.extra_work += (TASK_COST * self.tasks.len()) as u64;
            self.survey(state, is_mirrored);
            let mut rest = &self.jobs[..];
            while !rest.is_empty() {
                let (cluster, later) = rest.split_at(first_cluster(rest));
                if cluster.len() > 1 {
                    self.rules.apply(cluster, state)?;
                }
                rest = later;
            }
        }
        Ok(Progress::Pruned)
    }
}
