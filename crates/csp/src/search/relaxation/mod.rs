//! The linear relaxation: the model's linear rows together, over the reals.
//!
//! It sees what no single row does, such as the true bound of a knapsack or a flow. It can also
//! cost a hundred times the rest of a node, so it gets the share of the work that it earns.

mod proof;
mod simplex;
mod turns;

use std::sync::Arc;

use proof::Proof;
use simplex::{Ending, NOWHERE, Simplex};
pub(super) use turns::Turns;

use super::Random;
use crate::propagate::{Engine, Lists, Rows};
use crate::store::{Atom, Outcome, State, Var, View};

/// The multiplications in a unit of the engine's budget.
const WORK_PER_UNIT: u64 = 8;

/// The most multiplications of one solve: a few milliseconds.
const ALLOWANCE: u64 = 1 << 23;

/// Random costs, this small beside the objective's, keep the simplex method from stalling.
const NOISE: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) struct Relaxation {
    rows: Arc<Rows>,
    /// What each row was multiplied by, to give its greatest weight the size 1.
    scales: Vec<f64>,
    /// The variable of each column, and the column of each variable.
    vars: Vec<Var>,
    columns: Vec<u32>,
    simplex: Simplex,
    proof: Proof,
    /// Whether the simplex method's values are a solution of the relaxation.
    is_solved: bool,
}

impl Relaxation {
    /// `None` if the rows say nothing about the objective, or are too few to say more together.
    fn new(engine: &Engine, objective: Option<View>) -> Option<Self> {
        let (rows, state) = (Arc::clone(engine.rows()), &engine.state);
        let (mut vars, mut columns) = (Vec::new(), vec![NOWHERE; state.var_count()]);
        let (mut scaled, mut scales, mut objective_weight) =
            (Lists::default(), Vec::new(), 0.0_f64);
        for terms in rows.terms.iter() {
            let scale = 1.0 / terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64;
            scales.push(scale);
            scaled.push(terms.iter().map(|&(var, weight)| {
                if columns[var.index()] == NOWHERE {
                    columns[var.index()] = vars.len() as u32;
                    vars.push(var);
                }
                if objective.is_some_and(|objective| objective.var() == var) {
                    objective_weight = objective_weight.max(scale * weight.abs() as f64);
                }
                (columns[var.index()], scale * weight as f64)
            }));
        }
        if scales.len() < 2 || (objective.is_some() && objective_weight == 0.0) {
            return None;
        }
        let mut random = Random::new(0);
        let cost = |&var: &Var| match objective {
            Some(objective) if objective.var() == var => {
                objective.side.orient(1) as f64 * objective_weight
            }
            _ => {
                NOISE * (1.0 + random.below(1024) as f64 / 1024.0)
                    / (state.slot(var).width() as f64 + 1.0)
            }
        };
        let costs = vars.iter().map(cost).collect();
        let of_rows = rows
            .bounds
            .iter()
            .zip(&scales)
            .map(|(bounds, scale)| bounds.map(|bound| bound as f64 * scale));
        let simplex =
            Simplex::new(scaled, costs, vars.iter().map(|_| [0.0; 2]).chain(of_rows).collect());
        Some(Self {
            rows,
            scales,
            vars,
            columns,
            simplex,
            proof: Proof::default(),
            is_solved: false,
        })
    }

    /// Solves the relaxation within the current bounds, and prunes what that proves.
    fn prune(&mut self, engine: &mut Engine) -> Outcome {
        let (state, before) = (&mut engine.state, self.simplex.work);
        for (bounds, &var) in self.simplex.bounds.iter_mut().zip(&self.vars) {
            *bounds = [state.slot(var).min() as f64, state.slot(var).max() as f64];
        }
        let ending = self.simplex.solve(ALLOWANCE);
        self.is_solved = ending == Ending::Optimal;
        let multipliers = self
            .simplex
            .multipliers
            .iter()
            .map(|&(row, factor)| (row as usize, factor * self.scales[row as usize]));
        let exact_work = self.proof.combine(&self.rows, multipliers, state.var_count());
        let work =
            (self.simplex.work - before) / WORK_PER_UNIT + (exact_work + self.vars.len()) as u64;
        engine.budget.spend(work as u32);
        let outcome = self.proof.prune(state);
        if ending == Ending::Infeasible && outcome.is_ok() {
            // The exact sum disagrees, so rounding errors have built up.
            self.simplex.start_afresh();
        }
        outcome
    }

    /// The value that the relaxation gives `var`, if it has been solved and has that variable.
    fn value(&self, var: Var) -> Option<f64> {
        let column = self.columns[var.index()];
        (self.is_solved && column != NOWHERE).then(|| self.simplex.values[column as usize])
    }

    /// Rounds up the value that is nearest to the next integer, of those that are not whole.
    pub(super) fn round(&self, state: &State, objective: Option<View>) -> Option<Atom> {
        let fractions = self.vars.iter().filter_map(|&var| {
            let value = self.value(var).filter(|value| (0.001..0.999).contains(&value.fract()))?;
            let up = var.side().at_least(value.ceil() as i64);
            let is_wanted = objective.is_none_or(|objective| objective.var() != var)
                && state.truth(up).is_none();
            // Deciding a narrow variable settles more.
            is_wanted.then(|| (value.fract() - (state.slot(var).width() as f64).ln(), up))
        });
        fractions.max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }

    /// A decision that gives `var` its value in the relaxation, or comes nearest to that.
    pub(super) fn steer(&self, state: &State, var: Var) -> Option<Atom> {
        let value = self.value(var)?.round() as i64;
        [var.is(value), var.side().at_least(value)]
            .into_iter()
            .find(|&atom| state.truth(atom).is_none())
    }

    /// `decision` or its opposite, whichever the relaxation is nearer to, if it has a view.
    pub(super) fn orient(&self, decision: Atom) -> Option<Atom> {
        self.value(decision.var())
            .map(|value| if decision.accepts(value.round() as i64) { decision } else { !decision })
    }
}
