//! Plain backtracking in the pauses of a free search.
//!
//! Where lessons prune little, the user's branching finishes many times sooner without them. So
//! `Learning::Auto` keeps both searches going. Each resumes where it paused, and they share their
//! best solution.

use super::learner::Learner;
use super::pace::Pace;
use super::path::Step;
use super::worker::{ROOT_LEVEL, Worker};
use crate::propagate::Engine;

/// The work that learning does before the first interlude: some 10 ms.
const FIRST_STRETCH: u64 = 1 << 20;

/// The work of the plain search for each unit of learning's. It gets more the more of the decisions
/// lessons depend on, and the nearer the work of both is to what it needs.
fn share(specificity: f64, nearness: f64) -> f64 {
    let [least, most] = match specificity {
        0.92.. => [1.0, 8.0],
        0.64.. => [0.4, 2.0],
        _ => [0.07, 1.0],
    };
    (nearness * 10.0).clamp(least, most)
}

/// How much of its tree a search has finished, if all values of a variable have equal subtrees.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    done: f64,
    /// The share that is outside the current subtree.
    outside: f64,
}

impl Progress {
    /// Takes a step that keeps a share of its variable's values.
    pub(super) fn descend(&mut self, kept: f64, is_open: bool) {
        let left_out = (1.0 - self.outside) * (1.0 - kept);
        self.outside += left_out;
        self.done += if is_open { 0.0 } else { left_out };
    }
}

#[derive(Clone)]
pub(super) struct Interludes {
    /// The work at which the running search has resumed, and pauses.
    began_at: u64,
    pause_at: u64,
    /// The work of the current or latest stretch of learning.
    stretch: u64,
    /// The work of the plain search, before its current stretch, and the pace of its progress.
    plain_work: u64,
    pace: Pace,
    /// The path of the search that is paused, and its learner if it has one.
    steps: Option<Vec<Step>>,
    pub learner: Option<Box<Learner>>,
}

impl Interludes {
    pub(super) fn new(engine: &Engine) -> Self {
        let stretch = FIRST_STRETCH.max(engine.budget.spent());
        Self {
            pause_at: engine.budget.spent() + stretch,
            stretch,
            plain_work: 0,
            pace: Pace::new(0.0),
            began_at: 0,
            steps: None,
            learner: None,
        }
    }

    /// Notes where the plain search resumes.
    pub(super) fn note_progress(&mut self, progress: Progress) {
        self.pace.note(self.plain_work, progress.done);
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
            let nearness = engine.budget.spent() as f64 * turns.pace.speed(1.0);
            (turns.stretch as f64 * share(learner.evidence.specificity(), nearness)) as u64
        } else {
            turns.plain_work += engine.budget.spent() - turns.began_at;
            turns.stretch += turns.stretch / 4;
            turns.stretch
        };
        turns.began_at = engine.budget.spent();
        turns.pause_at = turns.began_at + allowance;
        let paused = turns.steps.get_or_insert_with(|| self.path.steps[..self.prefix].to_vec());
        std::mem::swap(&mut self.path.steps, paused);
        std::mem::swap(&mut self.learner, &mut turns.learner);
        true
    }
}
