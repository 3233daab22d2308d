//! A task as the rules see it: at its least length, perhaps optional, and perhaps in mirrored time.

use std::ops::Neg;

use crate::engine::store::{Outcome, State, View, Why};
use crate::propagators::scheduling::{Amount, Task};

#[derive(Clone, Copy)]
pub(super) struct Job {
    /// The task's start, or when time is mirrored, its negated end.
    pub start: View,
    /// The bounds of the start when the job was made.
    pub release: i64,
    pub latest: i64,
    /// The least duration, and the pause that surely follows it.
    pub length: i64,
    pause: i64,
    duration: Amount,
    pub is_present: bool,
}

impl Job {
    #[inline]
    pub(super) fn new(state: &State, task: &Task, pause: i64) -> Self {
        let (release, latest) = state.bounds(task.start);
        Self {
            start: task.start,
            release,
            latest,
            length: task.duration.if_present(state) + pause,
            pause,
            duration: task.duration,
            is_present: state.min(task.duration.view) > 0,
        }
    }

    /// The earliest end.
    #[inline]
    pub(super) fn finish(&self) -> i64 {
        self.release + self.length
    }

    /// The latest end.
    #[inline]
    pub(super) fn deadline(&self) -> i64 {
        self.latest + self.length
    }

    /// Cites the job's length, and its presence unless it is optional.
    #[inline]
    pub(super) fn cite_length(&self, why: &mut Why) {
        self.duration.cite(self.length - self.pause, why);
    }

    /// Cites that the job starts from `release` to `latest`, and how long it takes.
    #[inline]
    pub(super) fn cite_within(&self, release: i64, latest: i64, why: &mut Why) {
        why.cite_all([self.start.at_least(release), self.start.at_most(latest)]);
        self.cite_length(why);
    }

    /// Has the job start at `time` or later if it is present. The start of an optional job is left
    /// alone, since other machines may share it, but the job is made absent if that is too late.
    #[inline]
    pub(super) fn delay(
        &self,
        state: &mut State,
        time: i64,
        why: impl FnOnce(&mut Why),
    ) -> Outcome {
        if self.is_present {
            state.set_min(self.start, time, why)
        } else if time > self.latest {
            state.enforce(!self.duration.is_positive(), |reason| {
                reason.cite(self.start.at_most(time - 1));
                why(reason);
            })
        } else {
            Ok(())
        }
    }
}

/// The same job in mirrored time.
impl Neg for Job {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        let start = -self.start - self.length;
        Self { start, release: -self.deadline(), latest: -self.finish(), ..self }
    }
}
