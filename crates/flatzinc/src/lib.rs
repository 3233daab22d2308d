//! Runs FlatZinc, and so MiniZinc models, on the Ferz constraint solver.
//!
//! ```
//! use ferz_flatzinc::{Options, Outcome, Problem};
//!
//! let problem = Problem::parse("var 1..9: x :: output_var; constraint int_lt(x, 5); solve maximize x;")?;
//! let mut output = Vec::new();
//! assert_eq!(problem.run(&Options::default(), &mut output)?, Outcome::Complete);
//! assert_eq!(output, b"x = 4;\n----------\n==========\n");
//! # Ok::<(), ferz_flatzinc::Error>(())
//! ```

mod error;
mod floats;
mod install;
mod options;
mod output;
mod problem;
mod program;
mod run;
mod syntax;
mod translate;
mod unbounded;

pub use error::{Error, InputError};
pub use ferz_csp::{Cancel, Learning};
pub use install::install;
pub use options::Options;
pub use problem::{Outcome, Problem};
