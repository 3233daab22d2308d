//! A copy of the thread's engine, for a search that adds variables or that learns what holds only
//! in a subproblem.

use std::mem::{swap, take};

use super::Turn;
use crate::engine::propagate::Engine;
use crate::engine::store::Atom;
use crate::model::Error;
use crate::search::{
    Chooser, Pause, Report, Strategy, TreeSearch, VarOrder, Wishes, Workspace, assume,
};

pub(super) struct Sandbox {
    pub engine: Engine,
    pub workspace: Workspace,
}

impl Sandbox {
    /// The copy is at level 0, and so knows neither the assumptions nor a bound of the objective.
    pub(super) fn new(turn: &Turn) -> Self {
        let engine = turn.engine.blank_copy();
        let wishes =
            Wishes { projection: None, objective: None, fallback: VarOrder::InputOrder, seed: 0 };
        let workspace =
            Workspace::new(Chooser::new(&engine, &turn.problem.model.bindings, &[], &wishes));
        Self { engine, workspace }
    }

    /// A copy under the search's assumptions, unless they fail.
    pub(super) fn at_root(turn: &Turn) -> Option<Self> {
        let mut sandbox = Self::new(turn);
        (sandbox.reset(turn, []) && sandbox.engine.propagate().is_ok()).then_some(sandbox)
    }

    /// Forgets all that it has learned, and makes a new root of the search's assumptions and `atoms`.
    /// It returns whether those agree with the domains.
    pub(super) fn reset(&mut self, turn: &Turn, atoms: impl IntoIterator<Item = Atom>) -> bool {
        let engine = &mut self.engine;
        engine.backtrack(0);
        engine.state.set_logging(false);
        self.workspace.nogoods.forget(engine);
        self.workspace.nogoods.inbox.clear();
        engine.push_level();
        let mut atoms = turn.problem.assumptions.iter().copied().chain(atoms);
        atoms.all(|atom| assume(engine, atom).is_ok())
    }

    /// Advances `tree` until the turn's pause, and books its effort to the thread.
    pub(super) fn search(
        &mut self,
        turn: &mut Turn,
        tree: &mut TreeSearch,
        strategy: &mut impl Strategy,
    ) -> Result<Report, Error> {
        let spent = self.engine.budget.spent();
        let pause = Pause { work: spent.saturating_add(turn.work_left()), ..turn.pause };
        swap(&mut self.workspace.statistics, &mut turn.workspace.statistics);
        let report = tree.advance(&mut self.engine, &mut self.workspace, strategy, pause, None);
        swap(&mut self.workspace.statistics, &mut turn.workspace.statistics);
        turn.engine.budget.spend_much(self.engine.budget.spent() - spent);
        turn.engine.propagations += take(&mut self.engine.propagations);
        report
    }

    /// The values of the thread's variables in the solution that the copy holds.
    pub(super) fn solution(&self, turn: &Turn) -> Vec<Atom> {
        turn.engine.state.vars().map(|var| var.is(self.engine.state.slot(var).min())).collect()
    }
}
