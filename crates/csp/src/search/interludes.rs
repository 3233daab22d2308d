//! Plain backtracking in the pauses of a free search.
//!
//! Where lessons prune little, the user's branching finishes many times sooner without them. So
//! `Learning::Auto` keeps both searches going. Each resumes where it paused, and they share their
//! best solution.

use super::conflict_driven::Learner;
use super::path::Step;
use super::worker::{ROOT_LEVEL, Worker};
use crate::propagate::Engine;

/// The work that learning does before the first interlude: some 10 ms.
const FIRST_STRETCH: u64 = 1 << 20;

/// While its lessons are general, learning gets so many times the work of the plain search.
/// Otherwise they get the same.
const FAVOUR: u64 = 10;

#[derive(Clone, Debug)]
pub(super) struct Interludes {
    /// The work at which the running search pauses.
    pause_at: u64,
    /// The work of the current or latest stretch of learning.
    stretch: u64,
    /// The path of the search that is paused, and its learner if it has one.
    steps: Option<Vec<Step>>,
    pub learner: Option<Box<Learner>>,
}

impl Interludes {
    pub(super) fn new(engine: &Engine) -> Self {
        let stretch = FIRST_STRETCH.max(engine.budget.spent());
        Self { pause_at: engine.budget.spent() + stretch, stretch, steps: None, learner: None }
    }

    /// Prepares for another subtree, which begins with learning.
    pub(super) fn forget_plain_search(&mut self, learner: &mut Option<Box<Learner>>) {
        *learner = learner.take().or(self.learner.take());
        self.steps = None;
    }
}

impl Worker {
    /// At a fixpoint: pauses one search for the other if it is due, and returns whether it was. The
    /// other must then enter its path.
    pub(super) fn take_turns(&mut self, engine: &mut Engine) -> bool {
        let is_due = |turns: &&mut Box<Interludes>| engine.budget.spent() >= turns.pause_at;
        let Some(turns) = self.interludes.as_mut().filter(is_due) else { return false };
        let allowance = if let Some(learner) = &mut self.learner {
            learner.backtrack(engine, ROOT_LEVEL);
            learner.shelve(engine);
            self.restart_at = u64::MAX;
            turns.stretch / if learner.evidence.is_general() { FAVOUR } else { 1 }
        } else {
            turns.stretch += turns.stretch / 4;
            turns.stretch
        };
        turns.pause_at = engine.budget.spent() + allowance;
        let paused = turns.steps.get_or_insert_with(|| self.path.steps[..self.prefix].to_vec());
        std::mem::swap(&mut self.path.steps, paused);
        std::mem::swap(&mut self.learner, &mut turns.learner);
        true
    }
}
