//! `no_overlap` as a disjunctive.

use std::sync::Arc;

use super::{Duty, Flattener};
use crate::model::language::check_amount;
use crate::model::{Error, Expr, Global, Interval, Setups, clamp, max};

impl Flattener<'_> {
    pub(super) fn post_no_overlap(
        &mut self,
        duty: Duty,
        tasks: &[Interval],
        setups: Option<Setups>,
    ) -> Result<(), Error> {
        let may_be_instant = tasks.iter().map(|task| Ok(self.model.bounds(task.length)?.0 <= 0));
        let may_be_instant = may_be_instant.collect::<Result<Vec<bool>, Error>>()?;
        let durations = tasks.iter().map(|&task| self.duration(task));
        let durations = durations.collect::<Result<_, Error>>()?;
        let plain = |setups: Option<Setups>| Global::Disjunctive {
            starts: tasks.iter().map(|task| task.start.into()).collect(),
            durations,
            setups: setups.map(Arc::new),
        };
        if !may_be_instant.contains(&true) {
            return self.post_global(duty, &plain(setups), true);
        }
        // The plain constraint is implied, but prunes better and shows the machine to the subsolvers.
        if let Some(duty) = duty.of_implied() {
            self.post_global(duty, &plain(None), true)?;
        }
        self.post_global(duty, &on_finer_clock(tasks, &may_be_instant, setups)?, true)
    }

    /// For how long `task` holds its machine. The domain has a gap below the least length, from
    /// which the propagators tell how long the task is if it is present.
    fn duration(&mut self, task: Interval) -> Result<Expr, Error> {
        let duration = task.or_zero(task.length);
        if task.is_mandatory() || task.length.constant().is_some() {
            return Ok(duration);
        }
        let (shortest, longest) = self.model.bounds(task.length)?;
        let held = self.model.new_var([0..=0, shortest..=longest].into_iter().collect())?;
        self.require(None, &held.eq(duration), true)?;
        Ok(held.into())
    }
}

/// A disjunctive ignores tasks of length zero, so this one gives them a length.
///
/// Each moment is split into ticks, and begins with one for each task that may be an instant. The
/// other tasks start after those ticks and end before them. A set-up time is shortened by as many,
/// and there are over twice as many in a moment, so that it holds exactly where it did.
fn on_finer_clock(
    tasks: &[Interval],
    may_be_instant: &[bool],
    setups: Option<Setups>,
) -> Result<Global<Expr>, Error> {
    let instants = may_be_instant.iter().filter(|&&may| may).count() as i64;
    let ticks = 2 * instants + 1;
    let (mut starts, mut durations, mut own_tick) = (Vec::new(), Vec::new(), 0);
    for (task, &may_be_instant) in tasks.iter().zip(may_be_instant) {
        let (moment, shortened) = (task.start * ticks, task.length * ticks - instants);
        let (start, duration): (Expr, Expr) = if !may_be_instant {
            ((moment + instants).into(), shortened.into())
        } else if task.length.constant().is_some() {
            ((moment + own_tick).into(), 1.into())
        } else {
            let wait = Expr::from(task.length.at_least(1)) * (instants - own_tick);
            (moment + own_tick + wait, max([shortened, 1.into()]))
        };
        starts.push(start);
        durations.push(task.or_zero(duration));
        own_tick += i64::from(may_be_instant);
    }
    let in_ticks = |&time: &i64| {
        let time = clamp(i128::from(time) * i128::from(ticks) - i128::from(instants)).max(0);
        check_amount("the set-up time", time).map(|()| time)
    };
    let setups = setups.map(|setups| {
        let times = setups.times.iter().map(in_ticks).collect::<Result<_, Error>>()?;
        Ok(Arc::new(Setups { times, ..setups }))
    });
    Ok(Global::Disjunctive { starts, durations, setups: setups.transpose()? })
}
