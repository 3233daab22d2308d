//! What a subsolver works with during one step.

use super::{Problem, Shared, Step};
use crate::engine::propagate::Engine;
use crate::engine::store::Atom;
use crate::model::{Error, Limit};
use crate::parameters::scheduler::OVERRUN_DIVISOR;
use crate::search::{
    ObserverAdapter, Pause, ROOT_LEVEL, Report, Strategy, TreeSearch, Workspace, admits,
};

pub(crate) struct Turn<'a, 'o> {
    /// The thread's engine, which its subsolvers take turns on.
    pub engine: &'a mut Engine,
    pub workspace: &'a mut Workspace,
    pub problem: &'a Problem,
    pub shared: &'a Shared,
    pub observer: Option<&'a mut ObserverAdapter<'o>>,
    pub pause: Pause,
    /// Whether another subsolver has run since this one's last step.
    pub is_new_slice: bool,
    /// The name of the method whose turn it is.
    pub method: &'static str,
}

impl Turn<'_, '_> {
    /// What the objective must satisfy to improve on the best solution.
    pub(super) fn improvement(&self) -> Atom {
        let best = self.problem.objective().zip(self.shared.cost());
        best.map_or(Atom::TRUE, |(objective, cost)| objective.at_most(cost - 1))
    }

    /// Takes the engine to a fixpoint of the root, within the shared bounds. It returns whether
    /// that leaves any hope of a solution.
    pub(crate) fn go_to_root(&mut self) -> Result<bool, Error> {
        let bound =
            self.problem.objective().map(|objective| objective.at_least(self.shared.bound()));
        let atoms = bound.into_iter().chain([self.improvement()]);
        self.engine.backtrack(ROOT_LEVEL);
        admits(self.engine, atoms)
    }

    /// Advances `tree` on the thread's engine, towards solutions that beat the best.
    #[inline]
    pub(super) fn search(
        &mut self,
        tree: &mut TreeSearch,
        strategy: &mut impl Strategy,
    ) -> Result<Report, Error> {
        if self.shared.is_settled().map_err(Limit::error)? {
            return Ok(Report::Exhausted);
        }
        tree.improvement = self.improvement();
        let observer = self.observer.as_deref_mut();
        let report = tree.advance(self.engine, self.workspace, strategy, self.pause, observer)?;
        let Some(objective) = self.problem.objective() else { return Ok(report) };
        if tree.is_learning() && !matches!(report, Report::Exhausted | Report::LogFull) {
            let at_root = self.engine.state.given_lower(objective.side);
            self.shared.raise_bound(objective.of_side(at_root), self.method);
        }
        if report == Report::Leaf {
            let (cost, failures) =
                (self.engine.state.min(objective), self.workspace.statistics.failures);
            if self.problem.is_free && self.workspace.stepping.plan(objective, cost, failures) {
                tree.start_over();
            } else if tree.is_learning() {
                // A learning search takes the new bound at the root, where it needs no reason.
                tree.restart();
            }
        }
        Ok(report)
    }

    /// Like [`Self::search`], but it prefers to pause between two restarts. A dive that is cut off
    /// has found nothing, and must be propagated again.
    pub(super) fn search_until_restart(
        &mut self,
        tree: &mut TreeSearch,
        strategy: &mut impl Strategy,
    ) -> Result<Report, Error> {
        if tree.is_at_start() && self.work_left() == 0 {
            return Ok(Report::Paused);
        }
        let slice_end = self.pause.work;
        self.pause.work = self.latest_pause();
        let report = self.search(tree, strategy);
        self.pause.work = slice_end;
        report
    }

    /// The work at which [`Self::search_until_restart`] pauses in any case.
    pub(super) fn latest_pause(&self) -> u64 {
        self.pause.work.saturating_add(self.pause.work / OVERRUN_DIVISOR)
    }

    /// The work that is left until the pause.
    pub(super) fn work_left(&self) -> u64 {
        self.pause.work.saturating_sub(self.engine.budget.spent())
    }
}

impl From<Report> for Step {
    fn from(report: Report) -> Self {
        match report {
            Report::Leaf => Self::Found,
            Report::Exhausted => Self::Finished,
            Report::Paused | Report::RestartDue => Self::Paused,
            Report::LogFull => Self::Retired,
        }
    }
}
