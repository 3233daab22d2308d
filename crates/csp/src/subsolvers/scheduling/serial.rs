//! List scheduling: the serial scheme (Kelley, 1963), forwards or backwards in time.
//!
//! It takes the tasks in a given order, and starts each as early as its predecessors and the
//! resources allow, in a gap if it fits one.

use super::modes::{Mode, Seat};
use super::timelines::{Lane, Profile};
use super::{Candidate, Instance, Oracle};
use crate::parameters::scheduling::{PLACING_COST, PLACING_TRIES};

/// What is asked for one task, besides its place in the order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wish {
    /// Without a mode, it gets the one that ends first.
    pub mode: Option<usize>,
    /// It starts no sooner. A side constraint may make a task's earliest start a poor choice.
    pub floor: Option<i64>,
}

pub(crate) struct Serial {
    profiles: Vec<Profile>,
    lanes: Vec<Lane>,
    /// The end of each task that is placed. Backwards, all times are negated and ends are starts.
    ends: Vec<i64>,
    /// The tasks that have no choice, such as breaks. They are placed first.
    fixed: Vec<usize>,
    pub work: u64,
}

impl Serial {
    pub(crate) fn new(instance: &Instance) -> Self {
        let tasks = &instance.tasks;
        Self {
            profiles: instance.pools.pools.iter().copied().map(Profile::new).collect(),
            lanes: vec![Lane::default(); instance.setups.len()],
            ends: vec![0; tasks.len()],
            fixed: (0..tasks.len()).filter(|&task| is_fixed(&tasks[task].modes)).collect(),
            work: 0,
        }
    }

    /// Places the tasks of `candidate` in `order`.
    /// It returns by how much deadlines are missed in all, where a task that the side constraints
    /// have no place for counts as very late.
    pub(crate) fn forward(
        &mut self,
        instance: &Instance,
        order: &[usize],
        wishes: &[Wish],
        oracle: &mut Oracle,
        candidate: &mut Candidate,
    ) -> i64 {
        self.begin::<false>(instance);
        let mut lateness = 0_i64;
        for &task in order {
            let options = &instance.tasks[task].modes;
            let ends =
                instance.predecessors[task].iter().map(|link| self.ends[link.other] + link.delay);
            let ready = ends.fold(wishes[task].floor.unwrap_or(i64::MIN), i64::max);
            self.work += PLACING_COST + instance.predecessors[task].len() as u64;
            let (number, start) = if is_fixed(options) {
                (0, options[0].release)
            } else {
                let mut place = |mode| self.place(instance, task, mode, ready, oracle);
                let wanted = wishes[task].mode.and_then(&mut place);
                let first_to_end = || {
                    (0..options.len())
                        .filter_map(place)
                        .min_by_key(|&(mode, start)| start + options[mode].duration)
                };
                let (number, start) = wanted.or_else(first_to_end).unwrap_or_else(|| {
                    lateness = lateness.saturating_add(options[0].deadline - options[0].release);
                    (
                        0,
                        self.earliest::<false>(
                            instance,
                            &options[0],
                            ready.max(options[0].release),
                        ),
                    )
                });
                self.book(&options[number], start);
                oracle.note(&instance.tasks[task], task, number, start);
                (number, start)
            };
            self.ends[task] = start + options[number].duration;
            (candidate.modes[task], candidate.starts[task]) = (number, start);
            let late =
                (self.ends[task] - options[number].deadline).max(ready.saturating_sub(start));
            lateness = lateness.saturating_add(late.max(0));
        }
        oracle.forget();
        lateness
    }

    /// Places the tasks of `candidate` in `order`, each as late as possible for its makespan. It
    /// keeps their modes, moves none beyond its floor, and heeds neither calendars nor side constraints.
    pub(crate) fn backward(
        &mut self,
        instance: &Instance,
        order: &[usize],
        wishes: &[Wish],
        candidate: &mut Candidate,
    ) {
        self.begin::<true>(instance);
        let makespan = candidate.makespan(instance);
        for &task in order {
            let options = &instance.tasks[task].modes;
            let mode = &options[candidate.modes[task]];
            let mut start =
                -wishes[task].floor.map_or(mode.deadline, |floor| floor + mode.duration);
            if !is_fixed(options) {
                let ends =
                    instance.successors[task].iter().map(|link| self.ends[link.other] + link.delay);
                let ready = ends
                    .fold(start.max(instance.tasks[task].tail.unwrap_or(0) - makespan), i64::max);
                start = self.earliest::<true>(instance, mode, ready);
                self.book(mode, start);
            }
            self.work += PLACING_COST + instance.successors[task].len() as u64;
            self.ends[task] = start + mode.duration;
            candidate.starts[task] = -self.ends[task];
        }
    }

    fn begin<const BACKWARD: bool>(&mut self, instance: &Instance) {
        self.profiles.iter_mut().for_each(Profile::clear);
        self.lanes.iter_mut().for_each(Lane::clear);
        for place in 0..self.fixed.len() {
            let mode = &instance.tasks[self.fixed[place]].modes[0];
            let start = if BACKWARD { -mode.deadline } else { mode.release };
            // Fixed tasks that overload a resource leave no solution, and must not borrow its guards.
            if self.earliest::<BACKWARD>(instance, mode, start) == start {
                self.book(mode, start);
            }
        }
    }

    /// The mode with its earliest start from `ready` on that all the constraints allow.
    #[inline]
    fn place(
        &mut self,
        instance: &Instance,
        task: usize,
        number: usize,
        ready: i64,
        oracle: &mut Oracle,
    ) -> Option<(usize, i64)> {
        let mode = &instance.tasks[task].modes[number];
        let mut start = ready.max(mode.release);
        for _ in 0..PLACING_TRIES {
            start = self.earliest::<false>(instance, mode, start);
            let allowed = oracle.next_allowed(&instance.tasks[task], task, number, start)?;
            if allowed == start {
                return Some((number, start));
            }
            start = allowed;
        }
        None
    }

    /// The earliest time from `start` on at which all the resources of `mode` are free.
    #[inline]
    fn earliest<const BACKWARD: bool>(
        &mut self,
        instance: &Instance,
        mode: &Mode,
        mut start: i64,
    ) -> i64 {
        loop {
            let before = start;
            for &(pool, demands) in &mode.demands {
                start = self.profiles[pool].earliest(start, mode.duration, demands, &mut self.work);
            }
            for &Seat { machine, place } in &mode.machines {
                let setups = instance.setups[machine].as_deref();
                let setup = |a, b| {
                    setups.map_or(0, |setups| {
                        if BACKWARD { setups.between(b, a) } else { setups.between(a, b) }
                    })
                };
                start = self.lanes[machine].earliest(
                    start,
                    mode.duration,
                    place,
                    setup,
                    &mut self.work,
                );
            }
            if start == before || mode.demands.len() + mode.machines.len() == 1 {
                return start;
            }
        }
    }

    #[inline]
    fn book(&mut self, mode: &Mode, start: i64) {
        let end = start + mode.duration;
        mode.demands
            .iter()
            .for_each(|&(pool, demands)| self.profiles[pool].book(start, end, demands));
        mode.machines.iter().for_each(|seat| self.lanes[seat.machine].book(start, end, seat.place));
    }
}

#[inline]
fn is_fixed(modes: &[Mode]) -> bool {
    matches!(modes, [mode] if mode.release + mode.duration == mode.deadline)
}
