//! The full set-up time between two tasks, which is due only if no third runs between them.

use std::sync::Arc;

use super::Machine;
use super::job::Job;
use super::orders::Orders;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, State, Why};

fn subscribe_tasks(machine: &Machine, subscriber: &mut Subscriber) {
    machine.tasks.iter().for_each(|task| subscriber.on_bounds([&task.start, &task.duration.view]));
}

/// Finds the neighbours by the Booleans of the pairs.
#[derive(Clone)]
pub(super) struct ByOrders {
    machine: Machine,
    precedes: Arc<[Vec<Atom>]>,
    /// The ordered pairs whose precedence has a shorter gap than their set-up.
    pairs: Arc<[(usize, usize)]>,
}

impl ByOrders {
    /// There is nothing to do under the triangle inequality.
    pub(super) fn new(machine: Machine, Orders { precedes, gaps }: Orders) -> Option<Self> {
        let places = 0..machine.tasks.len();
        let pairs = places.clone().flat_map(|a| places.clone().map(move |b| (a, b)));
        let pairs: Arc<[_]> =
            pairs.filter(|&(a, b)| a != b && gaps[a][b] < machine.setup(a, b)).collect();
        (!pairs.is_empty()).then(|| Self { machine, precedes: precedes.into(), pairs })
    }

    /// For each other task, two atoms of which either says that it does not run between the pair.
    fn clearances(&self, earlier: usize, later: usize) -> impl Iterator<Item = [Atom; 2]> {
        let others = (0..self.precedes.len()).filter(move |&at| at != earlier && at != later);
        others.map(move |other| [!self.precedes[earlier][other], !self.precedes[other][later]])
    }
}

impl Propagator for ByOrders {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscribe_tasks(&self.machine, subscriber);
        self.precedes.iter().flatten().for_each(|&order| subscriber.on_decided(order));
        subscriber.costs(4 * self.pairs.len());
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        for &(earlier, later) in self.pairs.iter() {
            let (order, tasks) = (self.precedes[earlier][later], &self.machine.tasks);
            if !state.holds(order) {
                continue;
            }
            let first = Job::new(state, &tasks[earlier], self.machine.setup(earlier, later));
            let next = Job::new(state, &tasks[later], 0);
            let is_kept = first.finish() <= next.release && first.deadline() <= next.latest;
            let is_clear = |atoms: [Atom; 2]| atoms.iter().any(|&atom| state.holds(atom));
            if is_kept || !self.clearances(earlier, later).all(is_clear) {
                continue;
            }
            let cite_neighbours = |why: &mut Why| {
                why.cite(order);
                first.cite_length(why);
                self.clearances(earlier, later).for_each(|[a, b]| why.cite_either(a, b));
            };
            state.set_min(next.start, first.finish(), |why| {
                why.cite(first.start.at_least(first.release));
                cite_neighbours(why);
            })?;
            state.set_max(first.start, next.latest - first.length, |why| {
                why.cite(next.start.at_most(next.latest));
                cite_neighbours(why);
            })?;
        }
        Ok(Progress::Pruned)
    }
}

/// Finds the neighbours by the bounds of the starts, on a machine without Booleans.
#[derive(Clone)]
pub(super) struct ByBounds {
    machine: Machine,
    jobs: Vec<Job>,
    /// The places of the present jobs, by their latest starts.
    by_latest: Vec<usize>,
}

impl ByBounds {
    pub(super) fn new(machine: Machine) -> Self {
        Self { machine, jobs: Vec::new(), by_latest: Vec::new() }
    }

    /// The earliest start of the job at `later`, which comes after that at `earlier`: after their
    /// set-up, or else after a third job that runs between them.
    fn earliest_after(&self, earlier: usize, later: usize, state: &mut State) -> Outcome<i64> {
        let (end, release) = (self.jobs[earlier].finish(), self.jobs[later].release);
        let mut time = end + self.machine.setup(earlier, later);
        for (place, other) in self.jobs.iter().enumerate() {
            if time <= release {
                break;
            }
            state.extra_work += 1;
            state.watchdog.poll(1)?;
            let is_third = place != earlier && place != later;
            if is_third && other.latest >= end && !self.machine.tasks[place].is_absent(state) {
                time = time.min(other.release.max(end) + other.length);
            }
        }
        Ok(time)
    }

    /// Cites that no job can run after that at `earlier` and end before `time`.
    fn cite_no_third(&self, pair: [usize; 2], time: i64, why: &mut Why) {
        let end = self.jobs[pair[0]].finish();
        for (place, other) in self.jobs.iter().enumerate().filter(|it| !pair.contains(&it.0)) {
            let absence = !self.machine.tasks[place].duration.is_positive();
            if why.holds(absence) {
                why.cite(absence);
            } else if other.latest < end {
                why.cite(other.start.at_most(end - 1));
            } else {
                why.cite_all(
                    (end + other.length < time).then(|| other.start.at_least(time - other.length)),
                );
                other.cite_length(why);
            }
        }
    }
}

impl Propagator for ByBounds {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscribe_tasks(&self.machine, subscriber);
        subscriber.costs(8 * self.machine.tasks.len());
        Priority::Slowest
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        self.jobs.clear();
        self.jobs.extend(self.machine.tasks.iter().map(|task| Job::new(state, task, 0)));
        let jobs = &self.jobs;
        self.by_latest.clear();
        self.by_latest.extend((0..jobs.len()).filter(|&place| jobs[place].is_present));
        self.by_latest.sort_by_key(|&place| jobs[place].latest);
        for (later, job) in jobs.iter().enumerate().filter(|it| it.1.is_present) {
            // The last of the jobs that must start before this one can end is its likely neighbour.
            let before = self.by_latest.partition_point(|&at| jobs[at].latest < job.finish());
            let Some(&earlier) = self.by_latest[..before].iter().rfind(|&&at| at != later) else {
                continue;
            };
            let (first, time) = (&jobs[earlier], self.earliest_after(earlier, later, state)?);
            state.set_min(job.start, time, |why| {
                first.cite_within(first.release, first.latest, why);
                why.cite(job.start.at_least(first.latest + 1 - job.length));
                job.cite_length(why);
                self.cite_no_third([earlier, later], time, why);
            })?;
        }
        Ok(Progress::Pruned)
    }
}
