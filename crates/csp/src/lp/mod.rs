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
mod pseudocosts;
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
pub(crate) use pseudocosts::Pseudocosts;
pub(crate) use rows::{Rows, arc_count};
use simplex::{Ending, Simplex};
use subtours::Circuit;
use system::System;

use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, Outcome, Side, State, Test, Var, View};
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
    /// The bounds of the columns in the last solve.
    bounds: Vec<[i64; 2]>,
    objective: Option<Objective>,
    proof: Proof,
    /// How the last solve has ended.
    ending: Ending,
    /// How many more cuts may be added.
    room: usize,
}

#[derive(Clone, Copy, Debug)]
struct Objective {
    column: usize,
    side: Side,
    /// What stands for the side's lower bound. On its true bound it would leave the basis, and the
    /// multipliers would say nothing.
    floor: i64,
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
        let objective = match objective {
            Some(View { side, .. }) => {
                let column = system.find(Column::of(side.var()))?;
                let terms =
                    system.scaled(0).flat_map(|row| row.0).filter(|term| term.0 as usize == column);
                costs[column] =
                    side.orient(1) as f64 * terms.map(|term| term.1.abs()).fold(0.0, f64::max);
                let floor = engine.state.lower(side) - engine.state.slot(side.var()).width();
                Some(Objective { column, side, floor })
            }
            None => None,
        };
        let mut simplex = Simplex::new(costs);
        simplex.extend(system.scaled(0));
        (system.bounds.len() > 1).then(|| Self {
            circuits: rows
                .circuits
                .iter()
                .filter_map(|successors| Circuit::new(&system, &engine.state, successors))
                .collect(),
            bounds: vec![[0; 2]; system.columns.len()],
            objective,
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
        for (bounds, column) in self.bounds.iter_mut().zip(&self.system.columns) {
            *bounds = column.bounds(state);
        }
        if let Some(Objective { column, side, floor }) = self.objective {
            self.bounds[column][side.parity()] = side.orient(floor);
        }
        for (relaxed, bounds) in self.simplex.bounds.iter_mut().zip(&self.bounds) {
            *relaxed = bounds.map(|bound| bound as f64);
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

    /// The value of the objective's side in the relaxed solution.
    fn objective_value(&self) -> Option<f64> {
        let Objective { column, side, .. } = self.objective.filter(|_| self.is_solved())?;
        Some(side.orient(1) as f64 * self.simplex.values[column])
    }

    /// The least value of the objective's side that is not wanted.
    fn ceiling(&self) -> Option<f64> {
        let Objective { column, side, .. } = self.objective?;
        Some(side.orient(self.bounds[column][1 - side.parity()]) as f64 + 1.0)
    }

    /// The columns besides the objective's that can be rounded either way, with their values.
    fn fractional(&self, state: &State) -> impl Iterator<Item = (usize, f64)> {
        let basic = self.simplex.basic_columns().filter(|_| self.is_solved());
        basic.map(|column| (column, self.simplex.values[column])).filter(|&(number, value)| {
            (WHOLE..1.0 - WHOLE).contains(&value.fract())
                && self.objective.is_none_or(|objective| objective.column != number)
                && state.truth(self.system.columns[number].at_least(value.ceil() as i64)).is_none()
        })
    }

    /// Rounds up the value that is nearest to the next integer, of those that are not whole.
    pub(crate) fn round(&self, state: &State) -> Option<Atom> {
        let fractions = self.fractional(state).map(|(number, value)| {
            let column = self.system.columns[number];
            // Deciding a narrow variable settles more.
            (
                value.fract() - (column.width(state) as f64).ln(),
                column.at_least(value.ceil() as i64),
            )
        });
        fractions.max_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1)
    }

    /// The decisions that keep each column at its whole relaxed value, unless `solution` differs there.
    /// Each comes with the reduced cost of leaving that value.
    pub(crate) fn agreement(&self, state: &State, solution: Option<&[i64]>) -> Vec<(f64, Atom)> {
        let mut atoms = Vec::new();
        for (number, column) in self.system.columns.iter().enumerate().filter(|_| self.is_solved())
        {
            let (value, whole) =
                (self.simplex.values[number], self.simplex.values[number].round() as i64);
            let [low, high] = column.bounds(state);
            if (value - whole as f64).abs() < WHOLE
                && (whole == low) != (whole == high)
                && solution.is_none_or(|values| column.value_in(values) == Some(whole))
                && self.objective.is_none_or(|objective| objective.column != number)
            {
                let kept =
                    if whole == low { !column.at_least(low + 1) } else { column.at_least(high) };
                atoms.push((self.simplex.reduced_costs[number].abs(), kept));
            }
        }
        atoms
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
