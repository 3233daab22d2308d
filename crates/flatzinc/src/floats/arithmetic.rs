//! Arithmetic on fractions of integer variables, which adds the integer constraints that define its results.

use ferz_csp::{Consistency, Domain};

use super::ratio::{Ratio, lcm};
use crate::program::{Call, Program, Term, Variable};

const ONE: Term = Term::Int(1);

/// `factor * top / bottom`. Both terms are integers, and `bottom` is positive.
#[derive(Clone)]
pub(super) struct Fraction {
    pub factor: Ratio,
    pub top: Term,
    pub bottom: Term,
}

impl Fraction {
    pub(super) fn constant(factor: Ratio) -> Self {
        Self { factor, top: ONE, bottom: ONE }
    }

    pub(super) fn integer(top: Term) -> Self {
        Self { factor: Ratio::whole(1), top, bottom: ONE }
    }

    pub(super) fn scaled(&self, by: Ratio) -> Option<Self> {
        Some(Self { factor: self.factor.times(by)?, ..self.clone() })
    }
}

/// Each function returns `None` if a constant overflows.
pub(super) struct Arithmetic {
    pub program: Program,
    /// The byte of the source that the new calls are blamed on.
    pub offset: usize,
}

impl Arithmetic {
    pub(super) fn call(&mut self, name: &str, arguments: impl IntoIterator<Item = Term>) {
        let Program { predicates, arguments: all, calls, .. } = &mut self.program;
        let predicate = predicates.iter().position(|known| known == name).unwrap_or_else(|| {
            predicates.push(name.to_owned());
            predicates.len() - 1
        }) as u32;
        let start = all.len() as u32;
        all.extend(arguments);
        let (arguments, offset) = (start..all.len() as u32, self.offset);
        calls.push(Call { predicate, arguments, consistency: Consistency::Default, offset });
    }

    fn variable(&mut self, domain: Option<Domain>) -> Term {
        let place = self.program.variables.len() as u32;
        if domain.is_none() {
            self.program.unbounded.push((place..place + 1, "a scaled float".to_owned()));
        }
        self.program.variables.push(Variable { domain, is_bool: false, is_introduced: true });
        Term::Var(place)
    }

    /// A new variable, which is the last argument of a call.
    pub(super) fn result(&mut self, name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
        let result = self.variable(None);
        self.call(name, arguments.into_iter().chain([result.clone()]));
        result
    }

    fn product(&mut self, a: &Term, b: &Term) -> Term {
        match (a, b) {
            (&ONE, other) | (other, &ONE) => other.clone(),
            _ => self.result("int_times", [a.clone(), b.clone()]),
        }
    }

    pub(super) fn weighted_sum(&mut self, terms: &[(i64, Term)]) -> Term {
        if let [(1, only)] = terms {
            return only.clone();
        }
        let total = self.variable(None);
        let weights = terms.iter().map(|term| term.0).chain([-1]).map(Term::Int).collect();
        let terms = terms.iter().map(|term| term.1.clone()).chain([total.clone()]).collect();
        self.call("int_lin_eq", [Term::Array(weights), Term::Array(terms), Term::Int(0)]);
        total
    }

    /// Each of `fractions` as a weighted integer, times one positive unit that has no top.
    pub(super) fn align(&mut self, fractions: &[Fraction]) -> Option<(Vec<(i64, Term)>, Fraction)> {
        let scale =
            fractions.iter().try_fold(1, |scale, each| lcm(scale, each.factor.denominator))?;
        let mut bottoms: Vec<&Term> = Vec::new();
        for fraction in fractions.iter().filter(|fraction| fraction.bottom != ONE) {
            bottoms.extend((!bottoms.contains(&&fraction.bottom)).then_some(&fraction.bottom));
        }
        let mut expanded = |top: &Term, own: &Term| {
            let others = bottoms.iter().filter(|&&other| other != own);
            others.fold(top.clone(), |product, other| self.product(&product, other))
        };
        let terms = fractions.iter().map(|Fraction { factor, top, bottom }| {
            Some((factor.times(Ratio::whole(scale))?.numerator, expanded(top, bottom)))
        });
        let terms = terms.collect::<Option<_>>()?;
        let factor = Ratio { numerator: 1, denominator: scale };
        Some((terms, Fraction { factor, top: ONE, bottom: expanded(&ONE, &ONE) }))
    }

    pub(super) fn sum(&mut self, fractions: &[Fraction]) -> Option<Fraction> {
        let (terms, unit) = self.align(fractions)?;
        Some(Fraction { top: self.weighted_sum(&terms), ..unit })
    }

    /// The result of an integer function that commutes with scaling, such as the maximum.
    pub(super) fn select(
        &mut self,
        fractions: &[Fraction],
        function: impl FnOnce(&mut Self, Vec<Term>) -> Term,
    ) -> Option<Fraction> {
        let (terms, unit) = self.align(fractions)?;
        let tops = terms.into_iter().map(|term| match term {
            (weight, ONE) => Term::Int(weight),
            term => self.weighted_sum(&[term]),
        });
        let tops = tops.collect();
        Some(Fraction { top: function(self, tops), ..unit })
    }

    pub(super) fn times(&mut self, a: &Fraction, b: &Fraction) -> Option<Fraction> {
        let (top, bottom) = (self.product(&a.top, &b.top), self.product(&a.bottom, &b.bottom));
        Some(Fraction { factor: a.factor.times(b.factor)?, top, bottom })
    }

    /// It also requires that `fraction` is not zero.
    pub(super) fn inverse(&mut self, fraction: &Fraction) -> Fraction {
        let Fraction { factor, top, bottom } = fraction;
        let Some(factor) = factor.inverse() else {
            self.call("bool_eq", [Term::Bool(true), Term::Bool(false)]);
            return fraction.clone();
        };
        let sign = if *top == ONE { ONE } else { self.variable(Some([-1, 1].into())) };
        let size = self.product(&sign, top);
        self.call("int_le", [ONE, size.clone()]);
        Fraction { factor, top: self.product(&sign, bottom), bottom: size }
    }
}
