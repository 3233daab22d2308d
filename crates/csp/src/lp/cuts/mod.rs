//! Cutting planes, which every integer solution satisfies and the relaxed one violates.
//!
//! Floating point only suggests a cut. Like a proof, the cut itself is worked out exactly.

mod implications;
mod rounding;

use super::Relaxation;
use super::sum::Sum;
use crate::engine::propagate::{Engine, Halt};
use crate::parameters::lp::{CUTS_PER_ROUND, LEAST_VIOLATION, MAX_CUT_TERMS, MAX_PARALLELISM};

/// A sum that is at most zero, after its distance from the relaxed solution.
type Cut = (f64, Sum);

impl Relaxation {
    /// Adds the subtour cuts that the relaxed solution violates, and returns whether there were any.
    pub(super) fn cut_subtours(&mut self, engine: &mut Engine) -> bool {
        let (mut cuts, rows) = (Vec::new(), self.system.bounds.len());
        for circuit in self.circuits.iter().filter(|_| self.is_solved() && self.room > 0) {
            let (found, work) = circuit.cuts(&self.simplex.values);
            engine.budget.spend_much(work);
            cuts.extend(found);
        }
        self.select(cuts, |a, b| a.weights == b.weights)
            .into_iter()
            .for_each(|cut| self.system.push_count(cut));
        self.take_rows(rows, engine)
    }

    /// Adds a round of general cuts, and returns whether there were any. They rest on the current
    /// bounds, so the relaxation must have been solved at the root.
    pub(super) fn cut(&mut self, engine: &mut Engine) -> Result<bool, Halt> {
        if self.room == 0 {
            return Ok(false);
        }
        let (mut cuts, rows) = (self.rounded_cuts(engine), self.system.bounds.len());
        cuts.extend(self.implied_cuts(engine)?);
        for cut in self.select(cuts, |a, b| cosine(a, b) > MAX_PARALLELISM) {
            engine.budget.spend((CUTS_PER_ROUND * cut.weights.len()) as u32);
            self.system.push(&engine.state, cut, false);
        }
        Ok(self.take_rows(rows, engine))
    }

    /// The most violated of `cuts` that there is room for, of which no two are alike.
    fn select(&mut self, mut cuts: Vec<Cut>, are_alike: fn(&Sum, &Sum) -> bool) -> Vec<Sum> {
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut taken, most) = (Vec::new(), self.room.min(CUTS_PER_ROUND));
        for (_, cut) in cuts {
            if taken.len() < most && !taken.iter().any(|other| are_alike(&cut, other)) {
                taken.push(cut);
            }
        }
        self.room -= taken.len();
        taken
    }

    /// Gives the simplex method the rows from `first` on, and returns whether there are any.
    fn take_rows(&mut self, first: usize, engine: &mut Engine) -> bool {
        let has_grown = self.system.bounds.len() > first;
        if has_grown {
            engine.budget.spend(self.system.terms.total() as u32);
            self.simplex.extend(self.system.scaled(first));
        }
        has_grown
    }

    /// `sum` as a cut, unless it is too long or the relaxed solution hardly breaks it.
    fn as_cut(&self, mut sum: Sum) -> Option<Cut> {
        sum.weights.retain(|_, weight| *weight != 0);
        let distance = sum.value(&self.simplex.values) / length(&sum).max(1.0);
        (distance > LEAST_VIOLATION && sum.weights.len() <= MAX_CUT_TERMS)
            .then_some((distance, sum))
    }
}

fn length(sum: &Sum) -> f64 {
    sum.weights.values().map(|&weight| (weight as f64).powi(2)).sum::<f64>().sqrt()
}

/// The cosine of the angle between two cuts.
fn cosine(a: &Sum, b: &Sum) -> f64 {
    let products = a
        .weights
        .iter()
        .filter_map(|(column, &weight)| Some(weight as f64 * *b.weights.get(column)? as f64));
    let product = products.sum::<f64>();
    if product > 0.0 { product / (length(a) * length(b)) } else { 0.0 }
}
