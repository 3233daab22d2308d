//! The search floor: branching, depth-first search, restarts, threads, limits and observers.

mod activity;
mod attempts;
mod branching;
mod chooser;
mod conflict_driven;
mod depth_first;
mod interludes;
mod leaps;
mod learning;
mod minimal;
mod observer;
mod path;
mod phases;
mod portfolio;
mod random;
mod ranking;
mod relaxation;
mod restarts;
mod run;
mod shards;
mod solution;
mod solutions;
mod solver;
mod statistics;
mod team;
mod worker;

pub use branching::{Brancher, Branching, ValueOrder, VarOrder};
pub use learning::Learning;
pub(crate) use minimal::minimal_conflict;
pub use observer::{Decision, Observer};
pub(crate) use random::Random;
pub use restarts::Restarts;
pub use solution::Solution;
pub use solutions::{IntoSolutions, Observed, Solutions};
pub use solver::Solver;
pub use statistics::Statistics;
