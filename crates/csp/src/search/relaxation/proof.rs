//! From multipliers in floating point to an exact pruning.
//!
//! Any sum of multiples of the rows holds in every solution. So the multipliers are rounded to
//! integers and that sum is worked out exactly: a rounding error can weaken it, but never make it
//! wrong (Neumaier and Shcherbina, 2004).

use crate::propagate::Rows;
use crate::store::{Atom, Outcome, Side, State, Var, Why};

/// The greatest multiplier. With weights and values of 31 bits, a million terms still fit `i128`.
const PRECISION: f64 = (1_u64 << 40) as f64;

/// `sum of weight * side <= bound`, with positive weights.
#[derive(Clone, Debug, Default)]
pub(super) struct Proof {
    terms: Vec<(Side, i128)>,
    bound: i128,
    /// Scratch: a weight for each variable, and those that may not be zero.
    weights: Vec<i128>,
    vars: Vec<Var>,
}

impl Proof {
    /// Adds up the rows, each times its multiplier, and returns the work.
    pub(super) fn combine(
        &mut self,
        rows: &Rows,
        multipliers: impl Iterator<Item = (usize, f64)> + Clone,
        vars: usize,
    ) -> usize {
        let greatest =
            multipliers.clone().fold(f64::MIN_POSITIVE, |most, (_, factor)| most.max(factor.abs()));
        self.weights.resize(vars, 0);
        self.bound = 0;
        let mut work = 0;
        for (row, factor) in multipliers {
            let factor = -(factor / greatest * PRECISION).round() as i64;
            self.bound +=
                i128::from(factor) * i128::from(rows.bounds[row][usize::from(factor > 0)]);
            for &(var, weight) in &rows.terms[row] {
                if self.weights[var.index()] == 0 {
                    self.vars.push(var);
                }
                self.weights[var.index()] += i128::from(factor) * i128::from(weight);
            }
            work += rows.terms[row].len();
        }
        let terms =
            self.vars.drain(..).map(|var| (var, std::mem::take(&mut self.weights[var.index()])));
        self.terms.clear();
        self.terms.extend(terms.filter(|term| term.1 != 0).map(|(var, weight)| {
            (if weight < 0 { -var.side() } else { var.side() }, weight.abs())
        }));
        work
    }

    /// Fails if the sum cannot keep its bound, and otherwise lowers each term that could break it.
    pub(super) fn prune(&self, state: &mut State) -> Outcome {
        let least: i128 =
            self.terms.iter().map(|&(side, weight)| weight * i128::from(state.lower(side))).sum();
        let slack = self.bound - least;
        if slack < 0 {
            return state.fail(|why| self.cite(-slack - 1, why));
        }
        let (mut bounds, mut spare) = (Vec::<Atom>::new(), i128::MAX);
        for &(side, weight) in &self.terms {
            if weight * i128::from(state.slot(side.var()).width()) > slack {
                bounds.push((-side).at_least(-state.lower(side) - (slack / weight) as i64));
                spare = spare.min(weight - 1 - slack % weight);
            }
        }
        state.enforce_all(&bounds, |why| self.cite(spare, why))
    }

    /// Cites the lower bounds, but for as much as the sum can `spare`.
    fn cite(&self, mut spare: i128, why: &mut Why) {
        let mut risen: Vec<(i128, Side, i128, i64)> = Vec::new();
        for &(side, weight) in &self.terms {
            let (given, lower) = why.rise(side);
            risen.extend(
                (lower > given).then(|| (weight * i128::from(lower - given), side, weight, lower)),
            );
        }
        risen.sort_unstable_by_key(|term| term.0);
        for (gain, side, weight, lower) in risen {
            let steps = if gain <= spare { gain / weight } else { spare / weight };
            spare -= steps * weight;
            if steps * weight < gain {
                why.cite(side.at_least(lower - steps as i64));
            }
        }
    }
}
