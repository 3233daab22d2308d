//! The functions that make expressions and conditions.

use ferz_csp as csp;
use pyo3::prelude::*;

use crate::arguments::{Flat, Int, List};
use crate::errors::invalid;
use crate::term::{Link, Node, Term};

fn chain(link: Link, terms: List<Term>) -> PyResult<Term> {
    Term::chain(link, terms.0.into_iter().map(|term| (1, term)).collect())
}

fn of_list<T: Into<Node>>(
    items: &List<Term>,
    build: impl FnOnce(Vec<csp::Expr>) -> T,
) -> PyResult<Term> {
    Term::of(&items.0, || Ok(build(items.exprs()?).into()))
}

fn of_conditions(
    items: &List<Term>,
    build: fn(Vec<csp::Condition>) -> csp::Condition,
) -> PyResult<Term> {
    Term::of(&items.0, || Ok(build(items.conditions()?).into()))
}

crate::define! {
    /// The sum of `terms`, as an expression even if there are none. The built-in `sum` works too.
    #[pyo3(signature = (*terms))]
    fn sum(terms: Flat) -> PyResult<Term> {
        chain(Link::Sum, terms.0)
    }

    /// The sum of each weight times its term.
    fn weighted_sum(weights: List<Int>, terms: List<Term>) -> PyResult<Term> {
        if weights.0.len() != terms.0.len() {
            return Err(invalid(format!("a sum has {} weights for {} terms", weights.0.len(), terms.0.len())));
        }
        Term::chain(Link::Sum, weights.numbers().into_iter().zip(terms.0).collect())
    }

    /// Every one of `conditions` is true.
    #[pyo3(signature = (*conditions))]
    fn all(conditions: Flat) -> PyResult<Term> {
        chain(Link::All, conditions.0)
    }

    /// At least one of `conditions` is true.
    #[pyo3(signature = (*conditions))]
    fn any(conditions: Flat) -> PyResult<Term> {
        chain(Link::Any, conditions.0)
    }

    /// An odd number of `conditions` are true.
    #[pyo3(signature = (*conditions))]
    fn xor(conditions: Flat) -> PyResult<Term> {
        of_conditions(&conditions.0, csp::xor)
    }

    /// Exactly one of `conditions` is true.
    #[pyo3(signature = (*conditions))]
    fn exactly_one(conditions: Flat) -> PyResult<Term> {
        of_conditions(&conditions.0, csp::exactly_one)
    }

    /// At most one of `conditions` is true.
    #[pyo3(signature = (*conditions))]
    fn at_most_one(conditions: Flat) -> PyResult<Term> {
        of_conditions(&conditions.0, csp::at_most_one)
    }

    /// The greatest of `items`.
    #[pyo3(signature = (*items))]
    fn max(items: Flat) -> PyResult<Term> {
        of_list(&items.0, csp::max)
    }

    /// The least of `items`.
    #[pyo3(signature = (*items))]
    fn min(items: Flat) -> PyResult<Term> {
        of_list(&items.0, csp::min)
    }

    /// The place of the first of the greatest `items`.
    fn arg_max(items: List<Term>) -> PyResult<Term> {
        of_list(&items, csp::arg_max)
    }

    /// The place of the first of the least `items`.
    fn arg_min(items: List<Term>) -> PyResult<Term> {
        of_list(&items, csp::arg_min)
    }

    /// The number of distinct values among `items`.
    #[pyo3(signature = (*items))]
    fn nvalue(items: Flat) -> PyResult<Term> {
        of_list(&items.0, csp::nvalue)
    }

    /// How many of `items` equal `value`.
    fn count(items: Flat, value: Term) -> PyResult<Term> {
        let items = items.0;
        Term::of(items.0.iter().chain([&value]), || Ok(csp::count(items.exprs()?, value.expr()?).into()))
    }

    /// `items[index]`, counted from 0. It is undefined for any other index, and so for a negative one.
    fn element(items: List<Term>, index: Term) -> PyResult<Term> {
        Term::of(items.0.iter().chain([&index]), || Ok(csp::element(items.exprs()?, index.expr()?).into()))
    }

    /// `rows[row][column]`, counted from 0.
    fn element_2d(rows: List<List<Term>>, row: Term, column: Term) -> PyResult<Term> {
        Term::of(rows.0.iter().flat_map(|row| &row.0).chain([&row, &column]), || {
            let rows = rows.0.iter().map(List::exprs).collect::<PyResult<Vec<_>>>()?;
            Ok(csp::element_2d(rows, row.expr()?, column.expr()?).into())
        })
    }

    /// `then` where `condition` is true, and else `otherwise`.
    fn if_then_else(condition: Term, then: Term, otherwise: Term) -> PyResult<Term> {
        Term::of([&condition, &then, &otherwise], || {
            Ok(csp::if_then_else(condition.condition()?, then.expr()?, otherwise.expr()?).into())
        })
    }

    /// The value at `x` of the straight lines between `breakpoints`, which are pairs `(x, y)` in order.
    fn piecewise_linear(x: Term, breakpoints: List<[Int; 2]>) -> PyResult<Term> {
        let points = breakpoints.0.iter().map(|[x, y]| (x.0, y.0));
        Term::of([&x], || Ok(csp::piecewise_linear(x.expr()?, points).into()))
    }

    /// The quotient, rounded towards zero as in C and Rust. `//` rounds down.
    fn quotient(dividend: Term, divisor: Term) -> PyResult<Term> {
        Term::of([&dividend, &divisor], || Ok((dividend.expr()? / divisor.expr()?).into()))
    }

    /// What `quotient` leaves, which has the sign of the dividend.
    fn remainder(dividend: Term, divisor: Term) -> PyResult<Term> {
        Term::of([&dividend, &divisor], || Ok((dividend.expr()? % divisor.expr()?).into()))
    }
}
