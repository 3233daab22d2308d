//! Expressions and conditions as Python holds them: shared, and never changed.
//!
//! The engine's expressions are values, so `sum` over a list would copy each partial sum. Here a chain of `+`, `&`
//! or `|` is a tree, which is flattened when it is used.

use std::sync::Arc;

use ferz_csp::{BoolVar, Condition, Error, Expr, Fact, IntVar, MAX_VALUE, all, any, weighted_sum};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::{exception, invalid};

/// The most operands of an expression that is written out. Squaring one again and again soon has more.
const MAX_SIZE: u64 = 1 << 24;

#[derive(Clone)]
pub(crate) struct Term {
    pub node: Node,
    size: u64,
    /// Whether it is plainly never negative, which makes Python's division the engine's.
    pub is_natural: bool,
}

#[derive(Clone)]
pub(crate) enum Node {
    Number(i64),
    Bool(bool),
    Var(IntVar),
    Flag(BoolVar),
    Fact(Fact),
    Integer(Arc<Expr>),
    Truth(Arc<Condition>),
    Chain(Link, Arc<Parts>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    Sum,
    All,
    Any,
}

/// Weighted terms, of which none is a chain with another link.
pub(crate) struct Parts(Vec<(i64, Term)>);

/// A long chain would overflow the stack of a recursive drop.
impl Drop for Parts {
    fn drop(&mut self) {
        while let Some((_, part)) = self.0.pop() {
            if let Node::Chain(_, parts) = part.node {
                Arc::into_inner(parts).iter_mut().for_each(|parts| self.0.append(&mut parts.0));
            }
        }
    }
}

impl Term {
    pub(crate) fn leaf(node: Node, is_natural: bool) -> Self {
        Self { node, size: 1, is_natural }
    }

    pub(crate) fn number(value: i64) -> Self {
        Self::leaf(Node::Number(value), value >= 0)
    }

    /// The term that `build` makes of `operands`, unless they are too many.
    pub(crate) fn of<'a>(
        operands: impl IntoIterator<Item = &'a Self>,
        build: impl FnOnce() -> PyResult<Node>,
    ) -> PyResult<Self> {
        let size = check_size(operands)?;
        let node = build()?;
        Ok(Self { is_natural: matches!(node, Node::Truth(_)), node, size })
    }

    pub(crate) fn chain(link: Link, mut parts: Vec<(i64, Self)>) -> PyResult<Self> {
        let size = check_size(parts.iter().map(|part| &part.1))?;
        for (_, part) in &mut parts {
            if link != Link::Sum && !part.is_condition() {
                return Err(no_condition());
            } else if matches!(part.node, Node::Chain(own, _) if own != link) {
                part.node = part.condition()?.into();
            }
        }
        let is_natural = parts.iter().all(|(weight, part)| *weight >= 0 && part.is_natural);
        Ok(Self { node: Node::Chain(link, Arc::new(Parts(parts))), size, is_natural })
    }

    /// The value of a number, or of `True` or `False`.
    pub(crate) fn constant(&self) -> Option<i64> {
        match self.node {
            Node::Number(value) => Some(value),
            Node::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub(crate) fn is_condition(&self) -> bool {
        !matches!(
            self.node,
            Node::Number(_) | Node::Var(_) | Node::Integer(_) | Node::Chain(Link::Sum, _)
        )
    }

    pub(crate) fn expr(&self) -> PyResult<Expr> {
        Ok(match &self.node {
            Node::Number(value) => value.into(),
            Node::Var(var) => var.into(),
            Node::Flag(flag) => flag.into(),
            Node::Integer(expr) => Expr::clone(expr),
            Node::Chain(Link::Sum, _) => {
                let leaves = self.leaves()?;
                let terms =
                    leaves.iter().map(|leaf| leaf.1.expr()).collect::<PyResult<Vec<_>>>()?;
                weighted_sum(leaves.iter().map(|leaf| leaf.0), terms)
            }
            _ => self.condition()?.into(),
        })
    }

    pub(crate) fn condition(&self) -> PyResult<Condition> {
        match &self.node {
            Node::Truth(condition) => Ok(Condition::clone(condition)),
            &Node::Chain(link @ (Link::All | Link::Any), _) => {
                let parts = self
                    .leaves()?
                    .iter()
                    .map(|leaf| leaf.1.condition())
                    .collect::<PyResult<Vec<_>>>()?;
                Ok(if link == Link::All { all(parts) } else { any(parts) })
            }
            Node::Bool(_) | Node::Flag(_) | Node::Fact(_) => Ok(self.fact()?.into()),
            _ => Err(no_condition()),
        }
    }

    pub(crate) fn fact(&self) -> PyResult<Fact> {
        match self.node {
            Node::Bool(_) | Node::Flag(_) => Ok(self.flag()?.into()),
            Node::Fact(fact) => Ok(fact),
            _ => Err(PyTypeError::new_err(
                "expected a fact such as `x == 3`, `x <= 5`, `flag` or `~flag`; `model.reify` makes one of any condition",
            )),
        }
    }

    pub(crate) fn flag(&self) -> PyResult<BoolVar> {
        match self.node {
            Node::Bool(value) => Ok(value.into()),
            Node::Flag(flag) => Ok(flag),
            _ => Err(PyTypeError::new_err(
                "expected a Boolean variable; `model.reify` makes one of any condition",
            )),
        }
    }

    pub(crate) fn var(&self) -> PyResult<IntVar> {
        match self.node {
            Node::Number(value) => Ok(value.into()),
            Node::Var(var) => Ok(var),
            Node::Bool(_) | Node::Flag(_) => Ok(self.flag()?.int()),
            _ => Err(PyTypeError::new_err(
                "expected a variable; `model.define` makes one of any expression",
            )),
        }
    }

    /// The operands of a chain in order, with their weights.
    fn leaves(&self) -> PyResult<Vec<(i64, &Self)>> {
        let (mut open, mut leaves) = (vec![(1_i64, self)], Vec::new());
        while let Some((weight, term)) = open.pop() {
            let Node::Chain(_, parts) = &term.node else {
                leaves.push((weight, term));
                continue;
            };
            for (own, part) in parts.0.iter().rev() {
                let product = weight
                    .checked_mul(*own)
                    .filter(|product| product.unsigned_abs() <= MAX_VALUE as u64);
                open.push((product.ok_or_else(|| exception(Error::Overflow))?, part));
            }
        }
        Ok(leaves)
    }
}

impl From<Expr> for Node {
    fn from(expr: Expr) -> Self {
        Self::Integer(Arc::new(expr))
    }
}

impl From<Condition> for Node {
    fn from(condition: Condition) -> Self {
        Self::Truth(Arc::new(condition))
    }
}

pub(crate) fn check_size<'a>(operands: impl IntoIterator<Item = &'a Term>) -> PyResult<u64> {
    let size = 1 + operands.into_iter().map(|operand| operand.size).sum::<u64>();
    let refusal = || {
        invalid(format!(
            "an expression has more than {MAX_SIZE} operands; `model.define` its parts"
        ))
    };
    (size <= MAX_SIZE).then_some(size).ok_or_else(refusal)
}

fn no_condition() -> PyErr {
    PyTypeError::new_err(
        "expected a condition, but found an integer expression; with `&`, `|` and `~`, \
         put each comparison in brackets, as in `(x < 3) | (y > 5)`",
    )
}
