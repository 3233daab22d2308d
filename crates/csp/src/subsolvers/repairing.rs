//! The decisions inside a neighbourhood of a solution, on a copy of the engine.

use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State};
use crate::model::Error;
use crate::search::{Analysis, Cursor, Phases, Strategy, Vsids, Workspace};

/// It follows its conflicts, and without any the chooser.
pub(super) struct Repairing {
    vsids: Vsids,
    /// Whether the chooser's decisions are turned towards the solution.
    steers: bool,
}

impl Repairing {
    pub(super) fn new(state: &State, steers: bool) -> Self {
        Self { vsids: Vsids::new(state), steers }
    }

    /// Like [`Strategy::decide`], with a chance for `own` to decide before the chooser.
    pub(super) fn decide_or(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
        own: impl FnOnce(&State) -> Option<Atom>,
    ) -> Result<Option<Atom>, Error> {
        if let Some(active) = self.vsids.choose(&engine.state) {
            return Ok(Some(workspace.phases.orient(&engine.state, active)));
        }
        let decision = match own(&engine.state) {
            None => workspace.chooser.choose(engine, cursor)?,
            decision => decision,
        };
        Ok(decision
            .map(|it| if self.steers { workspace.phases.steer(&engine.state, it) } else { it }))
    }
}

impl Strategy for Repairing {
    const STEPS_OBJECTIVE: bool = false;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        self.decide_or(engine, workspace, cursor, |_| None)
    }

    fn note_conflict(&mut self, analysis: &Analysis, _: &mut Phases) {
        self.vsids.bump(analysis.involved);
    }

    fn backtrack(&mut self, level: usize) {
        self.vsids.backtrack(level);
    }
}
