//! What one thread of a search is to do.

use std::sync::Arc;

use crate::engine::store::{Atom, View};
use crate::load::Compiled;
use crate::parameters::search::LUBY_UNIT;
use crate::parameters::threads::LUBY_UNITS;
use crate::search::{Learning, Restarts};

/// What a search is for. The objective is a handle until the search begins, and then a view.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal<V> {
    First,
    List,
    Count,
    Minimize(V),
}

#[derive(Clone)]
pub(crate) struct Problem {
    pub model: Arc<Compiled>,
    pub goal: Goal<View>,
    /// What the root level assumes.
    pub assumptions: Vec<Atom>,
    /// The facts that the first solution should have.
    pub warm_start: Arc<[Atom]>,
    /// Whether the search may choose its own decisions, as it may unless it must follow a branching.
    pub is_free: bool,
    /// Whether the user has given a branching, as a rule or as a hint.
    pub has_branching: bool,
    /// Whether decisions are steered towards the best solution.
    pub follows_best: bool,
    pub learning: Learning,
    /// The restarts that the user has asked for.
    pub restarts: Option<Restarts>,
    pub seed: u64,
    /// The number of the thread.
    pub thread: usize,
}

impl Problem {
    /// The view to minimise.
    pub(crate) fn objective(&self) -> Option<View> {
        if let Goal::Minimize(objective) = self.goal { Some(objective) } else { None }
    }

    pub(crate) fn enumerates(&self) -> bool {
        matches!(self.goal, Goal::List | Goal::Count)
    }

    /// The restarts of a search that branches on its conflicts.
    pub(crate) fn conflict_restarts(&self) -> Restarts {
        self.restarts.unwrap_or(Restarts::Luby(LUBY_UNIT))
    }

    /// Makes this differ from what the other threads do, when each searches everything. The first
    /// thread keeps the user's settings.
    pub(crate) fn diversify(&mut self) {
        let thread = self.thread;
        if thread > 0 {
            self.is_free = true;
            self.has_branching &= thread.is_multiple_of(3);
            self.follows_best = thread % 4 != 2;
            self.restarts =
                Some(Restarts::Luby(LUBY_UNITS[thread % LUBY_UNITS.len()] + thread as u64));
        }
    }
}
