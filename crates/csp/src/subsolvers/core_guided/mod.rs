//! Core-guided search: raising the bound of a sum from below (Gange et al., 2020).
//!
//! It assumes that every term of the objective is at its least. A refutation names a core: terms of
//! which one must rise. Many small cores prove a bound that branching could only reach by trying
//! all their combinations. It adds variables, so it works on a copy of the engine.

mod assumptions;
mod cliques;
mod objective;

use assumptions::Assumptions;
use objective::Objective;

use super::Turn;
use super::sandbox::Sandbox;
use super::trend::Trend;
use crate::engine::propagate::Halt;
use crate::engine::store::Atom;
use crate::lp::linearise;
use crate::model::Error;
use crate::parameters::scheduler::FIRST_SCORE;
use crate::parameters::subsolvers::{CORE_FIRST_PASSES, CORE_LUBY_UNIT};
use crate::search::{ConflictDriven, ROOT_LEVEL, Report, Restarts, TreeSearch};
use crate::subsolvers::{Step, Subsolver};

const RESTARTS: Restarts = Restarts::Luby(CORE_LUBY_UNIT);

struct CoreGuided {
    sandbox: Sandbox,
    tree: TreeSearch,
    assumptions: Assumptions,
    has_sought_cliques: bool,
    /// The restarts since the last core.
    restarts: u64,
    /// The greatest value of the objective's side that is still wanted.
    ceiling: i64,
    /// The bound of the objective's side, over the search's own work.
    trend: Trend,
}

/// The copy of the engine knows no bound of the objective, which would make cores large.
pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let (model, objective) = (&turn.problem.model, turn.problem.objective()?);
    // Most objectives are no sum, and this finds that out without a copy.
    Objective::find(&linearise(model, &turn.engine.state), &turn.engine.state, objective)?;

    let mut sandbox = Sandbox::new(turn);
    sandbox.reset(turn, []).then_some(())?;
    let state = &mut sandbox.engine.state;
    state.set_logging(true);
    let sum = Objective::find(&linearise(model, state), state, objective)?;
    let conflict_driven = ConflictDriven::new(state, &mut sandbox.workspace.phases);
    Some(Box::new(CoreGuided {
        sandbox,
        tree: TreeSearch::new(true, RESTARTS.allowance(0)),
        assumptions: Assumptions::new(sum, conflict_driven),
        has_sought_cliques: false,
        restarts: 0,
        ceiling: turn.engine.state.upper(objective.side),
        trend: Trend::new(turn.engine.state.lower(objective.side) as f64),
    }))
}

impl CoreGuided {
    /// Restarts, with the cores as terms. It returns whether that leaves any hope of a solution.
    fn rewrite(&mut self, turn: &mut Turn) -> Result<bool, Error> {
        let before = self.sandbox.engine.budget.spent();
        let outcome = self.take_cores();
        turn.engine.budget.spend_much(self.sandbox.engine.budget.spent() - before);
        self.start_pass();
        match outcome {
            Err(Halt::Interrupted) => Err(self.sandbox.engine.take_interruption()),
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn take_cores(&mut self) -> Result<(), Halt> {
        let Sandbox { engine, workspace } = &mut self.sandbox;
        let Assumptions { objective, analyser, .. } = &mut self.assumptions;
        engine.backtrack(ROOT_LEVEL);
        engine.propagate()?;
        if !std::mem::replace(&mut self.has_sought_cliques, true) {
            cliques::add_cliques(objective, engine)?;
        }
        self.restarts = if objective.has_cores() { 0 } else { self.restarts + 1 };
        self.tree.allowance = RESTARTS.allowance(self.restarts);
        if objective.has_cores() {
            objective.minimise_cores(engine, analyser)?;
            workspace.nogoods.detach(engine);
            objective.rewrite(engine).map_err(|_| Halt::Conflict)?;
            workspace.phases.grow(&engine.state);
        }
        objective.harden(&mut engine.state, self.ceiling).map_err(|_| Halt::Conflict)
    }

    fn start_pass(&mut self) {
        self.assumptions.start_pass();
        self.tree.start_over();
    }

    /// The values of the thread's variables in the solution that the copy holds, if it is wanted.
    fn solution(&self, turn: &Turn) -> Option<Vec<Atom>> {
        let value = self.sandbox.engine.state.lower(self.assumptions.objective.side);
        (value <= self.ceiling).then(|| self.sandbox.solution(turn))
    }

    /// No wanted solution gives the objective's side less.
    fn bound(&self) -> i64 {
        self.assumptions.objective.bound(&self.sandbox.engine.state).min(self.ceiling + 1)
    }
}

impl Subsolver for CoreGuided {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some(objective) = turn.problem.objective() else { return Ok(Step::Retired) };
        if turn.shared.cost().is_some() {
            self.ceiling = self.ceiling.min(-turn.improvement().value);
        }
        if !self.has_sought_cliques && !self.rewrite(turn)? {
            return Ok(Step::Finished);
        }
        loop {
            let report = self.sandbox.search(turn, &mut self.tree, &mut self.assumptions)?;
            let least = self.sandbox.engine.state.given_lower(objective.side);
            turn.shared.raise_bound(
                objective.of_side(self.bound().max(least).min(self.ceiling)),
                turn.method,
            );
            let solution = match report {
                _ if self.bound() > self.ceiling => return Ok(Step::Finished),
                _ if self.assumptions.is_overgrown => return Ok(Step::Retired),
                Report::Leaf if self.assumptions.has_skipped => {
                    self.start_pass();
                    continue;
                }
                Report::Leaf => {
                    if !self.assumptions.objective.has_cores() {
                        self.assumptions.lower_stratum();
                    }
                    self.solution(turn)
                }
                Report::RestartDue => None,
                _ => return Ok(report.into()),
            };
            // The solution is within the ceiling, so rewriting fails only if there is none.
            if !self.rewrite(turn)? {
                return Ok(Step::Finished);
            }
            if let Some(values) = solution {
                return turn.try_solution(values);
            }
        }
    }

    /// Where it cannot finish, the gap soon stops shrinking.
    fn progress(&mut self, turn: &Turn) -> f64 {
        let (work, goal) = (self.sandbox.engine.budget.spent(), (self.ceiling + 1) as f64);
        self.trend.note(work, self.bound() as f64);
        let is_young = work < CORE_FIRST_PASSES * turn.engine.size() as u64;
        let gain = self.trend.gain(goal).max(self.trend.total_gain(goal) / 2.0);
        gain.max(if is_young { FIRST_SCORE } else { 0.0 })
    }
}
