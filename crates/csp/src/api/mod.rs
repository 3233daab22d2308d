//! The top layer: the model and the solver, as users hold them.

mod choice;
mod configurator;
mod conflicts;
mod flatzinc;
mod frequencies;
mod grid;
mod intervals;
mod lexicographic;
mod minimal;
mod model;
mod names;
mod objective;
mod pareto;
mod print;
mod replanning;
mod routes;
mod samples;
mod soft;
mod solutions;
mod solver;
mod symmetry;

pub use choice::Choice;
pub use configurator::{Configurator, Explanation};
pub use grid::Grid;
pub use model::Model;
pub use objective::{Objective, Outcome, Verdict};
pub use pareto::ParetoFront;
pub use routes::Routes;
pub use samples::Samples;
pub use solutions::{IntoSolutions, Observed, Solutions};
pub use solver::Solver;
pub use symmetry::Symmetry;
