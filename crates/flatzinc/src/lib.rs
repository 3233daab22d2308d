//! Runs FlatZinc, and so MiniZinc models, on the Ferz constraint solver.

mod program;
