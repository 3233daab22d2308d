//! Making intervals.

use std::borrow::Borrow;
use std::ops::RangeInclusive;

use super::Model;
use crate::model::{BoolVar, IntVar, Interval, Lengths, Subject, check_amount, clamp, sum};

impl Model {
    /// Adds a task that starts and ends within `window`. Its length is a number such as `3`, or
    /// one of a set such as `2..=5`. If the window is too short, the model has no solution.
    #[track_caller]
    pub fn interval(
        &mut self,
        window: RangeInclusive<i64>,
        length: impl Into<Lengths>,
    ) -> Interval {
        let (earliest, latest) = (clamp(*window.start()), clamp(*window.end()));
        let Lengths(lengths) = length.into();
        let (shortest, longest) = lengths.bounds().unwrap_or((0, -1));
        let shortest = self.length(shortest);
        let start = self.int_var(earliest..=latest - shortest);
        if shortest == longest {
            return self.interval_of(start, shortest, true);
        }
        let length = self.int_var(lengths.intersection(&(0..=latest - earliest).into()));
        let end = self.int_var(earliest + shortest..=latest);
        self.post((start + length).eq(end));
        Interval { start, length, end, presence: true.into() }
    }

    /// Like [`Model::interval`], for a task that may be absent. Then it has its earliest start and
    /// its least length, so that no plan is found twice.
    #[track_caller]
    pub fn optional_interval(
        &mut self,
        window: RangeInclusive<i64>,
        length: impl Into<Lengths>,
    ) -> Interval {
        let (lengths, earliest) = (length.into(), *window.start());
        let shortest = lengths.0.bounds().map(|(shortest, _)| shortest);
        let Some(shortest) =
            shortest.filter(|&least| earliest.saturating_add(least) <= *window.end())
        else {
            return self.interval_of(earliest, shortest.unwrap_or(0), false);
        };
        let task = Interval { presence: self.bool_var(), ..self.interval(window, lengths) };
        self.post(task.presence | task.start.at_most(earliest));
        if task.length.constant().is_none() {
            self.post(task.presence | task.length.at_most(shortest));
        }
        task
    }

    /// A task of your own variables or numbers. Pass `true` unless it is optional. Its length may
    /// not be negative, and nothing else binds them while it is absent.
    ///
    /// ```
    /// use ferz_csp::{Model, no_overlap};
    ///
    /// let mut model = Model::new();
    /// let start = model.int_var([0, 4, 8]);
    /// let (shift, repair) = (model.interval_of(start, 4, true), model.interval_of(5, 2, true));
    /// model.post(no_overlap([shift, repair]));
    /// assert_eq!(model.solver()?.count()?, 2);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    #[track_caller]
    pub fn interval_of(
        &mut self,
        start: impl Into<IntVar>,
        length: impl Into<IntVar>,
        presence: impl Into<BoolVar>,
    ) -> Interval {
        let (start, length, presence) = (start.into(), length.into(), presence.into());
        if let Some(length) = length.constant() {
            let length = self.length(length);
            return Interval { start, length: length.into(), end: start + length, presence };
        }
        if self.flat.bounds(length).is_ok_and(|(shortest, _)| shortest < 0) {
            self.post(length.at_least(0));
        }
        Interval { start, length, end: self.define(start + length), presence }
    }

    /// The ways to carry out `task`, such as its machines: an optional interval for each of
    /// `lengths`. If the task is present, exactly one of them is, and gives it its length.
    ///
    /// This is an [`alternative`](crate::alternative) whose options share the task's start.
    ///
    /// ```
    /// use ferz_csp::{Model, max, no_overlap};
    ///
    /// // Each of three jobs takes 2 hours on the new machine, or 3 on the old.
    /// let mut model = Model::new();
    /// let jobs = [(); 3].map(|()| model.interval(0..=9, [2, 3]));
    /// let modes = jobs.map(|job| model.modes(job, [2, 3]));
    /// for machine in 0..2 {
    ///     model.post(no_overlap(modes.iter().map(|modes| modes[machine])));
    /// }
    /// let end = model.define(max(jobs.map(|job| job.end())));
    /// assert_eq!(model.solver()?.minimize(end)?.map(|best| best.value(end)), Some(4));
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    #[track_caller]
    pub fn modes(
        &mut self,
        task: Interval,
        lengths: impl IntoIterator<Item: Borrow<i64>>,
    ) -> Vec<Interval> {
        let lengths: Vec<i64> = lengths.into_iter().map(|length| *length.borrow()).collect();
        let mut presences = vec![task.presence];
        if lengths.len() != 1 {
            presences = self.bool_vars(lengths.len());
            self.post(sum(&presences).eq(task.presence));
        }
        let mut modes = Vec::new();
        for (length, presence) in lengths.into_iter().zip(presences) {
            let mode = self.interval_of(task.start, length, presence);
            if task.length.constant() != Some(length) {
                self.post(mode.if_present(task.length.is(length)));
            }
            modes.push(mode);
        }
        modes
    }

    /// `length`, or 0 if it is a mistake.
    #[track_caller]
    fn length(&mut self, length: i64) -> i64 {
        let checked = check_amount("the length", length).map(|()| length);
        self.record(checked, || Subject::Interval).unwrap_or(0)
    }
}
