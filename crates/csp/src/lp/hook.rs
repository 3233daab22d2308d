//! The relaxation as a tree search calls it at each node.

use super::conditions::conditions;
use super::linearise::{linearise, linearise_with};
use super::{Ending, Relaxation, Rows, System};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, View};
use crate::load::Compiled;
use crate::parameters::lp::{
    CONFLICT_DECAY, DIVES, FEW_CONFLICTS, MULTIPLICATIONS_PER_UNIT, PROGRAM_SCORE, ROUNDINGS,
    UNSOLVED_SCORE, UNSOLVED_WORK,
};
use crate::structure::tour::Tour;

pub(crate) struct Hook {
    pub relaxation: Relaxation,
    /// The work at which to leave a solve unfinished. The next node goes on with it.
    pub pause_at: u64,
    is_integer_program: bool,
    /// The decisions that are left of a whole relaxed solution, the next one last.
    plan: Vec<Atom>,
    /// The recent conflicts of the search.
    conflicts: f64,
    /// The recent conflicts that the relaxation has found.
    own_conflicts: f64,
    /// Whether the bound that it gives at the root is still to come.
    owes_bound: bool,
}

impl Hook {
    /// Builds the relaxation, unless the model has no useful one. The rows hold within the current
    /// domains, so the engine must be at the root.
    pub(crate) fn new(
        model: &Compiled,
        engine: &Engine,
        objective: Option<View>,
        tour: Option<&Tour>,
    ) -> Option<Self> {
        let rows = linearise_with(model, &engine.state, tour);
        Self::on(System::new(&rows, &engine.state), &rows, engine, objective)
    }

    /// Like [`Self::new`] with rows for conditions and global constraints too, if there are any.
    pub(crate) fn with_conditions(
        model: &Compiled,
        engine: &mut Engine,
        objective: View,
    ) -> Option<Self> {
        let rows = Some(linearise(model, &engine.state))
            .filter(|rows| !rows.is_integer_program && !rows.is_overgrown())?;
        let mut system = System::new(&rows, &engine.state);
        let plain = system.terms.total();
        system.add_conditions(&conditions(model, &engine.state), &engine.state, objective.var());
        engine.budget.spend_much(16 * system.terms.total() as u64);
        (system.terms.total() > plain).then(|| Self::on(system, &rows, engine, Some(objective)))?
    }

    fn on(system: System, rows: &Rows, engine: &Engine, objective: Option<View>) -> Option<Self> {
        Some(Self {
            relaxation: Relaxation::new(engine, rows, objective, system)?,
            pause_at: u64::MAX,
            is_integer_program: rows.is_integer_program,
            plan: Vec::new(),
            conflicts: 0.0,
            own_conflicts: 0.0,
            owes_bound: objective.is_some(),
        })
    }

    /// Prunes by the relaxation, and adds cuts. Below the root, those are only against subtours.
    pub(crate) fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        if !self.plan.is_empty() {
            return Ok(());
        }
        let mut roundings = if engine.state.is_logging() { 0 } else { ROUNDINGS };
        loop {
            engine.blame_nobody();
            let pruned = self.relaxation.prune(engine).map_err(|_| Halt::Conflict);
            if let Err(halt) = pruned.and_then(|()| engine.propagate()) {
                self.own_conflicts += f64::from(halt == Halt::Conflict);
                return Err(halt);
            }
            self.owes_bound &= engine.state.is_logging() || !self.relaxation.is_solved();
            let goes_on = engine.budget.spent() < self.pause_at
                && (self.relaxation.ending == Ending::Unfinished
                    || self.relaxation.tighten(engine, &mut roundings));
            if !goes_on {
                return Ok(());
            }
        }
    }

    /// The next decision towards a relaxed solution that is whole. Those cannot change the relaxation,
    /// so it is not solved again on the way.
    pub(crate) fn follow_whole_solution(&mut self, state: &State) -> Option<Atom> {
        if self.plan.is_empty() && self.is_integer_program {
            self.plan = self.relaxation.whole_solution(state).unwrap_or_default();
            self.plan.reverse();
        }
        while let Some(atom) = self.plan.pop() {
            match state.truth(atom) {
                None => return Some(atom),
                Some(false) => self.plan.clear(),
                Some(true) => {}
            }
        }
        None
    }

    pub(crate) fn backtrack(&mut self) {
        self.plan.clear();
    }

    pub(crate) fn note_conflict(&mut self) {
        self.conflicts += 1.0;
    }

    pub(crate) fn note_restart(&mut self) {
        self.conflicts *= CONFLICT_DECAY;
        self.own_conflicts *= CONFLICT_DECAY;
    }

    /// Whether to round the relaxed solution after so many restarts, rather than follow the conflicts.
    pub(crate) fn dives(&self, restarts: u64) -> bool {
        restarts % 4 < DIVES + u64::from(self.is_integer_program) || self.conflicts < FEW_CONFLICTS
    }

    /// The share of the recent conflicts that the relaxation has found.
    pub(crate) fn worth(&self) -> f64 {
        if self.owes_bound
            && self.relaxation.simplex.work / MULTIPLICATIONS_PER_UNIT < UNSOLVED_WORK
        {
            UNSOLVED_SCORE
        } else if self.conflicts >= FEW_CONFLICTS {
            self.own_conflicts / self.conflicts
        } else if self.is_integer_program {
            PROGRAM_SCORE
        } else {
            0.0
        }
    }
}
