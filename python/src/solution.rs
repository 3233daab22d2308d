//! Reading a solution. `ferz.Solution` documents the methods.

use ferz_csp as csp;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::routes::Routes;
use crate::term::Term;

#[pyclass(frozen)]
pub(crate) struct Solution(pub csp::Solution);

#[pymethods]
impl Solution {
    fn value<'py>(&self, py: Python<'py>, term: Term) -> PyResult<Bound<'py, PyAny>> {
        let value = self.0.eval(term.expr()?).map_err(exception)?;
        if term.is_condition() {
            (value == Some(1)).into_bound_py_any(py)
        } else {
            value.into_bound_py_any(py)
        }
    }

    fn routes(&self, routes: &Routes) -> PyResult<Vec<Vec<usize>>> {
        self.0.get(routes.routes.cost()).map_err(exception)?;
        Ok(routes.routes.of(&self.0))
    }

    fn quality(&self) -> Option<(i64, i64)> {
        self.0.quality().map(|quality| (quality.objective, quality.bound))
    }

    fn violations(&self) -> Vec<(&str, i64)> {
        self.0.violations().iter().map(|violation| (violation.name, violation.cost)).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
