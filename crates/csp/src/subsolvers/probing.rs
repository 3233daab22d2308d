//! Objective probing from below, which raises the bound of a schedule.
//!
//! A probe asks for an objective near its bound. That leaves the tasks little room, so it is often
//! refuted long before the best solution can be. Its step is a share of the objective's range, and so
//! does not depend on the unit of time. A refutation doubles the share, and giving up halves it.

use super::trend::Trend;
use super::{Step, Subsolver, Turn};
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State, View};
use crate::model::{Error, Global, Kind};
use crate::parameters::reasoning::{FIRST_PROBE_CONFLICTS, MAX_PROBE_DIVISOR};
use crate::search::{
    Analysis, ConflictDriven, Cursor, Phases, ROOT_LEVEL, Report, Strategy, TreeSearch, Workspace,
};

struct Probing {
    tree: TreeSearch,
    probes: Probes,
    trend: Trend,
}

struct Probes {
    conflict_driven: ConflictDriven,
    objective: View,
    /// What the current probe lets the objective be at most.
    target: i64,
    /// The objective's range divided by this is the step.
    divisor: i64,
    /// The conflicts of the current probe, and those after which it is given up.
    conflicts: u64,
    patience: u64,
}

/// It starts only if there are tasks.
pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let objective = turn.problem.objective()?;
    turn.problem.model.items.active().find(|(_, item)| {
        matches!(&item.kind, Kind::Global(global)
            if matches!(**global, Global::Disjunctive { .. } | Global::Cumulative { .. }))
    })?;
    let state = &turn.engine.state;
    let mut probes = Probes {
        conflict_driven: ConflictDriven::new(state, &mut turn.workspace.phases),
        objective,
        target: 0,
        divisor: MAX_PROBE_DIVISOR,
        conflicts: 0,
        patience: FIRST_PROBE_CONFLICTS,
    };
    probes.aim(state);
    let tree = TreeSearch::new(true, FIRST_PROBE_CONFLICTS);
    Some(Box::new(Probing { tree, probes, trend: Trend::new(state.min(objective) as f64) }))
}

impl Subsolver for Probing {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if turn.is_new_slice {
            self.tree.start_over();
        }
        loop {
            let report = turn.search(&mut self.tree, &mut self.probes)?;
            if report != Report::RestartDue {
                return Ok(report.into());
            }
            if self.tree.allowance == 0 {
                let restarts = &mut self.probes.conflict_driven.restarts;
                *restarts += 1;
                turn.workspace.statistics.restarts += 1;
                self.tree.start_over();
                self.tree.allowance = turn.problem.conflict_restarts().allowance(*restarts);
            }
        }
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.trend.note(turn.engine.budget.spent(), turn.shared.bound() as f64);
        turn.shared.cost().map_or(0.0, |cost| self.trend.gain(cost as f64))
    }
}

impl Probes {
    fn aim(&mut self, state: &State) {
        let (min, max) = state.bounds(self.objective);
        (self.target, self.conflicts) = (min + (max - min) / self.divisor, 0);
    }

    /// The probe to make from the root.
    fn next(&mut self, state: &State) -> Atom {
        let (min, max) = state.bounds(self.objective);
        if self.target < min {
            self.divisor = (self.divisor / 2).max(2);
        } else if self.conflicts >= self.patience {
            self.divisor = (self.divisor * 2).min(MAX_PROBE_DIVISOR);
            self.patience += self.patience / 2;
        } else if self.target < max {
            return self.objective.at_most(self.target);
        }
        self.aim(state);
        self.objective.at_most(self.target)
    }
}

impl Strategy for Probes {
    const STEPS_OBJECTIVE: bool = false;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let state = &engine.state;
        if state.level() == ROOT_LEVEL && !state.is_fixed(self.objective) {
            return Ok(Some(self.next(state)));
        }
        self.conflict_driven.decide(engine, workspace, cursor)
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.conflicts += 1;
        self.conflict_driven.note_conflict(analysis, phases);
    }

    fn backtrack(&mut self, level: usize) {
        self.conflict_driven.vsids.backtrack(level);
    }
}
