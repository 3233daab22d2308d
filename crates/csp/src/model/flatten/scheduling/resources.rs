//! Varying capacities and reservoirs as cumulatives.

use super::{Duty, Flattener, if_happens};
use crate::model::language::Change;
use crate::model::{Error, Expr, Global, Interval, clamp};

impl Flattener<'_> {
    /// A resource of the greatest capacity, where fixed tasks take up what is missing of that.
    pub(super) fn levelled(
        &self,
        uses: &[(Interval, Expr)],
        steps: &[(i64, i64)],
    ) -> Result<Global<Expr>, Error> {
        let (earliest, latest) =
            self.horizon(uses.iter().flat_map(|(task, _)| [task.start, task.end]))?;
        let times = || steps.iter().map(|step| step.0.clamp(earliest, latest));
        let begins = std::iter::once(earliest).chain(times());
        let capacities = std::iter::once(0).chain(steps.iter().map(|step| step.1));
        let periods = begins.zip(times().chain([latest])).zip(capacities);
        let periods: Vec<_> = periods.filter(|((begin, end), _)| begin < end).collect();
        let peak = periods.iter().map(|period| period.1).max().unwrap_or(0);

        let fillers = periods
            .into_iter()
            .filter(|period| period.1 < peak)
            .map(|((begin, end), capacity)| [begin, end - begin, peak - capacity].map(Expr::from));
        let tasks = uses
            .iter()
            .map(|(task, demand)| [task.start.into(), task.length.into(), task.or_zero(demand)]);
        Ok(cumulative(tasks.chain(fillers), peak))
    }

    pub(super) fn post_reservoir(
        &mut self,
        duty: Duty,
        changes: &[Change],
        most_rise: Option<i128>,
        most_fall: Option<i128>,
    ) -> Result<(), Error> {
        let horizon = self.horizon(changes.iter().map(|change| change.time))?;
        let sides = [(1, most_rise), (-1, most_fall)].into_iter();
        let sides = sides.filter_map(|(sign, most)| rise_within(changes, sign, most?, horizon));
        self.post_globals(duty, &sides.collect::<Vec<_>>())
    }
}

/// The level, times `sign`, never rises by more than `most`. This is `None` if it cannot.
///
/// A rise is a task from its time to beyond the horizon. A fall is a task from before the horizon
/// up to its time, for which the capacity is raised. A fall that does not happen comes too late.
fn rise_within(
    changes: &[Change],
    sign: i128,
    most: i128,
    (earliest, latest): (i64, i64),
) -> Option<Global<Expr>> {
    let amounts = || changes.iter().map(|change| sign * i128::from(change.amount));
    if amounts().filter(|&amount| amount > 0).sum::<i128>() <= most {
        return None;
    }
    let falls: i128 = amounts().filter(|&amount| amount < 0).sum();
    let duration = latest - earliest + 2;
    let tasks = changes.iter().zip(amounts()).map(|(&Change { time, presence, .. }, amount)| {
        let demand = clamp(amount.abs());
        if amount > 0 {
            [time.into(), duration.into(), (presence * demand).into()]
        } else {
            [if_happens(presence, time, latest + 1) - duration, duration.into(), demand.into()]
        }
    });
    Some(cumulative(tasks, clamp((most - falls).max(-1))))
}

/// Each task is a start, a duration and a demand.
fn cumulative(tasks: impl Iterator<Item = [Expr; 3]>, capacity: i64) -> Global<Expr> {
    let (starts, durations, demands) = tasks.map(<(Expr, Expr, Expr)>::from).collect();
    Global::Cumulative { starts, durations, demands, capacity: capacity.into() }
}
