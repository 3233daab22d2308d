//! Time-tabling, with reasons that speak of as little time as they can (Schutt et al., 2011).

use std::sync::Arc;

use super::Part;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View, Why};
use crate::model::clamp;
use crate::propagators::resort;
use crate::propagators::scheduling::Task;

/// The work of reading a task, and of sorting its events.
const TASK_COST: usize = 4;
const EVENT_COST: usize = 2;

/// A stretch of time in which the sure demand does not change, and is not zero.
#[derive(Clone, Copy)]
struct Segment {
    from: i64,
    to: i64,
    height: i64,
}

#[derive(Clone)]
pub(super) struct Timetable {
    tasks: Arc<[Task]>,
    capacity: View,
    parts: Vec<Part>,
    /// Times at which the sure demand changes, and by how much.
    events: Vec<(i64, i64)>,
    profile: Vec<Segment>,
}

impl Timetable {
    pub(super) fn new(tasks: Arc<[Task]>, capacity: View) -> Self {
        Self {
            parts: vec![Part::default(); tasks.len()],
            tasks,
            capacity,
            events: Vec::new(),
            profile: Vec::new(),
        }
    }

    /// Builds the profile, and returns its highest segment.
    fn survey(&mut self, state: &State) -> Option<Segment> {
        self.events.clear();
        for (part, task) in self.parts.iter_mut().zip(self.tasks.iter()) {
            *part = Part::new(state, task);
            let Part { earliest, latest, .. } = *part;
            if latest < earliest + part.duration && part.is_present {
                self.events
                    .extend([(latest, part.demand), (earliest + part.duration, -part.demand)]);
            }
        }
        if self.events.len() > 32 {
            self.events.sort_unstable_by_key(|event| event.0);
        } else {
            resort(&mut self.events, |event| event.0);
        }
        self.profile.clear();
        let mut height = 0_i128;
        for pair in self.events.windows(2) {
            height += i128::from(pair[0].1);
            if pair[0].0 < pair[1].0 && height > 0 {
                self.profile.push(Segment {
                    from: pair[0].0,
                    to: pair[1].0,
                    height: clamp(height),
                });
            }
        }
        self.profile.iter().copied().max_by_key(|segment| segment.height)
    }

    /// Cites tasks other than `except` that run throughout `from..to` and demand `needed` or more.
    fn cite_load(&self, (from, to): (i64, i64), needed: i64, except: Option<usize>, why: &mut Why) {
        let is_running = |&at: &usize| Some(at) != except && self.parts[at].covers(from, to);
        let running = (0..self.parts.len()).filter(is_running);
        let mut spare = running.clone().map(|at| i128::from(self.parts[at].demand)).sum::<i128>()
            - i128::from(needed);
        for at in running {
            if i128::from(self.parts[at].demand) <= spare {
                spare -= i128::from(self.parts[at].demand);
            } else {
                self.cite_running(at, (from, to), why);
            }
        }
    }

    fn cite_running(&self, at: usize, (from, to): (i64, i64), why: &mut Why) {
        let (task, part) = (&self.tasks[at], &self.parts[at]);
        why.cite_all([task.start.at_most(from), task.start.at_least(to - part.duration)]);
        part.cite_size(task, why);
    }

    /// Cites that task `at`, if it runs at some time in `stretch`, overloads the resource.
    fn cite_no_room(&self, at: usize, stretch: (i64, i64), why: &mut Why) {
        let (task, part) = (self.tasks[at], self.parts[at]);
        part.cite_size(&task, why);
        why.cite_max(self.capacity);
        self.cite_load(stretch, why.max(self.capacity) - part.demand + 1, Some(at), why);
    }

    /// The segments that overlap `from..to`.
    #[inline]
    fn during(&self, from: i64, to: i64) -> &[Segment] {
        let rest = &self.profile[self.profile.partition_point(|segment| segment.to <= from)..];
        &rest[..rest.partition_point(|segment| segment.from < to)]
    }

    /// Counts the work of `steps`, and of a reason if one is due.
    #[inline]
    fn spend(&self, state: &mut State, steps: usize, prunes: bool) -> Outcome {
        let steps = steps + if prunes && state.is_logging() { self.parts.len() } else { 0 };
        state.extra_work += steps as u64;
        state.watchdog.poll(steps)
    }

    /// Cites that task `at` cannot start from `start` to the end of `segment`, which it overlaps.
    fn cite_blocked(&self, at: usize, start: i64, segment: &Segment, why: &mut Why) -> i64 {
        let duration = self.parts[at].duration;
        let from = (start + duration).min(segment.to) - 1;
        self.cite_no_room(at, (from, segment.to), why);
        from + 1 - duration
    }

    /// Moves both ends of task `at` off the segments that leave it less than its demand.
    fn shift(&self, state: &mut State, at: usize, capacity: i64) -> Outcome {
        let (start, part) = (self.tasks[at].start, self.parts[at]);
        let blocks = |segment: &Segment| {
            segment.height + part.demand > capacity && !part.covers(segment.from, segment.to)
        };
        let reachable = self.during(part.earliest, part.latest + part.duration);
        for segment in reachable {
            let earliest = state.min(start);
            if earliest + part.duration <= segment.from {
                break;
            }
            self.spend(state, 1, blocks(segment))?;
            if blocks(segment) {
                state.set_min(start, segment.to, |why| {
                    let from = self.cite_blocked(at, earliest, segment, why);
                    why.cite(start.at_least(from));
                })?;
            }
        }
        for segment in reachable.iter().rev() {
            let latest = state.max(start);
            if latest >= segment.to {
                break;
            }
            self.spend(state, 1, blocks(segment))?;
            if blocks(segment) {
                state.set_max(start, segment.from - part.duration, |why| {
                    let last = latest.max(segment.from);
                    why.cite(start.at_most(last));
                    self.cite_no_room(at, (segment.from, last + 1), why);
                })?;
            }
        }
        Ok(())
    }

    /// Makes the optional task `at` absent if there is room for it nowhere.
    fn exclude(&self, state: &mut State, at: usize, capacity: i64) -> Outcome {
        let (task, part) = (&self.tasks[at], self.parts[at]);
        let Some(absence) = task.absence(state) else { return Ok(()) };
        if part.demand > capacity {
            return state.enforce(absence, |why| {
                part.cite_size(task, why);
                why.cite(self.capacity.at_most(part.demand - 1));
            });
        }
        // Each segment up to the first gap that is long enough, with the start that is tried there.
        let reachable = self.during(part.earliest, part.latest + part.duration);
        let blocks = |segment: &Segment| segment.height + part.demand > capacity;
        let tries = reachable.iter().scan(part.earliest, |start, segment| {
            let tried = std::mem::replace(start, if blocks(segment) { segment.to } else { *start });
            (segment.from < tried + part.duration && tried <= part.latest)
                .then_some((tried, segment))
        });
        self.spend(state, tries.clone().count(), false)?;
        let blocked = tries.filter(|(_, segment)| blocks(segment));
        let Some((_, last)) = blocked.clone().last().filter(|last| last.1.to > part.latest) else {
            return Ok(());
        };
        blocked.clone().try_for_each(|_| self.spend(state, 0, true))?;
        state.enforce(absence, |why| {
            why.cite_all([task.start.at_least(part.earliest), task.start.at_most(last.to - 1)]);
            blocked.for_each(|(start, segment)| _ = self.cite_blocked(at, start, segment, why));
        })
    }

    /// Limits a variable demand to what is left while the task surely lasts.
    fn limit_demand(&self, state: &mut State, at: usize, capacity: i64) -> Outcome {
        let (task, part) = (self.tasks[at], self.parts[at]);
        let end = part.earliest + part.duration;
        let own = if part.latest < end { self.during(part.latest, end) } else { &[] };
        self.spend(state, own.len(), false)?;
        let Some(peak) = own.iter().max_by_key(|segment| segment.height) else { return Ok(()) };
        let others = peak.height - if part.is_present { part.demand } else { 0 };
        state.set_max(task.demand.view, capacity - others, |why| {
            let time = peak.from.max(part.latest);
            why.cite_max(self.capacity);
            self.cite_running(at, (time, time + 1), why);
            self.cite_load((time, time + 1), others, Some(at), why);
        })
    }
}

impl Propagator for Timetable {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        super::subscribe(&self.tasks, self.capacity, subscriber);
        subscriber.costs(0);
        Priority::Slow
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let peak = self.survey(state).unwrap_or(Segment { from: 0, to: 0, height: 0 });
        let sorting = EVENT_COST * self.events.len() * (1 + self.events.len()).ilog2() as usize;
        state.extra_work += (TASK_COST * self.tasks.len() + sorting) as u64;
        let capacity = state.max(self.capacity);
        let (load, middle) = (peak.height.min(capacity + 1), peak.from + (peak.to - peak.from) / 2);
        state.set_min(self.capacity, load, |why| {
            self.cite_load((middle, middle + 1), load, None, why);
        })?;
        for (at, (task, part)) in self.tasks.iter().zip(&self.parts).enumerate() {
            let may_be_blocked = peak.height + part.demand > capacity;
            if part.is_present {
                state.set_min(self.capacity, part.demand, |why| part.cite_size(task, why))?;
                if part.earliest < part.latest && may_be_blocked {
                    self.shift(state, at, capacity)?;
                }
            } else if may_be_blocked && !task.is_absent(state) {
                self.exclude(state, at, capacity)?;
            }
            if state.max(task.demand.view) > part.demand && state.min(task.duration.view) > 0 {
                self.limit_demand(state, at, capacity)?;
            }
        }
        Ok(Progress::Pruned)
    }
}
