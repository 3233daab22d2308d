//! Cutting planes, which every integer solution satisfies and the relaxed one violates:
//! mixed-integer rounding (Marchand and Wolsey, 2001) of one row, or of a sum that the simplex
//! method suggests.
//!
//! Like a proof, a cut is worked out exactly from multipliers that are rounded first.

use std::collections::BTreeMap;

use super::Relaxation;

use super::sum::Sum;
use crate::engine::propagate::Engine;
use crate::engine::store::State;
use crate::parameters::lp::{
    CUT_DIVISORS, CUTS_PER_ROUND, LEAST_VIOLATION, MAX_ADDED_TERMS, MAX_CUT_TERMS,
};

/// What the greatest multiplier is rounded to.
const PRECISION: f64 = (1 << 24) as f64;

/// The greatest weight in a cut.
const MAX_WEIGHT: i128 = 1 << 16;

/// A weight times the distance of a column or a row's sum from one of its bounds.
#[derive(Clone, Copy)]
struct Term {
    /// The column or slack variable, as the simplex method numbers it.
    var: usize,
    weight: i128,
    bound: i64,
    /// 1 if `bound` is the lower bound, and otherwise -1.
    sign: i128,
    distance: f64,
}

impl Relaxation {
    /// Adds a round of cuts after a solve, and returns whether there were any. Rounding cuts are
    /// tried only if no subtour cut is violated, and only `roundings` times. They rest on the current
    /// bounds, so that must be zero unless the engine is at the root.
    pub(super) fn tighten(&mut self, engine: &mut Engine, roundings: &mut u32) -> bool {
        if !self.is_solved() || self.room == 0 {
            return false;
        }
        let mut cuts = Vec::new();
        for (found, work) in self.circuits.iter().map(|circuit| circuit.cuts(&self.simplex.values))
        {
            engine.budget.spend_much(work);
            cuts.extend(found);
        }
        let rounds = cuts.is_empty() && *roundings > 0;
        if rounds {
            *roundings -= 1;
            cuts = self.rounded_cuts(engine);
        }
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        cuts.dedup_by(|a, b| a.1.weights == b.1.weights);
        cuts.truncate(self.room.min(CUTS_PER_ROUND));
        self.room -= cuts.len();
        let rows = self.system.bounds.len();
        for (_, cut) in cuts {
            if rounds {
                self.system.push(&engine.state, cut, false);
            } else {
                self.system.push_count(cut);
            }
        }
        let has_grown = self.system.bounds.len() > rows;
        if has_grown {
            engine.budget.spend(self.system.terms.total() as u32);
            self.simplex.extend(self.system.scaled(rows));
        }
        has_grown
    }

    fn rounded_cuts(&self, engine: &mut Engine) -> Vec<(f64, Sum)> {
        let mut cuts = Vec::new();
        for sum in self.simplex.suggest_sums(2 * CUTS_PER_ROUND) {
            // Cuts are optional, and propagation reports the limit.
            if engine.budget.check_if_due().is_err() {
                break;
            }
            let added: usize =
                sum.iter().map(|&(row, _)| self.system.terms[row as usize].len()).sum();
            if added <= MAX_ADDED_TERMS {
                engine.budget.spend(32 * added as u32);
                cuts.extend(self.cut(&engine.state, &sum));
            }
        }
        cuts
    }

    /// Finds the best cut from the sum of the rows, each times its multiplier. Returns its distance
    /// from the relaxed solution, and the cut as a sum that is at most zero within the current
    /// bounds.
    fn cut(&self, state: &State, multipliers: &[(u32, f64)]) -> Option<(f64, Sum)> {
        let (terms, bound) = self.add_up(state, multipliers);
        let mut inner: Vec<&Term> = terms.iter().filter(|term| term.distance > 1e-4).collect();
        inner.sort_by_key(|term| -term.weight.abs());
        let divisors = inner.iter().take(CUT_DIVISORS).map(|term| term.weight.abs());
        let divisors =
            divisors.flat_map(|weight| [weight, weight / 2]).filter(|&divisor| divisor > 1);
        let rounded =
            divisors.flat_map(|divisor| [1, -1].map(|sign| round(&terms, bound, sign, divisor)));
        let (terms, bound) = rounded.max_by(|a, b| violation(a).total_cmp(&violation(b)))?;
        let cut = self.substitute(&terms, bound);
        let products = cut
            .weights
            .iter()
            .map(|(&column, &weight)| (weight as f64, self.simplex.values[column as usize]));
        let distance = distance(products, -cut.constant);
        (distance > LEAST_VIOLATION && cut.weights.len() <= MAX_CUT_TERMS)
            .then_some((distance, cut))
    }

    /// The terms of an equation, and what they add up to.
    fn add_up(&self, state: &State, multipliers: &[(u32, f64)]) -> (Vec<Term>, i128) {
        let (system, columns) = (&self.system, self.system.columns.len());
        let mut weights = BTreeMap::<usize, i128>::new();
        for (row, factor) in system.whole_multipliers(multipliers, PRECISION) {
            weights.insert(columns + row, -factor);
            for &(column, weight) in &system.terms[row] {
                *weights.entry(column as usize).or_default() += factor * i128::from(weight);
            }
        }
        let mut total = 0;
        let terms = weights.into_iter().filter_map(|(var, weight)| {
            let ([low, high], scale) = match var.checked_sub(columns) {
                Some(row) => (system.bounds[row], system.scales[row]),
                None => (system.columns[var].bounds(state), 1.0),
            };
            let value = self.simplex.values[var] / scale;
            let (bound, sign) =
                if value - low as f64 <= high as f64 - value { (low, 1) } else { (high, -1) };
            total -= weight * i128::from(bound);
            let distance = (value - bound as f64).abs();
            (low < high && weight != 0).then_some(Term {
                var,
                weight: weight * sign,
                bound,
                sign,
                distance,
            })
        });
        (terms.collect(), total)
    }

    /// `terms` less `bound`, over the columns alone.
    fn substitute(&self, terms: &[Term], bound: i128) -> Sum {
        let mut sum = Sum { constant: -bound, ..Sum::default() };
        for term in terms {
            let (weight, own) = (term.weight * term.sign, [(term.var as u32, 1)]);
            sum.constant -= weight * i128::from(term.bound);
            let row = term.var.checked_sub(self.system.columns.len());
            for &(column, factor) in row.map_or(&own[..], |row| &self.system.terms[row]) {
                *sum.weights.entry(column).or_default() += weight * i128::from(factor);
            }
        }
        sum.weights.retain(|_, weight| *weight != 0);
        sum
    }
}

/// Rounds `sign * terms <= sign * total` by `divisor`, and then to small weights.
fn round(terms: &[Term], total: i128, sign: i128, divisor: i128) -> (Vec<Term>, i128) {
    let rest = (sign * total).rem_euclid(divisor);
    let rounded = |weight: i128| {
        weight.div_euclid(divisor) * (divisor - rest) + (weight.rem_euclid(divisor) - rest).max(0)
    };
    let greatest = terms.iter().map(|term| rounded(sign * term.weight).abs()).max().unwrap_or(0);
    let shrunk = |weight: i128| rounded(sign * weight).div_euclid(1 + greatest / MAX_WEIGHT);
    (
        terms.iter().map(|&term| Term { weight: shrunk(term.weight), ..term }).collect(),
        shrunk(total),
    )
}

fn violation((terms, bound): &(Vec<Term>, i128)) -> f64 {
    distance(terms.iter().map(|term| (term.weight as f64, term.distance)), *bound)
}

/// The distance by which the values lie beyond the hyperplane where their weighted sum is `bound`.
fn distance(products: impl Iterator<Item = (f64, f64)> + Clone, bound: i128) -> f64 {
    let length = products.clone().map(|(weight, _)| weight * weight).sum::<f64>().sqrt();
    (products.map(|(weight, value)| weight * value).sum::<f64>() - bound as f64) / length.max(1.0)
}
