//! The lowest layer: what users write, and the plain data that it becomes.
//!
//! `language` has expressions, conditions and constraints as trees. `flatten` turns those into the
//! items of a [`FlatModel`], which every other layer reads. `evaluate` says what an item means.

mod count;
mod domain;
mod error;
mod evaluate;
mod flat;
mod flatten;
mod formula;
mod handle;
mod language;
mod legend;
mod mistake;
mod numbers;
mod print;
mod quality;
mod routing;
mod soft;
mod solution;
mod stopped;
mod variable;

pub use domain::Domain;
pub use error::Error;
pub(crate) use flat::{BinPacking, Extent, Graph, Rectangles, Shape};
pub(crate) use flat::{
    Closure, ConstraintId, Custom, FlatFact, FlatModel, Function, Global, Item, Items, Kind,
    Linear, Role, Sense, Setups, VarId,
};
pub(crate) use flatten::Flattener;
pub use formula::Formula;
pub(crate) use handle::ModelId;
pub use handle::{BoolVar, Fact, IntVar, Relation};
pub(crate) use language::check_amount;
pub use language::{
    Automaton, Condition, Consistency, Constraint, Expr, all, all_different, all_different_except,
    all_different_except_0, any, arg_max, arg_min, at_most_one, circuit, count, cumulative,
    disjunctive, element, element_2d, exactly_one, forbidden, global_cardinality, if_then_else,
    inverse, lex_le, lex_lt, max, min, nvalue, piecewise_linear, predicate, predicate_over,
    regular, subcircuit, sum, table, weighted_sum, xor,
};
pub use language::{
    Calendar, Interval, Lengths, SetupTimes, alternative, disjunctive_with_setups, no_overlap,
    no_overlap_with_setups, reservoir, resource, span, varying_resource,
};
pub use language::{Subgraph, bin_packing, diffn, diffn_nonstrict};
pub(crate) use legend::{Legend, Name};
pub(crate) use mistake::{Line, Subject};
pub use mistake::{Mistake, Origin};
pub(crate) use numbers::{
    Terms, clamp, corners, div_ceil, div_floor, gcd, hull, magnitudes, nonzero_parts, power,
    simplify,
};
pub(crate) use print::Printer;
pub use print::Summary;
pub use quality::Quality;
pub use routing::Fleet;
pub(crate) use routing::{DEPOT, MAX_AMOUNT, MAX_PLACES, Pair, Routing};
pub(crate) use soft::Soft;
pub use soft::Violation;
pub use solution::Solution;
pub use stopped::{Limit, Stopped};
pub use variable::Variable;
pub(crate) use variable::{Coded, codes};

/// The greatest value of any variable: 2<sup>60</sup>.
///
/// The margin to [`i64::MAX`] lets a propagator add a few values without overflow.
pub const MAX_VALUE: i64 = 1 << 60;

/// The least value of any variable: −2<sup>60</sup>.
pub const MIN_VALUE: i64 = -MAX_VALUE;
pub use count::Count;
