//! What the tasks that are placed so far have left of each resource. The size of a timeline follows
//! the number of tasks, not the unit of time.

use std::hint::select_unpredictable;

use super::pools::Pool;

/// What is free in a pool.
#[derive(Clone)]
pub(super) struct Profile {
    pool: Pool,
    /// The times at which that changes, each with what is free from then on.
    steps: Vec<(i64, u64)>,
    /// The step at the time that was found last, which is usually the next to be booked.
    found: usize,
}

impl Profile {
    pub(super) fn new(pool: Pool) -> Self {
        Self { pool, steps: Vec::new(), found: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.found = 0;
        self.steps.extend([(i64::MIN, self.pool.full), (i64::MAX, self.pool.full)]);
    }

    #[inline]
    fn step_at(&self, time: i64) -> usize {
        self.steps.partition_point(|step| step.0 <= time) - 1
    }

    /// The earliest time from `start` on at which `demands` are free for `duration`.
    #[inline]
    pub(super) fn earliest(
        &mut self,
        mut start: i64,
        duration: i64,
        demands: u64,
        work: &mut u64,
    ) -> i64 {
        let first = self.step_at(start);
        let (mut found, mut next) = (first, first + 1);
        // Only the end of the scan is a branch, since whether a step has room is hard to predict.
        for pair in self.steps[first..].windows(2) {
            (start, found) = select_unpredictable(
                self.pool.fits(pair[0].1, demands),
                (start, found),
                (pair[1].0, next),
            );
            next += 1;
            if start + duration <= pair[1].0 {
                break;
            }
        }
        (self.found, *work) = (found, *work + (next - first) as u64 / 2);
        start
    }

    /// Takes `demands`, which must be free from `start` to `end`.
    #[inline]
    pub(super) fn book(&mut self, start: i64, end: i64, demands: u64) {
        let is_found = (self.steps[self.found].0..self.steps[self.found + 1].0).contains(&start);
        let mut step = if is_found { self.found } else { self.step_at(start) };
        if self.steps[step].0 < start {
            step += 1;
            self.steps.insert(step, (start, self.steps[step - 1].1));
        }
        while self.steps[step].0 < end {
            self.steps[step].1 -= demands;
            step += 1;
        }
        if self.steps[step].0 > end {
            self.steps.insert(step, (end, self.steps[step - 1].1 + demands));
        }
    }
}

/// The tasks on a machine, in the order of time.
#[derive(Clone, Default)]
pub(super) struct Lane {
    bookings: Vec<Booking>,
}

#[derive(Clone, Copy)]
struct Booking {
    start: i64,
    end: i64,
    /// The place of the task among those that can run on the machine.
    place: usize,
}

impl Lane {
    pub(super) fn clear(&mut self) {
        self.bookings.clear();
    }

    /// The earliest time from `start` on at which the task at `place` fits between two others, with
    /// the pause that `setup` gives before and after it.
    #[inline]
    pub(super) fn earliest(
        &self,
        from: i64,
        duration: i64,
        place: usize,
        setup: impl Fn(usize, usize) -> i64,
        work: &mut u64,
    ) -> i64 {
        let first = self.bookings.partition_point(|booking| booking.start <= from);
        let after = |booking: &Booking| from.max(booking.end + setup(booking.place, place));
        let mut start = self.bookings[..first].last().map_or(from, after);
        for next in &self.bookings[first..] {
            *work += 1;
            if start + duration + setup(place, next.place) <= next.start {
                break;
            }
            start = after(next);
        }
        start
    }

    pub(super) fn book(&mut self, start: i64, end: i64, place: usize) {
        let position = self.bookings.partition_point(|booking| booking.start < start);
        self.bookings.insert(position, Booking { start, end, place });
    }
}
