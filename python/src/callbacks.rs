//! Calling a user's Python function from the threads of a search.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ferz_csp::Cancel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The first exception that one of a model's Python functions has raised. No answer is trusted after it.
pub(crate) type Failure = Arc<OnceLock<PyErr>>;

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// It is cancelled once nobody will read what this thread's search finds.
    static READER: OnceCell<Cancel> = const { OnceCell::new() };
    static HAS_SKIPPED: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn follow(reader: Cancel) {
    READER.with(|own| _ = own.set(reader));
}

/// Whether this thread has failed a test without asking, which spoils its solver.
pub(crate) fn has_skipped() -> bool {
    HAS_SKIPPED.get()
}

/// Whether `test` accepts `values`. It is false if that cannot be asked.
pub(crate) fn accepts(test: &Py<PyAny>, values: &[i64], failure: &Failure) -> bool {
    // Compiling cannot be cancelled, so an abandoned thread gets through it by failing every test.
    HAS_SKIPPED.set(READER.with(|reader| reader.get().is_some_and(Cancel::is_cancelled)));
    if failure.get().is_some() || has_skipped() {
        return false;
    }
    CALLS_UNDER_WAY.fetch_add(1, SeqCst);
    let verdict = match IS_EXITING.load(SeqCst) {
        true => Err(PyRuntimeError::new_err("the interpreter is exiting")),
        false => Python::attach(|py| test.bind(py).call1(PyTuple::new(py, values)?)?.is_truthy()),
    };
    CALLS_UNDER_WAY.fetch_sub(1, SeqCst);
    verdict.map_err(|error| failure.set(error)).unwrap_or(false)
}

/// For `atexit`. Python would end a thread in the middle of a call by unwinding it, which aborts the process.
#[pyfunction]
pub(crate) fn finish_calls(py: Python) -> PyResult<()> {
    IS_EXITING.store(true, SeqCst);
    while CALLS_UNDER_WAY.load(SeqCst) > 0 {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
        py.check_signals()?;
    }
    Ok(())
}
