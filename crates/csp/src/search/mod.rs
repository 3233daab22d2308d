//! The search floor: branching, depth-first search, restarts, threads, limits and observers.

mod branching;
mod chooser;
mod depth_first;
mod leaps;
mod observer;
mod path;
mod random;
mod ranking;
mod restarts;
mod run;
mod shards;
mod solution;
mod solutions;
mod solver;
mod statistics;
mod team;
mod worker;

pub use branching::{Brancher, Branching, ValueChoice, VarChoice};
pub use observer::{Decision, Observer};
pub(crate) use random::Random;
pub use restarts::Restarts;
pub use solution::{Solution, Variable};
pub use solutions::{IntoSolutions, Solutions};
pub use solver::Solver;
pub use statistics::Statistics;
