//! What users write: expressions, conditions and constraints, as trees that a model flattens.

mod automaton;
mod condition;
mod constraint;
mod derived;
mod expr;
mod functions;
mod globals;
mod operators;
mod packing;
mod scheduling;
mod subgraph;
mod visit;

pub use automaton::{Automaton, regular};
pub(crate) use condition::{Comparison, Logic};
pub use condition::{Condition, all, any, at_most_one, exactly_one, xor};
pub(crate) use constraint::{Body, Connective};
pub use constraint::{Consistency, Constraint};
pub(crate) use derived::Derived;
pub use derived::{arg_max, arg_min, element_2d, if_then_else, nvalue, piecewise_linear};
pub(crate) use expr::Node;
pub use expr::{Expr, sum, weighted_sum};
pub use functions::{count, element, max, min};
pub use globals::{
    all_different, all_different_except, all_different_except_0, circuit, cumulative, disjunctive,
    forbidden, global_cardinality, inverse, lex_le, lex_lt, predicate, predicate_over, subcircuit,
    table,
};
pub use packing::{bin_packing, diffn, diffn_nonstrict};
pub use scheduling::{
    Calendar, Interval, Lengths, SetupTimes, alternative, disjunctive_with_setups, no_overlap,
    no_overlap_with_setups, reservoir, resource, span, varying_resource,
};
pub(crate) use scheduling::{Change, Scheduling, check_amount};
pub use subgraph::Subgraph;

use crate::model::Error;

/// How deeply expressions and conditions may nest. Sums, `and`s and `or`s do not nest, however
/// long they are.
const MAX_DEPTH: u16 = 256;

const TOO_DEEP: Error = Error::TooLarge {
    what: "levels of nesting in an expression",
    limit: MAX_DEPTH as usize,
    origin: None,
};

fn exprs(operands: impl IntoIterator<Item: Into<Expr>>) -> Vec<Expr> {
    operands.into_iter().map(Into::into).collect()
}
