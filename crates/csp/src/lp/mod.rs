//! The linear relaxation: the model's linear rows together, over the reals.
//!
//! It sees what no single row does, such as the true bound of a knapsack or a flow. It can also
//! cost a hundred times the rest of a node, so only one subsolver uses it, through a [`Hook`].

mod column;
mod conditions;
mod cuts;
mod flow;
mod hook;
mod indicators;
mod linearise;
mod proof;
mod rows;
mod simplex;
mod subtours;
mod sum;
mod system;
mod values;

use column::Column;
pub(crate) use hook::Hook;
pub(crate) use linearise::linearise;
use proof::Proof;
pub(crate) use rows::{Rows, arc_count};
use simplex::{Ending, Simplex};
use subtours::Circuit;
use system::System;

use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, Outcome, State, Test, Var, View};
use crate::parameters::lp::{
    COST_NOISE, MAX_CUTS, MAX_ENCODED_VALUES, MULTIPLICATIONS_PER_UNIT, SOLVE_ALLOWANCE,
};
use crate::random::Random;

/// A relaxed value this near to an integer is whole.
const WHOLE: f64 = 0.001;

#[derive(Clone, Debug)]
pub(crate) struct Relaxation {
    system: System,
    circuits: Vec<Circuit>,
    simplex: Simplex,
    proof: Proof,
    /// How the last solve has ended.
    ending: Ending,
    /// How many more cuts may be added.
    room: usize,
}

impl Relaxation {
    /// Returns `None` if the rows say nothing about the objective, or are too few to say more
    /// together than alone.
    fn new(engine: &Engine, rows: &Rows, objective: Option<View>, system: System) -> Option<Self> {
        let mut random = Random::new(0);
        let noise = |column: &Column| {
            let size = column.width(&engine.state) as f64 + 1.0;
            COST_NOISE * (1.0 + random.below(1024) as f64 / 1024.0) / size
        };
        let mut costs: Vec<f64> = system.columns.iter().map(noise).collect();
        if let Some(objective) = objective {
            let own = system.find(Column::of(objective.var()))?;
            let terms =
                system.scaled(0).flat_map(|row| row.0).filter(|term| term.0 as usize == own);
            let weight = terms.map(|term| term.1.abs()).fold(0.0, f64::max);
            costs[own] = objective.side.orient(1) as f64 * weight;
        }
        let mut simplex = Simplex::new(costs);
        simplex.extend(system.scaled(0));
        (system.bounds.len() > 1).then(|| Self {
            circuits: rows
                .circuits
                .iter()
                .filter_map(|successors| Circuit::new(&system, &engine.state, successors))
                .collect(),
            system,
            simplex,
            proof: Proof::default(),
            ending: Ending::Unfinished,
            room: MAX_CUTS,
        })
    }

    /// Solves the relaxation within the current bounds, and prunes what that proves.
    fn prune(&mut self, engine: &mut Engine) -> Outcome {
        let (state, before) = (&mut engine.state, self.simplex.work);
        for (bounds, column) in self.simplex.bounds.iter_mut().zip(&self.system.columns) {
            *bounds = column.bounds(state).map(|bound| bound as f64);
        }
        let ending = self.simplex.solve(SOLVE_ALLOWANCE);
        self.ending = ending;
        let exact_work = self.proof.combine(state, &self.system, &self.simplex.multipliers);
        let work = (self.simplex.work - before) / MULTIPLICATIONS_PER_UNIT
            + (exact_work + self.system.columns.len()) as u64;
        engine.budget.spend(work as u32);
        let outcome = self.proof.prune(state);
        if ending == Ending::Infeasible && outcome.is_ok() {
            // The exact sum disagrees, so rounding errors have built up.
            self.simplex.start_afresh();
        }
        outcome
    }

    /// Whether the simplex method's values are a solution of the relaxation.
    fn is_solved(&self) -> bool {
        self.ending == Ending::Optimal
    }

    /// The value that the relaxation gives `column`, if it has been solved and has that column.
    fn value(&self, column: Column) -> Option<f64> {
        self.system
            .find(column)
            .filter(|_| self.is_solved())
            .map(|number| self.simplex.values[number])
    }

    /// Rounds up the value that is nearest to the next integer, of those that are not whole.
    pub(crate) fn round(&self, state: &State, objective: Option<View>) -> Option<Atom> {
        let values =
            self.system.columns.iter().zip(&self.simplex.values).filter(|_| self.is_solved());
        let inner = values.filter(|(_, value)| (WHOLE..1.0 - WHOLE).contains(&value.fract()));
        let fractions = inner.filter_map(|(column, value)| {
            let up = column.at_least(value.ceil() as i64);
            let is_wanted = objective.is_none_or(|objective| objective.var() != column.var())
                && state.truth(up).is_none();
            // Deciding a narrow variable settles more.
            is_wanted.then(|| (value.fract() - (column.width(state) as f64).ln(), up))
        });
        fractions.max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }

    /// The open variables at their relaxed values, if all of those are whole.
    pub(crate) fn whole_solution(&self, state: &State) -> Option<Vec<Atom>> {
        let mut atoms = Vec::new();
        for (column, value) in self.system.columns.iter().zip(&self.simplex.values) {
            if !self.is_solved() || (value - value.round()).abs() > WHOLE {
                return None;
            }
            let whole = value.round() as i64;
            let bounds = [column.at_least(whole), !column.at_least(whole + 1)];
            atoms.extend(bounds.into_iter().filter(|&atom| state.truth(atom).is_none()));
        }
        Some(atoms)
    }

    /// A decision that gives `var` its value in the relaxation, or comes nearest to that.
    pub(crate) fn steer(&self, state: &State, var: Var) -> Option<Atom> {
        let is_chosen = |&value: &i64| {
            self.value(Column::of_value(var, value)).is_some_and(|share| share > 0.5)
        };
        let value = match self.value(Column::of(var)) {
            Some(value) => value.round() as i64,
            None => state.values(var.into()).take(MAX_ENCODED_VALUES as usize).find(is_chosen)?,
        };
        [var.is(value), var.side().at_least(value)]
            .into_iter()
            .find(|&atom| state.truth(atom).is_none())
    }

    /// `decision` or its opposite, whichever is nearer to the relaxed solution, if that solution
    /// has a value for the variable.
    pub(crate) fn orient(&self, decision: Atom) -> Option<Atom> {
        let own = Column::of_value(decision.var(), decision.value);
        let agrees = match self.value(own).filter(|_| decision.test() == Test::Is) {
            Some(share) => share > 0.5,
            None => decision.accepts(self.value(Column::of(decision.var()))?.round() as i64),
        };
        Some(if agrees { decision } else { !decision })
    }
}
