//! What Python's operators mean.

use ferz_csp::Condition;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;

use crate::term::{Link, Node, Term};

pub(crate) fn add(left: Term, right: Term) -> PyResult<Term> {
    Term::chain(Link::Sum, vec![(1, left), (1, right)])
}

pub(crate) fn subtract(left: Term, right: Term) -> PyResult<Term> {
    Term::chain(Link::Sum, vec![(1, left), (-1, right)])
}

pub(crate) fn multiply(left: Term, right: Term) -> PyResult<Term> {
    match (&left.node, &right.node) {
        (&Node::Number(factor), _) => Term::chain(Link::Sum, vec![(factor, right)]),
        (_, &Node::Number(factor)) => Term::chain(Link::Sum, vec![(factor, left)]),
        _ => natural_if_both_are(&left, &right, || Ok((left.expr()? * right.expr()?).into())),
    }
}

pub(crate) fn floor_divide(left: Term, right: Term) -> PyResult<Term> {
    let quotient =
        natural_if_both_are(&left, &right, || Ok((left.expr()? / right.expr()?).into()))?;
    if quotient.is_natural { Ok(quotient) } else { subtract(quotient, rounds_up(&left, &right)?) }
}

pub(crate) fn floor_remainder(left: Term, right: Term) -> PyResult<Term> {
    let remainder =
        natural_if_both_are(&left, &right, || Ok((left.expr()? % right.expr()?).into()))?;
    if remainder.is_natural {
        Ok(remainder)
    } else {
        add(remainder, multiply(rounds_up(&left, &right)?, right)?)
    }
}

/// Whether the engine's division, which rounds towards zero, is one more than Python's.
fn rounds_up(left: &Term, right: &Term) -> PyResult<Term> {
    Term::of([left, right, right], || {
        let remainder = left.expr()? % right.expr()?;
        Ok(match right.is_natural {
            true => remainder.lt(0),
            false => {
                (remainder.clone().lt(0) & right.expr()?.gt(0))
                    | (remainder.gt(0) & right.expr()?.lt(0))
            }
        }
        .into())
    })
}

pub(crate) fn power(base: &Term, exponent: &Term, modulus: Option<Term>) -> PyResult<Term> {
    let power =
        natural_if_both_are(base, exponent, || Ok(base.expr()?.pow(exponent.expr()?).into()))?;
    modulus.into_iter().try_fold(power, floor_remainder)
}

fn natural_if_both_are(
    left: &Term,
    right: &Term,
    build: impl FnOnce() -> PyResult<Node>,
) -> PyResult<Term> {
    let mut term = Term::of([left, right], build)?;
    term.is_natural = left.is_natural && right.is_natural;
    Ok(term)
}

pub(crate) fn both(left: Term, right: Term) -> PyResult<Term> {
    Term::chain(Link::All, vec![(1, left), (1, right)])
}

pub(crate) fn either(left: Term, right: Term) -> PyResult<Term> {
    Term::chain(Link::Any, vec![(1, left), (1, right)])
}

pub(crate) fn just_one(left: Term, right: Term) -> PyResult<Term> {
    Term::of([&left, &right], || Ok((left.condition()? ^ right.condition()?).into()))
}

pub(crate) fn negate(term: &Term) -> PyResult<Term> {
    match term.node {
        Node::Flag(flag) => Ok(Term::leaf(Node::Flag(!flag), true)),
        Node::Fact(fact) => Ok(Term::leaf(Node::Fact(!fact), true)),
        _ => Term::of([term], || Ok((!term.condition()?).into())),
    }
}

/// A variable against a number is a fact, which a search can also assume.
pub(crate) fn compare(left: &Term, op: CompareOp, right: &Term) -> PyResult<Term> {
    if let (Node::Var(_) | Node::Flag(_), Some(value)) = (&left.node, right.constant()) {
        let var = left.var()?;
        let fact = match op {
            CompareOp::Lt => var.at_most(value - 1),
            CompareOp::Le => var.at_most(value),
            CompareOp::Eq => var.is(value),
            CompareOp::Ne => var.is_not(value),
            CompareOp::Gt => var.at_least(value + 1),
            CompareOp::Ge => var.at_least(value),
        };
        return Ok(Term::leaf(Node::Fact(fact), true));
    }
    Term::of([left, right], || {
        let (left, right) = (left.expr()?, right.expr()?);
        let condition: Condition = match op {
            CompareOp::Lt => left.lt(right),
            CompareOp::Le => left.le(right),
            CompareOp::Eq => left.eq(right),
            CompareOp::Ne => left.ne(right),
            CompareOp::Gt => left.gt(right),
            CompareOp::Ge => left.ge(right),
        };
        Ok(condition.into())
    })
}
