//! Tasks that share a resource of some capacity.

mod energy;
mod timetable;

use std::sync::Arc;

use energy::Energy;
use timetable::Timetable;

use super::Task;
use crate::engine::propagate::Subscriber;
use crate::engine::store::{Outcome, State, View, Why};
use crate::propagators::Builder;

pub(crate) fn install(builder: &mut Builder, tasks: Vec<Task>, capacity: View) -> Outcome {
    let tasks: Arc<[Task]> = tasks.into();
    builder.add(Timetable::new(Arc::clone(&tasks), capacity))?;
    if tasks.len() > 2 { builder.add(Energy::new(tasks, capacity)) } else { Ok(()) }
}

fn subscribe(tasks: &[Task], capacity: View, subscriber: &mut Subscriber) {
    for task in tasks {
        subscriber.on_bounds([&task.start]);
        subscriber.on_lower(task.duration.view.side);
        subscriber.on_lower(task.demand.view.side);
    }
    subscriber.on_lower(-capacity.side);
}

/// A task at the least duration and demand that it has if it is present.
#[derive(Clone, Copy, Default)]
struct Part {
    earliest: i64,
    latest: i64,
    duration: i64,
    demand: i64,
    is_present: bool,
}

impl Part {
    #[inline]
    fn new(state: &State, task: &Task) -> Self {
        let (earliest, latest) = state.bounds(task.start);
        Self {
            earliest,
            latest,
            duration: task.duration.if_present(state),
            demand: task.demand.if_present(state),
            is_present: task.is_present(state),
        }
    }

    /// Whether the task surely runs throughout `from..to`.
    #[inline]
    fn covers(&self, from: i64, to: i64) -> bool {
        self.is_present && self.latest <= from && to <= self.earliest + self.duration
    }

    /// Cites the duration and demand of `task`, and its presence unless it is optional.
    #[inline]
    fn cite_size(&self, task: &Task, why: &mut Why) {
        task.duration.cite(self.duration, why);
        task.demand.cite(self.demand, why);
    }
}
