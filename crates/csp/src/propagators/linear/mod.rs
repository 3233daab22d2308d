//! Linear constraints: a weighted sum compared with a number, if a guard is true.
//!
//! `reduce` simplifies one in the current domains, and this file picks the cheapest means for what
//! is left.

mod clauses;
mod differences;
mod equal;
mod holes;
mod long;
mod not_equal;
mod reduce;
mod short;
mod term;
mod ternary;
mod wide;

pub(super) use differences::Candidates;
use not_equal::{Differ, NotEqual};
pub(crate) use reduce::{Reduced, Sum, reduce};
use term::Term;

use crate::engine::store::{Atom, Outcome, View};
use crate::model::{Consistency, Sense};
use crate::propagators::Builder;

/// Sums of more terms are kept up to date as bounds move, not added up at each run.
const SHORT: usize = 8;

impl Builder {
    /// If `guard` is true, the sum of the weighted views compares with `bound` as `sense` says.
    pub(crate) fn linear(
        &mut self,
        guard: Atom,
        terms: impl IntoIterator<Item = (i64, View)>,
        sense: Sense,
        bound: i128,
    ) -> Outcome {
        let sum = match reduce(&self.state, guard, terms, sense, bound) {
            Reduced::Decided(true) => return Ok(()),
            Reduced::Decided(false) => return self.enforce(!guard),
            Reduced::Wide(wide) => {
                let is_taken = wide.as_short_sum().is_some_and(|sum| self.take_difference(&sum));
                return if is_taken { Ok(()) } else { self.add(wide) };
            }
            Reduced::Sum(sum) => sum,
        };
        if let (Sense::NotEqual, Atom::TRUE, &[a, b]) = (sum.sense, sum.guard, &sum.terms[..])
            && self.fusion.add_clique(&self.state, &[a.view(), -b.view() + sum.bound])
        {
            return Ok(());
        }
        match sum.as_clauses(&self.state) {
            Some(clauses) => clauses.into_iter().try_for_each(|clause| self.clause(clause)),
            None if self.take_difference(&sum) => Ok(()),
            None => self.install_sum(&sum),
        }
    }

    fn install_sum(&mut self, sum: &Sum) -> Outcome {
        let Sum { guard, sense, bound, .. } = *sum;
        let (terms, is_certain) = (&sum.terms[..], guard == Atom::TRUE);
        match (sense, terms) {
            (Sense::NotEqual, &[a, b]) if is_certain && a.weight == 1 && b.weight == 1 => {
                self.add(Differ { sides: [a.side, b.side], bound })
            }
            (Sense::NotEqual, &[a, b]) => self.add(NotEqual { guard, terms: [a, b], bound }),
            (Sense::NotEqual, _) => self.add(NotEqual { guard, terms: terms.to_vec(), bound }),
            (Sense::Equal, &[a, b]) if a.weight == 1 && b.weight == 1 => {
                self.add(equal::Equal { guard, pair: [a.view(), -b.view() + bound] })
            }
            (Sense::Equal, &[a, b, c])
                if is_certain
                    && self.consistency == Consistency::Domain
                    && ternary::fits(&self.state, terms) =>
            {
                self.add(ternary::Ternary::new([a, b, c].map(Term::view), bound))
            }
            (Sense::Equal, _) if terms.len() <= SHORT => {
                short::install::<true>(self, guard, terms, bound)
            }
            (Sense::AtMost, _) if terms.len() <= SHORT => {
                short::install::<false>(self, guard, terms, bound)
            }
            (Sense::Equal, _) => {
                long::install(self, guard, terms.iter().map(|&term| -term).collect(), -bound)?;
                long::install(self, guard, terms.to_vec(), bound)
            }
            (Sense::AtMost, _) => long::install(self, guard, terms.to_vec(), bound),
        }
    }
}
