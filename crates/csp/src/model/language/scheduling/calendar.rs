//! Calendars of breaks.

use std::ops::Range;

use super::{Interval, check_amount};
use crate::model::{Condition, Constraint, Domain, MAX_VALUE, MIN_VALUE, all, any, clamp};

/// The breaks, such as nights and holidays, in which no work is done. Its constraints grow with the
/// number of breaks, and not with their lengths.
///
/// ```
/// use ferz_csp::{Calendar, Model};
///
/// let lunch = Calendar::new([12..13]);
/// let mut model = Model::new();
/// let (weld, report) = (model.interval(10..=18, 3), model.interval(10..=18, 3..));
/// model.post(lunch.avoided_by(weld));
/// model.post(lunch.stretches(report, 3));
/// let best = model.solver()?.minimize(weld.end() + report.end())?.expect("both fit");
/// assert_eq!((best.interval(weld), best.interval(report)), (Some(13..16), Some(10..14)));
/// # Ok::<(), ferz_csp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Calendar {
    /// Sorted, with work between neighbours.
    breaks: Vec<Range<i64>>,
}

impl Calendar {
    /// A calendar of `breaks`, which may come in any order and may overlap.
    pub fn new(breaks: impl IntoIterator<Item = Range<i64>>) -> Self {
        let moments = breaks.into_iter().map(|pause| clamp(pause.start)..=clamp(pause.end) - 1);
        let moments: Domain = moments.collect();
        Self { breaks: moments.ranges().map(|run| *run.start()..run.end() + 1).collect() }
    }

    /// If `task` is present, it runs at no moment of a break.
    pub fn avoided_by(&self, task: Interval) -> Condition {
        match task.length.constant() {
            Some(0) => true.into(),
            Some(length) => task.if_present(task.start.is_in(self.starts_for(length))),
            None => all(self.breaks.iter().map(|pause| {
                let is_idle = [task.presence.is(false), task.length.at_most(0)];
                let is_apart = [task.end.at_most(pause.start), task.start.at_least(pause.end)];
                any(is_idle.into_iter().chain(is_apart))
            })),
        }
    }

    /// If `task` is present, it pauses over the breaks: it starts at a moment of work, and ends as
    /// soon as it has had `work` such moments. So it needs a variable length, which includes the
    /// pauses. It keeps its machines and resources during them.
    pub fn stretches(&self, task: Interval, work: i64) -> Constraint {
        if let Err(mistake) = check_amount("the amount of work", work) {
            return Constraint::mistaken(mistake);
        }
        if work == 0 {
            return task.if_present(task.length.is(0)).into();
        }
        let is_absent = task.presence.is(false);
        let pieces = self.pieces(work).into_iter().flat_map(|(first, last, length)| {
            let (is_before, is_after) = (!task.start.at_least(first), !task.start.at_most(last));
            // A later start never ends earlier, which bounds the end before the piece is known.
            [
                any([is_absent, is_before, is_after, task.length.is(length)]),
                any([is_absent, is_before, task.end.at_least(first + length)]),
                any([is_absent, is_after, task.end.at_most(last + length)]),
            ]
        });
        let starts_at_work = task.if_present(task.start.is_in(self.starts_for(1)));
        all(pieces.chain([starts_at_work])).into()
    }

    /// The times from which `length` moments have no break.
    fn starts_for(&self, length: i64) -> Domain {
        let blocked = self.breaks.iter().map(|pause| pause.start - (length - 1)..=pause.end - 1);
        blocked.collect::<Domain>().complement()
    }

    /// The runs of starts over which a task of so much `work` has one length: the first start, the
    /// last, and that length.
    fn pieces(&self, work: i64) -> Vec<(i64, i64, i64)> {
        // The working clock stands still during breaks. Each has its time on that clock.
        let (mut stops, mut paused) = (Vec::new(), vec![0]);
        for (pause, passed) in self.breaks.iter().zip(0..) {
            stops.push(pause.start - paused[passed]);
            paused.push(paused[passed] + (pause.end - pause.start));
        }
        let lag = |clock: i64| paused[stops.partition_point(|&stop| stop <= clock)];
        let mut cuts = vec![MIN_VALUE - 1, MAX_VALUE + 1];
        cuts.extend(stops.iter().flat_map(|&stop| [stop, stop - (work - 1)]));
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |pair: &[i64]| {
            let (at_start, at_end) = (lag(pair[0]), lag(pair[0] + work - 1));
            (pair[0] + at_start, pair[1] - 1 + at_start, work + at_end - at_start)
        };
        cuts.windows(2).map(piece).collect()
    }
}
