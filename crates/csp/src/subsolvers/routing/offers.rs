//! When a heuristic hands its best plan to the engine.

use crate::model::{Error, Limit};
use crate::parameters::routing::{STEPS_PER_UNIT, WORK_PER_ARC};
use crate::subsolvers::Turn;

pub(super) struct Offers {
    /// The value of the last plan that the engine has seen.
    pub value: Option<i64>,
    /// The engine takes quadratic time for a plan, so the search does this much work in between.
    interval: u64,
    due_at: u64,
}

impl Offers {
    pub(super) fn new(places: usize) -> Self {
        Self { value: None, interval: WORK_PER_ARC * places.pow(2) as u64, due_at: 0 }
    }

    /// Calls `iterate` until it is time to offer a plan or to pause, and returns whether to offer
    /// one. `iterate` gives the steps that it has taken, and the value of the best plan.
    pub(super) fn wait(
        &mut self,
        turn: &mut Turn,
        mut iterate: impl FnMut() -> (u64, Option<i64>),
    ) -> Result<bool, Error> {
        let mut is_new = false;
        while turn.work_left() > 0 && !(is_new && self.due_at == 0) {
            let (steps, best) = iterate();
            turn.engine.budget.spend_much(1 + steps / STEPS_PER_UNIT);
            turn.engine.budget.check_if_due().map_err(Limit::error)?;
            is_new = best.is_some_and(|best| self.value.is_none_or(|offered| best < offered));
        }
        let is_due = is_new && turn.engine.budget.spent() >= self.due_at;
        if is_due {
            self.due_at = turn.engine.budget.spent() + self.interval;
        }
        Ok(is_due)
    }
}
