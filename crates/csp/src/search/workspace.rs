//! What the tree searches on one engine have in common.

use super::{Chooser, Nogoods, ObjectiveStepping, Phases, Statistics};

pub(crate) struct Workspace {
    /// The user's branching, followed by the default one. It decides what a strategy leaves open.
    pub chooser: Chooser,
    pub nogoods: Nogoods,
    /// The best solution, or until there is one, the best partial solution.
    pub phases: Phases,
    /// The highest bound on the objective's side that a relaxation has given at the root.
    pub relaxed_bound: f64,
    pub stepping: ObjectiveStepping,
    pub statistics: Statistics,
}

impl Workspace {
    pub(crate) fn new(chooser: Chooser) -> Self {
        Self {
            chooser,
            nogoods: Nogoods::default(),
            phases: Phases::default(),
            relaxed_bound: f64::MIN,
            stepping: ObjectiveStepping::default(),
            statistics: Statistics::default(),
        }
    }
}
