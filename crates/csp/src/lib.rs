//! A constraint solver over integers and Booleans.
//!
//! Describe a problem as a [`Model`], compile it to a [`Solver`], and ask for one solution, all of
//! them, their number, or the best.
//!
//! ```
//! use ferz_csp::{Model, all_different};
//!
//! let mut model = Model::new();
//! let queens = model.int_vars(8, 0..8);
//! model.post(all_different(&queens));
//! model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column + row)));
//! model.post(all_different(queens.iter().zip(0..).map(|(&column, row)| column - row)));
//!
//! for solution in model.solver()?.solutions().take(3) {
//!     // An error here means that a limit stopped the search.
//!     println!("{:?}", solution?.values(&queens));
//! }
//! # Ok::<(), ferz_csp::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | make variables | [`Model::int_var`], [`Model::bool_var`], [`Model::choice`], [`Model::int_grid`] |
//! | write arithmetic and logic | [`Expr`], [`Condition`] |
//! | state a global constraint | the [functions](#functions) of this crate |
//! | route vehicles | [`Fleet`], [`Model::routes`] |
//! | schedule tasks | [`Interval`], [`no_overlap`], [`resource`], [`Calendar`] |
//! | state a wish that may be broken | [`Model::post_soft`], [`Solution::violations`] |
//! | read a model, or find a mistake in it | [`Model::name`], [`Model::summary`], [`Model::mistake`] |
//! | steer, limit and run a search | [`Solver`], [`Branching`] |
//! | count solutions, or draw random ones | [`Solver::count`], [`Solver::big_count`], [`Solver::samples`], [`Solver::frequencies`] |
//! | keep one of the solutions that are alike | [`Model::break_symmetries`] |
//! | learn why there is no solution | [`Model::conflicting_constraints`], [`Solver::conflicting_assumptions`] |
//! | ask which values some choices leave possible | [`Configurator`] |
//! | extend the engine | [`Propagator`], [`Brancher`], [`Observer`] |

// Each layer imports only those after it, which `tests/layers.rs` checks.
pub mod testing;

mod api;

mod portfolio;

mod subsolvers;

mod counting;

mod search;

mod lp;

mod structure;

mod load;

mod presolve;

mod propagators;

mod engine;

mod model;

mod parameters;
mod random;
mod sync;

/// Variables in rows and columns.
// `ferz_puzzles` has a `Grid` too, and a program may import everything from both crates.
pub mod grid {
    pub use crate::api::Grid;
}

pub use api::{
    Choice, Configurator, Explanation, IntoSolutions, Model, Objective, Observed, Outcome,
    ParetoFront, Samples, Solutions, Solver, Symmetry, Verdict,
};
pub use counting::Counting;
pub use engine::propagate::custom::Propagator;
pub use engine::propagate::{Event, Reversible, Scope, Status, Store};
pub use engine::store::{Cancel, Conflict};
pub use model::{
    Automaton, BoolVar, Condition, Consistency, Constraint, Count, Domain, Error, Expr, Fact,
    Formula, IntVar, Limit, MAX_VALUE, MIN_VALUE, Mistake, Origin, Quality, Relation, Solution,
    Stopped, Summary, Variable, Violation, all, all_different, all_different_except,
    all_different_except_0, any, arg_max, arg_min, at_most_one, circuit, count, cumulative,
    disjunctive, element, element_2d, exactly_one, forbidden, global_cardinality, if_then_else,
    inverse, lex_le, lex_lt, max, min, nvalue, piecewise_linear, predicate, predicate_over,
    regular, subcircuit, sum, table, weighted_sum, xor,
};
pub use model::{
    Calendar, Interval, Lengths, SetupTimes, alternative, disjunctive_with_setups, no_overlap,
    no_overlap_with_setups, reservoir, resource, span, varying_resource,
};
pub use model::{Subgraph, bin_packing, diffn, diffn_nonstrict};
pub use search::{
    Brancher, Branching, Decision, Learning, Milestone, Observer, Progress, Restarts, Size,
    Statistics, ValueOrder, VarOrder,
};
pub use {api::Routes, model::Fleet};
