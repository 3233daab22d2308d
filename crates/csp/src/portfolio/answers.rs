//! What a run tells its user: checked solutions with their bounds, the log, and how it has ended.

use std::sync::Arc;

use super::Settings;
use super::checker::check;
use super::worker::Found;
use crate::engine::store::{Stall, View};
use crate::load::Compiled;
use crate::model::{Error, Limit, Quality, Solution, Stopped};
use crate::search::{Milestone, Size};
use crate::subsolvers::{Enough, Log, Problem, Shared};
use crate::sync::{Instant, lock};

pub(super) struct Answers {
    pub shared: Arc<Shared>,
    pub stall: Option<Arc<Stall>>,
    /// Whether each solution passes the evaluator.
    pub checks: bool,
    enumerates: bool,
    objective: Option<View>,
    /// The search minimises the user's objective times this.
    sign: i64,
    /// The best solution so far, after its cost.
    best: Option<(i64, Solution)>,
}

impl Answers {
    pub(super) fn new(problem: &Problem, settings: &Settings, sign: i64, began: Instant) -> Self {
        let target = settings.enough.target.map(|target| target.saturating_mul(sign));
        let log = settings.listener.as_ref().map(|listener| Log::new(listener, began, sign));
        let (objective, enumerates) = (problem.objective(), problem.enumerates());
        Self {
            shared: Arc::new(Shared::new(Enough { target, ..settings.enough }, log)),
            stall: objective
                .and(settings.stall_limit)
                .map(|patience| Arc::new(Stall::new(patience))),
            // A check can cost more than the search for one of many solutions.
            checks: cfg!(debug_assertions) || !enumerates,
            enumerates,
            objective,
            sign,
            best: None,
        }
    }

    /// Logs the size of `model`, of which the engine has so many `variables`.
    pub(super) fn begin(&self, model: &Compiled, variables: usize) {
        let Some(log) = &self.shared.log else { return };
        let posted = &model.original;
        let before =
            Size { variables: posted.var_count() - 1, constraints: posted.items.active().count() };
        let after = Size { variables, constraints: model.items.active().count() };
        log.report(Milestone::Began(before, after), None, None);
    }

    /// The user's solution for what was found, unless another thread has done better in the meantime.
    pub(super) fn accept(
        &mut self,
        Found { values, method }: Found,
        model: &Compiled,
        settings: &Settings,
    ) -> Result<Option<Solution>, Error> {
        let cost = self.objective.map(|objective| values.of_view(objective));
        if cost.zip(self.best.as_ref()).is_some_and(|(cost, best)| best.0 <= cost) {
            return Ok(None);
        }
        let mut solution = model.bindings.solution(&values);
        if let Some(audit) = &settings.audit {
            // The harness knows the right answers, and so has better complaints than the checker.
            lock(audit).solutions.push(values);
        } else if self.checks {
            check(&model.original, &solution)?;
        }
        settings.visible.inspect(|&count| solution.truncate(count));
        if !self.enumerates {
            let bound = self.bound();
            solution.quality = cost.zip(bound).map(|(cost, bound)| self.quality(cost, bound));
            self.best = cost.map(|cost| (cost, solution.clone()));
            self.stall.iter().for_each(|stall| stall.put_off());
            self.report(Milestone::Solution(method), cost, bound);
        }
        Ok(Some(solution))
    }

    pub(super) fn finish(&self) {
        self.report(Milestone::Finished, None, self.best.as_ref().map(|best| best.0));
    }

    /// What is left of a search that `limit` has stopped after so many `solutions`.
    pub(super) fn stop(&mut self, limit: Limit, solutions: u64) -> Stopped {
        let bound = self.bound();
        self.report(Milestone::Stopped(limit), None, bound);
        let best = self.best.take().map(|(cost, mut best)| {
            best.quality = bound.map(|bound| self.quality(cost, bound));
            best
        });
        Stopped { limit, solutions, best, bound: bound.map(|bound| self.sign * bound) }
    }

    /// A cost that no solution is below.
    fn bound(&self) -> Option<i64> {
        self.objective.map(|_| self.shared.bound())
    }

    fn quality(&self, cost: i64, bound: i64) -> Quality {
        Quality { objective: self.sign * cost, bound: self.sign * bound }
    }

    fn report(&self, milestone: Milestone, cost: Option<i64>, bound: Option<i64>) {
        self.shared.log.iter().for_each(|log| log.report(milestone, cost, bound));
    }
}
