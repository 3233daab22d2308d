//! Set-up times as a condition, which can be negated.

use super::Flattener;
use crate::model::{Condition, Error, IntVar, MIN_VALUE, Setups, all, if_then_else, min};
use crate::parameters::flatten::MAX_PAIRWISE_ITEMS;

impl Flattener<'_> {
    /// Whether each running task leaves its pause before the next, given that no two overlap.
    pub(super) fn keeps_setups(
        &mut self,
        starts: &[IntVar],
        durations: &[IntVar],
        setups: &Setups,
    ) -> Result<Condition, Error> {
        if starts.len() > MAX_PAIRWISE_ITEMS {
            let what = "tasks with set-up times in a negated or reified constraint";
            return Err(Error::TooLarge { what, limit: MAX_PAIRWISE_ITEMS, origin: None });
        }
        let latest = starts.iter().try_fold(MIN_VALUE, |latest, &start| {
            self.model.bounds(start).map(|(_, max)| latest.max(max))
        })?;
        let mut pauses = Vec::new();
        for (task, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
            let follows = starts.iter().zip(durations).map(|(&other, length)| {
                self.shared(&all([duration.gt(0), length.gt(0), start.lt(other)]))
            });
            let follows = follows.collect::<Result<Vec<_>, _>>()?;
            let others = || starts.iter().zip(&follows);
            let later_starts =
                others().map(|(other, follows)| if_then_else(follows, other, latest));
            let next_start = self.total(min(later_starts))?;
            pauses.extend(others().enumerate().map(|(next, (&other, &follows))| {
                let is_ready = (start + duration + setups.between(task, next)).le(other);
                !follows | other.ne(next_start) | is_ready
            }));
        }
        Ok(all(pauses))
    }
}
