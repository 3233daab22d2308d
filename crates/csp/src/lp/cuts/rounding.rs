//! Mixed-integer rounding (Marchand and Wolsey, 2001) of one row, or of a sum of rows that the simplex
//! method suggests.

use std::collections::BTreeSet;

use super::Cut;
use crate::engine::propagate::{Budget, Engine};
use crate::lp::Relaxation;
use crate::lp::sum::Sum;
use crate::parameters::lp::{
    CUT_DIVISORS, CUT_PATIENCE, CUTS_PER_ROUND, LEAST_VIOLATION, MAX_ADDED_TERMS,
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
    is_fixed: bool,
}

/// Terms that add up to at most a bound.
type Inequality = (Vec<Term>, i128);

impl Relaxation {
    pub(super) fn rounded_cuts(&self, engine: &mut Engine) -> Vec<Cut> {
        let single = self.simplex.binding_rows().map(|row| vec![(row as usize, 1)]);
        let mut cuts = self.cuts_from(single, usize::MAX, &mut engine.budget);
        let isolating = self
            .simplex
            .isolating_sums()
            .map(|sum| self.system.whole_multipliers(&sum, PRECISION).collect());
        cuts.extend(self.cuts_from(
            isolating.take(CUTS_PER_ROUND),
            CUT_PATIENCE,
            &mut engine.budget,
        ));
        cuts
    }

    /// The cuts from sums of rows, until more than `patience` in a row have given none.
    fn cuts_from(
        &self,
        sums: impl Iterator<Item = Vec<(usize, i128)>>,
        patience: usize,
        budget: &mut Budget,
    ) -> Vec<Cut> {
        let (mut cuts, mut misses) = (Vec::new(), 0);
        for sum in sums {
            // Cuts are optional, and propagation reports the limit.
            if misses > patience || budget.check_if_due().is_err() {
                break;
            }
            let added: usize = sum.iter().map(|&(row, _)| self.system.terms[row].len()).sum();
            let cut = (added <= MAX_ADDED_TERMS).then(|| self.best_cut(&sum)).flatten();
            budget.spend(16 * added.min(MAX_ADDED_TERMS) as u32);
            misses = if cut.is_some() { 0 } else { misses + 1 };
            cuts.extend(cut);
        }
        cuts
    }

    /// Finds the best cut from the sum of the rows, each times its multiplier.
    fn best_cut(&self, multipliers: &[(usize, i128)]) -> Option<Cut> {
        let (terms, total) = self.add_up(multipliers);
        // Terms at their bounds add nothing to a violation, so the others alone choose the divisor.
        let mut inner = Vec::from_iter(terms.iter().copied().filter(|term| term.distance > 1e-4));
        inner.sort_by_key(|term| -term.weight.abs());
        let weights = inner.iter().take(CUT_DIVISORS).map(|term| term.weight.abs());
        let divisors = BTreeSet::from_iter(weights.flat_map(|weight| [weight, weight / 2]));
        let choices = divisors.range(2..).flat_map(|&divisor| [(1, divisor), (-1, divisor)]);
        let scored = choices.map(|(sign, divisor)| {
            (violation(&round(&inner, total, sign, divisor)), sign, divisor)
        });
        let (_, sign, divisor) =
            scored.filter(|found| found.0 > LEAST_VIOLATION).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (terms, bound) = round(&terms, total, sign, divisor);
        self.as_cut(self.substitute(&terms, bound))
    }

    /// A column or a slack variable as the distance from its nearer bound, with the weight 1.
    fn term(&self, var: usize) -> Term {
        let ([low, high], scale) = match var.checked_sub(self.system.columns.len()) {
            Some(row) => (self.system.bounds[row], self.system.scales[row]),
            None => (self.bounds[var], 1.0),
        };
        let value = self.simplex.values[var] / scale;
        let (bound, sign) =
            if value - low as f64 <= high as f64 - value { (low, 1) } else { (high, -1) };
        Term {
            var,
            weight: 1,
            bound,
            sign,
            distance: (value - bound as f64).abs(),
            is_fixed: low == high,
        }
    }

    /// The terms of an equation, and what they add up to.
    fn add_up(&self, multipliers: &[(usize, i128)]) -> (Vec<Term>, i128) {
        let (system, columns) = (&self.system, self.system.columns.len());
        let mut weights = Vec::new();
        for &(row, factor) in multipliers {
            let own = system.terms[row].iter();
            weights.extend(
                own.map(|&(column, weight)| (column as usize, factor * i128::from(weight))),
            );
            weights.push((columns + row, -factor));
        }
        weights.sort_unstable_by_key(|term| term.0);
        weights.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let mut total = 0;
        let terms = weights.into_iter().filter_map(|(var, weight)| {
            let term = self.term(var);
            total -= weight * i128::from(term.bound);
            (!term.is_fixed && weight != 0).then_some(Term { weight: weight * term.sign, ..term })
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
        sum
    }
}

/// Rounds `sign * terms <= sign * total` by `divisor`, and then to small weights.
fn round(terms: &[Term], total: i128, sign: i128, divisor: i128) -> Inequality {
    let rest = (sign * total).rem_euclid(divisor);
    let rounded = |weight: i128| {
        let quotient = weight.div_euclid(divisor);
        quotient * (divisor - rest) + (weight - quotient * divisor - rest).max(0)
    };
    let mut terms = Vec::from_iter(
        terms.iter().map(|&term| Term { weight: rounded(sign * term.weight), ..term }),
    );
    let greatest = terms.iter().map(|term| term.weight.abs()).max().unwrap_or(0);
    let shift = (greatest / MAX_WEIGHT).checked_ilog2().map_or(0, |log| log + 1);
    terms.iter_mut().for_each(|term| term.weight >>= shift);
    (terms, rounded(sign * total) >> shift)
}

/// The distance by which the relaxed solution lies beyond an inequality.
fn violation((terms, bound): &Inequality) -> f64 {
    let weights = terms.iter().map(|term| (term.weight as i64 as f64, term.distance));
    let (square, sum) = weights.fold((0.0, 0.0), |(square, sum), (weight, distance)| {
        (square + weight * weight, sum + weight * distance)
    });
    (sum - *bound as f64) / f64::sqrt(square).max(1.0)
}
