//! One thread's search: what it knows besides its engine.

use super::chooser::{Chooser, Cursor};
use super::leaps::Leaps;
use super::path::Path;
use super::{Restarts, Statistics};
use crate::Error;
use crate::propagate::Engine;
use crate::store::{Atom, View};

/// The level that holds a search's assumptions. Level 0 is the solver's, and outlasts the search.
pub(super) const ROOT_LEVEL: usize = 1;

/// Why a worker hands control back.
#[derive(Debug)]
pub(super) enum Report {
    /// Every variable of the engine is fixed.
    Solution,
    /// Its subtree has no further solution.
    Exhausted,
    /// It has visited the nodes that it was allowed.
    Paused,
    Interrupted(Error),
}

/// What a worker does first when it goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resume {
    /// Enter its path from the root.
    Enter,
    /// Propagate the decision that it has made.
    Propagate,
    /// Leave the solution that it has reported.
    AfterSolution,
    /// Leave a node that has failed.
    AfterFailure,
}

#[derive(Clone)]
pub(super) struct Worker {
    pub chooser: Chooser,
    pub path: Path,
    pub statistics: Statistics,
    /// To be minimised.
    pub objective: Option<View>,
    /// What the objective must satisfy to improve on the best solution.
    pub improvement: Atom,
    /// Present if the search may leap ahead of the best solution.
    pub leaps: Option<Leaps>,
    pub restarts: Restarts,
    /// The number of failures at which to restart.
    pub restart_at: u64,
    /// How many steps of the path lead to the worker's subtree.
    pub prefix: usize,
    /// The length of path at which to compact it.
    pub compact_at: usize,
    pub cursor: Cursor,
    pub resume: Resume,
}

impl Worker {
    pub(super) fn new(chooser: Chooser, objective: Option<View>, restarts: Restarts) -> Self {
        Self {
            chooser,
            path: Path::default(),
            statistics: Statistics::default(),
            objective,
            improvement: Atom::TRUE,
            leaps: None,
            restarts,
            restart_at: u64::MAX,
            prefix: 0,
            compact_at: 0,
            cursor: Cursor::default(),
            resume: Resume::AfterFailure,
        }
    }

    /// Takes on the subtree in which `atoms` hold.
    pub(super) fn assign(&mut self, atoms: &[Atom]) {
        self.path.reset(atoms);
        self.prefix = atoms.len();
        self.resume = Resume::Enter;
        self.schedule_restart();
    }

    pub(super) fn schedule_restart(&mut self) {
        let allowance = self.restarts.allowance(self.statistics.restarts);
        self.restart_at = self.statistics.failures.saturating_add(allowance);
    }

    /// From now on, looks only for solutions whose objective is less than `value`.
    pub(super) fn beat(&mut self, value: i64) {
        if let Some(objective) = self.objective {
            let bound = objective.at_most(value - 1);
            if self.improvement == Atom::TRUE || bound.value > self.improvement.value {
                self.improvement = bound;
            }
        }
    }

    /// Notes the solution that `engine` holds.
    pub(super) fn accept(&mut self, engine: &Engine) -> Report {
        self.resume = Resume::AfterSolution;
        let Some(objective) = self.objective else {
            // Another attempt would find this solution again.
            self.restart_at = u64::MAX;
            return Report::Solution;
        };
        let value = engine.state.min(objective);
        self.beat(value);
        if self
            .leaps
            .as_mut()
            .is_some_and(|leaps| leaps.plan(objective, value, self.statistics.failures))
        {
            self.resume = Resume::Enter;
        }
        Report::Solution
    }

    /// The next decision, or `None` if every variable is fixed.
    #[inline]
    pub(super) fn choose(&mut self, engine: &mut Engine) -> Result<Option<Atom>, Error> {
        match self.leaps.as_mut().and_then(|leaps| leaps.take(&engine.state)) {
            None => self.chooser.choose(engine, &mut self.cursor),
            leap => Ok(leap),
        }
    }

    /// Gives away a part of the subtree, if it has one to spare.
    pub(super) fn donate(&mut self) -> Option<Vec<Atom>> {
        self.path.split_off(|step| self.chooser.distinguishes(step.cursor))
    }
}
