//! Deciding a list of atoms in order, as far as conflicts allow.

use super::{Step, Turn};
use crate::engine::propagate::Engine;
use crate::engine::store::Atom;
use crate::model::Error;
use crate::parameters::heuristics::COMPLETION_FAILURES;
use crate::search::{
    Analysis, ConflictDriven, Cursor, Pause, Phases, Report, Strategy, TreeSearch, Workspace,
};

/// Decides each atom of a list that is still open, and then follows the conflicts.
pub(super) struct Plan<const STEPS_OBJECTIVE: bool> {
    atoms: Vec<Atom>,
    /// How many of the atoms are known to be true or false.
    decided: usize,
    conflict_driven: ConflictDriven,
}

impl<const STEPS_OBJECTIVE: bool> Plan<STEPS_OBJECTIVE> {
    pub(super) fn new(turn: &mut Turn) -> Self {
        let conflict_driven = ConflictDriven::new(&turn.engine.state, &mut turn.workspace.phases);
        Self { atoms: Vec::new(), decided: 0, conflict_driven }
    }

    pub(super) fn follow(&mut self, atoms: Vec<Atom>) {
        (self.atoms, self.decided) = (atoms, 0);
    }
}

impl<const STEPS_OBJECTIVE: bool> Strategy for Plan<STEPS_OBJECTIVE> {
    const STEPS_OBJECTIVE: bool = STEPS_OBJECTIVE;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let rest = &self.atoms[self.decided..];
        let skipped = rest.iter().take_while(|&&atom| engine.state.truth(atom).is_some()).count();
        engine.budget.spend(skipped as u32);
        self.decided += skipped;
        match rest.get(skipped) {
            Some(&atom) => Ok(Some(atom)),
            None => self.conflict_driven.decide(engine, workspace, cursor),
        }
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.conflict_driven.vsids.bump(analysis.involved);
        phases.keep_longest(analysis.state);
    }

    fn backtrack(&mut self, level: usize) {
        self.conflict_driven.vsids.backtrack(level);
        self.decided = 0;
    }
}

impl Turn<'_, '_> {
    /// Leads the thread's engine to values that were found elsewhere. It gives up at a conflict, and
    /// heeds no pause, since it takes one pass over the model.
    pub(super) fn try_solution(&mut self, atoms: Vec<Atom>) -> Result<Step, Error> {
        let (mut tree, mut plan) = (TreeSearch::new(true, 1), Plan::<false>::new(self));
        plan.follow(atoms);
        let pause = std::mem::replace(&mut self.pause, Pause::NEVER);
        let report = self.search(&mut tree, &mut plan);
        self.pause = pause;
        report.map(Step::from)
    }

    /// Completes a heuristic's candidate to a solution that beats the best, if that is easy. All of
    /// `atoms` are assumed before anything is propagated, so a large propagator runs only once.
    pub(super) fn try_candidate(&mut self, atoms: &[Atom]) -> Result<Step, Error> {
        let mut tree = TreeSearch::new(false, COMPLETION_FAILURES);
        tree.assign(atoms);
        let pause = std::mem::replace(&mut self.pause, Pause::NEVER);
        let report = self.search(&mut tree, &mut Completion);
        self.pause = pause;
        Ok(match report? {
            Report::Leaf => Step::Found,
            _ if tree.is_refuted() || self.shared.is_settled() == Ok(true) => Step::Finished,
            _ => Step::Paused,
        })
    }
}

/// Decides what a candidate leaves open.
pub(super) struct Completion;

impl Strategy for Completion {
    const STEPS_OBJECTIVE: bool = false;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        workspace.chooser.choose(engine, cursor)
    }
}
