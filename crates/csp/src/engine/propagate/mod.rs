//! Propagators, the queue, and the loop that runs them to a fixpoint.
//!
//! The cheapest work goes first. Masks apply what a fixed variable forbids, then clauses
//! propagate, and only then do propagators run, by priority.

mod budget;
mod clauses;
mod creep;
pub(crate) mod custom;
mod cycles;
mod encodings;
mod engine;
mod explanations;
mod lifting;
mod lists;
mod literals;
mod masks;
mod network;
mod propagator;
mod queue;
mod store;
mod watches;

pub(crate) use budget::Budget;
pub(crate) use clauses::{Clauses, Learned};
pub use custom::{Event, Reversible, Scope, Status};
pub(crate) use cycles::Inequalities;
pub(crate) use engine::{Engine, Halt};
pub(crate) use lists::Lists;
pub(crate) use masks::Fusion;
pub(crate) use propagator::{Priority, Progress, Propagator, Subscriber};
pub use store::Store;
