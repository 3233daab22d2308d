//! Decisions that follow the recent conflicts: VSIDS with phase saving.

use super::{Analysis, Cursor, Phases, Vsids, Workspace};
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State};
use crate::model::Error;
use crate::parameters::search::{LAST_VALUE_RESTARTS, PHASE_CYCLE};

pub(crate) struct ConflictDriven {
    pub vsids: Vsids,
    /// How often the search has restarted.
    pub restarts: u64,
}

impl ConflictDriven {
    pub(crate) fn new(state: &State, phases: &mut Phases) -> Self {
        phases.grow(state);
        Self { vsids: Vsids::new(state), restarts: 0 }
    }

    /// The most active atom, or else the chooser's decision, turned towards the saved phases.
    pub(crate) fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let active = self.vsids.choose(&engine.state);
        // The variables of a projection go first, and the cursor must tell whether one is still open.
        if workspace.chooser.projects() {
            let decision = workspace.chooser.choose(engine, cursor)?;
            if workspace.chooser.distinguishes(*cursor)
                && !active.is_some_and(|atom| workspace.chooser.is_projected(atom))
            {
                return Ok(decision);
            }
        }
        if let Some(active) = active {
            return Ok(Some(workspace.phases.orient(&engine.state, active)));
        }
        let decision = workspace.chooser.choose(engine, cursor)?;
        Ok(decision.map(|decision| workspace.phases.steer(&engine.state, decision)))
    }

    /// Most restarts steer towards the longest branch, which finds more solutions but may cling to
    /// a dead end. The others steer towards the last values.
    pub(crate) fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.vsids.bump(analysis.involved);
        if self.restarts % PHASE_CYCLE < LAST_VALUE_RESTARTS {
            phases.keep_last(analysis.state, analysis.level);
        } else {
            phases.keep_longest(analysis.state);
        }
    }
}
