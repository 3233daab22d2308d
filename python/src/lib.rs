//! `ferz._engine`, on which the Python package is built. `ferz/_engine.pyi` has its types.

#![expect(
    clippy::needless_pass_by_value,
    reason = "PyO3 hands over the arguments that it has converted"
)]

mod arguments;
mod background;
mod callbacks;
mod constraints;
mod errors;
mod expr;
mod functions;
mod intervals;
mod model;
mod operators;
mod options;
mod puzzles;
mod routes;
mod searches;
mod solution;
mod term;

use pyo3::prelude::*;

#[pymodule]
fn _engine(module: &Bound<PyModule>) -> PyResult<()> {
    let at_exit = wrap_pyfunction!(callbacks::finish_calls, module)?;
    module.py().import("atexit")?.call_method1("register", (at_exit,))?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<background::Replies>()?;
    module.add_class::<constraints::Constraint>()?;
    module.add_class::<expr::BoolVar>()?;
    module.add_class::<expr::Condition>()?;
    module.add_class::<expr::Expr>()?;
    module.add_class::<expr::IntVar>()?;
    module.add_class::<intervals::Interval>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<routes::Routes>()?;
    module.add_class::<searches::Search>()?;
    module.add_class::<solution::Solution>()?;
    constraints::register(module)?;
    functions::register(module)?;
    intervals::register(module)?;
    puzzles::register(module)
}

/// Defines Python functions, and `register`, which adds them to a module.
macro_rules! define {
    ($($(#[$($attribute:tt)*])* fn $name:ident($($arguments:tt)*) -> $output:ty $body:block)*) => {
        $(
            #[pyfunction]
            $(#[$($attribute)*])*
            fn $name($($arguments)*) -> $output $body
        )*

        pub(crate) fn register(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($name, module)?)?;)*
            Ok(())
        }
    };
}
use define;
