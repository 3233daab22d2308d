//! Linear constraints: a weighted sum compared with a number, if a guard is true.
//!
//! Compiling merges repeated variables, folds fixed ones, divides by the common factor, and then
//! picks the cheapest filter that fits what is left.

mod equal;
mod holes;
mod long;
mod not_equal;
mod presolve;
mod short;
mod term;
mod ternary;
mod wide;

use smallvec::SmallVec;

use super::{Builder, Claim, Presolve, Rule};
use crate::store::{Atom, IntVar, Outcome, Side, State, View, div_floor};
use crate::{Consistency, Relation};
use not_equal::NotEqual;
use term::{Always, Term};

/// Sums of more terms are kept up to date as bounds move, not added up at each run.
const SHORT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    AtMost,
    Equal,
    NotEqual,
}

/// The first operand is the guard's, and the others are the terms. The model has checked that no
/// sum of terms reaches 2^124.
pub(crate) struct Linear {
    pub guard: Claim,
    pub weights: SmallVec<[i64; 3]>,
    pub sense: Sense,
    pub bound: i128,
}

/// A `Linear` of two terms and small numbers, in a quarter of the memory. Large models are mostly
/// made of these.
struct Pair {
    guard: (Relation, i8),
    weights: [i32; 2],
    sense: Sense,
    bound: i32,
}

impl Linear {
    pub(crate) fn boxed(self) -> Box<dyn Rule> {
        let pair = || {
            let [a, b] = self.weights[..] else { return None };
            let (guard, weights) = (
                (self.guard.0, self.guard.1.try_into().ok()?),
                [a.try_into().ok()?, b.try_into().ok()?],
            );
            Some(Pair { guard, weights, sense: self.sense, bound: self.bound.try_into().ok()? })
        };
        match pair() {
            Some(pair) => Box::new(pair),
            None => Box::new(self),
        }
    }
}

impl Pair {
    fn linear(&self) -> Linear {
        let (guard, weights) =
            (Claim(self.guard.0, self.guard.1.into()), self.weights.map(i64::from));
        Linear {
            guard,
            weights: SmallVec::from_slice(&weights),
            sense: self.sense,
            bound: self.bound.into(),
        }
    }
}

impl Rule for Pair {
    fn presolve(&self, operands: &[IntVar], presolve: &mut Presolve) -> Outcome {
        self.linear().presolve(operands, presolve)
    }

    fn install(&self, operands: &[View], builder: &mut Builder) -> Outcome {
        self.linear().install(operands, builder)
    }
}

type Terms<K> = SmallVec<[(K, i128); 4]>;

/// Adds up the weights of equal keys, drops the zeros, and divides by the common factor. Returns
/// the truth of the comparison if that is decided.
fn simplify<K: Ord + Copy>(terms: &mut Terms<K>, sense: Sense, bound: &mut i128) -> Option<bool> {
    terms.sort_unstable_by_key(|term| term.0);
    terms.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    terms.retain(|term| term.1 != 0);
    let factor = terms.iter().fold(0, |factor, term| gcd(factor, term.1.abs()));
    match (factor, sense) {
        (0, Sense::AtMost) => return Some(0 <= *bound),
        (0, _) => return Some((*bound == 0) == (sense == Sense::Equal)),
        (1, _) => return None,
        (_, Sense::Equal | Sense::NotEqual) if *bound % factor != 0 => {
            return Some(sense == Sense::NotEqual);
        }
        _ => *bound = div_floor(*bound, factor),
    }
    terms.iter_mut().for_each(|term| term.1 /= factor);
    None
}

fn gcd(mut a: i128, mut b: i128) -> i128 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 0 { b } else { 1 }
}

impl Rule for Linear {
    fn presolve(&self, operands: &[IntVar], presolve: &mut Presolve) -> Outcome {
        presolve::presolve(self, operands, presolve)
    }

    fn install(&self, operands: &[View], builder: &mut Builder) -> Outcome {
        let terms = self.weights.iter().copied().zip(operands[1..].iter().copied());
        if self.sense == Sense::AtMost {
            let guard = self.guard.atom(operands[0]);
            builder.precedences.note(
                &builder.state,
                guard,
                &self.weights,
                &operands[1..],
                self.bound,
            );
        }
        builder.linear(self.guard.atom(operands[0]), terms, self.sense, self.bound)
    }
}

impl Builder {
    /// If `guard` is true, the sum of the weighted views compares with `bound` as `sense` says.
    pub(crate) fn linear(
        &mut self,
        guard: Atom,
        terms: impl IntoIterator<Item = (i64, View)>,
        sense: Sense,
        mut bound: i128,
    ) -> Outcome {
        let guard = match self.state.truth(guard) {
            Some(false) => return Ok(()),
            Some(true) => Atom::TRUE,
            None => self.state.canonical(guard),
        };
        let mut by_var = Terms::new();
        for (weight, view) in terms {
            let weight = i128::from(weight);
            bound -= weight * i128::from(self.state.value(view).unwrap_or(view.offset));
            if !self.state.is_fixed(view) {
                by_var.push((view.var(), weight * i128::from(view.side.orient(view.scale))));
            }
        }
        if let Some(truth) = simplify(&mut by_var, sense, &mut bound) {
            return if truth { Ok(()) } else { self.enforce(!guard) };
        }
        let to_side = |&(var, weight): &(crate::store::Var, i128)| {
            (if weight < 0 { -var.side() } else { var.side() }, weight.abs())
        };
        let terms: Terms<Side> = by_var.iter().map(to_side).collect();
        let total = |bound: fn(&State, Side) -> i64| -> i128 {
            terms.iter().map(|&(side, weight)| weight * i128::from(bound(&self.state, side))).sum()
        };
        let (least, most) = (total(State::lower), total(State::upper));
        match sense {
            Sense::AtMost if most <= bound => Ok(()),
            Sense::NotEqual if bound < least || most < bound => Ok(()),
            Sense::AtMost | Sense::Equal if bound < least || most < bound => self.enforce(!guard),
            // The reach counts from zero, where every variable started.
            _ if terms
                .iter()
                .map(|&(side, weight)| weight * i128::from(self.state.slot(side.var()).max()))
                .sum::<i128>()
                > 1 << 61 =>
            {
                self.filter(wide::Wide::new(guard, terms.to_vec(), sense, bound))
            }
            _ => {
                let terms: SmallVec<[Term; 4]> = terms
                    .iter()
                    .map(|&(side, weight)| Term { side, weight: weight as i64 })
                    .collect();
                self.narrow_linear(guard, &terms, sense, bound as i64, most as i64)
            }
        }
    }

    /// Installs a sum that fits `i64` with room to spare, and whose greatest value is `most`.
    fn narrow_linear(
        &mut self,
        guard: Atom,
        terms: &[Term],
        sense: Sense,
        bound: i64,
        most: i64,
    ) -> Outcome {
        let is_certain = guard == Atom::TRUE;
        if is_certain && sense != Sense::NotEqual && terms.len() > 1 {
            self.rows.add(
                &self.state,
                terms.iter().map(|term| term.view()),
                sense == Sense::Equal,
                bound,
            );
        }
        match (sense, terms) {
            (Sense::AtMost, &[only]) => self.clause([!guard, only.view().at_most(bound)]),
            (Sense::Equal, &[only]) => self.clause([!guard, only.view().is(bound)]),
            (Sense::NotEqual, &[only]) => self.clause([!guard, only.view().is_not(bound)]),
            // Only the greatest value of all the terms at once is too much.
            (Sense::AtMost, _) if terms.iter().all(|term| most - term.weight <= bound) => {
                let at_top =
                    terms.iter().map(|term| term.side.at_least(self.state.upper(term.side)));
                let clause: Vec<Atom> = at_top.chain([guard]).map(|atom| !atom).collect();
                self.clause(clause)
            }
            (Sense::NotEqual, &[a, b])
                if is_certain
                    && self.fusion.add_clique(&self.state, &[a.view(), -b.view() + bound]) =>
            {
                Ok(())
            }
            (Sense::NotEqual, &[a, b]) if is_certain => {
                self.filter(NotEqual { guard: Always, terms: [a, b], bound })
            }
            (Sense::NotEqual, &[a, b]) => self.filter(NotEqual { guard, terms: [a, b], bound }),
            (Sense::NotEqual, _) => self.filter(NotEqual { guard, terms: terms.to_vec(), bound }),
            (Sense::Equal, &[a, b]) if a.weight == 1 && b.weight == 1 => {
                self.filter(equal::Equal { guard, pair: [a.view(), -b.view() + bound] })
            }
            (Sense::Equal, &[a, b, c])
                if is_certain
                    && self.consistency == Consistency::Domain
                    && ternary::fits(&self.state, terms) =>
            {
                self.filter(ternary::Ternary::new([a, b, c].map(Term::view), bound))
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
