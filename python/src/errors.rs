//! From the crates' errors to the exceptions of `ferz.errors`.

use ferz_csp::{Error, Limit};
use pyo3::prelude::*;

pyo3::import_exception!(ferz.errors, ModelError);
pyo3::import_exception!(ferz.errors, Stopped);

pub(crate) fn exception(error: Error) -> PyErr {
    match error {
        Error::Stopped(stopped) => {
            Stopped::new_err((stopped.to_string(), limit_name(stopped.limit)))
        }
        mistake => ModelError::new_err(mistake.to_string()),
    }
}

pub(crate) fn limit_name(limit: Limit) -> String {
    format!("{limit:?}").to_lowercase()
}

pub(crate) fn invalid(cause: impl ToString) -> PyErr {
    ModelError::new_err(cause.to_string())
}
